/* The names of a graph's vertices in text. Blanks, commas and semicolons part them, and # begins a
 * comment. A name that holds one of those goes in double quotes, with its own quotes doubled;
 * but not for one within brackets, as in (0, 1). */
#ifndef KTOUR_TEXT_VERTEX_NAMES_H
#define KTOUR_TEXT_VERTEX_NAMES_H

#include "board/square_name.h"
#include "text/lines.h"
#include "text/style.h"

enum {
    MAX_NAME_SPELLING = 2 * MAX_NAME_BYTES + 6,
    MAX_BRACKET_BYTES = 1024 /* a longer bracket counts as never closed */
};

/* With room for a mark that makes it text in a spreadsheet. */
typedef struct {
    char text[MAX_NAME_BYTES + 2];
} ScannedName;

/* Reads a line, drops what cannot be seen, and makes its blanks, commas and double quotes plain. */
ktour_status ktour_next_line_of_names(Lines *lines, Error *error);

/* Moves past what parts names. False if nothing but a comment is left. */
bool ktour_has_next_name(const char **text);

/* Where the ( or [ that the text begins with is closed; else the text itself. */
const char *ktour_end_of_bracket(const char *text);
bool ktour_is_balanced(const char *name);

/* Reads the name that the text begins with, and moves past it. `has_blanks` lets it hold blanks
 * without quotes. */
ktour_status ktour_scan_name(const char **text, bool has_blanks, ScannedName *name, Error *error);

/* Also by a name that was marked as text for a spreadsheet. */
bool ktour_find_vertex(const Board *board, const char *name, Square *vertex);

/* Writes the name as a JSON string, or else as it is scanned; a cell of CSV is never a formula.
 * Returns the end. */
char *ktour_spell_vertex(char *out, const Board *board, Square vertex, TourFormat format,
                         bool is_cell);

#endif
