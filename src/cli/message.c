#include "cli/streams.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void say(const char *format, ...)
{
    char line[TEXT_BYTES];
    va_list values;
    va_start(values, format);
    ktour_format(line, 0, format, values);
    va_end(values);
    fprintf(stderr, "ktour: %s\n", line);
}

bool is_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}
