#include "graph/multigraph.h"

#include <stdlib.h>
#include <string.h>

ktour_status ktour_multigraph_lay_out(Multigraph *graph, const Term *term, Way way, Error *error)
{
    const size_t size = term->graph->size;
    *graph = (Multigraph){.term = term,
                          .source = term->graph,
                          .vertices = calloc(size, sizeof(Orbit)),
                          .factor = 1,
                          .bytes = size * (sizeof(Orbit) + sizeof(uint32_t) + sizeof(bool))};
    Quotient *quotient = &graph->quotient;
    TRY(ktour_quotient_init(quotient, term->graph->images[term->symmetry], term->graph->size,
                            error));
    if (!graph->vertices)
        return OUT_OF_MEMORY(error);

    /* All but the last vertex of a prefix are done with, so they seem to have an orbit meanwhile.
     */
    for (uint32_t i = 1; i < term->prefix_length; i++)
        quotient->orbit_of[prefix_vertex(term, i - 1)] = 0;
    for (uint32_t place = 0; place < size; place++) {
        const Vertex vertex = term->graph->orders[way == OTHER_WAY][place];
        if (ktour_quotient_add(quotient, vertex))
            graph->vertices[graph->size++].first = vertex;
    }
    for (uint32_t i = 1; i < term->prefix_length; i++)
        quotient->orbit_of[prefix_vertex(term, i - 1)] = NO_ORBIT;
    return KTOUR_OK;
}

/* Without the terminals. */
typedef struct {
    uint32_t count;
    uint32_t vertices[MAX_LEVELS + MAX_DEGREE];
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

/* The terminals already make the move from a closed tour's fixed end to its start. */
static bool is_required(const Term *term, Vertex one, Vertex other)
{
    if (!edge_has_rule(term, one, other, MOVE_REQUIRED))
        return false;
    const Vertex start = term->prefix_length ? prefix_vertex(term, 0) : NO_VERTEX,
                 end = end_vertex(term);
    return term->kind != TOUR_CLOSED ||
           !((one == start && other == end) || (one == end && other == start));
}

uint32_t ktour_later_edges(const Multigraph *graph, uint32_t vertex, LaterEdge edges[MAX_DEGREE])
{
    const Vertex first = graph->vertices[vertex].first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < degree_of(graph->source, first); i++) {
        const Vertex neighbour = neighbours_of(graph->source, first)[i];
        const uint32_t other = graph->quotient.orbit_of[neighbour];
        if (other != NO_ORBIT && other > vertex && count++ < MAX_DEGREE)
            edges[count - 1] =
                (LaterEdge){other, graph->tracks_parity && graph->quotient.is_odd[neighbour],
                            is_required(graph->term, first, neighbour), neighbour};
    }
    return count;
}

static ktour_status make_stage(Multigraph *graph, uint32_t vertex, Frontier *frontier, Error *error)
{
    Stage *stage = &graph->stages[vertex];
    stage->was_in_frontier = graph->vertices[vertex].first_in_layer > 0;
    if (stage->was_in_frontier)
        memmove(frontier->vertices, frontier->vertices + 1, --frontier->count * sizeof(uint32_t));

    LaterEdge later[MAX_DEGREE];
    const uint32_t count = ktour_later_edges(graph, vertex, later);
    if (count > MAX_DEGREE)
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "the board is too dense to sweep: a square has over %d moves to later ones",
                      MAX_DEGREE);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = later[i].to;
        if (graph->vertices[other].first_in_layer == 0) {
            graph->vertices[other].first_in_layer = vertex + 1;
            enter(frontier, other);
        }
    }
    if (frontier->count + graph->terminals > MAX_LEVELS)
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "the board is too wide to sweep: its frontier has over %d squares",
                      MAX_LEVELS - (int)graph->terminals);
    stage->width = (uint8_t)(frontier->count + graph->terminals);

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = later[i].to, level = place_in(frontier, other);
        stage->required |= (uint32_t)later[i].is_required << stage->link_count;
        add_link(stage, level, 1, later[i].odd);
        if (graph->vertices[other].first_in_layer == vertex + 1)
            stage->entering |= UINT32_C(1) << level;
    }
    add_link(stage, frontier->count, graph->vertices[vertex].start_weight, false);
    add_link(stage, frontier->count + 1, graph->vertices[vertex].end_weight, false);
    return KTOUR_OK;
}

ktour_status ktour_multigraph_add_stages(Multigraph *graph, uint64_t memory, Error *error)
{
    graph->bytes += graph->size * sizeof(Stage);
    if (graph->bytes > memory)
        return REFUSE(error, CAUSE_MEMORY,
                      "the sweep needs more than %s of memory for the board alone",
                      ktour_bytes_text((double)memory).text);
    graph->stages = calloc(graph->size + (size_t)1, sizeof(Stage));
    if (!graph->stages)
        return OUT_OF_MEMORY(error);
    Frontier frontier = {0};
    for (uint32_t vertex = 0; vertex < graph->size; vertex++)
        TRY(make_stage(graph, vertex, &frontier, error));
    if (graph->size > 0)
        graph->stages[graph->size - 1].finishes = true;
    return KTOUR_OK;
}

uint32_t ktour_multigraph_level(const Multigraph *graph, uint32_t vertex, uint32_t layer)
{
    uint32_t level = 0;
    for (uint32_t other = layer; other < vertex; other++)
        level += is_in_frontier(graph, other, layer);
    return level;
}

void ktour_multigraph_free(Multigraph *graph)
{
    free(graph->vertices);
    free(graph->stages);
    ktour_quotient_free(&graph->quotient);
    *graph = (Multigraph){0};
}
