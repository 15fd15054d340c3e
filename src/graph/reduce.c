/* From each kind of term to the cycles of a graph. */
#include "graph/multigraph.h"

/* All but the last square of a prefix are left out. So a required move from one of those must be in
 * the prefix, or else close the tour from `last`. */
static bool prefix_suits_marks(const Multigraph *graph, const Term *term, Vertex last)
{
    const Board *board = &term->problem->board;
    uint32_t due = 0, made = term->kind == TOUR_CLOSED && term->prefix_length > 1 &&
                             edge_has_rule(term, last, prefix_vertex(term, 0), MOVE_REQUIRED);
    EACH_MARK (mark, board, MOVE_REQUIRED)
        due +=
            graph->quotient.orbit_of[ktour_vertex_named(term->graph, mark->ends[0])] == NO_ORBIT ||
            graph->quotient.orbit_of[ktour_vertex_named(term->graph, mark->ends[1])] == NO_ORBIT;
    for (uint32_t i = 1; due > 0 && i < term->prefix_length; i++)
        made += has_rule(board, term->prefix[i - 1], term->prefix[i], MOVE_REQUIRED);
    return made == due;
}

/* One end is fixed. Read backward, tours to a fixed end are tours from it. */
static void join_fixed_ends(Multigraph *graph, const Term *term)
{
    const uint32_t length = term->prefix_length;
    const Vertex first = length ? prefix_vertex(term, 0) : end_vertex(term);
    const Vertex last = length ? end_vertex(term) : NO_VERTEX;
    if (term->kind == TOUR_CLOSED && length <= 1 && last == NO_VERTEX) {
        graph->factor = 2; /* every cycle passes the vertex, and can be read in two directions */
        return;
    }
    graph->terminals = START_AND_END;
    const Vertex tip = length ? prefix_vertex(term, length - 1) : first;
    graph->vertices[graph->quotient.orbit_of[tip]].start_weight = 1;
    for (Orbit *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++)
        vertex->end_weight = (last == NO_VERTEX || last == vertex->first) &&
                             ends_suit_term(term, first, vertex->first) &&
                             (length < 2 || prefix_suits_marks(graph, term, vertex->first));
}

/* Every path of two or more squares is two tours. */
static void join_all_to_hub(Multigraph *graph)
{
    graph->terminals = HUB;
    graph->factor = 2;
    for (uint32_t i = 0; i < graph->size; i++)
        graph->vertices[i].start_weight = 1;
}

/* How many vertices of its colour one is an image of; 0 unless it is the first of them. */
static uint8_t orbit_weight(const Multigraph *graph, uint32_t vertex)
{
    const Graph *source = graph->source;
    const Vertex own = graph->vertices[vertex].first;
    uint32_t alike = 1, fixing = 1;
    for (uint32_t symmetry = IDENTITY + 1; symmetry < MAX_SYMMETRIES; symmetry++) {
        if (!has_symmetry(source->symmetries, symmetry))
            continue;
        const Vertex image = image_of(source, (Symmetry)symmetry, own);
        if (source->colours[image] != source->colours[own])
            continue;
        if (graph->quotient.orbit_of[image] < vertex)
            return 0;
        alike++;
        fixing += image == own;
    }
    return (uint8_t)(alike / fixing);
}

/* Colours alternate. So with one colour in the majority both ends have it; otherwise they differ,
 * and the tours from one colour are the reverses of those from the other. As many tours start on
 * a vertex as on its images, so in the usual way the first of each orbit stands for all. */
static void join_coloured_ends(Multigraph *graph, Way way)
{
    const uint8_t *colours = graph->source->colours;
    uint32_t twice_first_colour = 0;
    for (Vertex vertex = 0; vertex < graph->size; vertex++)
        twice_first_colour += colours[vertex] ? 0 : 2;
    const bool balanced = twice_first_colour == graph->size;
    const uint32_t start_colour = twice_first_colour < graph->size;
    graph->weighs_starts = way == USUAL_WAY;
    graph->terminals = graph->weighs_starts || balanced ? START_AND_END : HUB;
    graph->factor = balanced || graph->terminals == HUB ? 2 : 1;
    for (uint32_t i = 0; i < graph->size; i++) {
        Orbit *vertex = &graph->vertices[i];
        const bool can_start = colours[vertex->first] == start_colour;
        vertex->start_weight =
            can_start && graph->weighs_starts ? orbit_weight(graph, i) : can_start;
        vertex->end_weight = graph->terminals == START_AND_END && can_start != balanced;
    }
}

static void join_free_ends(Multigraph *graph, Way way)
{
    if (graph->size == 1 && way != EVERY_LENGTH_WAY) {
        graph->terminals = START_AND_END;
        graph->vertices[0].start_weight = graph->vertices[0].end_weight = 1;
    } else if (graph->source->colours && (way == USUAL_WAY || way == SYMMETRIC_WAY)) {
        join_coloured_ends(graph, way);
    } else {
        join_all_to_hub(graph);
    }
}

