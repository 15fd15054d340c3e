#include "find/starts.h"

#include <inttypes.h>

#include "base/clock.h"

static ktour_status attempt(const Problem *problem, const FindOptions *options, uint32_t *reached,
                            FindStats *stats, ktour_error *error)
{
    Found found;
    const ktour_status status = ktour_find_tour(problem, options, &found, error);
    *reached = status == KTOUR_UNDECIDED && found.length == 0 ? UNDECIDED_START : found.length;
    stats->moves += found.stats.moves;
    stats->backtracks += found.stats.backtracks;
    stats->repairs += found.stats.repairs;
    stats->blocks += found.stats.blocks;
    ktour_found_free(&found);
    return status == KTOUR_NO || status == KTOUR_UNDECIDED ? KTOUR_OK : status;
}

/* A closed tour starts on every square, so finding one settles them all. */
static ktour_status try_closed_tour(const Problem *problem, const FindOptions *options,
                                    FindStats *stats, bool *exists, ktour_error *error)
{
    *exists = false;
    if (options->rule != RULE_NONE || problem->kind == TOUR_STRICTLY_OPEN ||
        problem->end != NO_SQUARE)
        return KTOUR_OK;
    const Problem closed = {.board = problem->board, .kind = TOUR_CLOSED, .end = NO_SQUARE};
    FindOptions share = *options;
    share.seconds /= 4;
    uint32_t reached;
    TRY(attempt(&closed, &share, &reached, stats, error));
    *exists = reached == board_squares(&problem->board);
    return KTOUR_OK;
}

/* Each start gets an equal share of the time that is left, so that a hard one starves no other. The
 * hard ones try again with what the easy ones did not use. */
ktour_status ktour_try_all_starts(const Problem *problem, const FindOptions *options,
                                  uint32_t *reached, FindStats *stats, ktour_error *error)
{
    const Board *board = &problem->board;
    const double deadline = clock_seconds() + options->seconds;
    *stats = (FindStats){0};
    bool closed;
    TRY(try_closed_tour(problem, options, stats, &closed, error));
    const uint32_t at_first = closed ? board_squares(board) : UNDECIDED_START;
    for (Square square = 0; square < board_area(board); square++)
        reached[square] = is_hole(board, square) ? 0 : at_first;
    FindOptions share = *options;
    uint32_t undecided = closed ? 0 : board_squares(board);
    while (undecided > 0 && clock_seconds() < deadline) {
        uint32_t waiting = undecided;
        for (Square start = 0; start < board_area(board) && waiting > 0; start++) {
            if (reached[start] != UNDECIDED_START)
                continue;
            share.seconds = (deadline - clock_seconds()) / waiting--;
            if (share.seconds <= 0)
                break;
            const Problem started = {*board, problem->kind, 1, &start, problem->end};
            TRY(attempt(&started, &share, &reached[start], stats, error));
            undecided -= reached[start] != UNDECIDED_START;
        }
    }
    if (undecided == 0)
        return KTOUR_OK;
    return FAIL(error, KTOUR_UNDECIDED,
                "%" PRIu32 " of %" PRIu32 " starts are undecided after %g s", undecided,
                board_squares(board), options->seconds);
}
