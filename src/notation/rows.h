/* The rows of cells in a line, told from the words around them. A line is a label, cells and a
 * remark, of which any may be lacking: "Tour 1: a1 b3 c5 (3 squares)". An open bracket joins the
 * next line on. */
#ifndef KTOUR_NOTATION_ROWS_H
#define KTOUR_NOTATION_ROWS_H

#include "notation/cells.h"

typedef enum {
    LINE_END,   /* of the stream */
    LINE_BLANK, /* or a border */
    LINE_RULE,  /* - - - or _ _ _: a border, or cells */
    LINE_TEXT,
    LINE_FILES,          /* a b c ... */
    LINE_FILES_REVERSED, /* ... c b a */
    LINE_CELLS,
    LINE_OBJECT /* the scanner stands inside a JSON object, before its first key */
} LineKind;

typedef struct {
    LineKind kind;
    CellTable table;       /* text has cells too: "Move to b3" */
    uint32_t wording;      /* a hash of the label */
    uint32_t words, cells; /* whether or not the table kept them */
    uint32_t unknowns;     /* cells that could be an unknown step */
    uint32_t shape; /* alike for rows of one table, even if a word has taken a cell's place; or 0 */
    char word[24];  /* the first */
} TourLine;

/* Reads on from the scanner's place. A line that is mostly cells, but for a word among them, is
 * refused: to pass it over as text would hide a slip of the pen. */
ktour_status ktour_read_rows(Scanner *scanner, TourLine *line, ktour_error *error);

/* Reads a value in JSON: to the end of its brackets or quotes, or a lone number. */
ktour_status ktour_read_value(Scanner *scanner, CellTable *table, ktour_error *error);

#endif
