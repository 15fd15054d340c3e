/* Counting one of each pair of symmetric tours, twice.
 *
 * A *rule* belongs to a symmetry that undoes itself. It is a list of comparisons between two values
 * taken from a tour's degrees, and the symmetry exchanges the two values of each. The first that is
 * no tie decides: the tour weighs 2 if its left value is the lower, and else 0; with all ties it
 * weighs 1. So a tour and its image always weigh 2 together, and the weights add up to the number
 * of tours.
 *
 * The swap's rule compares a vertex's degree with that which the swapped tour has there. The other
 * rule compares the unordered pair of those two at a vertex and at its image under `keep`. The swap
 * does not change such a pair, so the two weights may be multiplied. */
#ifndef KTOUR_HALVES_WEIGHTS_H
#define KTOUR_HALVES_WEIGHTS_H

#include "halves/bisection.h"

typedef enum {
    SWAP_RULE,
    KEEP_RULE,
    RULES
} Rule;

/* Places in a list of degrees: a vertex, and its image under the swap. */
typedef struct {
    uint8_t own, swapped;
} Place;

typedef struct {
    bool exists;
    Place left, right; /* the swap's rule uses only the left */
} Comparison;

typedef struct {
    bool has_swap;
    Comparison completed_by[MAX_SEPARATOR][RULES];
} Rules;

typedef struct {
    bool is_zero;
    bool is_doubled[RULES];
} Weight;

/* The vertices of the separator at which a rule may look. They do not depend on the order. */
typedef struct {
    bool by[RULES][MAX_NETWORK];
} Respected;

void ktour_find_respected(Respected *respected, const Bisection *bisection);
void ktour_rules_from(Rules *rules, const Bisection *bisection, const Respected *respected);

/* Both in one. */
void ktour_rules_init(Rules *rules, const Bisection *bisection);

/* Takes the last of the degrees into account, given the weight of those before it. */
Weight ktour_weigh_last(const Rules *rules, const Degrees *degrees, Weight weight);
Weight ktour_weigh(const Rules *rules, const Degrees *degrees);

static inline uint32_t doublings(Weight weight)
{
    return (uint32_t)weight.is_doubled[SWAP_RULE] + weight.is_doubled[KEEP_RULE];
}

#endif
