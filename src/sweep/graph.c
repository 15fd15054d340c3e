#include "sweep/graph.h"

#include <stdlib.h>
#include <string.h>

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

/* A vertex stands for a square and its images under the term's symmetry. */
static void add_orbit(Graph *graph, const Term *term, const SymmetryGroup *group, Square first)
{
    Square square = first;
    bool odd = false;
    do {
        graph->vertex_of[square] = graph->size;
        graph->odd[square] = odd;
        odd = !odd;
        square = ktour_image(&term->problem.board, group, term->symmetry, square);
    } while (square != first);
    graph->vertices[graph->size++].square = first;
}

ktour_status ktour_sweep_graph_lay_out(Graph *graph, const Term *term, const SymmetryGroup *group,
                                       bool other_way, ktour_error *error)
{
    const Problem *problem = &term->problem;
    const Board *board = &problem->board;
    const size_t area = board_area(board), squares = board_squares(board);
    graph->vertices = calloc(squares, sizeof(Vertex));
    graph->stages = calloc(squares, sizeof(Stage));
    graph->vertex_of = malloc(area * sizeof(uint32_t));
    graph->odd = calloc(area, sizeof(bool));
    if (!graph->vertices || !graph->stages || !graph->vertex_of || !graph->odd)
        return OUT_OF_MEMORY(error);
    graph->bytes = graph_bytes(board);
    graph->factor = 1;
    graph->planar = board->step_count == 4;
    graph->row_length = group->rows < group->cols ? group->rows : group->cols;

    /* All but the last square of a prefix are done with, and fixed squares act as terminals. */
    memset(graph->vertex_of, 0xff, area * sizeof(uint32_t));
    for (uint32_t i = 1; i < problem->prefix_length; i++)
        graph->vertex_of[problem->prefix[i - 1]] = 0;
    for (uint32_t place = 0; place < group->rows * group->cols; place++) {
        const Square square = square_in_order(board, group, place, other_way);
        if (!is_hole(board, square) && graph->vertex_of[square] == NO_VERTEX &&
            (term->symmetry == IDENTITY ||
             ktour_image(board, group, term->symmetry, square) != square))
            add_orbit(graph, term, group, square);
    }
    for (uint32_t i = 1; i < problem->prefix_length; i++)
        graph->vertex_of[problem->prefix[i - 1]] = NO_VERTEX;
    return KTOUR_OK;
}

/* Without the terminals. */
typedef struct {
    uint32_t count;
    uint32_t vertices[MAX_LEVELS + MAX_MOVES];
} Frontier;

static uint32_t place_in(const Frontier *frontier, uint32_t vertex)
{
    uint32_t place = 0;
    while (place < frontier->count && frontier->vertices[place] < vertex)
        place++;
    return place;
}

static void enter(Frontier *frontier, uint32_t vertex)
{
    const uint32_t place = place_in(frontier, vertex);
    memmove(frontier->vertices + place + 1, frontier->vertices + place,
            (frontier->count++ - place) * sizeof(uint32_t));
    frontier->vertices[place] = vertex;
}

static void add_link(Stage *stage, uint32_t level, uint8_t weight, bool odd)
{
    if (weight == 0)
        return;
    stage->links[stage->link_count++] = (Link){(uint8_t)level, weight, odd};
    stage->touched |= UINT32_C(1) << level;
}

static uint32_t later_neighbours(const Graph *graph, const Board *board, uint32_t vertex,
                                 Square later[MAX_MOVES])
{
    const uint32_t all = ktour_neighbours(board, graph->vertices[vertex].square, later);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all; i++)
        if (graph->vertex_of[later[i]] != NO_VERTEX && graph->vertex_of[later[i]] > vertex)
            later[count++] = later[i];
    return count;
}

/* False if the frontier grows too wide. */
static bool make_stage(Graph *graph, const Board *board, uint32_t vertex, Frontier *frontier)
{
    Stage *stage = &graph->stages[vertex];
    stage->waited = graph->vertices[vertex].first_in_layer > 0;
    if (stage->waited)
        memmove(frontier->vertices, frontier->vertices + 1, --frontier->count * sizeof(uint32_t));

    Square later[MAX_MOVES];
    const uint32_t count = later_neighbours(graph, board, vertex, later);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = graph->vertex_of[later[i]];
        if (graph->vertices[other].first_in_layer == 0) {
            graph->vertices[other].first_in_layer = vertex + 1;
            enter(frontier, other);
        }
    }
    if (frontier->count + graph->terminals > MAX_LEVELS)
        return false;
    stage->width = (uint8_t)(frontier->count + graph->terminals);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = graph->vertex_of[later[i]], level = place_in(frontier, other);
        add_link(stage, level, 1, graph->twisted && graph->odd[later[i]]);
        if (graph->vertices[other].first_in_layer == vertex + 1)
            stage->entering |= UINT32_C(1) << level;
    }
    add_link(stage, frontier->count, graph->vertices[vertex].start_weight, false);
    add_link(stage, frontier->count + 1, graph->vertices[vertex].end_weight, false);
    return true;
}

ktour_status ktour_sweep_graph_link(Graph *graph, const Board *board, ktour_error *error)
{
    Frontier frontier = {0};
    for (uint32_t vertex = 0; vertex < graph->size; vertex++)
        if (!make_stage(graph, board, vertex, &frontier))
            return FAIL(error, KTOUR_BAD_INPUT,
                        "the board is too wide to sweep: its frontier has over %d squares",
                        MAX_LEVELS - (int)graph->terminals);
    if (graph->size > 0)
        graph->stages[graph->size - 1].finishes = true;
    return KTOUR_OK;
}

uint32_t ktour_sweep_graph_level(const Graph *graph, uint32_t vertex, uint32_t layer)
{
    uint32_t level = 0;
    for (uint32_t other = layer; other < vertex; other++)
        level += is_in_frontier(graph, other, layer);
    return level;
}

void ktour_sweep_graph_free(Graph *graph)
{
    free(graph->vertices);
    free(graph->stages);
    free(graph->vertex_of);
    free(graph->odd);
    *graph = (Graph){0};
}
