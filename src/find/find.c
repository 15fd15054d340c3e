#include "find/find.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "board/checker.h"
#include "board/proof.h"
#include "board/square_name.h"
#include "find/methods.h"
#include "solver/solver.h"

/* The requests that take linear time, to which the time limit does not apply. */
static bool is_guaranteed(const Problem *problem)
{
    const Board *board = &problem->board;
    const bool both_ends = problem->prefix_length > 0 && problem->end != NO_SQUARE;
    return is_knights_board(board) && is_intact(board) && problem->prefix_length < 2 &&
           problem->kind != TOUR_STRICTLY_OPEN &&
           (!both_ends || (board->rows >= 6 && board->cols >= 6) || board_area(board) <= 64);
}

static ktour_status construct_or_solve(const Problem *problem, FindContext *search, uint64_t effort,
                                       Square *tour, Error *error)
{
    const ktour_status status = ktour_construct(problem, search, tour, error);
    if (status != KTOUR_UNDECIDED || search->out_of_time)
        return status;
    return ktour_solve(problem, search, effort, tour, error);
}

static ktour_status find_backwards(const Problem *problem, FindContext *search, Square *tour,
                                   Error *error)
{
    Square end = problem->end;
    Problem reversed = from_start(problem, &end);
    reversed.end = NO_SQUARE;
    TRY(construct_or_solve(&reversed, search, UNLIMITED_WORK, tour, error));
    ktour_reverse(tour, board_squares(&problem->board));
    return KTOUR_OK;
}

/* With no fixed square it prefers the top-left one, but does not stake the answer on it. */
static ktour_status find_any_way(const Problem *problem, FindContext *search, Square *tour,
                                 Error *error)
{
    Square start = top_left(&problem->board);
    const Problem started = from_start(problem, &start);
    if (problem->kind == TOUR_CLOSED && !has_fixed_squares(problem))
        problem = &started;
    if (needs_solver(problem))
        return ktour_solve(problem, search, UNLIMITED_WORK, tour, error);
    if (is_guaranteed(problem))
        search->deadline = (double)INFINITY;
    if (problem->prefix_length > 0)
        return construct_or_solve(problem, search, UNLIMITED_WORK, tour, error);
    if (problem->end != NO_SQUARE)
        return find_backwards(problem, search, tour, error);
    ktour_status status = ktour_rule_out(&started, error);
    if (status == KTOUR_OK)
        status = construct_or_solve(&started, search, MODEST_EFFORT, tour, error);
    if (status == KTOUR_NO || (status == KTOUR_UNDECIDED && !search->out_of_time))
        return construct_or_solve(problem, search, UNLIMITED_WORK, tour, error);
    return status;
}

uint64_t ktour_find_bytes(const Board *board, const FindOptions *options)
{
    const uint64_t work =
        (uint64_t)board_area(board) * (options->rule == RULE_NONE ? 1 : WALK_BYTES_PER_SQUARE);
    return (uint64_t)board_squares(board) * sizeof(Square) + MAX(work, options->reserve_bytes);
}

static ktour_status reserve_path(const Board *board, const FindOptions *options, Found *found,
                                 Error *error)
{
    TRY(ktour_require_memory(board, ktour_find_bytes(board, options), error));
    found->room = board_squares(board);
    found->path = ktour_map(found->room * sizeof *found->path);
    return found->path ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static ktour_status verify(const Problem *problem, const Found *found, Error *error)
{
    Verdict verdict;
    const ktour_status status =
        ktour_check_path(problem, found->path, found->length, &verdict, error);
    if (status != KTOUR_NO)
        return status;
    return FAIL(error, KTOUR_FAILURE, "internal error: the tour fails its check: %s",
                error->message);
}

static ktour_status explain_stuck_walk(const Problem *problem, const Found *found, Error *error)
{
    const Board *board = &problem->board;
    Error reason;
    const bool hopeless = ktour_rule_out(problem, &reason) == KTOUR_NO;
    const char *kind =
        problem->kind == TOUR_CLOSED ? ", not a move from the start" : ", a move from the start";
    return FAIL(error, KTOUR_UNDECIDED, "stuck on %s after %" PRIu32 " of %" PRIu32 " %s%s; %s",
                ktour_square_name(board, found->path[found->length - 1]).text, found->length,
                found->room, squares_word(board),
                found->length == found->room && !hopeless ? kind : "",
                hopeless ? reason.message : "a tour may exist all the same");
}

static ktour_status search_and_check(const Problem *problem, FindContext *search, Found *found,
                                     Error *error)
{
    const FindOptions *options = search->options;
    const bool by_rule = options->rule != RULE_NONE;
    const Problem plain = ktour_normalised(problem);
    const char *unknown = plain.clued_steps                         ? "clues"
                          : plain.symmetry != IDENTITY              ? "symmetry"
                          : plain.board.marks.rules & MOVE_REQUIRED ? "required moves"
                                                                    : NULL;
    if (by_rule && unknown)
        return FAIL(error, KTOUR_BAD_INPUT, "an ordering rule knows nothing of %s", unknown);
    TRY(by_rule && options->greedy ? ktour_rule_out_by_marks(&plain, error)
                                   : ktour_rule_out(problem, error));
    TRY(ktour_check_puzzle_size(&plain, error));
    TRY(ktour_check_orbit_count(&plain, error));
    TRY(reserve_path(&problem->board, options, found, error));
    const ktour_status status = by_rule ? ktour_walk(&plain, search, found, error)
                                        : find_any_way(&plain, search, found->path, error);
    if (status == KTOUR_UNDECIDED && !search->out_of_time)
        return explain_stuck_walk(problem, found, error);
    found->length = status == KTOUR_OK ? found->room : 0;
    if (status == KTOUR_UNDECIDED)
        return FAIL(error, status, "undecided after %g s: a tour may exist", options->seconds);
    return status == KTOUR_OK ? verify(problem, found, error) : status;
}

ktour_status ktour_find_tour(const Problem *problem, const FindOptions *options, Found *found,
                             Error *error)
{
    *found = (Found){0};
    FindContext search = {
        .options = options,
        .stats = &found->stats,
        .random = {options->seed},
        .by_lot = options->seeded,
        .control = options->control,
        .most_work = options->most_work,
        .deadline = clock_seconds() + options->seconds,
    };
    /* Attempts that fail on the way leave messages, which the caller should not see. */
    Error cause = {0};
    const ktour_status status = search_and_check(problem, &search, found, &cause);
    return status == KTOUR_OK ? status : FAIL(error, status, "%s", cause.message);
}

void ktour_found_free(Found *found)
{
    ktour_unmap(found->path, found->room * sizeof *found->path);
    *found = (Found){0};
}
