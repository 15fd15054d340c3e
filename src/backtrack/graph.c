#include "backtrack/graph.h"

Vertex ktour_vertex_of(const Graph *graph, Square square)
{
    uint32_t low = 0, high = graph->size;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (graph->squares[middle] < square)
            low = middle + 1;
        else
            high = middle;
    }
    return low < graph->size && graph->squares[low] == square ? low : NO_VERTEX;
}

ktour_status ktour_bitboards_init(Graph *graph, const Board *board, ktour_error *error)
{
    if (board_squares(board) > MAX_VERTICES)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "backtracking takes up to %d squares, and this board has %u", MAX_VERTICES,
                    board_squares(board));
    *graph = (Graph){0};
    for (Square square = 0; square < board_area(board); square++)
        if (!is_hole(board, square))
            graph->squares[graph->size++] = square;

    for (Vertex vertex = 0; vertex < graph->size; vertex++) {
        Square neighbours[MAX_MOVES];
        const uint32_t degree = ktour_neighbours(board, graph->squares[vertex], neighbours);
        for (uint32_t i = 0; i < degree; i++)
            graph->neighbours[vertex] |= bit(ktour_vertex_of(graph, neighbours[i]));
        graph->colours[ktour_colour(board, graph->squares[vertex])] |= bit(vertex);
        graph->all |= bit(vertex);
    }
    return KTOUR_OK;
}
