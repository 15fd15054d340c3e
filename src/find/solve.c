/* Search for any problem: repair and complete search in turn, with ever more effort. */
#include "find/methods.h"

#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "board/checker.h"
#include "board/square_name.h"
#include "solver/solver.h"

enum {
    FIRST_TURN_PER_SQUARE = 64,
    COUNT_AFTER = 1 << 21 /* units of work: most searches have succeeded long before */
};

ktour_status ktour_require_memory(const Board *board, uint64_t bytes, Error *error)
{
    const uint64_t available = bytes > 32 * MEBIBYTE ? ktour_memory_available() : UINT64_MAX;
    if (bytes <= available)
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT, "this tour of %s needs %s of memory, and %s is available",
                ktour_board_name(board).text, ktour_bytes_text((double)bytes).text,
                ktour_bytes_text((double)available).text);
}

/* The method that is likely to be quick, but proves little. Repair knows no clues or required
 * moves. */
static ktour_status try_luck(const Subproblem *rest, FindContext *search, uint64_t effort,
                             bool is_again, Square *tour, Error *error)
{
    const Problem *problem = rest->problem;
    if (problem->clued_steps > 0 || (problem->symmetry == IDENTITY && needs_solver(problem)))
        return KTOUR_UNDECIDED;
    return problem->symmetry == IDENTITY
               ? ktour_walk_and_repair(rest, search, effort, is_again, tour, error)
               : ktour_lift_from_orbits(problem, search, effort, tour, error);
}

static ktour_status take_turns(const Subproblem *rest, FindContext *search, uint64_t effort,
                               Square *tour, Error *error)
{
    const uint64_t work_before = search->work;
    const uint64_t first_turn = (uint64_t)FIRST_TURN_PER_SQUARE * rest->area;
    bool may_count = effort == UNLIMITED_WORK;
    for (uint64_t turn = first_turn;; turn += turn / 2) {
        ktour_status status = try_luck(rest, search, turn, turn > first_turn, tour, error);
        if (status == KTOUR_UNDECIDED && !search->out_of_time &&
            ktour_require_memory(&rest->problem->board, ktour_exhaust_bytes(rest), NULL) ==
                KTOUR_OK)
            status = ktour_exhaust(rest, search, turn, tour, error);
        if (status == KTOUR_UNDECIDED && may_count && !search->out_of_time &&
            search->work - work_before > COUNT_AFTER) {
            status = ktour_settle_by_sweep(rest->problem, search, tour, error);
            may_count = false;
        }
        if (status != KTOUR_UNDECIDED || search->out_of_time || search->work - work_before > effort)
            return status;
    }
}

ktour_status ktour_solve(const Problem *problem, FindContext *search, uint64_t effort, Square *tour,
                         Error *error)
{
    const Board *board = &problem->board;
    if (problem->prefix_length == board_squares(board)) {
        memcpy(tour, problem->prefix, problem->prefix_length * sizeof *tour);
        return about("", "every step is given",
                     ktour_check_path(problem, tour, problem->prefix_length, &(Verdict){0}, error),
                     error);
    }
    const uint64_t bytes_per_square =
        sizeof *tour + SUBPROBLEM_BYTES_PER_SQUARE + REPAIR_BYTES_PER_SQUARE;
    TRY(ktour_require_memory(board, bytes_per_square * board_area(board), error));
    Subproblem rest;
    ktour_status status =
        ktour_subproblem_init(&rest, problem, move_order_of(search->options), error);
    if (status == KTOUR_OK && search->options->seeded && needs_solver(problem))
        ktour_blame_by_lot(&rest, &search->random);
    if (status == KTOUR_OK)
        status = take_turns(&rest, search, effort, tour, error);
    ktour_subproblem_free(&rest);
    return status;
}
