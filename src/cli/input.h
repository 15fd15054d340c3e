/* Files that the user names for reading. */
#ifndef KTOUR_CLI_INPUT_H
#define KTOUR_CLI_INPUT_H

#include <stdio.h>

#include "base/error.h"

/* "-" is stdin. */
ktour_status open_input(const char *path, FILE **stream, Error *error);

/* `stream` may be NULL. */
void close_input(FILE *stream);

const char *input_name(const char *path);

/* Puts the file's name before the message, unless `status` is KTOUR_OK. Returns `status`. */
ktour_status about_input(const char *path, ktour_status status, Error *error);

#endif
