/* A puzzle: a grid in which some squares have their step numbers. */
#ifndef KTOUR_NOTATION_CLUES_H
#define KTOUR_NOTATION_CLUES_H

#include <stdio.h>

#include "board/board.h"

typedef struct {
    Board board;
    uint32_t *steps; /* for each square, from 1; 0 for a hole or an unknown step */
    uint32_t count;  /* of the steps that are given */
} ClueGrid;

/* `holes` names further signs for a hole, or is NULL. The steps are distinct, and none is past the
 * number of squares. Free the grid whatever this returns. */
ktour_status ktour_read_clues(FILE *stream, const char *holes, const Movement *movement,
                              ClueGrid *grid, ktour_error *error);
void ktour_clue_grid_free(ClueGrid *grid);

/* Refuses a step that stands twice or is past the number of squares. */
ktour_status ktour_check_clues(const Board *board, const uint32_t *steps, ktour_error *error);

#endif
