#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

bool ktour_draft_open(Draft *draft, const char *target, bool is_reused)
{
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    *draft = (Draft){.target = exists ? realpath(target, NULL) : strdup(target)};
    /* Process numbers repeat from node to node; with the clock they do not. */
    const Text own = ktour_text(".%d-%.0f", (int)getpid(), 1e6 * clock_seconds());
    char *path;
    if (!draft->target ||
        asprintf(&path, "%s%s.draft", draft->target, is_reused ? "" : own.text) < 0)
        return false;
    draft->path = path;
    if (is_reused)
        (void)unlink(path); /* so that no two writers share one */
    draft->file = fopen(path, "axe");
    /* Some file systems keep no modes; the contents are worth more than they are. */
    if (draft->file && exists)
        (void)fchmod(fileno(draft->file), old.st_mode & 0777);
    return draft->file != NULL;
}

bool ktour_draft_sync(const Draft *draft)
{
    return fflush(draft->file) == 0 && !ferror(draft->file) && fsync(fileno(draft->file)) == 0;
}

/* Unlike a rename, a link fails if the name is taken; but not every file system has links. */
bool ktour_draft_commit(Draft *draft, bool may_replace)
{
    if (!ktour_draft_sync(draft))
        return false;
    if (!may_replace && link(draft->path, draft->target) == 0)
        (void)unlink(draft->path);
    else if ((!may_replace && errno == EEXIST) || rename(draft->path, draft->target) != 0)
        return false;
    draft->is_placed = true;
    /* Makes the new name outlive a crash. Not every file system can, so a failure is no error. */
    const int directory = open(dirname(draft->target), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        (void)fsync(directory);
        close(directory);
    }
    return true;
}

void ktour_draft_close(Draft *draft)
{
    if (draft->file)
        fclose(draft->file);
    if (draft->file && !draft->is_placed)
        (void)unlink(draft->path);
    free(draft->path);
    free(draft->target);
    *draft = (Draft){0};
}
