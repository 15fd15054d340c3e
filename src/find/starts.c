/* The same search from every square. */
#include "find/find.h"

#include <inttypes.h>

#include "base/clock.h"
#include "board/symmetry.h"

typedef struct {
    const Problem *problem;
    const FindOptions *options;
    SymmetryGroup group; /* whose images of a start share its answer */
    uint32_t *reached;
    uint32_t undecided;
    FindStats *stats;
} Starts;

/* Sets `reached` as for one start, and `last` to where the tour or walk ends. */
static ktour_status attempt(const Starts *starts, const Problem *problem, double seconds,
                            uint32_t *reached, Square *last, Error *error)
{
    FindOptions share = *starts->options;
    share.seconds = seconds;
    Found found;
    const ktour_status status = ktour_find_tour(problem, &share, &found, error);
    *reached = status == KTOUR_UNDECIDED && found.length == 0 ? UNDECIDED_START : found.length;
    /* A walk through all squares that ends in the wrong place must not pass for a tour. */
    *reached -= status == KTOUR_UNDECIDED && found.length == board_squares(&problem->board);
    *last = found.length > 0 ? found.path[found.length - 1] : NO_SQUARE;
    starts->stats->moves += found.stats.moves;
    starts->stats->backtracks += found.stats.backtracks;
    starts->stats->repairs += found.stats.repairs;
    starts->stats->blocks += found.stats.blocks;
    ktour_found_free(&found);
    return status == KTOUR_NO || status == KTOUR_UNDECIDED ? KTOUR_OK : status;
}

/* Under a rule, each start is an experiment of its own: the move order is not symmetric. */
static bool starts_share_answers(const Starts *starts)
{
    return starts->options->rule == RULE_NONE;
}

static void settle(Starts *starts, Square start, uint32_t length)
{
    const SymmetryGroup *group = &starts->group;
    for (uint32_t i = 0; i < group->order; i++) {
        const Square image = ktour_image(&starts->problem->board, group, group->members[i], start);
        starts->undecided -= starts->reached[image] == UNDECIDED_START;
        starts->reached[image] = length;
    }
}

static ktour_status try_start(Starts *starts, Square start, double seconds, Error *error)
{
    const Problem *problem = starts->problem;
    const Problem started = from_start(problem, &start);
    uint32_t length;
    Square last;
    TRY(attempt(starts, &started, seconds, &length, &last, error));
    if (length == UNDECIDED_START)
        return KTOUR_OK;
    settle(starts, start, length);
    /* Read backward, a tour starts on its last square. */
    if (length > 0 && starts_share_answers(starts) && !has_fixed_squares(problem))
        settle(starts, last, length);
    return KTOUR_OK;
}

/* Each start gets an equal share of the time that is left, so that a hard one starves no other. The
 * hard ones try again with what the easy ones did not use. */
static ktour_status try_each_start(Starts *starts, double deadline, Error *error)
{
    const Board *board = &starts->problem->board;
    const SymmetryGroup *group = &starts->group;
    while (starts->undecided > 0) {
        for (Square start = 0; start < board_area(board); start++) {
            if (starts->reached[start] != UNDECIDED_START)
                continue;
            const double seconds = deadline - clock_seconds();
            if (seconds <= 0)
                return KTOUR_OK;
            const uint32_t orbit = group->order / ktour_stabiliser(board, group, start).order;
            if (ktour_orbit_leader(board, group, start) == start)
                TRY(try_start(starts, start, seconds * orbit / starts->undecided, error));
        }
    }
    return KTOUR_OK;
}

ktour_status ktour_try_all_starts(const Problem *problem, const FindOptions *options,
                                  uint32_t *reached, FindStats *stats, Error *error)
{
    const Board *board = &problem->board;
    const double deadline = clock_seconds() + options->seconds;
    *stats = (FindStats){0};
    Starts starts = {.problem = problem, .options = options, .reached = reached, .stats = stats};
    starts.group = ktour_symmetries_of_starts(problem);
    if (!starts_share_answers(&starts))
        starts.group.order = 1;

    /* A closed tour starts on every square, so one search may settle them all. But its symmetry, or
     * a required move, may go with its closing move. */
    uint32_t common = UNDECIDED_START;
    const bool only_closed = problem->kind == TOUR_CLOSED;
    if (starts_share_answers(&starts) && problem->kind != TOUR_STRICTLY_OPEN &&
        !has_fixed_squares(problem) && (only_closed || !needs_solver(problem))) {
        Problem closed = *problem;
        closed.kind = TOUR_CLOSED;
        Square last;
        TRY(attempt(&starts, &closed, options->seconds / (only_closed ? 1 : 4), &common, &last,
                    error));
        if (common == 0 && !only_closed)
            common = UNDECIDED_START;
    }
    for (Square square = 0; square < board_area(board); square++)
        reached[square] = is_hole(board, square) ? 0 : common;
    starts.undecided = common == UNDECIDED_START ? board_squares(board) : 0;
    TRY(try_each_start(&starts, deadline, error));
    if (starts.undecided == 0)
        return KTOUR_OK;
    return FAIL(error, KTOUR_UNDECIDED,
                "%" PRIu32 " of %" PRIu32 " starts are undecided after %g s", starts.undecided,
                board_squares(board), options->seconds);
}
