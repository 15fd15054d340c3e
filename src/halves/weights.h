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

/* A vertex, and its image under the swap. */
typedef struct {
    uint8_t own, swapped;
} Place;

typedef struct {
    Place left, right; /* the swap's rule has the same twice */
} Comparison;

typedef struct {
    bool has_swap;
    uint32_t lengths[RULES];
    Comparison lists[RULES][MAX_SEPARATOR];
} Rules;

/* As far as some degrees tell it. */
typedef struct {
    bool is_zero;
    bool is_doubled[RULES];
    uint8_t made[RULES]; /* comparisons */
} Weight;

/* The vertices of the separator at which a rule may look. They do not depend on the order. */
typedef struct {
    bool by[RULES][MAX_NETWORK];
} Comparable;

void ktour_find_comparable(Comparable *comparable, const Bisection *bisection);

/* The comparisons come in the order in which this bisection, without pins, completes them. They
 * hold in any other order too. */
void ktour_rules_from(Rules *rules, const Bisection *bisection, const Comparable *comparable);

/* Both in one. */
void ktour_rules_init(Rules *rules, const Bisection *bisection);

/* Whether the rule has comparisons left, and all so far were ties. */
static inline bool is_open(const Rules *rules, Rule rule, Weight weight)
{
    return !weight.is_zero && !weight.is_doubled[rule] && weight.made[rule] < rules->lengths[rule];
}

/* The next comparison of an open rule, if all its degrees are known. */
static inline const Comparison *due_comparison(const Rules *rules, Rule rule, Weight weight,
                                               const Pins *known)
{
    if (!is_open(rules, rule, weight))
        return NULL;
    const Comparison *next = &rules->lists[rule][weight.made[rule]];
    return known->at[next->left.own] != ANY_DEGREE && known->at[next->left.swapped] != ANY_DEGREE &&
                   known->at[next->right.own] != ANY_DEGREE &&
                   known->at[next->right.swapped] != ANY_DEGREE
               ? next
               : NULL;
}

/* Goes on from what fewer degrees told, or from zeros. */
Weight ktour_weigh(const Rules *rules, const Pins *known, Weight weight);

/* Whether some tour with these degrees could exist, and have a weight. */
bool ktour_could_count(const Bisection *bisection, const Rules *rules, const Pins *pins);

static inline uint32_t doublings(Weight weight)
{
    return (uint32_t)weight.is_doubled[SWAP_RULE] + weight.is_doubled[KEEP_RULE];
}

#endif
