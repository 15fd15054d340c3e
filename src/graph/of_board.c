#include "graph/of_board.h"

#include <stdlib.h>

/* A knight reaches its farthest row one column to either side. So after the first of every second
 * square, each brings just one new square into the frontier, and taking those out and the others
 * back keeps it a square narrower than going straight across: about half the states. */
static uint32_t column_in_order(Leaper leaper, uint32_t width, uint32_t place)
{
    if (leaper.shorter != 1)
        return place;
    return 2 * place < width ? 2 * place : 2 * (width - place) - 1;
}

/* The square at `place` in the order: row by row along the long side. The other way starts from
 * the far end, goes along the other side of a square board, and mirrors every second row.
 * The cuts of saved plans follow these orders, so a different order needs a new name there. */
static Square square_in_order(const Board *board, const SymmetryGroup *box, uint32_t place,
                              bool other_way)
{
    const bool upright = box->rows == box->cols ? !other_way : box->rows > box->cols;
    const uint32_t width = upright ? box->cols : box->rows;
    const uint32_t length = upright ? box->rows : box->cols;
    const uint32_t along = other_way ? length - 1 - place / width : place / width;
    const uint32_t column = column_in_order(board->leaper, width, place % width);
    const uint32_t across = other_way && along % 2 ? width - 1 - column : column;
    return square_at(board, box->top + (upright ? along : across),
                     box->left + (upright ? across : along));
}

static void *take(Graph *graph, size_t count, size_t size, bool *has_all)
{
    void *array = malloc(count * size);
    graph->bytes += count * size;
    *has_all = *has_all && array;
    return array;
}

static bool allocate(Graph *graph, const Board *board, const SymmetryGroup *group)
{
    const size_t size = graph->size;
    bool has_all = true;
    graph->names = take(graph, size, sizeof(Square), &has_all);
    graph->first_neighbour = take(graph, size + 1, sizeof(uint32_t), &has_all);
    graph->neighbours = take(graph, size * board->step_count, sizeof(Vertex), &has_all);
    graph->colours = take(graph, size, sizeof(uint8_t), &has_all);
    for (uint32_t i = 1; i < group->order; i++)
        graph->images[group->members[i]] = take(graph, size, sizeof(Vertex), &has_all);
    for (uint32_t way = 0; way < LENGTH_OF(graph->orders); way++)
        graph->orders[way] = take(graph, size, sizeof(Vertex), &has_all);
    return has_all;
}

static void describe_vertex(Graph *graph, const Board *board, const SymmetryGroup *group,
                            Vertex vertex)
{
    const Square square = graph->names[vertex];
    Square neighbours[MAX_MOVES];
    const uint32_t degree = ktour_neighbours(board, square, neighbours);
    const uint32_t first = graph->first_neighbour[vertex];
    for (uint32_t i = 0; i < degree; i++)
        graph->neighbours[first + i] = ktour_vertex_named(graph, neighbours[i]);
    graph->first_neighbour[vertex + 1] = first + degree;
    graph->colours[vertex] = (uint8_t)ktour_colour(board, square);
    for (const Symmetry *member = group->members + 1; member < group->members + group->order;
         member++)
        graph->images[*member][vertex] =
            ktour_vertex_named(graph, ktour_image(board, group, *member, square));
}

static void list_order(Graph *graph, const Board *board, const SymmetryGroup *box, bool other_way)
{
    Vertex *next = graph->orders[other_way];
    for (uint32_t place = 0; place < box->rows * box->cols; place++) {
        const Square square = square_in_order(board, box, place, other_way);
        if (!is_hole(board, square))
            *next++ = ktour_vertex_named(graph, square);
    }
}

ktour_status ktour_graph_of_board(Graph *graph, const Board *board, ktour_error *error)
{
    const SymmetryGroup group = ktour_symmetries(board);
    *graph = (Graph){.size = board_squares(board),
                     .breadth = group.rows < group.cols ? group.rows : group.cols,
                     .is_planar = board->step_count == 4};
    if (!allocate(graph, board, &group))
        return OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < group.order; i++)
        graph->symmetries |= 1U << group.members[i];
    for (Square square = 0, *name = graph->names; square < board_area(board); square++)
        if (!is_hole(board, square))
            *name++ = square;
    graph->first_neighbour[0] = 0;
    for (Vertex vertex = 0; vertex < graph->size; vertex++)
        describe_vertex(graph, board, &group, vertex);
    list_order(graph, board, &group, false);
    list_order(graph, board, &group, true);
    return KTOUR_OK;
}
