/* Which tours are wanted: a board, a kind of tour, any fixed squares, and any symmetry. */
#ifndef KTOUR_BOARD_PROBLEM_H
#define KTOUR_BOARD_PROBLEM_H

#include "board/symmetry.h"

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
    /* It must map the tour's set of moves onto itself. For this, and for the board's marks, the
     * move that would close the tour is in that set only if the kind is closed. */
    Symmetry symmetry;
    uint32_t clued_steps; /* up to the last that has a clue */
    Square *clues; /* for each of those, its square or NO_SQUARE; NULL unless this is a puzzle */
} Problem;

/* Open tours of a full rectangle. A problem may be freed whatever this or a copy returns. */
ktour_status ktour_problem_init(Problem *problem, uint64_t rows, uint64_t cols, Leaper leaper,
                                Error *error);
ktour_status ktour_problem_copy(Problem *copy, const Problem *problem, Error *error);
void ktour_problem_free(Problem *problem);

/* Both refuse holes, so make those first. The prefix is copied, and must be a path. */
ktour_status ktour_problem_set_prefix(Problem *problem, const Square *prefix, uint32_t length,
                                      Error *error);
ktour_status ktour_problem_set_end(Problem *problem, Square end, Error *error);

/* Likewise. `steps` has for each square its step from 1, or 0; NULL takes the clues away. Refuses a
 * step that is repeated or past the last, but not clues that contradict each other. */
ktour_status ktour_problem_set_clues(Problem *problem, const uint32_t *steps, Error *error);

/* Refuses a symmetry that the board lacks, its marks aside. */
ktour_status ktour_symmetry_check(const Problem *problem, Error *error);

/* The same; and then, as a symmetric tour makes a move just if it makes its image, gives each
 * mark's images its rules. All but the checker assume that this is done. */
ktour_status ktour_mark_images(Problem *problem, Error *error);

/* The same tours, for the methods: clues that amount to a prefix and an end become those, and the
 * symmetry is the one that acts. It borrows from the problem. */
Problem ktour_normalised(const Problem *problem);

/* The board's symmetries that map the problem's tours, from all starts, onto each other. */
SymmetryGroup ktour_symmetries_of_starts(const Problem *problem);

/* Whether a path through all squares from `first` to `last` is of the problem's kind. */
bool ktour_ends_suit_kind(const Problem *problem, Square first, Square last);

static inline Square problem_start(const Problem *problem)
{
    return problem->prefix_length ? problem->prefix[0] : NO_SQUARE;
}

static inline const char *symmetry_name(const Problem *problem)
{
    return ktour_subgroup_of(problem->symmetry, IDENTITY)->name;
}

/* It borrows both. */
static inline Problem from_start(const Problem *problem, Square *start)
{
    Problem started = *problem;
    started.prefix = start;
    started.prefix_length = 1;
    return started;
}

/* Steps count from 0 here. */
static inline Square clue_at(const Problem *problem, uint32_t step)
{
    return step < problem->clued_steps ? problem->clues[step] : NO_SQUARE;
}

/* What the prefix, or else a clue, or else the end makes of a step; NO_SQUARE if it is free. */
static inline Square fixed_square_at(const Problem *problem, uint32_t step)
{
    if (step < problem->prefix_length)
        return problem->prefix[step];
    const Square clue = clue_at(problem, step);
    return clue == NO_SQUARE && step + 1 == board_squares(&problem->board) ? problem->end : clue;
}

/* With a fixed square, tours are sequences: reversal and the board's symmetries no longer apply. */
static inline bool has_fixed_squares(const Problem *problem)
{
    return problem->prefix_length > 0 || problem->end != NO_SQUARE || problem->clued_steps > 0;
}

/* A forbidden move is simply absent from the graph; but it still keeps the ends of a strictly open
 * tour apart. */
static inline bool marks_need_solver(const Board *board, TourKind kind)
{
    return board->marks.rules & (kind == TOUR_STRICTLY_OPEN ? ANY_RULE : MOVE_REQUIRED);
}

/* Whether it is *selective*: it asks for more than a kind, a prefix and an end, which is all that
 * the searches other than the solver know. */
static inline bool needs_solver(const Problem *problem)
{
    return problem->symmetry != IDENTITY || problem->clued_steps > 0 ||
           marks_need_solver(&problem->board, problem->kind);
}

/* On a full torus, a shift takes any square to any other, and tours to tours. */
static inline bool has_like_starts(const Problem *problem)
{
    return problem->board.movement.wrap == WRAP_BOTH && is_intact(&problem->board) &&
           !has_fixed_squares(problem);
}

#endif
