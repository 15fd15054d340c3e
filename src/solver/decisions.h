/* What is decided so far about the moves of a tour, and all that follows from it. */
#ifndef KTOUR_SOLVER_DECISIONS_H
#define KTOUR_SOLVER_DECISIONS_H

#include "solver/edges.h"
#include "solver/search.h"
#include "solver/steps.h"
#include "solver/subproblem.h"

typedef struct {
    uint16_t open; /* edges not yet decided */
    uint8_t links, need;
    Square mate; /* at an end of a run of links: the other end */
} SquareState;

typedef struct {
    Square square;
    uint32_t edge; /* that was decided, or NO_EDGE */
    SquareState before;
} Change;

typedef struct {
    size_t changes;
    uint32_t links, narrowings;
    uint8_t free_ends[2]; /* by colour; if there are no colours, all squares count as colour 0 */
    Square known_end;     /* one end of the tour, or NO_SQUARE */
} TrailMark;

typedef struct {
    Square square;
    HalfEdge half;
} WholeEdge;

/* A square in the search for cut vertices. */
typedef struct {
    bool has_end;
    uint32_t order, low, edges_seen;
    Square parent;
} CutNode;

typedef struct {
    const Subproblem *rest;
    FindContext *search;
    bool has_colours;
    uint32_t *blame; /* the subproblem's */
    EdgeTable edges;
    SquareState *nodes;
    Change *changes; /* undone from the back; also the queue of squares to examine */
    CutNode *cut_nodes;
    uint32_t depth; /* of guesses */
    TrailMark mark;
    bool examine_all;
    WholeEdge *images[2]; /* of each edge, under the tours' symmetries; or NULL */
    StepSets steps;       /* with no sets unless there are clues */
} Decisions;

uint64_t ktour_decisions_bytes(const Subproblem *rest);

/* `second` is as in a Subgroup. False if memory runs out; free them even so. They must not move. */
bool ktour_decisions_init(Decisions *known, const Subproblem *rest, Symmetry second,
                          FindContext *search);
void ktour_decisions_free(Decisions *known);

/* Each of these draws all conclusions, and is false at a contradiction. The first must come first,
 * and takes in the problem's own conditions. */
bool ktour_begin_deciding(Decisions *known);
bool ktour_decide(Decisions *known, WholeEdge edge, EdgeState state);

void ktour_undo(Decisions *known, TrailMark before);

/* The two must be a move apart. */
WholeEdge ktour_edge_between(const Decisions *known, Square from, Square to);

/* cut_vertex.c: a square at which the moves that are not banned fall apart, or a cut vertex with no
 * end left for its part. NO_SQUARE if there is neither. */
Square ktour_fatal_cut_vertex(const Decisions *known);

static inline bool is_open(const Decisions *known, const HalfEdge *half)
{
    return known->edges.states[half->edge] == EDGE_OPEN;
}

#endif