/* Whether a mirrored tour can turn back after this square, at the fold of a terminal. */
static bool can_turn_back(const Multigraph *graph, uint32_t terminal, Vertex square)
{
    return ktour_is_edge(graph->source, square, past_terminal(graph, terminal, square));
}

/* A mirrored path that starts or ends on a fixed square can be read in just one direction. */
static bool are_ends_of(const Term *term, Vertex square, Vertex twin)
{
    const Vertex start = term->prefix_length ? prefix_vertex(term, 0) : NO_VERTEX;
    const Vertex end = end_vertex(term);
    return ends_suit_term(term, square, twin) &&
           (((start == NO_VERTEX || start == square) && (end == NO_VERTEX || end == twin)) ||
            ((start == NO_VERTEX || start == twin) && (end == NO_VERTEX || end == square)));
}

/* A mirrored path has its one fixed square or move in the middle, and ends that are each other's
 * images. A mirrored cycle turns back twice. */
static void join_mirrored(Multigraph *graph, const Term *term)
{
    const bool closed = term->kind == TOUR_CLOSED;
    graph->terminals = START_AND_END;
    if (graph->quotient.fixed_count > (closed ? 2 : 1))
        return;
    graph->folds = closed ? 2 : 1;
    for (Orbit *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++) {
        const Vertex square = vertex->first;
        vertex->start_weight = can_turn_back(graph, 0, square);
        vertex->end_weight = closed ? can_turn_back(graph, 1, square)
                                    : are_ends_of(term, square, graph->quotient.images[square]);
    }
}

/* The cycles through one or two orbits, which use a loop or two parallel edges. */
static uint32_t tiny_turned_cycles(const Multigraph *graph, bool quarter_turn)
{
    const Vertex square = graph->vertices[0].first;
    if (graph->size == 1)
        return quarter_turn && ktour_is_edge(graph->source, square, graph->quotient.images[square]);
    const Vertex *neighbours = neighbours_of(graph->source, square);
    uint32_t edges[2] = {0, 0};
    for (uint32_t i = degree_of(graph->source, square); i-- > 0;)
        edges[graph->quotient.is_odd[neighbours[i]]] +=
            graph->quotient.orbit_of[neighbours[i]] == 1;
    return edges[0] * edges[1];
}

/* A cycle through the orbits lifts to a walk that ends on an image of its start. It goes on through
 * all squares just if that image is an odd power of the symmetry. A symmetry of order two may also
 * mirror a cycle in two of its moves, and the hub stands for those. */
static void join_turned(Multigraph *graph, bool quarter_turn)
{
    graph->tracks_parity = true;
    graph->terminals = HUB;
    graph->folds = 1;
    for (uint32_t i = 0; i < graph->size && !quarter_turn; i++)
        graph->vertices[i].start_weight = can_turn_back(graph, 0, graph->vertices[i].first);
    if (graph->size <= 2)
        graph->extra = tiny_turned_cycles(graph, quarter_turn);
}

static void join_symmetric(Multigraph *graph, const Term *term)
{
    const Vertex first = graph->vertices[0].first, *images = graph->quotient.images;
    const bool quarter_turn = images[images[first]] != first;
    if (term->kind == TOUR_CLOSED && graph->quotient.fixed_count == 0)
        join_turned(graph, quarter_turn);
    else if (!quarter_turn)
        join_mirrored(graph, term);
    else
        graph->terminals = HUB; /* with no edges: a quarter turn cannot mirror anything */
}

bool ktour_marks_join_orbits(const Term *term)
{
    const Graph *graph = term->graph;
    const Vertex *images = graph->images[term->symmetry];
    EACH_MARK (mark, &term->problem->board, MOVE_REQUIRED) {
        const Vertex one = ktour_vertex_named(graph, mark->ends[0]),
                     other = ktour_vertex_named(graph, mark->ends[1]);
        if (graph->size <= 8 || images[one] == one || images[other] == other ||
            images[one] == other || images[other] == one || images[images[one]] == other)
            return false;
    }
    return true;
}

bool ktour_can_sweep(const Term *term)
{
    if (term->has_clues || term->second != IDENTITY)
        return false;
    if (term->symmetry == IDENTITY)
        return term->kind != TOUR_STRICTLY_OPEN || has_fixed_vertices(term);
    return has_symmetry(term->graph->symmetries, term->symmetry) && ktour_marks_join_orbits(term) &&
           (term->kind == TOUR_CLOSED ? !has_fixed_vertices(term) : term->prefix_length <= 1);
}

ktour_status ktour_multigraph_init(Multigraph *graph, const Term *term, Way way, Error *error)
{
    *graph = (Multigraph){0};
    if (!ktour_can_sweep(term))
        return FAIL(error, KTOUR_BAD_INPUT, "a sweep cannot count tours with %s",
                    term->has_clues ? "clues, as it does not know the steps' numbers"
                                    : "such conditions");
    TRY(ktour_multigraph_lay_out(graph, term, way, error));
    if (term->symmetry != IDENTITY)
        join_symmetric(graph, term);
    else if (has_fixed_vertices(term))
        join_fixed_ends(graph, term);
    else if (term->kind == TOUR_OPEN)
        join_free_ends(graph, way);
    return KTOUR_OK;
}
