/* Files that the user names for reading. */
#include "cli/streams.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

ktour_status open_input(const char *path, FILE **stream, Error *error)
{
    struct stat file;
    *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    const int cause = !*stream                                                      ? errno
                      : fstat(fileno(*stream), &file) == 0 && S_ISDIR(file.st_mode) ? EISDIR
                                                                                    : 0;
    if (*stream && !cause)
        return KTOUR_OK;
    close_input(*stream);
    *stream = NULL;
    return FAIL(error, KTOUR_BAD_INPUT, "cannot read %.200s: %s", input_name(path),
                strerror(cause));
}

void close_input(FILE *stream)
{
    if (stream && stream != stdin)
        fclose(stream);
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

ktour_status about_input(const char *path, ktour_status status, Error *error)
{
    return about("", input_name(path), status, error);
}
