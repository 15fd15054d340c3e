/* The one way to make or replace a file: it is written under another name beside its place, and
 * takes that place whole or not at all. Each function that fails leaves the cause in errno. */
#ifndef KTOUR_BASE_DRAFT_H
#define KTOUR_BASE_DRAFT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    bool is_placed;
    char *path;
    char *target; /* links are followed, so that the file is replaced and not a link to it */
} Draft;

/* It has the mode of the file that it will replace. Its name is TARGET.PID-TIME.draft; or, if it
 * `is_reused`, TARGET.draft, so that those which kills leave behind do not pile up. Close it
 * whatever this returns. */
bool ktour_draft_open(Draft *draft, const char *target, bool is_reused);

/* Waits until all that was written is on disk. */
bool ktour_draft_sync(const Draft *draft);

/* Syncs it and gives it its place. It stays open. Unless it `may_replace`, this fails with EEXIST
 * if another got there first. */
bool ktour_draft_commit(Draft *draft, bool may_replace);

/* Removes it, unless it has taken its place. */
void ktour_draft_close(Draft *draft);

#endif
