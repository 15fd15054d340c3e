/* A puzzle: a random tour, whose step numbers are taken away for as long as it stays the only
 * solution. */
#include "find/find.h"

#include <string.h>

#include "board/checker.h"
#include "solver/solver.h"
#include "solver/steps.h"

enum {
    BITES_PER_SQUARE = 60,
    FIRST_GUESSES = 12000
};

typedef struct {
    Problem puzzle; /* borrows the board */
    Square *tour;
    uint32_t length;
    Random random;
    double deadline;
    const Control *control;
    uint64_t guesses_left; /* for this tour */
} PuzzleMaker;

/* A backbite move: the last square is joined to a neighbour, and the squares after
 * that one are turned round. Each such move is as likely as the one that undoes it, so in the long
 * run no tour is favoured. */
static void bite(const Problem *problem, Square *tour, Random *random)
{
    const Board *board = &problem->board;
    const uint32_t length = board_squares(board);
    if (problem->prefix_length == 0 && random_below(random, 2))
        ktour_reverse(tour, length);
    const Neighbours neighbours = neighbours_on(board, tour[length - 1]);
    const Square pivot = neighbour_at(&neighbours, random_below(random, board->step_count));
    for (uint32_t step = 0; is_within_reach(&neighbours, pivot) && step + 2 < length; step++)
        if (tour[step] == pivot && step + 1 >= problem->prefix_length &&
            !has_rule(board, pivot, tour[step + 1], MOVE_REQUIRED)) {
            ktour_reverse(tour + step + 1, length - step - 1);
            return;
        }
}

/* Searches favour some ends. If the moves lead to no other tour that suits, the first one stays. */
static void shuffle(const Problem *problem, PuzzleMaker *maker, const Square *found)
{
    const uint32_t bites = BITES_PER_SQUARE * maker->length;
    memcpy(maker->tour, found, maker->length * sizeof *found);
    for (uint32_t i = 0; maker->length > 2 && i < 4 * bites; i++) {
        bite(problem, maker->tour, &maker->random);
        if (i >= bites &&
            ktour_check_path(problem, maker->tour, maker->length, &(Verdict){0}, NULL) == KTOUR_OK)
            return;
    }
    memcpy(maker->tour, found, maker->length * sizeof *found);
}

static bool has_time(const PuzzleMaker *maker)
{
    return clock_seconds() < maker->deadline && heed_stop(maker->control, NULL) == KTOUR_OK;
}

/* KTOUR_NO if the clues have a second solution. */
static ktour_status check_unique(PuzzleMaker *maker, Error *error)
{
    Solver *solver;
    ktour_status status = ktour_solver_new(&maker->puzzle, IDENTITY, 0, &solver, error);
    uint32_t solutions = 0;
    if (status == KTOUR_OK)
        ktour_solver_begin(solver, NULL, 0, 0, maker->tour);
    while ((status == KTOUR_OK || status == KTOUR_UNDECIDED) && solutions < 2 &&
           ktour_solver_guesses(solver) < maker->guesses_left && has_time(maker)) {
        status = ktour_solver_next(solver, &(const Square *){NULL});
        solutions += status == KTOUR_OK;
    }
    const uint64_t guesses = solver ? ktour_solver_guesses(solver) : 0;
    maker->guesses_left -= MIN(guesses, maker->guesses_left);
    ktour_solver_free(solver);
    if (solutions == 2 || status == KTOUR_FAILURE)
        return solutions == 2 ? KTOUR_NO : status;
    if (status != KTOUR_NO)
        return FAIL(error, KTOUR_UNDECIDED, "no puzzle was finished in time");
    return solutions == 1
               ? KTOUR_OK
               : FAIL(error, KTOUR_FAILURE, "internal error: the puzzle has no solution");
}

/* A clue that is needed stays so as others go, so one pass leaves none to spare. */
static ktour_status remove_clues(PuzzleMaker *maker, const Problem *problem, uint32_t keep,
                                 Error *error)
{
    Square *clues = maker->puzzle.clues;
    uint32_t order[MAX_PUZZLE_SQUARES] = {0}, left = maker->length;
    for (uint32_t step = 0; step < maker->length; step++) {
        const uint32_t place = random_below(&maker->random, step + 1);
        order[step] = order[place];
        order[place] = step;
        clues[step] = maker->tour[step];
    }
    for (uint32_t i = 0; i < maker->length && left > keep && left > 1; i++) {
        const uint32_t step = order[i];
        if (clue_at(problem, step) != NO_SQUARE)
            continue;
        clues[step] = NO_SQUARE;
        const ktour_status status = check_unique(maker, error);
        if (status == KTOUR_NO)
            clues[step] = maker->tour[step];
        else
            TRY(status);
        left -= status == KTOUR_OK;
    }
    return KTOUR_OK;
}

ktour_status ktour_make_puzzle(const Problem *problem, const FindOptions *options, uint32_t keep,
                               Found *found, uint32_t *steps, Error *error)
{
    const uint32_t length = board_squares(&problem->board);
    Square clues[MAX_PUZZLE_SQUARES], tour[MAX_PUZZLE_SQUARES];
    *found = (Found){0};
    PuzzleMaker maker = {{problem->board, problem->kind, 0, NULL, NO_SQUARE,
                          ktour_acting_symmetry(&problem->board, problem->symmetry), length, clues},
                         tour,
                         length,
                         {options->seed},
                         .deadline = clock_seconds() + options->seconds,
                         options->control};
    if (problem->board.graph)
        return FAIL(error, KTOUR_BAD_INPUT, "a puzzle needs rows and columns, which a graph lacks");
    TRY(ktour_check_puzzle_size(&maker.puzzle, error));
    TRY(ktour_find_tour(problem, options, found, error));
    ktour_status status = KTOUR_UNDECIDED;
    /* A few tours take far longer than most, so those are given up, with ever more patience. */
    for (uint64_t guesses = FIRST_GUESSES;
         status == KTOUR_UNDECIDED && (guesses == FIRST_GUESSES || has_time(&maker));
         guesses += guesses / 4) {
        shuffle(problem, &maker, found->path);
        maker.guesses_left = guesses;
        status = remove_clues(&maker, problem, keep, error);
    }
    TRY(status);
    memcpy(found->path, tour, length * sizeof *tour);
    memset(steps, 0, board_area(&problem->board) * sizeof *steps);
    for (uint32_t step = 0; step < length; step++)
        if (clues[step] != NO_SQUARE)
            steps[clues[step]] = step + 1;
    return KTOUR_OK;
}
