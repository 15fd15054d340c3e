/* The sweep in halves as an engine. */
#include "halves/counter.h"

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
                             .allow_for_memory = ktour_halves_allow_for_memory,
                             .teamwork = teamwork,
                             .open = ktour_halves_open,
                             .count = ktour_halves_count,
                             .close = ktour_halves_close};
