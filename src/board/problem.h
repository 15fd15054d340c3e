/* Which tours are wanted: a board, a kind of tour, and any fixed squares. */
#ifndef KTOUR_BOARD_PROBLEM_H
#define KTOUR_BOARD_PROBLEM_H

#include "board/board.h"

typedef enum {
    TOUR_OPEN,         /* any path through all squares, wherever it ends */
    TOUR_CLOSED,       /* at least three squares, and the last is a move from the first */
    TOUR_STRICTLY_OPEN /* not closed */
} TourKind;

typedef struct {
    Board board;
    TourKind kind;
    uint32_t prefix_length; /* 0: any start; 1: a fixed start; more: fixed opening moves */
    Square *prefix;         /* a path on the board */
    Square end;             /* NO_SQUARE: any */
} Problem;

/* Open tours of a full rectangle. A problem may be freed whatever this or a copy returns. */
ktour_status ktour_problem_init(Problem *problem, uint64_t rows, uint64_t cols, Leaper leaper,
                                ktour_error *error);
ktour_status ktour_problem_copy(Problem *copy, const Problem *problem, ktour_error *error);
void ktour_problem_free(Problem *problem);

/* Both refuse holes, so make those first. The prefix is copied, and must be a path. */
ktour_status ktour_problem_set_prefix(Problem *problem, const Square *prefix, uint32_t length,
                                      ktour_error *error);
ktour_status ktour_problem_set_end(Problem *problem, Square end, ktour_error *error);

/* Whether a path through all squares from `first` to `last` is of the problem's kind. */
bool ktour_ends_suit_kind(const Problem *problem, Square first, Square last);

static inline Square problem_start(const Problem *problem)
{
    return problem->prefix_length ? problem->prefix[0] : NO_SQUARE;
}

/* On a full torus, a shift takes any square to any other, and tours to tours. */
static inline bool has_like_starts(const Problem *problem)
{
    return problem->board.movement.wrap == WRAP_BOTH && problem->board.hole_count == 0 &&
           problem->prefix_length == 0 && problem->end == NO_SQUARE;
}

/* With a fixed square, tours are sequences: reversal and symmetry no longer apply. */
static inline bool has_fixed_squares(const Problem *problem)
{
    return problem->prefix_length > 0 || problem->end != NO_SQUARE;
}

#endif
