/* Where results go: stdout, or a file that is replaced only by a whole result. */
#ifndef KTOUR_CLI_OUTPUT_H
#define KTOUR_CLI_OUTPUT_H

#include <stdio.h>

#include "cli/options.h"

typedef struct {
    FILE *stream;
    const char *name; /* for messages */
    char *target;     /* the file to replace; NULL when writing straight to the destination */
    char *draft;      /* the file that will replace it */
} Output;

/* -o FILE. The group's struct is a lone Argument. */
extern const Option output_options[];

/* NULL or "-" is stdout. Open before long work, so that a bad name is refused at once. */
ktour_status open_output(Output *output, const char *path, ktour_error *error);

/* Whether output to `path`, which may be NULL, would replace `other`. */
bool is_same_file(const char *other, const char *path);

/* Reports any write that failed, except to a pipe that its reader closed. */
ktour_status close_output(Output *output, ktour_error *error);

/* Closes after a run that ended early with `status`. What is written so far is kept, but must not
 * replace a file that may hold more: it then goes to FILE.partial, as the message will say. */
ktour_status close_partial_output(Output *output, ktour_status status, ktour_error *error);

/* Leaves the file as it was. */
void discard_output(Output *output);

/* For a process that is about to end. Safe in a signal handler. */
void remove_unfinished_draft(void);

/* Whether output would have to wait for a reader. Likewise. */
bool is_output_blocked(void);

/* Closes if `status` is KTOUR_OK, else discards. Returns the outcome of the whole. */
ktour_status finish_output(Output *output, ktour_status status, ktour_error *error);

#endif
