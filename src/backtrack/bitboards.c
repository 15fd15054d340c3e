#include "backtrack/bitboards.h"

ktour_status ktour_check_bitboard_size(uint32_t vertices, Error *error)
{
    if (vertices > MAX_VERTICES)
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "backtracking takes up to %d squares, and this board has %u", MAX_VERTICES,
                      vertices);
    return KTOUR_OK;
}

ktour_status ktour_bitboards_init(Bitboards *bitboards, const Graph *graph, Error *error)
{
    TRY(ktour_check_bitboard_size(graph->size, error));
    *bitboards = (Bitboards){.size = graph->size};
    for (Vertex vertex = 0; vertex < graph->size; vertex++) {
        bitboards->squares[vertex] = graph->names[vertex];
        for (uint32_t i = 0; i < degree_of(graph, vertex); i++)
            bitboards->neighbours[vertex] |= bit(neighbours_of(graph, vertex)[i]);
        bitboards->most_moves = MAX(bitboards->most_moves, degree_of(graph, vertex));
        if (degree_of(graph, vertex) > USUAL_MOVES)
            bitboards->crowded |= bit(vertex);
        if (graph->colours)
            bitboards->colours[graph->colours[vertex]] |= bit(vertex);
        bitboards->all |= bit(vertex);
    }
    return KTOUR_OK;
}
