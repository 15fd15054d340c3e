/* The graph of a board: a vertex for each square that is no hole, and an edge for each move. */
#include "graph/graph.h"

#include <stdlib.h>

enum {
    /* On a longer board, rows that repeat are worth more than a better order at its ends. */
    MOST_TO_REORDER = 400
};

/* A knight reaches its farthest row one column to either side. So after the first of every second
 * square, each brings just one new square into the frontier, and taking those out and the others
 * back keeps it a square narrower than going straight across: about half the states. */
static uint32_t column_in_order(const Board *board, uint32_t width, uint32_t place)
{
    if (!is_plain_board(board) || board->movement.leapers[0].shorter != 1)
        return place;
    return 2 * place < width ? 2 * place : 2 * (width - place) - 1;
}

/* Whether the order goes down the rows. Between edges that are joined, the frontier has two sides.
 */
static bool goes_down(const Board *board, const SymmetryGroup *box, bool other_way)
{
    const uint32_t down = box->cols << ((board->movement.wrap & WRAP_ROWS) != 0);
    const uint32_t across = box->rows << ((board->movement.wrap & WRAP_COLS) != 0);
    return down == across ? !other_way : down < across;
}

/* The square at `place` in the order: row by row along the long side. The other way starts from
 * the far end, goes along the other side of a square board, and mirrors every second row.
 * The cuts of saved plans follow these orders, so a different order needs a new name there. */
static Square square_in_order(const Board *board, const SymmetryGroup *box, uint32_t place,
                              bool other_way)
{
    const bool upright = goes_down(board, box, other_way);
    const uint32_t width = upright ? box->cols : box->rows;
    const uint32_t length = upright ? box->rows : box->cols;
    const uint32_t along = other_way ? length - 1 - place / width : place / width;
    const uint32_t column = column_in_order(board, width, place % width);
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

static size_t most_arcs(const Board *board)
{
    return board->graph ? 2 * (size_t)edge_count_of(board->graph)
                        : (size_t)board_squares(board) * board->step_count;
}

uint64_t ktour_graph_bytes(const Board *board)
{
    /* A name, a first neighbour, two orders, a colour with its stack; and the images. */
    const uint64_t each = (5 + ktour_symmetries(board).order) * sizeof(Vertex) +
                          (board->graph ? ORDERING_BYTES_PER_VERTEX : 0);
    return each * board_squares(board) + most_arcs(board) * sizeof(Vertex);
}

static bool allocate(Graph *graph, const Board *board, const SymmetryGroup *group)
{
    const size_t size = graph->size;
    bool has_all = true;
    graph->names = take(graph, size, sizeof(Square), &has_all);
    graph->first_neighbour = take(graph, size + 1, sizeof(uint32_t), &has_all);
    graph->neighbours = take(graph, 1 + most_arcs(board), sizeof(Vertex), &has_all);
    if (ktour_has_colours(board))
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
    uint32_t next = graph->first_neighbour[vertex];
    EACH_NEIGHBOUR (neighbour, board, square)
        graph->neighbours[next++] = ktour_vertex_named(graph, neighbour);
    graph->first_neighbour[vertex + 1] = next;
    if (graph->colours)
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

static ktour_status fill(Graph *graph, const Board *board, SymmetryGroup group, Error *error)
{
    *graph = (Graph){.size = board_squares(board),
                     .breadth = MIN(group.rows, group.cols),
                     .is_planar = board->step_count == 4 && !is_compound(&board->movement) &&
                                  (is_flat(board) || (board->movement.wrap != WRAP_BOTH &&
                                                      ktour_reach(&board->movement) == 1))};
    if (!allocate(graph, board, &group))
        return OUT_OF_MEMORY(error);
    graph->symmetries = ktour_members_of(&group);
    for (Square square = 0, *name = graph->names; square < board_area(board); square++)
        if (!is_hole(board, square))
            *name++ = square;
    graph->first_neighbour[0] = 0;
    for (Vertex vertex = 0; vertex < graph->size; vertex++)
        describe_vertex(graph, board, &group, vertex);
    list_order(graph, board, &group, false);
    list_order(graph, board, &group, true);
    if (graph->colours)
        return KTOUR_OK;
    /* There may be two colours all the same, as when holes have broken every odd cycle. */
    return ktour_two_colours(graph->size, graph->first_neighbour, graph->neighbours,
                             &graph->colours, error);
}

/* The rim of a knight's board with four lines is the outer two. */
ktour_status ktour_unordered_graph_of_board(Graph *graph, const Board *board, Error *error)
{
    const SymmetryGroup box = ktour_symmetries(board);
    TRY(fill(graph, board, box, error));
    if (!is_knights_board(board) || (box.rows != 4 && box.cols != 4))
        return KTOUR_OK;
    graph->is_on_rim = malloc(graph->size * sizeof(bool));
    if (!graph->is_on_rim)
        return OUT_OF_MEMORY(error);
    for (Vertex vertex = 0; vertex < graph->size; vertex++) {
        const Square square = graph->names[vertex];
        const uint32_t line =
            box.rows == 4 ? row_of(board, square) - box.top : col_of(board, square) - box.left;
        graph->is_on_rim[vertex] = line % 3 == 0;
    }
    return KTOUR_OK;
}

/* Ranges of lengths and stored plans rely on the order by rows, wherever it crosses no joined edge.
 */
ktour_status ktour_graph_of_board(Graph *graph, const Board *board, const Control *control,
                                  Error *error)
{
    const SymmetryGroup box = ktour_symmetries(board);
    TRY(fill(graph, board, box, error));
    if (is_plain_board(board))
        return KTOUR_OK;
    if (board->graph || (!extends_shorter_boards(board, goes_down(board, &box, false)) &&
                         graph->size <= MOST_TO_REORDER))
        TRY(ktour_improve_orders(graph, control, error));
    uint32_t width;
    TRY(ktour_widest_frontier(graph, &width, error));
    graph->breadth = graph->is_planar ? width + (width == 0) : width / 2 + 1;
    const double mean_degree = (double)graph->first_neighbour[graph->size] / graph->size;
    if (board->graph && mean_degree < 3.8)
        graph->growth = mean_degree < 3 ? 1.08 : 1.08 + (mean_degree - 3) / 8;
    return KTOUR_OK;
}
