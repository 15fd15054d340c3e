#include "cli/output.h"

#include <errno.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/streams.h"

const Option output_options[] = {
    {"output", OPTION_PATH, 0, "FILE", "write the result to FILE instead of standard output",
     .letter = 'o'},
    {0},
};

static _Atomic(const char *) unfinished_draft;

static atomic_int outlet = STDOUT_FILENO;
static atomic_bool is_opening; /* a named pipe waits for its reader */

bool is_output_blocked(void)
{
    return is_opening || poll(&(struct pollfd){outlet, POLLOUT, 0}, 1, 0) == 0;
}

void remove_unfinished_draft(void)
{
    const char *draft = unfinished_draft;
    if (draft)
        unlink(draft);
}

static void remove_draft_and_die(int number)
{
    remove_unfinished_draft();
    signal(number, SIG_DFL);
    raise(number);
}

/* Signals that a command handles, or that were ignored on entry, are left alone. */
static void guard_draft(const char *draft)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    unfinished_draft = draft;
    for (size_t i = 0; i < LENGTH_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(signals[i], remove_draft_and_die);
    }
}

static ktour_status cannot_write(const Output *output, int cause, Error *error)
{
    return FAIL(error, KTOUR_FAILURE, "cannot write %.200s: %s", output->name,
                strerror(cause ? cause : EIO));
}

/* A file that may not be written is not replaced either. */
static FILE *open_draft(Output *output, bool exists)
{
    if ((exists && access(output->name, W_OK) != 0) ||
        !ktour_draft_open(&output->draft, output->name, false))
        return NULL;
    guard_draft(output->draft.path);
    return output->draft.file;
}

ktour_status open_output(Output *output, const char *path, Error *error)
{
    *output = STANDARD_OUTPUT;
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return KTOUR_OK;
    output->name = path;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    is_opening = exists && !S_ISREG(old.st_mode);
    output->stream = is_opening ? fopen(path, "w") : open_draft(output, exists);
    is_opening = false;
    if (output->stream) {
        outlet = fileno(output->stream);
        return KTOUR_OK;
    }
    const int cause = errno;
    discard_output(output);
    return cannot_write(output, cause, error);
}

/* The status of the directory that holds `path`. */
static bool stat_directory(const char *path, struct stat *status)
{
    char *copy = strdup(path);
    const bool is_known = copy && stat(dirname(copy), status) == 0;
    free(copy);
    return is_known;
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool would_replace(const char *path, const char *input)
{
    struct stat a, b;
    if (!path || strcmp(path, "-") == 0)
        return false;
    /* Neither need exist yet. */
    const bool is_known =
        stat(path, &b) == 0
            ? S_ISREG(b.st_mode) &&
                  (strcmp(input, "-") ? stat(input, &a) : fstat(STDIN_FILENO, &a)) == 0
            : strcmp(last_part(input), last_part(path)) == 0 && stat_directory(input, &a) &&
                  stat_directory(path, &b);
    return is_known && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

ktour_status open_output_for_later(Output *output, const char *path, Error *error)
{
    TRY(open_output(output, path, error));
    if (output->draft.file)
        discard_output(output);
    return KTOUR_OK;
}

/* Writes to standard error what the draft has taken whole, and then the rest. */
static void rescue(Output *output, const char *rest)
{
    say("%.200s cannot take the result, so here it is:", output->name);
    FILE *draft = output->draft.file ? fopen(output->draft.path, "re") : NULL;
    char bytes[BUFSIZ];
    for (size_t size; draft && output->costly_bytes > 0; output->costly_bytes -= size) {
        size =
            fread(bytes, 1,
                  output->costly_bytes < sizeof bytes ? output->costly_bytes : sizeof bytes, draft);
        if (size == 0 || fwrite(bytes, size, 1, stderr) != 1)
            break;
    }
    if (draft)
        fclose(draft);
    output->costly_bytes = 0;
    fputs(rest, stderr);
}

ktour_status write_costly_result(Output *output, const char *text, Error *error)
{
    ktour_status status = output->stream ? KTOUR_OK : open_output(output, output->name, error);
    if (status == KTOUR_OK && (fputs(text, output->stream) == EOF || fflush(output->stream) != 0)) {
        if (errno == EPIPE)
            return KTOUR_UNDECIDED;
        status = cannot_write(output, errno, error);
    }
    if (status == KTOUR_OK) {
        output->costly_bytes += strlen(text);
        return KTOUR_OK;
    }
    rescue(output, text);
    discard_output(output);
    return status;
}

ktour_status close_output(Output *output, Error *error)
{
    /* If an earlier write failed and nothing is left to flush, errno still holds its cause. */
    const bool written = output->draft.file
                             ? ktour_draft_commit(&output->draft, true)
                             : fflush(output->stream) == 0 && !ferror(output->stream);
    const int cause = errno;
    if (!written && output->draft.file && output->costly_bytes > 0)
        rescue(output, "");
    discard_output(output);
    return written || cause == EPIPE ? KTOUR_OK : cannot_write(output, cause, error);
}

ktour_status close_partial_output(Output *output, ktour_status status, Error *error)
{
    if (output->draft.file && access(output->draft.target, F_OK) == 0) {
        char *beside;
        if (asprintf(&beside, "%s.partial", output->draft.target) < 0)
            return finish_output(output, OUT_OF_MEMORY(error), error);
        free(output->draft.target);
        output->draft.target = beside;
        ktour_explain(error, "%s; what was finished is in %s", error->message, beside);
    }
    TRY(close_output(output, error));
    return status;
}

void discard_output(Output *output)
{
    unfinished_draft = NULL;
    if (output->stream && output->stream != stdout && !output->draft.file)
        fclose(output->stream);
    ktour_draft_close(&output->draft);
    *output = (Output){.name = output->name};
}

ktour_status finish_output(Output *output, ktour_status status, Error *error)
{
    if (status == KTOUR_OK)
        return close_output(output, error);
    discard_output(output);
    return status;
}

ktour_status write_json(FILE *out, json_t *value, Error *error)
{
    const bool is_written =
        value &&
        (json_dumpf(value, out, JSON_COMPACT | JSON_REAL_PRECISION(6)) == 0 || ferror(out));
    json_decref(value);
    if (!is_written)
        return OUT_OF_MEMORY(error);
    fputc('\n', out);
    return KTOUR_OK;
}
