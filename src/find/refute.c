#include "find/refute.h"

#include <math.h>

#include "base/machine.h"
#include "graph/engine.h"
#include "graph/of_board.h"

enum {
    MOST_LINES = 6, /* across the board: beyond that, a sweep is too slow to be worth a plan */
    MOST_AREA = 1000000,
    LEAST_SECONDS = 2, /* a sweep cannot be stopped from here, and may plan for a second */
    MOST_SECONDS = 30, /* even with no time limit */
    SAFETY_FACTOR = 4  /* between the time left and a sweep's own estimate */
};

static bool counts_none(const Term *term, double patience)
{
    const Engine *engine = &ktour_plain_sweep;
    Control control = {0};
    const Resources resources = {1, ktour_memory_available() / 4, .control = &control};
    const PlanLimits limits = {resources.memory, patience, patience, NULL, 1};
    void *plan = NULL, *counter = NULL;
    mpz_t count;
    mpz_init(count);
    const bool none = engine->plan(term, &limits, &control, &plan, NULL) == KTOUR_OK &&
                      engine->open(plan, &resources, &counter, NULL) == KTOUR_OK &&
                      engine->count(counter, 0, count, NULL) == KTOUR_OK && mpz_sgn(count) == 0;
    mpz_clear(count);
    engine->close(counter);
    engine->free(plan);
    return none;
}

ktour_status ktour_refute_by_counting(const Problem *problem, const FindContext *search,
                                      ktour_error *reason)
{
    const Board *board = &problem->board;
    const double seconds = search->deadline - clock_seconds();
    if ((board->rows > MOST_LINES && board->cols > MOST_LINES) || seconds < LEAST_SECONDS ||
        board_area(board) > MOST_AREA)
        return KTOUR_UNDECIDED;
    /* Strictly open tours are among the open ones. */
    Graph graph;
    Term term = term_of_problem(&graph, problem, IDENTITY);
    term.kind = problem->kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
    term = with_cycles_freed(term);
    const bool none =
        ktour_graph_of_board(&graph, board, NULL) == KTOUR_OK &&
        counts_none(&term, fmin(seconds / SAFETY_FACTOR, search->most_work ? 1 : MOST_SECONDS));
    ktour_plain_graph_free(&graph);
    return none ? FAIL(reason, KTOUR_NO, "an exact count of the tours comes to 0")
                : KTOUR_UNDECIDED;
}
