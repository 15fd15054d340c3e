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

static ktour_status cannot_write(const Output *output, int cause, ktour_error *error)
{
    return FAIL(error, KTOUR_FAILURE, "cannot write %.200s: %s", output->name,
                strerror(cause ? cause : EIO));
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* `old` is NULL for a new file. A link is followed, so that the file is replaced, not the link. */
static FILE *open_draft(Output *output, const char *path, const struct stat *old)
{
    if (old && access(path, W_OK) != 0)
        return NULL;
    output->target = old ? realpath(path, NULL) : strdup(path);
    char *draft;
    if (!output->target || asprintf(&draft, "%s.XXXXXX", output->target) < 0)
        return NULL;
    const int descriptor = mkstemp(draft);
    if (descriptor < 0) {
        free(draft);
        return NULL;
    }
    output->draft = draft;
    guard_draft(draft);
    /* Some file systems keep no modes; the result is worth more than they are. */
    (void)fchmod(descriptor, old ? old->st_mode & 0777 : new_file_mode());
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

ktour_status open_output(Output *output, const char *path, ktour_error *error)
{
    *output = (Output){.stream = stdout, .name = "standard output"};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return KTOUR_OK;
    output->name = path;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    is_opening = exists && !S_ISREG(old.st_mode);
    output->stream = is_opening ? fopen(path, "w") : open_draft(output, path, exists ? &old : NULL);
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

bool is_same_file(const char *other, const char *path)
{
    struct stat a, b;
    if (!path || strcmp(path, "-") == 0)
        return false;
    /* Neither need exist yet. */
    const bool is_known = (stat(other, &a) == 0 && stat(path, &b) == 0) ||
                          (strcmp(last_part(other), last_part(path)) == 0 &&
                           stat_directory(other, &a) && stat_directory(path, &b));
    return is_known && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

ktour_status close_output(Output *output, ktour_error *error)
{
    /* If an earlier write failed and nothing is left to flush, errno still holds its cause. */
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    int cause = errno;
    if (output->stream != stdout && fclose(output->stream) != 0 && written) {
        written = false;
        cause = errno;
    }
    output->stream = NULL;
    if (written && output->draft && rename(output->draft, output->target) != 0) {
        written = false;
        cause = errno;
    }
    discard_output(output);
    return written || cause == EPIPE ? KTOUR_OK : cannot_write(output, cause, error);
}

ktour_status close_partial_output(Output *output, ktour_status status, ktour_error *error)
{
    if (output->draft && access(output->target, F_OK) == 0) {
        char *beside;
        if (asprintf(&beside, "%s.partial", output->target) < 0)
            return finish_output(output, OUT_OF_MEMORY(error), error);
        free(output->target);
        output->target = beside;
        ktour_explain(error, "%s; what was finished is in %s", error->message, beside);
    }
    TRY(close_output(output, error));
    return status;
}

void discard_output(Output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->draft)
        unlink(output->draft);
    unfinished_draft = NULL;
    free(output->draft);
    free(output->target);
    *output = (Output){.name = output->name};
}

ktour_status finish_output(Output *output, ktour_status status, ktour_error *error)
{
    if (status == KTOUR_OK)
        return close_output(output, error);
    discard_output(output);
    return status;
}
