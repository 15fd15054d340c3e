/* The sweep in halves as an engine. */
#include <stdlib.h>

#include "halves/descent.h"
#include "halves/plan.h"

typedef struct {
    const HalvesPlan *plan;
    Descent *descent;
} Counter;

static double unit_seconds(const void *plan, uint64_t unit)
{
    return ((const HalvesPlan *)plan)->units[unit].seconds;
}

static const char *difference(const void *plan)
{
    return ((const HalvesPlan *)plan)->has_new_separator
               ? "with another separator"
               : "with the same separator and another order of squares";
}

static Teamwork teamwork(const void *plan)
{
    (void)plan;
    return ONE_UNIT;
}

static ktour_status open_counter(void *untyped, const Resources *resources, void **made,
                                 ktour_error *error)
{
    const HalvesPlan *plan = untyped;
    Counter *counter = *made = calloc(1, sizeof *counter);
    if (!counter)
        return OUT_OF_MEMORY(error);
    counter->plan = plan;
    return ktour_descent_new(&plan->bisection, plan->whole.seconds, plan->is_twin, resources,
                             &counter->descent, error);
}

static ktour_status count_unit(void *untyped, uint64_t unit, mpz_t count, ktour_error *error)
{
    const Counter *counter = untyped;
    const Bisection pinned =
        ktour_pinned(&counter->plan->bisection, &counter->plan->units[unit].degrees);
    return ktour_descend(counter->descent, &pinned, count, error);
}

static void close_counter(void *untyped)
{
    Counter *counter = untyped;
    if (counter)
        ktour_descent_free(counter->descent);
    free(counter);
}

const Engine ktour_halves = {.name = "sweep",
                             .method = "in halves",
                             .plan = ktour_halves_plan,
                             .cut = ktour_halves_cut,
                             .free = ktour_halves_free,
                             .cost = ktour_halves_cost,
                             .unit_seconds = unit_seconds,
                             .difference = difference,
                             .twin = ktour_halves_twin,
                             .save = ktour_halves_save,
                             .recognises = ktour_halves_recognises,
                             .load = ktour_halves_load,
                             .teamwork = teamwork,
                             .open = open_counter,
                             .count = count_unit,
                             .close = close_counter};
