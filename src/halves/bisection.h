/* A network in two halves. Every edge belongs to one half, and only the vertices of the separator,
 * and the hub, have edges in both. */
#ifndef KTOUR_HALVES_BISECTION_H
#define KTOUR_HALVES_BISECTION_H

#include "graph/subunit.h"
#include "halves/network.h"

typedef enum {
    FIRST_HALF,
    SECOND_HALF,
    SEPARATOR
} Side;

enum {
    HALVES = 2,
    MAX_SEPARATOR = 26, /* a frontier has a few more ends than that */
    ANY_DEGREE = 3
};

/* A tour's *degree* at a vertex of the separator is how many of its edges there lie in the first
 * half. A vertex is *pinned* if only the tours with one degree are wanted, and else *free*. */
typedef struct {
    uint8_t at[MAX_NETWORK]; /* the degree, or ANY_DEGREE */
} Pins;

typedef struct {
    const Network *network;
    uint8_t sides[MAX_NETWORK + 1];
    uint32_t separator_size; /* pinned or not, without the hub */
    uint8_t half_of[MAX_EDGES];
    /* Symmetries that commute, or 0: one exchanges the halves, and one maps each onto itself. */
    uint32_t swap, keep;
    uint8_t order[MAX_NETWORK]; /* in which the vertices choose their remaining edges */
    Pins pins;
} Bisection;

/* Those of the first few free vertices, in order. They stand for all tours that begin so. */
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

static inline bool is_pinned(const Bisection *bisection, uint32_t vertex)
{
    return bisection->pins.at[vertex] != ANY_DEGREE;
}

static inline bool is_free(const Bisection *bisection, uint32_t vertex)
{
    return bisection->sides[vertex] == SEPARATOR && !is_pinned(bisection, vertex);
}

static inline Pins pins_with(Pins pins, const uint8_t *free_vertices, const Degrees *degrees)
{
    for (uint32_t i = 0; i < degrees->length; i++)
        pins.at[free_vertices[i]] = degrees->degrees[i];
    return pins;
}

/* Whether the sides leave the edge's half open. */
static inline bool is_inside_separator(const Bisection *bisection, uint32_t edge)
{
    const uint8_t *ends = bisection->network->edges[edge].ends;
    return bisection->sides[ends[0]] == SEPARATOR && bisection->sides[ends[1]] == SEPARATOR;
}

/* Gives the edges their halves, once the sides and symmetries are set, and pins nothing. False if
 * the sides are no bisection: an edge joins the halves, one is empty, or the separator too large.
 */
bool ktour_bisection_share_edges(Bisection *bisection);

/* Puts an edge inside the separator in a half, and its images where the symmetries take it. */
void ktour_bisection_place_edge(Bisection *bisection, uint32_t edge, uint32_t half);

/* Lists the separator's free vertices in order, and returns how many there are. */
uint32_t ktour_separator_of(const Bisection *bisection, uint8_t separator[MAX_SEPARATOR]);

Bisection ktour_pinned(const Bisection *bisection, const Degrees *degrees);

/* A unit's places are its free vertices, in order. */
Bisection ktour_part_of(const Bisection *unit, PinCode pins);

#endif
