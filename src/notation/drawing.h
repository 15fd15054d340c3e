/* A board as a drawing: a sign for each square and another for each hole. */
#ifndef KTOUR_NOTATION_DRAWING_H
#define KTOUR_NOTATION_DRAWING_H

#include <stdio.h>

#include "board/board.h"

/* `holes` names the signs for holes. If it names none, the drawing must be of . and #, or of 1 and
 * 0. The board is a knight's, and may be freed whatever this returns. */
ktour_status ktour_read_drawing(FILE *stream, const char *holes, Board *board, ktour_error *error);

#endif
