/* Plans in halves that no planner would make. */
#ifndef KTOUR_TESTS_HALVES_HELPERS_H
#define KTOUR_TESTS_HALVES_HELPERS_H

#include "halves/order.h"
#include "halves/plan.h"
#include "sweep_helpers.h"

static inline void cut_at_random(HalvesPlan *plan, Degrees degrees, uint32_t deepest,
                                 Random *random)
{
    Error error;
    if (!ktour_halves_could_count(plan, &degrees))
        return;
    const uint32_t units_before = plan->unit_count;
    const bool is_cut = degrees.length < deepest && random_below(random, 3) > 0;
    for (uint8_t degree = 0; is_cut && degree <= 2; degree++) {
        Degrees part = degrees;
        part.degrees[part.length++] = degree;
        cut_at_random(plan, part, deepest, random);
    }
    if (plan->unit_count == units_before)
        assert_ok(ktour_halves_add_unit(plan, &(HalvesUnit){.degrees = degrees}, &error));
}

static inline void shake_order(Bisection *bisection, Random *random)
{
    for (uint32_t i = 0; i < bisection->network->size; i++) {
        const uint32_t other = i - random_below(random, i < 5 ? i + 1 : 6);
        const uint8_t vertex = bisection->order[i];
        bisection->order[i] = bisection->order[other];
        bisection->order[other] = vertex;
    }
}

/* Any of the separators, any halves for its inner edges, a shaken order, and up to 81 units. NULL
 * if the term has no two halves. */
static inline HalvesPlan *random_halves(const Term *term, Random *random)
{
    void *made;
    const ktour_status status = ktour_halves_begin(term, &made, NULL);
    HalvesPlan *plan = made;
    Bisection candidates[MAX_CANDIDATES];
    const uint32_t count =
        status == KTOUR_OK ? ktour_find_separators(&plan->network, 1, candidates) : 0;
    if (count == 0) {
        ktour_halves.free(plan);
        return NULL;
    }
    Bisection *bisection = &plan->bisection;
    *bisection = candidates[random_below(random, count)];
    const bool breaks_symmetry = random_below(random, 4) == 0;
    for (uint32_t edge = 0; edge < plan->network.edge_count; edge++)
        if (is_inside_separator(bisection, edge) && breaks_symmetry && random_below(random, 4) == 0)
            bisection->half_of[edge] = (uint8_t)random_below(random, HALVES);
        else if (is_inside_separator(bisection, edge))
            ktour_bisection_place_edge(bisection, edge, random_below(random, HALVES));
    for (uint32_t i = 0; i < plan->network.size; i++)
        bisection->order[i] = (uint8_t)i;
    shake_order(bisection, random);
    ktour_rules_init(&plan->rules, bisection);
    uint8_t separator[MAX_SEPARATOR];
    const uint32_t depth = ktour_separator_of(bisection, separator);
    cut_at_random(plan, (Degrees){0}, depth < 4 ? depth : 4, random);
    return reloaded(&ktour_halves, term, plan);
}

#endif
