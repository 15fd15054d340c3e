/* Files that the user names for reading. */
#ifndef KTOUR_CLI_INPUT_H
#define KTOUR_CLI_INPUT_H

#include <stdio.h>

#include "notation/clues.h"

/* "-" is stdin. */
ktour_status open_input(const char *path, FILE **stream, ktour_error *error);

/* `stream` may be NULL. */
void close_input(FILE *stream);

const char *input_name(const char *path);

/* Puts the file's name before the message, unless `status` is KTOUR_OK. Returns `status`. */
ktour_status about_input(const char *path, ktour_status status, ktour_error *error);

/* Reads a clue grid, and says on stderr what it found. Free the grid whatever this returns. */
ktour_status read_clue_file(const char *path, const char *holes, const Movement *movement,
                            ClueGrid *grid, ktour_error *error);

#endif
