/* Messages on stderr, and the files that the user names for reading. */
#ifndef KTOUR_CLI_STREAMS_H
#define KTOUR_CLI_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

/* message.c: one line on stderr, after "ktour: ". Control characters in it are escaped. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether a person is watching the stream, on a terminal that can redraw a line. */
bool is_terminal(FILE *stream);

/* input.c: "-" is stdin. */
ktour_status open_input(const char *path, FILE **stream, Error *error);

/* `stream` may be NULL. */
void close_input(FILE *stream);

const char *input_name(const char *path);

/* Puts the file's name before the message, unless `status` is KTOUR_OK. Returns `status`. */
ktour_status about_input(const char *path, ktour_status status, Error *error);

#endif
