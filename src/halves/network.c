#include "halves/network.h"

static void add_edge(Network *network, uint32_t one, LaterEdge later)
{
    const uint16_t edge = (uint16_t)network->edge_count++;
    network->edges[edge] = (Edge){{(uint8_t)one, (uint8_t)later.to}, later.odd, later.is_required};
    network->arcs[one][network->degrees[one]++] = (Arc){(uint8_t)later.to, edge};
    if (later.to < network->size)
        network->arcs[later.to][network->degrees[later.to]++] = (Arc){(uint8_t)one, edge};
}

/* One hub stands for both of two terminals. The edges of the start are then the odd ones, so a
 * cycle with an odd number of those has one edge to each. */
static void add_edges(Network *network, const Multigraph *graph)
{
    for (uint32_t vertex = 0; vertex < graph->size; vertex++) {
        LaterEdge edges[MAX_DEGREE];
        for (uint32_t i = ktour_later_edges(graph, vertex, edges); i-- > 0;)
            add_edge(network, vertex, edges[i]);
        if (graph->vertices[vertex].start_weight)
            add_edge(network, vertex,
                     (LaterEdge){graph->size, .odd = graph->terminals == START_AND_END});
        if (graph->vertices[vertex].end_weight)
            add_edge(network, vertex, (LaterEdge){graph->size, .odd = false});
    }
    network->accepts[false][false] = graph->terminals == NO_TERMINALS;
    network->accepts[false][true] = graph->tracks_parity;
    network->accepts[true][false] = graph->terminals == HUB;
    network->accepts[true][true] = graph->terminals == START_AND_END || graph->tracks_parity;
}

/* On a board in several pieces, a symmetry may keep the colours of one piece and swap those of
 * another. Some edge to the hub then has no image, which shows in the degrees. */
static void add_symmetry(Network *network, const Multigraph *graph, Symmetry symmetry)
{
    uint8_t *images = network->images[network->symmetry_count];
    for (uint32_t vertex = 0; vertex < graph->size; vertex++)
        images[vertex] =
            (uint8_t)graph->quotient
                .orbit_of[image_of(graph->source, symmetry, graph->vertices[vertex].first)];
    images[graph->size] = (uint8_t)graph->size;
    for (uint32_t vertex = 0; vertex < graph->size; vertex++)
        if (images[images[vertex]] != vertex ||
            network->degrees[images[vertex]] != network->degrees[vertex])
            return;
    network->symmetry_names[network->symmetry_count++] = symmetry;
}

static bool is_sparse_enough(const Multigraph *graph)
{
    uint32_t edges = 0;
    for (uint32_t vertex = 0; vertex < graph->size; vertex++) {
        const Orbit *orbit = &graph->vertices[vertex];
        LaterEdge later[MAX_DEGREE];
        if (degree_of(graph->source, orbit->first) > MAX_DEGREE)
            return false;
        edges += ktour_later_edges(graph, vertex, later) + (orbit->start_weight > 0) +
                 (orbit->end_weight > 0);
    }
    return edges <= MAX_EDGES;
}

static ktour_status fill(Network *network, const Multigraph *graph, const Term *term, Error *error)
{
    if (graph->size > MAX_NETWORK || graph->size < 3)
        return FAIL(error, KTOUR_BAD_INPUT, "a sweep in halves takes from 3 to %d squares",
                    MAX_NETWORK);
    if (!is_sparse_enough(graph))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "a sweep in halves takes up to %d moves from a square, and %d in all",
                    MAX_DEGREE, MAX_EDGES);
    *network = (Network){.size = graph->size,
                         .factor = graph->factor,
                         .is_bipartite = term->graph->colours && term->symmetry == IDENTITY};
    for (uint32_t vertex = 0; vertex < graph->size; vertex++)
        network->names[vertex] = term->graph->names[graph->vertices[vertex].first];
    add_edges(network, graph);
    const SymmetrySet group = term->symmetry == IDENTITY ? symmetries_of_term(term) : ONLY_IDENTITY;
    for (uint32_t symmetry = 0; symmetry < MAX_SYMMETRIES; symmetry++)
        if (has_symmetry(group, symmetry))
            add_symmetry(network, graph, (Symmetry)symmetry);
    return KTOUR_OK;
}

ktour_status ktour_network_init(Network *network, const Term *term, Error *error)
{
    Multigraph graph;
    ktour_status status = ktour_multigraph_init(&graph, term, SYMMETRIC_WAY, error);
    if (status == KTOUR_OK)
        status = fill(network, &graph, term, error);
    ktour_multigraph_free(&graph);
    return status;
}

bool ktour_go_together(const Network *network, uint32_t one, uint32_t other)
{
    const uint8_t *first = network->images[one], *second = network->images[other];
    bool differ = one == 0 && other == 0;
    for (uint32_t vertex = 0; vertex < network->size; vertex++) {
        if (first[second[vertex]] != second[first[vertex]])
            return false;
        differ |= first[vertex] != second[vertex];
    }
    return differ;
}

/* Parallel edges differ in being odd, and where there are any, symmetries keep that. */
uint32_t ktour_edge_image(const Network *network, uint32_t symmetry, uint32_t edge)
{
    if (symmetry == 0)
        return edge;
    const Edge *own = &network->edges[edge];
    const uint32_t from = network->images[symmetry][own->ends[0]];
    const uint32_t to = network->images[symmetry][own->ends[1]];
    uint32_t image = MAX_EDGES;
    for (const Arc *arc = network->arcs[from]; arc < network->arcs[from] + network->degrees[from];
         arc++)
        if (arc->to == to && (image == MAX_EDGES || network->edges[arc->edge].odd == own->odd))
            image = arc->edge;
    return image;
}
