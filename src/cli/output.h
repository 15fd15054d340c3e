/* Where results go: stdout, or a file that is replaced only by a whole result. */
#ifndef KTOUR_CLI_OUTPUT_H
#define KTOUR_CLI_OUTPUT_H

#include <jansson.h>

#include "base/draft.h"
#include "cli/options.h"

typedef struct {
    FILE *stream;
    const char *name;    /* for messages */
    Draft draft;         /* has no file when the stream goes straight to the destination */
    size_t costly_bytes; /* that write_costly_result has got through */
} Output;

#define STANDARD_OUTPUT ((Output){.stream = stdout, .name = "standard output"})

/* -o FILE. The group's struct is a lone Argument. */
extern const Option output_options[];

/* NULL or "-" is stdout. Open before long work, so that a bad name is refused at once. */
ktour_status open_output(Output *output, const char *path, Error *error);

/* Likewise, but leaves no draft until write_costly_result needs one: long work may be killed. */
ktour_status open_output_for_later(Output *output, const char *path, Error *error);

/* Whether output to `path`, which may be NULL, would replace `input`, where "-" is stdin. */
bool would_replace(const char *path, const char *input);

/* For a result that took long to get. If it cannot be written, now or on closing, it goes to
 * standard error with all before it, and the output is discarded. KTOUR_UNDECIDED, with no message,
 * if a pipe's reader has left. */
ktour_status write_costly_result(Output *output, const char *text, Error *error);

/* Reports any write that failed, except to a pipe that its reader closed. */
ktour_status close_output(Output *output, Error *error);

/* Closes after a run that ended early with `status`. What is written so far is kept, but must not
 * replace a file that may hold more: it then goes to FILE.partial, as the message will say. */
ktour_status close_partial_output(Output *output, ktour_status status, Error *error);

/* Leaves the file as it was. */
void discard_output(Output *output);

/* For a process that is about to end. Safe in a signal handler. */
void remove_unfinished_draft(void);

/* Whether output would have to wait for a reader. Likewise. */
bool is_output_blocked(void);

/* Closes if `status` is KTOUR_OK, else discards. Returns the outcome of the whole. */
ktour_status finish_output(Output *output, ktour_status status, Error *error);

/* On one line. Takes over the reference; NULL stands for a lack of memory. */
ktour_status write_json(FILE *out, json_t *value, Error *error);

#endif
