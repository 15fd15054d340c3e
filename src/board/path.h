/* Whether a sequence of squares is a path on a board, and where it stops being one. */
#ifndef KTOUR_BOARD_PATH_H
#define KTOUR_BOARD_PATH_H

#include "board/board.h"

typedef enum {
    FAULT_NONE,
    FAULT_OFF_BOARD,
    FAULT_HOLE,
    FAULT_NOT_A_MOVE,
    FAULT_REPEAT,
    FAULT_UNFINISHED,
    FAULT_PREFIX, /* the start or an opening move is not the problem's */
    FAULT_END,
    FAULT_KIND, /* closed where it should not be, or the reverse */
    FAULT_CLUE,
    FAULT_SYMMETRY /* the tour lacks the image of the move to this square */
} Fault;

typedef struct {
    Fault fault;
    uint32_t at; /* index in the path of the first wrong square; its length if unfinished */
    bool closed; /* of a path that visits every square */
} Verdict;

/* Finds the first fault up to FAULT_UNFINISHED; the others depend on a problem. Fails only for lack
 * of memory. */
ktour_status ktour_follow_path(const Board *board, const Square *path, uint32_t length,
                               Verdict *verdict, ktour_error *error);

/* KTOUR_NO for such a fault, with words that count the steps from `first_step`. */
ktour_status ktour_describe_fault(const Board *board, const Square *path, Verdict verdict,
                                  uint32_t first_step, ktour_error *error);

#endif
