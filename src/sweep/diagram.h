/* Sets of degree patterns as ternary decision diagrams. A pattern gives each level of a frontier
 * the number of edges that it has so far: 0, 1 or 2. Every path of a diagram passes every level. */
#ifndef KTOUR_SWEEP_DIAGRAM_H
#define KTOUR_SWEEP_DIAGRAM_H

#include "graph/multigraph.h"
#include "states/budget.h"
#include "states/pairing.h"

typedef uint32_t NodeId;

enum {
    EMPTY_SET = 0,
    PAST_LEVELS = 1, /* the set of the one pattern without levels */
    MAX_NODES = 100000
};

typedef struct {
    NodeId child[DEGREES + 1];    /* the last is empty, so that a degree of -1 leads nowhere */
    uint32_t before[DEGREES + 1]; /* patterns with a lower degree here; stops at MAX_PATTERNS */
} Node;

/* A finished set. Children come before their parents, and equal sets are equal byte for byte.
 * Patterns are ranked in the order of their degrees, level 0 first. */
typedef struct Diagram {
    struct Diagram *older; /* for its owner's list */
    uint32_t node_count;
    NodeId root;
    uint32_t
        with_pairs[MAX_PAIRS + 1]; /* how many patterns have twice so many ends; the filter's */
    Node nodes[];
} Diagram;

static inline uint32_t pattern_count(const Diagram *diagram)
{
    return diagram->nodes[diagram->root].before[DEGREES];
}

static inline size_t diagram_bytes(uint32_t node_count)
{
    return sizeof(Diagram) + node_count * sizeof(Node);
}

/* Where sets are made. When memory or the allowance of work runs out, it sets `failed`, and its
 * results mean nothing. */
typedef struct {
    Budget *budget;
    uint64_t work, most_work;
    bool failed;
    uint32_t node_count, capacity;
    Scratch drafts, index, recent, notes;
} DiagramBuilder;

/* Drops all sets, and takes in one, unless NULL. Returns its root. */
NodeId ktour_diagram_start(DiagramBuilder *maker, const Diagram *diagram);
void ktour_diagram_builder_free(DiagramBuilder *maker);

/* A layer's patterns with no edge to any square, and one of the bits of `terminal_degrees` as each
 * terminal's degree. */
NodeId ktour_set_bare(DiagramBuilder *maker, const Multigraph *graph, uint32_t layer,
                      uint32_t terminal_degrees);
NodeId ktour_set_union(DiagramBuilder *maker, NodeId a, NodeId b);
NodeId ktour_set_within(DiagramBuilder *maker, NodeId set, const Diagram *bound);
NodeId ktour_set_with_degree(DiagramBuilder *maker, NodeId set, uint32_t level, uint32_t degree);

/* What the set that was taken in can become by a stage, and what can become it. Call them first. */
NodeId ktour_set_after(DiagramBuilder *maker, NodeId set, const Stage *stage);
NodeId ktour_set_before(DiagramBuilder *maker, NodeId set, const Stage *stage);

/* A copy of the set, charged to the budget; NULL if the builder has failed. */
Diagram *ktour_diagram_finish(DiagramBuilder *maker, NodeId set);

/* tails.c: two bits for each degree, the last level lowest. */
typedef uint16_t Tail;

enum {
    TAIL_LEVELS = 7,
    TAIL_VALUES = 1 << 2 * TAIL_LEVELS
};

typedef struct {
    uint32_t height; /* levels from the node on */
    uint32_t start;  /* of its list */
} TailPlace;

typedef struct {
    Scratch places, lists;
} Tails;

/* For the last levels of a stage: of the layer after it, or of the one before, with degree 0 at
 * the entering levels. False if memory runs out. */
bool ktour_tails_list(Tails *tails, const Diagram *diagram, const Stage *stage, bool before,
                      Budget *budget);
void ktour_tails_free(Tails *tails, Budget *budget);

/* In the order of their ranks. */
static inline const Tail *tails_of(const Tails *tails, NodeId node)
{
    return (const Tail *)tails->lists.data + ((const TailPlace *)tails->places.data)[node].start;
}

static inline uint32_t head_levels(const Stage *stage)
{
    return stage->width > TAIL_LEVELS ? stage->width - (uint32_t)TAIL_LEVELS : 0;
}

#endif
