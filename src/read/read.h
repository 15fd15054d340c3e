/* Reading tours as people write them; docs/notation.md tells the principle. Bytes become lines,
 * lines tokens, tokens rows of cells, and rows blocks. A block is then a grid or a list. */
#ifndef KTOUR_READ_READ_H
#define KTOUR_READ_READ_H

#include <stdio.h>

#include "board/board.h"
#include "board/problem.h"
#include "read/blocks.h"

/* The names of all notations but the last, then NULL. */
extern const char *const ktour_notation_names[];

/* Sets `*found` unless the stream has ended. A stream without any tour is refused. Free the reading
 * whatever this returns. */
ktour_status ktour_read_tour(TourReader *reader, Reading *reading, bool *found, Error *error);
void ktour_reading_free(Reading *reading);

/* Passes over a tour, or a block that could not be read as one. */
ktour_status ktour_skip_tour(TourReader *reader, bool *found, Error *error);

/* Tells the notation of a block, or refuses to guess it. */
ktour_status ktour_read_cells(CellBlock *block, Reading *reading, Error *error);

/* cuts.c: reads the last tour again, from one of its block's cuts to a later one, or to its end if
 * `to` is their count. KTOUR_NO unless what is left out could be a size, a start or a heading; if
 * that is all of it, the reading has no path. If nothing is left out, blanks count as cells. */
ktour_status ktour_read_between(const TourReader *reader, uint32_t from, uint32_t to,
                                Reading *reading, Error *error);

/* "a grid numbered from 1" and the like. */
Text ktour_reading_text(const Reading *reading);

/* judge.c: KTOUR_OK for a tour that the problem asks for; the problem's rectangle is the reading's.
 * KTOUR_NO leaves the first fault in `reading->flaw`. A closed tour that names its first square
 * again loses the repeat. KTOUR_BAD_INPUT if the fault may lie in a line that was passed over. */
ktour_status ktour_judge(Reading *reading, const Problem *problem, Error *error);

/* The other way in which a tour that is flawed on `board` could have been meant, if any. */
Text ktour_hint(const Reading *reading, const Board *board);

/* How many rows, or else columns, are not all holes. Lists them, unless `lines` is NULL. */
uint32_t ktour_list_open_lines(const Board *board, bool rows, uint32_t *lines);

/* Puts a grid on the stated board, if all that it lacks of that is whole lines of holes. */
ktour_status ktour_restore_hole_lines(Reading *reading, const Board *stated, Error *error);

/* drawing.c: `holes` names the signs for holes. If it names none, the drawing must be of . and #,
 * or of 1 and 0. The board is a knight's, and may be freed whatever this returns. */
ktour_status ktour_read_drawing(FILE *stream, const char *holes, Board *board, Error *error);

/* clues.c */
typedef struct {
    Board board;
    uint32_t *steps; /* for each square, from 1; 0 for a hole or an unknown step */
    uint32_t count;  /* of the steps that are given */
} ClueGrid;

/* `holes` names all the signs for a hole, or is "none", or NULL for the usual ones. The steps are
 * distinct, and none is past the number of squares. Free the grid whatever this returns. */
ktour_status ktour_read_clues(FILE *stream, const char *holes, const Movement *movement,
                              ClueGrid *grid, Error *error);
void ktour_clue_grid_free(ClueGrid *grid);

/* Refuses a step that stands twice or is past the number of squares. */
ktour_status ktour_check_clues(const Board *board, const uint32_t *steps, Error *error);

#endif
