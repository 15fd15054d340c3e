#include "board/square_name.h"

#include <inttypes.h>
#include <stdio.h>

SquareName ktour_file_name(uint32_t col)
{
    SquareName name = {{0}};
    spell_file(name.text, col);
    return name;
}

SquareName ktour_square_name(const Board *board, Square square)
{
    const NamedGraph *graph = board->graph;
    SquareName name;
    if (!graph) /* seven letters name any file */
        snprintf(name.text, sizeof name.text, "%.7s%" PRIu32,
                 ktour_file_name(col_of(board, square)).text, board->rows - row_of(board, square));
    else if (graph->names)
        snprintf(name.text, sizeof name.text, "%s", graph->names[square]);
    else
        snprintf(name.text, sizeof name.text, "%" PRIu32, graph->first_number + square);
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
