/* One number that an engine is asked for. Every count is put together from a few of these. */
#ifndef KTOUR_GRAPH_TERM_H
#define KTOUR_GRAPH_TERM_H

#include "board/problem.h"
#include "graph/graph.h"

/* With a fixed vertex, the term counts the graph's tours as sequences. Otherwise closed tours are
 * undirected cycles, and the others are sequences with the IDENTITY (and then not strictly open),
 * but undirected paths with another of the graph's symmetries. Only the tours that the symmetry
 * maps onto themselves count. */
typedef struct {
    const Graph *graph;
    TourKind kind;
    uint32_t prefix_length;
    Square *prefix; /* names, as is the end */
    Square end;
    Symmetry symmetry;
    /* Only the solver takes a term with either of these. */
    Symmetry second;        /* as in a Subgroup */
    bool has_clues;         /* those of the problem */
    const Problem *problem; /* whose board the graph is */
} Term;

/* It borrows from both. A `symmetry` other than the IDENTITY takes the place of the problem's. */
static inline Term term_of_problem(const Graph *graph, const Problem *problem, Symmetry symmetry)
{
    const Problem plain = ktour_normalised(problem);
    return (Term){graph,
                  plain.kind,
                  plain.prefix_length,
                  plain.prefix,
                  plain.end,
                  symmetry == IDENTITY ? plain.symmetry : symmetry,
                  IDENTITY,
                  plain.clued_steps > 0,
                  problem};
}

/* Without the second symmetry. It borrows from the term. */
static inline Problem problem_of_term(const Term *term)
{
    const Problem *whole = term->problem;
    return (Problem){whole->board,
                     term->kind,
                     term->prefix_length,
                     term->prefix,
                     term->end,
                     term->symmetry,
                     term->has_clues ? whole->clued_steps : 0,
                     term->has_clues ? whole->clues : NULL};
}

static inline bool has_fixed_vertices(const Term *term)
{
    return term->prefix_length > 0 || term->end != NO_SQUARE || term->has_clues;
}

static inline bool term_needs_solver(const Term *term)
{
    return term->symmetry != IDENTITY || term->has_clues ||
           marks_need_solver(&term->problem->board, term->kind);
}

/* Every cycle passes through every square, so with one square fixed it is enough to count the
 * cycles: each is then a sequence in two directions. */
static inline Term with_cycles_freed(Term term)
{
    uint32_t fixed = term.prefix_length + (term.end != NO_SQUARE);
    for (uint32_t step = 0; term.has_clues && step < term.problem->clued_steps; step++)
        fixed += term.problem->clues[step] != NO_SQUARE;
    if (term.kind == TOUR_CLOSED && fixed == 1) {
        term.prefix_length = 0;
        term.end = NO_SQUARE;
        term.has_clues = false;
    }
    return term;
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

static inline bool edge_has_rule(const Term *term, Vertex one, Vertex other, MoveRule rule)
{
    return has_rule(&term->problem->board, term->graph->names[one], term->graph->names[other],
                    rule);
}

/* Whether a path through all vertices between these two is of the term's kind. */
static inline bool ends_suit_term(const Term *term, Vertex first, Vertex last)
{
    const bool closes =
        term->graph->size >= 3 &&
        (ktour_is_edge(term->graph, first, last) ||
         (term->kind != TOUR_CLOSED && edge_has_rule(term, first, last, MOVE_FORBIDDEN)));
    return term->kind == TOUR_OPEN || closes == (term->kind == TOUR_CLOSED);
}

#endif
