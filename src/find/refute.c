#include "find/refute.h"

#include <math.h>

#include "base/memory.h"
#include "sweep/sweep.h"

enum {
    MOST_LINES = 6,    /* across the board: beyond that, a sweep is too slow to be worth a plan */
    LEAST_SECONDS = 2, /* a sweep cannot be stopped from here, and may plan for a second */
    MOST_SECONDS = 30, /* even with no time limit */
    SAFETY_FACTOR = 4  /* between the time left and a sweep's own estimate */
};

static bool counts_none(SweepPlan *plan, const SweepMeans *means)
{
    mpz_t count;
    mpz_init(count);
    bool none = true;
    for (uint64_t unit = 0; none && unit < ktour_sweep_units(plan); unit++)
        none = ktour_sweep_count(plan, unit, means, count, NULL) == KTOUR_OK && mpz_sgn(count) == 0;
    mpz_clear(count);
    return none;
}

ktour_status ktour_refute_by_counting(const Problem *problem, const Search *search,
                                      ktour_error *reason)
{
    const Board *board = &problem->board;
    const double seconds = search->deadline - clock_seconds();
    if ((board->rows > MOST_LINES && board->cols > MOST_LINES) || seconds < LEAST_SECONDS)
        return KTOUR_UNDECIDED;
    /* Strictly open tours are among the open ones. */
    Term term = {*problem, IDENTITY};
    term.problem.kind = problem->kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
    Control control = {0};
    const SweepMeans means = {1, ktour_memory_available() / 4, &control};
    const SweepWishes wishes = {
        .memory = means.memory,
        .unit_seconds = (double)INFINITY,
        .least_units = 1,
        .patience = fmin(seconds / SAFETY_FACTOR, MOST_SECONDS),
    };
    SweepPlan *plan;
    const bool none = ktour_sweep_plan(&term, &wishes, &control, &plan, NULL) == KTOUR_OK &&
                      counts_none(plan, &means);
    ktour_sweep_plan_free(plan);
    return none ? FAIL(reason, KTOUR_NO, "an exact count of the tours comes to 0")
                : KTOUR_UNDECIDED;
}
