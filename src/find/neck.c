#include "find/neck.h"

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static Square first_unreached(const Graph *graph, const NeckNode *nodes)
{
    Square square = 0;
    while (!graph->need[square] || nodes[square].order)
        square++;
    return square;
}

/* Hopcroft and Tarjan's depth-first search: `low` is the earliest square that a subtree reaches by
 * one move, and `has_end` comes to say whether the subtree holds an end. */
Square ktour_fatal_neck(const Graph *graph, NeckNode *nodes, Square root, uint32_t free_ends)
{
    uint32_t reached = 1;
    nodes[root].order = nodes[root].low = reached;
    for (Square square = root;;) {
        NeckNode *node = &nodes[square];
        if (node->moves) {
            const Square next = square + graph->compass.offset[first_move(node->moves)];
            node->moves &= (MoveSet)(node->moves - 1);
            if (nodes[next].order) {
                node->low = least(node->low, nodes[next].order);
            } else {
                nodes[next].order = nodes[next].low = ++reached;
                nodes[next].parent = square;
                square = next;
            }
            continue;
        }
        if (square == root)
            return reached < graph->size ? first_unreached(graph, nodes) : NO_SQUARE;

        NeckNode *parent = &nodes[node->parent];
        const bool is_all_the_rest = node->order == 2 && reached == graph->size;
        if (node->low >= parent->order && !is_all_the_rest && !node->has_end) {
            if (free_ends-- == 0)
                return node->parent;
            node->has_end = true;
        }
        parent->low = least(parent->low, node->low);
        parent->has_end |= node->has_end;
        square = node->parent;
    }
}
