/* A cut vertex is a square whose removal would cut a part of the graph off. A tour passes it only
 * once, so it must end in that part. */
#include "solver/decisions.h"

static Square first_unreached(const Subproblem *rest, const CutNode *nodes)
{
    Square square = 0;
    while (!rest->need[square] || nodes[square].order)
        square++;
    return square;
}

/* Hopcroft and Tarjan's depth-first search: `low` is the earliest square that a subtree reaches by
 * one move, and `has_end` comes to say whether the subtree holds an end. */
Square ktour_fatal_cut_vertex(const Decisions *known)
{
    const Subproblem *rest = known->rest;
    const EdgeTable *edges = &known->edges;
    CutNode *nodes = known->cut_nodes;
    Square root = NO_SQUARE; /* best an end */
    for (Square square = 0; square < rest->area; square++) {
        const uint8_t need = known->nodes[square].need;
        nodes[square] = (CutNode){.has_end = need == 1};
        if (need == 1 || (need && root == NO_SQUARE))
            root = square;
    }
    uint32_t free_ends = known->mark.free_ends[0] + known->mark.free_ends[1];
    uint32_t reached = 1;
    nodes[root].order = nodes[root].low = reached;
    for (Square square = root;;) {
        CutNode *node = &nodes[square];
        const HalfEdge *half = edges_at(edges, square) + node->edges_seen;
        if (half < edges_at(edges, square + 1)) {
            const Square next = half->to;
            node->edges_seen++;
            if (edges->states[half->edge] == EDGE_BANNED)
                continue;
            if (nodes[next].order) {
                node->low = MIN(node->low, nodes[next].order);
            } else {
                nodes[next].order = nodes[next].low = ++reached;
                nodes[next].parent = square;
                square = next;
            }
            continue;
        }
        if (square == root)
            return reached < rest->size ? first_unreached(rest, nodes) : NO_SQUARE;

        CutNode *parent = &nodes[node->parent];
        const bool is_all_the_rest = node->order == 2 && reached == rest->size;
        if (node->low >= parent->order && !is_all_the_rest && !node->has_end) {
            if (free_ends-- == 0)
                return node->parent;
            node->has_end = true;
        }
        parent->low = MIN(parent->low, node->low);
        parent->has_end |= node->has_end;
        square = node->parent;
    }
}
