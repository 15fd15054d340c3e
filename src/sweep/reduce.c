/* From each kind of term to the cycles of a graph. */
#include <inttypes.h>

#include "base/memory.h"
#include "sweep/graph.h"

/* One end is fixed. Read backward, tours to a fixed end are tours from it. */
static void join_fixed_ends(Graph *graph, const Problem *problem)
{
    const uint32_t length = problem->prefix_length;
    const Square first = length ? problem->prefix[0] : problem->end;
    const Square last = length ? problem->end : NO_SQUARE;
    if (problem->kind == TOUR_CLOSED && length <= 1 && last == NO_SQUARE) {
        graph->factor = 2; /* every cycle passes the square, and can be read in two directions */
        return;
    }
    graph->terminals = START_AND_END;
    graph->vertices[graph->vertex_of[length ? problem->prefix[length - 1] : first]].start_weight =
        1;
    for (Vertex *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++)
        vertex->end_weight = (last == NO_SQUARE || last == vertex->square) &&
                             ktour_ends_suit_kind(problem, first, vertex->square);
}

/* Every path of two or more squares is two tours. */
static void join_all_to_hub(Graph *graph)
{
    graph->terminals = HUB;
    graph->factor = 2;
    for (uint32_t i = 0; i < graph->size; i++)
        graph->vertices[i].start_weight = 1;
}

/* How many squares of its colour a vertex is an image of; 0 unless it is the first of them. */
static uint8_t orbit_weight(const Graph *graph, const Board *board, const SymmetryGroup *group,
                            uint32_t vertex)
{
    const Square square = graph->vertices[vertex].square;
    uint32_t alike = 1, fixing = 1;
    for (uint32_t i = 1; i < group->order; i++) {
        const Square image = ktour_image(board, group, group->members[i], square);
        if (ktour_colour(board, image) != ktour_colour(board, square))
            continue;
        if (graph->vertex_of[image] < vertex)
            return 0;
        alike++;
        fixing += image == square;
    }
    return (uint8_t)(alike / fixing);
}

/* Colours alternate. So with one colour in the majority both ends have it; otherwise they differ,
 * and the tours from one colour are the reverses of those from the other. As many tours start on
 * a square as on its images, so the first of each orbit stands for all. */
static void join_free_ends(Graph *graph, const Board *board, const SymmetryGroup *group)
{
    const uint32_t twice_corner = 2 * ktour_corner_colour_count(board);
    const bool balanced = twice_corner == board_squares(board);
    const uint32_t start_colour = twice_corner < board_squares(board);
    graph->terminals = START_AND_END;
    graph->weighs_starts = true;
    graph->factor = balanced ? 2 : 1;
    for (uint32_t i = 0; i < graph->size; i++) {
        const bool can_start = ktour_colour(board, graph->vertices[i].square) == start_colour;
        graph->vertices[i].start_weight = can_start ? orbit_weight(graph, board, group, i) : 0;
        graph->vertices[i].end_weight = can_start != balanced;
    }
}

/* A symmetry that maps a tour onto itself either mirrors it or, if it is a cycle, turns it. The
 * tour is then the lift of just one path or cycle through the orbits. */
typedef struct {
    const Board *board;
    const SymmetryGroup *group;
    Symmetry symmetry;
    uint32_t fixed_count;
    Square fixed[2];
} Quotient;

static Square image_of(const Quotient *quotient, Square square)
{
    return ktour_image(quotient->board, quotient->group, quotient->symmetry, square);
}

/* Whether a mirrored tour can turn back after this square: on its `which`th fixed square if there
 * is one, or else in the middle of a move to the square's own image. */
static bool can_turn_back(const Quotient *quotient, uint32_t which, Square square)
{
    return ktour_is_move(quotient->board, square,
                         which < quotient->fixed_count ? quotient->fixed[which]
                                                       : image_of(quotient, square));
}

/* A mirrored path has its one fixed square or move in the middle, and ends that are each other's
 * images. A mirrored cycle turns back twice. */
static void join_mirrored(Graph *graph, const Quotient *quotient, const Problem *problem)
{
    const bool closed = problem->kind == TOUR_CLOSED;
    graph->terminals = START_AND_END;
    if (quotient->fixed_count > (closed ? 2 : 1))
        return;
    for (Vertex *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++) {
        const Square square = vertex->square;
        vertex->start_weight = can_turn_back(quotient, 0, square);
        vertex->end_weight =
            closed ? can_turn_back(quotient, 1, square)
                   : ktour_ends_suit_kind(problem, square, image_of(quotient, square));
    }
}

