#ifndef KTOUR_CLI_MESSAGE_H
#define KTOUR_CLI_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

/* One line on stderr, after "ktour: ". Control characters in it are escaped. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether a person is watching the stream, on a terminal that can redraw a line. */
bool is_terminal(FILE *stream);

#endif
