#include "find/starts.h"

#include <inttypes.h>

#include "base/clock.h"

static ktour_status try_start(const Problem *problem, const FindOptions *options, Square start,
                              uint32_t *reached, FindStats *stats, ktour_error *error)
{
    const Problem started = {problem->board, problem->kind, 1, &start, problem->end};
    Found found;
    const ktour_status status = ktour_find_tour(&started, options, &found, error);
    *reached = status == KTOUR_UNDECIDED && found.length == 0 ? UNDECIDED_START : found.length;
    stats->moves += found.stats.moves;
    stats->backtracks += found.stats.backtracks;
    stats->repairs += found.stats.repairs;
    stats->blocks += found.stats.blocks;
    ktour_found_free(&found);
    return status == KTOUR_NO || status == KTOUR_UNDECIDED ? KTOUR_OK : status;
}

/* Each start gets an equal share of the time that is left, so that a hard one starves no other. The
 * hard ones try again with what the easy ones did not use. */
ktour_status ktour_try_all_starts(const Problem *problem, const FindOptions *options,
                                  uint32_t *reached, FindStats *stats, ktour_error *error)
{
    const Board *board = &problem->board;
    const double deadline = clock_seconds() + options->seconds;
    *stats = (FindStats){0};
    for (Square square = 0; square < board_area(board); square++)
        reached[square] = is_hole(board, square) ? 0 : UNDECIDED_START;
    FindOptions share = *options;
    uint32_t undecided = board_squares(board);
    while (undecided > 0 && clock_seconds() < deadline) {
        uint32_t waiting = undecided;
        for (Square start = 0; start < board_area(board) && waiting > 0; start++) {
            if (reached[start] != UNDECIDED_START)
                continue;
            share.seconds = (deadline - clock_seconds()) / waiting--;
            if (share.seconds <= 0)
                break;
            TRY(try_start(problem, &share, start, &reached[start], stats, error));
            undecided -= reached[start] != UNDECIDED_START;
        }
    }
    if (undecided == 0)
        return KTOUR_OK;
    return FAIL(error, KTOUR_UNDECIDED,
                "%" PRIu32 " of %" PRIu32 " starts are undecided after %g s", undecided,
                board_squares(board), options->seconds);
}
