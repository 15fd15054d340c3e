/* Is this sequence of squares a tour? The judge of all that ktour finds or reads. */
#ifndef KTOUR_BOARD_CHECKER_H
#define KTOUR_BOARD_CHECKER_H

#include <stdlib.h>

#include "board/problem.h"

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
    FAULT_SYMMETRY, /* the tour lacks the image of the move to this square */
    FAULT_MARK      /* a move of this square is required or forbidden */
} Fault;

typedef struct {
    Fault fault;
    uint32_t at;      /* index in the path of the first wrong square; its length if unfinished */
    bool closed;      /* of a path that visits every square */
    const Mark *mark; /* of FAULT_MARK */
} Verdict;

/* KTOUR_OK for a tour that the problem asks for. Otherwise KTOUR_NO, with the first fault in
 * `verdict` and in words, counting steps from 1. Takes linear time and a bit for each square. */
ktour_status ktour_check_path(const Problem *problem, const Square *path, uint32_t length,
                              Verdict *verdict, Error *error);

/* The same status and words, with the steps counted from `first_step`. */
ktour_status ktour_describe_verdict(const Problem *problem, const Square *path, Verdict verdict,
                                    uint32_t first_step, Error *error);

/* For a tour that is known only by its moves: turns it round, if it is to be closed, to suit the
 * fixed squares. Then tells whether it has them all and is of the kind. */
bool ktour_fit_tour(const Problem *problem, Square *tour);

/* The same in either direction, the given one first. */
bool ktour_fit_either_way(const Problem *problem, Square *tour);

void ktour_reverse(Square *path, uint32_t length);

/* Whether a path through all squares has the problem's symmetry. */
bool ktour_is_symmetric(const Problem *problem, const Square *tour);

/* The squares that a path has been to, a bit for each, which the caller frees. NULL if memory runs
 * out. */
static inline uint8_t *visited_squares(const Board *board, const Square *path, uint32_t length)
{
    uint8_t *seen = calloc(board_area(board) / 8 + 1, 1);
    for (uint32_t i = 0; seen && i < length; i++)
        seen[path[i] / 8] |= (uint8_t)(1U << path[i] % 8);
    return seen;
}

static inline bool is_visited(const uint8_t *seen, Square square)
{
    return seen[square / 8] >> square % 8 & 1;
}

#endif
