#include "halves/bisection.h"

#include <string.h>

void ktour_bisection_place_edge(Bisection *bisection, uint32_t edge, uint32_t half)
{
    const Network *network = bisection->network;
    const uint32_t kept = ktour_edge_image(network, bisection->keep, edge);
    /* An edge that the swap maps onto itself cannot change halves, and stays where it is put. */
    bisection->half_of[ktour_edge_image(network, bisection->swap, edge)] = (uint8_t)!half;
    bisection->half_of[ktour_edge_image(network, bisection->swap, kept)] = (uint8_t)!half;
    bisection->half_of[edge] = bisection->half_of[kept] = (uint8_t)half;
}

bool ktour_bisection_share_edges(Bisection *bisection)
{
    const Network *network = bisection->network;
    uint32_t sizes[SEPARATOR + 1] = {0};
    for (uint32_t vertex = 0; vertex < network->size; vertex++)
        sizes[bisection->sides[vertex]]++;
    bisection->separator_size = sizes[SEPARATOR];
    bisection->sides[network->size] = SEPARATOR;
    memset(&bisection->pins, ANY_DEGREE, sizeof bisection->pins);
    for (uint32_t edge = 0; edge < network->edge_count; edge++) {
        const uint8_t one = bisection->sides[network->edges[edge].ends[0]];
        const uint8_t other = bisection->sides[network->edges[edge].ends[1]];
        if (is_inside_separator(bisection, edge))
            ktour_bisection_place_edge(bisection, edge, edge % HALVES);
        else if (one == other || one == SEPARATOR || other == SEPARATOR)
            bisection->half_of[edge] = one < other ? one : other;
        else
            return false;
    }
    return sizes[FIRST_HALF] > 0 && sizes[SECOND_HALF] > 0 && sizes[SEPARATOR] <= MAX_SEPARATOR;
}

uint32_t ktour_separator_of(const Bisection *bisection, uint8_t separator[MAX_SEPARATOR])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < bisection->network->size; i++)
        if (is_free(bisection, bisection->order[i]))
            separator[count++] = bisection->order[i];
    return count;
}

Bisection ktour_pinned(const Bisection *bisection, const Degrees *degrees)
{
    uint8_t separator[MAX_SEPARATOR] = {0};
    Bisection pinned = *bisection;
    ktour_separator_of(bisection, separator);
    pinned.pins = pins_with(bisection->pins, separator, degrees);
    return pinned;
}

Bisection ktour_part_of(const Bisection *unit, PinCode pins)
{
    uint8_t places[MAX_SEPARATOR];
    Bisection part = *unit;
    for (uint32_t place = ktour_separator_of(unit, places); place-- > 0;)
        if (degree_at(pins, place) != FREE_PLACE)
            part.pins.at[places[place]] = degree_at(pins, place);
    return part;
}
