/* The names of a graph's vertices in text. Blanks, commas and semicolons part them, and # begins a
 * comment. A name that holds one of those goes in double quotes, with its own quotes doubled. */
#ifndef KTOUR_NOTATION_VERTEX_NAMES_H
#define KTOUR_NOTATION_VERTEX_NAMES_H

#include "board/square_name.h"
#include "notation/lines.h"
#include "notation/style.h"

enum {
    MAX_NAME_SPELLING = 2 * MAX_NAME_BYTES + 4
};

/* Reads a line, drops what cannot be seen, and makes its blanks, commas and double quotes plain. */
ktour_status ktour_next_line_of_names(Lines *lines, ktour_error *error);

/* Moves past what parts names. False if nothing but a comment is left. */
bool ktour_has_next_name(const char **text);

/* Reads the name that the text begins with, and moves past it. `has_blanks` lets it hold blanks
 * without quotes. */
ktour_status ktour_scan_name(const char **text, bool has_blanks, SquareName *name,
                             ktour_error *error);

/* Refuses a name that the graph lacks, as CAUSE_OFF_BOARD. */
ktour_status ktour_vertex_of_name(const Board *board, const char *name, Square *vertex,
                                  ktour_error *error);

/* Reads the next vertex of a list, which may have arrows or dashes between its names; NO_SQUARE at
 * the end of the text. */
ktour_status ktour_scan_vertex(const Board *board, const char **text, Square *vertex,
                               ktour_error *error);

/* Writes the name as a JSON string, or else as it is scanned. Returns the end. */
char *ktour_spell_vertex(char *out, const Board *board, Square vertex, TourFormat format);

#endif
