/* One number that an engine is asked for. Every count is put together from a few of these. */
#ifndef KTOUR_GRAPH_TERM_H
#define KTOUR_GRAPH_TERM_H

#include "board/problem.h"
#include "graph/graph.h"

/* With the IDENTITY, the kind is open or closed, and the term counts the graph's tours as
 * sequences; but closed tours without a fixed vertex as undirected cycles.
 *
 * With another of the graph's symmetries, no vertex is fixed, and the term counts the undirected
 * paths (open or strictly open) or cycles that the symmetry maps onto themselves. */
typedef struct {
    const Graph *graph;
    TourKind kind;
    uint32_t prefix_length;
    const Square *prefix; /* names, as is the end */
    Square end;
    Symmetry symmetry;
} Term;

/* It borrows from both. */
static inline Term term_of_problem(const Graph *graph, const Problem *problem, Symmetry symmetry)
{
    return (Term){graph,           problem->kind, problem->prefix_length,
                  problem->prefix, problem->end,  symmetry};
}

static inline bool has_fixed_vertices(const Term *term)
{
    return term->prefix_length > 0 || term->end != NO_SQUARE;
}

static inline Vertex prefix_vertex(const Term *term, uint32_t step)
{
    return ktour_vertex_named(term->graph, term->prefix[step]);
}

/* NO_VERTEX if it is free. */
static inline Vertex end_vertex(const Term *term)
{
    return ktour_vertex_named(term->graph, term->end);
}

/* The symmetries that fix every given vertex still map the term's tours onto each other. */
static inline SymmetrySet symmetries_of_term(const Term *term)
{
    SymmetrySet group = term->graph->symmetries;
    for (uint32_t step = 0; step < term->prefix_length; step++)
        group = ktour_fixing(term->graph, group, prefix_vertex(term, step));
    return term->end == NO_SQUARE ? group : ktour_fixing(term->graph, group, end_vertex(term));
}

/* Whether a path through all vertices between these two is of the term's kind. */
static inline bool ends_suit_term(const Term *term, Vertex first, Vertex last)
{
    const bool closes = term->graph->size >= 3 && ktour_is_edge(term->graph, first, last);
    return term->kind == TOUR_OPEN || closes == (term->kind == TOUR_CLOSED);
}

#endif
