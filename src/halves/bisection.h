/* A network in two halves. Every edge belongs to one half, and only the vertices of the separator,
 * and the hub, have edges in both. */
#ifndef KTOUR_HALVES_BISECTION_H
#define KTOUR_HALVES_BISECTION_H

#include "halves/network.h"

typedef enum {
    FIRST_HALF,
    SECOND_HALF,
    SEPARATOR
} Side;

enum {
    HALVES = 2,
    MAX_SEPARATOR = 21, /* with the hub, 11 pairs of ends */
    ANY_DEGREE = 3
};

typedef struct {
    const Network *network;
    uint8_t sides[MAX_NETWORK + 1];
    uint8_t half_of[MAX_EDGES];
    /* Symmetries that commute, or 0: one exchanges the halves, and one maps each onto itself. */
    uint32_t swap, keep;
    uint8_t order[MAX_NETWORK]; /* in which the vertices choose their remaining edges */
} Bisection;

/* A tour's *degrees* are how many of its edges at each vertex of the separator lie in the first
 * half. They are listed in the bisection's order, and a list's first few stand for all tours that
 * begin so. */
typedef struct {
    uint8_t length;
    uint8_t degrees[MAX_SEPARATOR];
} Degrees;

static inline uint32_t other_half(uint32_t half)
{
    return half ^ 1;
}

static inline uint32_t degree_in_half(uint32_t half, uint32_t degree_in_first)
{
    return half == FIRST_HALF ? degree_in_first : 2 - degree_in_first;
}

/* Whether the sides leave the edge's half open. */
static inline bool is_inside_separator(const Bisection *bisection, uint32_t edge)
{
    const uint8_t *ends = bisection->network->edges[edge].ends;
    return bisection->sides[ends[0]] == SEPARATOR && bisection->sides[ends[1]] == SEPARATOR;
}

/* Gives the edges their halves, once the sides and symmetries are set. False if the sides are no
 * bisection: an edge joins the halves, one of them is empty, or the separator is too large. */
bool ktour_bisection_share_edges(Bisection *bisection);

/* Puts an edge inside the separator in a half, and its images where the symmetries take it. */
void ktour_bisection_place_edge(Bisection *bisection, uint32_t edge, uint32_t half);

/* Lists the separator's vertices in order, and returns how many there are. */
uint32_t ktour_separator_of(const Bisection *bisection, uint8_t separator[MAX_SEPARATOR]);

/* How many edges the vertex has in the half, those to the hub included. */
uint32_t ktour_edges_in_half(const Bisection *bisection, uint32_t vertex, uint32_t half);

/* Whether a tour could have this degree at a vertex of the separator, going by its edges. */
bool ktour_is_possible_degree(const Bisection *bisection, uint32_t vertex, uint32_t degree);

#endif
