#include "cli/message.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void say(const char *format, ...)
{
    ktour_error line;
    va_list values;
    va_start(values, format);
    vsnprintf(line.message, sizeof line.message, format, values);
    va_end(values);
    ktour_explain(&line, "%s", line.message);
    fprintf(stderr, "ktour: %s\n", line.message);
}

bool is_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour);
}