/* The cycles through one or two orbits, which use a loop or two parallel edges. */
static uint32_t tiny_turned_cycles(const Graph *graph, const Quotient *quotient, bool quarter_turn)
{
    const Square square = graph->vertices[0].square;
    if (graph->size == 1)
        return quarter_turn && ktour_is_move(quotient->board, square, image_of(quotient, square));
    Square neighbours[MAX_MOVES];
    uint32_t edges[2] = {0, 0};
    for (uint32_t i = ktour_neighbours(quotient->board, square, neighbours); i-- > 0;)
        edges[graph->odd[neighbours[i]]] += graph->vertex_of[neighbours[i]] == 1;
    return edges[0] * edges[1];
}

/* A cycle through the orbits lifts to a walk that ends on an image of its start. It goes on through
 * all squares just if that image is an odd power of the symmetry. A symmetry of order two may also
 * mirror a cycle in two of its moves, and the hub stands for those. */
static void join_turned(Graph *graph, const Quotient *quotient, bool quarter_turn)
{
    graph->twisted = true;
    graph->terminals = HUB;
    for (uint32_t i = 0; i < graph->size && !quarter_turn; i++)
        graph->vertices[i].start_weight = can_turn_back(quotient, 0, graph->vertices[i].square);
    if (graph->size <= 2)
        graph->extra = tiny_turned_cycles(graph, quotient, quarter_turn);
}

static void join_symmetric(Graph *graph, const Term *term, const SymmetryGroup *group)
{
    const Board *board = &term->problem.board;
    Quotient quotient = {.board = board, .group = group, .symmetry = term->symmetry};
    for (Square square = 0; square < board_area(board); square++)
        if (!is_hole(board, square) && graph->vertex_of[square] == NO_VERTEX)
            quotient.fixed[quotient.fixed_count++ % 2] = square;
    const Square first = graph->vertices[0].square;
    const bool quarter_turn = image_of(&quotient, image_of(&quotient, first)) != first;

    if (term->problem.kind == TOUR_CLOSED && quotient.fixed_count == 0)
        join_turned(graph, &quotient, quarter_turn);
    else if (!quarter_turn)
        join_mirrored(graph, &quotient, &term->problem);
    else
        graph->terminals = HUB; /* with no edges: a quarter turn cannot mirror anything */
}

static ktour_status require_small_area(const Board *board, uint64_t memory, ktour_error *error)
{
    if (board_area(board) > SWEEP_MAX_AREA)
        return FAIL(error, KTOUR_BAD_INPUT, "the sweep takes at most %d squares, not %" PRIu32,
                    SWEEP_MAX_AREA, board_area(board));
    if (graph_bytes(board) > memory)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the sweep needs more than %s of memory for the board alone",
                    ktour_bytes_text((double)memory).text);
    return KTOUR_OK;
}

static bool is_well_formed(const Term *term, const SymmetryGroup *group)
{
    if (term->symmetry == IDENTITY)
        return term->problem.kind != TOUR_STRICTLY_OPEN || has_fixed_squares(&term->problem);
    for (uint32_t i = 1; i < group->order; i++)
        if (group->members[i] == term->symmetry)
            return !has_fixed_squares(&term->problem);
    return false;
}

ktour_status ktour_sweep_graph_of_term(Graph *graph, const Term *term, bool other_way,
                                       uint64_t memory, ktour_error *error)
{
    const Problem *problem = &term->problem;
    *graph = (Graph){0};
    TRY(require_small_area(&problem->board, memory, error));
    const SymmetryGroup group = ktour_symmetries(&problem->board);
    if (!is_well_formed(term, &group))
        return FAIL(error, KTOUR_BAD_INPUT, "the sweep cannot count such a term");
    TRY(ktour_sweep_graph_lay_out(graph, term, &group, other_way, error));

    if (term->symmetry != IDENTITY)
        join_symmetric(graph, term, &group);
    else if (has_fixed_squares(problem))
        join_fixed_ends(graph, problem);
    else if (problem->kind == TOUR_OPEN && other_way && graph->size > 1)
        join_all_to_hub(graph);
    else if (problem->kind == TOUR_OPEN)
        join_free_ends(graph, &problem->board, &group);
    return ktour_sweep_graph_link(graph, &problem->board, error);
}

ktour_status ktour_sweep_graph_of_lengths(Graph *graph, const Problem *longest, uint32_t first,
                                          uint32_t stride, uint64_t memory, ktour_error *error)
{
    const Board *board = &longest->board;
    *graph = (Graph){0};
    TRY(require_small_area(board, memory, error));
    const SymmetryGroup group = ktour_symmetries(board);
    TRY(ktour_sweep_graph_lay_out(graph, &(Term){*longest, IDENTITY}, &group, false, error));
    if (longest->kind == TOUR_OPEN)
        join_all_to_hub(graph);
    for (uint64_t rows = first; rows <= board->rows; rows += stride)
        graph->stages[rows * board->cols - 1].finishes = true;
    return ktour_sweep_graph_link(graph, board, error);
}
