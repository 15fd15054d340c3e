#include "board/square_name.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

SquareName ktour_file_name(uint32_t col)
{
    SquareName name = {{0}};
    spell_file(name.text, col);
    return name;
}

static SquareName vertex_name(const NamedGraph *graph, Square vertex)
{
    SquareName name;
    if (graph->names)
        snprintf(name.text, sizeof name.text, "%s", graph->names[vertex]);
    else
        snprintf(name.text, sizeof name.text, "%" PRIu32, graph->first_number + vertex);
    return name;
}

SquareName ktour_square_name(const Board *board, Square square)
{
    if (board->graph)
        return vertex_name(board->graph, square);
    SquareName name = ktour_file_name(col_of(board, square));
    const size_t length = strlen(name.text);
    snprintf(name.text + length, sizeof name.text - length, "%" PRIu32,
             board->rows - row_of(board, square));
    return name;
}

const char *ktour_wrap_remark(const Board *board)
{
    static const char *const remarks[] = {"", " (left and right joined)",
                                          " (top and bottom joined)", " (a torus)"};
    return remarks[board->movement.wrap];
}

Text ktour_board_name(const Board *board)
{
    const NamedGraph *graph = board->graph;
    if (graph)
        return ktour_text("a graph of %" PRIu32 " %s and %" PRIu32 " edge%s", graph->size,
                          graph->size == 1 ? "vertex" : "vertices", edge_count_of(graph),
                          plural(edge_count_of(graph)));
    return ktour_text("%" PRIu32 "x%" PRIu32 "%s", board->rows, board->cols,
                      ktour_wrap_remark(board));
}

Text ktour_move_name(const Board *board, const Square ends[2])
{
    return ktour_text("%s%s%s", ktour_square_name(board, ends[0]).text, board->graph ? " -- " : "-",
                      ktour_square_name(board, ends[1]).text);
}
