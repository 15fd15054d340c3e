#include "halves/weights.h"

/* Whether the symmetry takes each edge at the vertex to the half that it should. Only then does the
 * degree of a tour there tell that of its image at the vertex's image. */
static bool is_respected(const Bisection *bisection, uint32_t symmetry, bool swaps, uint32_t vertex)
{
    const Network *network = bisection->network;
    for (uint32_t i = 0; symmetry && i < network->degrees[vertex]; i++) {
        const uint32_t edge = network->arcs[vertex][i].edge;
        const uint32_t image = ktour_edge_image(network, symmetry, edge);
        if ((bisection->half_of[edge] != bisection->half_of[image]) != swaps)
            return false;
    }
    return bisection->sides[network->images[symmetry][vertex]] == SEPARATOR;
}

void ktour_find_comparable(Comparable *comparable, const Bisection *bisection)
{
    for (uint32_t vertex = 0; vertex < bisection->network->size; vertex++)
        for (Rule rule = SWAP_RULE; rule < RULES; rule++)
            comparable->by[rule][vertex] =
                bisection->sides[vertex] == SEPARATOR &&
                is_respected(bisection, rule == SWAP_RULE ? bisection->swap : bisection->keep,
                             rule == SWAP_RULE, vertex);
}

void ktour_rules_init(Rules *rules, const Bisection *bisection)
{
    Comparable comparable;
    ktour_find_comparable(&comparable, bisection);
    ktour_rules_from(rules, bisection, &comparable);
}

void ktour_rules_from(Rules *rules, const Bisection *bisection, const Comparable *comparable)
{
    const uint8_t *swap = bisection->network->images[bisection->swap];
    const uint8_t *keep = bisection->network->images[bisection->keep];
    uint8_t separator[MAX_SEPARATOR], place_of[MAX_NETWORK];
    const uint32_t count = ktour_separator_of(bisection, separator);
    for (uint32_t i = 0; i < count; i++)
        place_of[separator[i]] = (uint8_t)i;
    *rules = (Rules){.has_swap = bisection->swap != 0};
    for (uint32_t last = 0; last < count; last++) {
        const uint32_t vertex = separator[last];
        if (!comparable->by[SWAP_RULE][vertex] || place_of[swap[vertex]] > last)
            continue;
        const Place left = {(uint8_t)vertex, swap[vertex]},
                    right = {keep[vertex], keep[swap[vertex]]};
        if (rules->has_swap)
            rules->lists[SWAP_RULE][rules->lengths[SWAP_RULE]++] = (Comparison){left, left};
        if (keep[vertex] != vertex && comparable->by[KEEP_RULE][vertex] &&
            comparable->by[KEEP_RULE][swap[vertex]] && place_of[right.own] <= last &&
            place_of[right.swapped] <= last)
            rules->lists[KEEP_RULE][rules->lengths[KEEP_RULE]++] = (Comparison){left, right};
    }
}

/* The two degrees as an unordered pair. */
static int32_t pair_at(const Rules *rules, const Pins *known, Place place)
{
    const int32_t own = known->at[place.own];
    const int32_t swapped = rules->has_swap ? 2 - known->at[place.swapped] : own;
    return own < swapped ? 3 * own + swapped : 3 * swapped + own;
}

Weight ktour_weigh(const Rules *rules, const Pins *known, Weight weight)
{
    for (Rule rule = SWAP_RULE; rule < RULES; rule++)
        for (const Comparison *due; (due = due_comparison(rules, rule, weight, known));) {
            const int32_t excess =
                rule == SWAP_RULE
                    ? known->at[due->left.own] - (2 - known->at[due->left.swapped])
                    : pair_at(rules, known, due->left) - pair_at(rules, known, due->right);
            weight.is_doubled[rule] = excess < 0;
            weight.is_zero = excess > 0;
            weight.made[rule]++;
        }
    return weight;
}

/* Whether the vertex has enough edges in each half for this degree, and not too many required. */
static bool is_possible(const Bisection *bisection, uint32_t vertex, uint32_t degree)
{
    const Network *network = bisection->network;
    uint32_t edges[HALVES] = {0}, required[HALVES] = {0};
    for (uint32_t i = 0; i < network->degrees[vertex]; i++) {
        const uint32_t edge = network->arcs[vertex][i].edge;
        edges[bisection->half_of[edge]]++;
        required[bisection->half_of[edge]] += network->edges[edge].is_required;
    }
    return required[FIRST_HALF] <= degree && degree <= edges[FIRST_HALF] &&
           required[SECOND_HALF] <= 2 - degree && 2 - degree <= edges[SECOND_HALF];
}

bool ktour_could_count(const Bisection *bisection, const Rules *rules, const Pins *pins)
{
    for (uint32_t vertex = 0; vertex < bisection->network->size; vertex++)
        if (pins->at[vertex] != ANY_DEGREE && !is_possible(bisection, vertex, pins->at[vertex]))
            return false;
    return !ktour_weigh(rules, pins, (Weight){0}).is_zero;
}
