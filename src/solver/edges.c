#include "solver/edges.h"

#include <stdlib.h>

uint64_t ktour_count_edges(const Adjacency *moves)
{
    uint64_t ends = 0;
    for (Square square = 0; square < moves->area; square++)
        ends += move_count(moves, square);
    return ends / 2;
}

bool ktour_edges_init(EdgeTable *edges, const Adjacency *moves)
{
    const size_t count = ktour_count_edges(moves);
    *edges = (EdgeTable){.first = calloc(moves->area + (size_t)2, sizeof(uint32_t)),
                         .halves = malloc((2 * count + 1) * sizeof(HalfEdge)),
                         .states = calloc(count + 1, sizeof(uint8_t))};
    if (!edges->first || !edges->halves || !edges->states)
        return false;
    /* Filling a square's list moves this from its beginning to that of the next square's. */
    uint32_t *next = edges->first + 1;
    for (Square square = 0; square < moves->area; square++)
        next[square + 1] = next[square] + move_count(moves, square);
    for (Square square = 0; square < moves->area; square++) {
        EACH_TARGET (target, moves, square) {
            if (target < square)
                continue;
            edges->halves[next[square]++] = (HalfEdge){target, edges->count};
            edges->halves[next[target]++] = (HalfEdge){square, edges->count++};
        }
    }
    return true;
}

void ktour_edges_free(EdgeTable *edges)
{
    free(edges->first);
    free(edges->halves);
    free(edges->states);
}
