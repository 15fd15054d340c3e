/* On a narrow board or a thin graph, search can take for ever to learn what a sweep finds at once:
 * that the number of tours is 0, or else which tour has a given rank. */
#include "find/methods.h"

#include <math.h>

#include "base/machine.h"
#include "board/checker.h"
#include "graph/graph.h"
#include "sweep/unrank.h"

enum {
    MOST_LINES = 6, /* across the board: beyond that, a sweep is too slow to be worth a plan */
    MOST_AREA = 1000000,
    LEAST_SECONDS = 2, /* finding an order cannot be stopped from here */
    MOST_SECONDS = 30, /* even with no time limit */
    SHARE = 4,         /* a sweep gets one part in so many of the time limit */
    STATES_A_SECOND = 20000000,
    RANKS = 16 /* since a strictly open tour is sought among the open ones */
};

/* The estimates were fitted to boards. A graph is tried, for so many states. */
static bool is_brief(const Term *term, const Resources *resources, double seconds)
{
    const PlanLimits limits = {resources->memory, seconds, seconds, .processes = 1};
    if (term->problem->board.graph) {
        resources->control->most_states = (uint64_t)(STATES_A_SECOND * seconds);
        return true;
    }
    void *plan;
    const ktour_status status =
        ktour_plain_sweep.plan(term, &limits, resources->control, &plan, NULL);
    ktour_plain_sweep.free(plan);
    return status == KTOUR_OK;
}

static ktour_status take_tour(Unranker *unranker, FindContext *search, Square *tour, Error *reason)
{
    if (mpz_sgn(unranker->total) == 0)
        return FAIL(reason, KTOUR_NO, "an exact count of the tours comes to 0");
    for (Trace *trace = unranker->traces; trace < unranker->traces + unranker->room; trace++) {
        mpz_mul_ui(trace->rank, unranker->total, random_next(&search->random) >> 32);
        mpz_fdiv_q_2exp(trace->rank, trace->rank, 32);
    }
    unranker->history.context.control->most_states = 0; /* the tour is now within reach */
    if (ktour_unrank(unranker, unranker->room, reason) != KTOUR_OK)
        return KTOUR_UNDECIDED;
    for (uint32_t trace = 0; trace < unranker->room; trace++)
        if (ktour_traced_tour(unranker, trace, IDENTITY, tour) &&
            ktour_fit_either_way(unranker->term->problem, tour))
            return KTOUR_OK;
    return KTOUR_UNDECIDED;
}

/* Its share goes by the stated limit, not by the clock, so that the tour does not depend on the
 * machine's speed. */
ktour_status ktour_settle_by_sweep(const Problem *problem, FindContext *search, Square *tour,
                                   Error *reason)
{
    const Board *board = &problem->board;
    if ((board->rows > MOST_LINES && board->cols > MOST_LINES) || board_area(board) > MOST_AREA ||
        search->options->seconds < LEAST_SECONDS)
        return KTOUR_UNDECIDED;
    const double seconds =
        fmin(search->options->seconds / SHARE, search->most_work ? 1 : MOST_SECONDS);
    Control control = {.deadline = search->deadline, .outer = search->control};
    const Resources resources = {1, ktour_memory_available() / 4, .control = &control};
    Graph graph;
    Term term = term_of_problem(&graph, problem, IDENTITY);
    term.kind = problem->kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
    term = with_cycles_freed(term);
    ktour_status status = KTOUR_UNDECIDED;
    if (ktour_graph_of_board(&graph, board, search->control, NULL) == KTOUR_OK &&
        is_brief(&term, &resources, seconds)) {
        Unranker unranker;
        if (ktour_unranker_init(&unranker, &term, false, &resources, seconds, RANKS, reason) ==
            KTOUR_OK)
            status = take_tour(&unranker, search, tour, reason);
        ktour_unranker_free(&unranker);
    }
    ktour_plain_graph_free(&graph);
    return status;
}
