/* The search tree: its nodes, and the rules that prune it. Counting, listing and estimating all
 * walk this one tree.
 *
 * A tour grows from its start, at the *head*. Once its last square is known it also grows backward
 * from there, at the *tail*. The *ways* of a free square are its neighbours that are free, the head
 * or the tail. A tour passes through a square by two ways and ends on it by one, hence the
 * invariant: every free square has at least two ways.
 *
 * A move keeps the ways of the new head's neighbours, as it was free before. Only the old head's
 * neighbours lose one, so the rules look at those alone. */
#ifndef KTOUR_BACKTRACK_NODE_H
#define KTOUR_BACKTRACK_NODE_H

#include "backtrack/bitboards.h"

/* A graph with crowded squares is searched at the greatest width, whatever its size. */
#define MAY_BE_CROWDED (WORDS == 4)

typedef struct {
    Bits free;
    /* The binary digits of each square's number of free neighbours, modulo 8. Only the neighbours
     * of a visited square are ever read, and unless they are crowded they have at most 7. */
    Bits ones, twos, fours;
    Bits choices; /* the head's moves that are worth trying */
    Vertex head;
    Vertex tail;    /* NO_VERTEX while the end is open */
    uint32_t worth; /* of each tour below: 2 if the end is a double one, else 1 */
} TreeNode;

typedef enum {
    DEAD_END,
    WHOLE_TOUR,
    FORK
} NodeKind;

typedef struct {
    Bits ends, double_ends;
    Bits crowded;
    Bits neighbours[64 * WORDS];
} SearchRules;

/* For those who want the tours themselves: where the head or tail stood before each square. */
typedef struct {
    uint8_t before[MAX_VERTICES];
} Trail;

static inline void rules_init(SearchRules *rules, const Bitboards *graph, const Opening *opening)
{
    rules->crowded = NARROW(graph->crowded);
    rules->ends = NARROW(opening->ends);
    rules->double_ends = NARROW(opening->double_ends);
    for (Vertex vertex = 0; vertex < 64 * WORDS; vertex++)
        rules->neighbours[vertex] = NARROW(graph->neighbours[vertex]);
}

/* Takes one from the count of each neighbour, all at once, by a ripple of borrows. */
INLINE void occupy(const SearchRules *rules, TreeNode *node, Vertex vertex)
{
    Bits borrow = rules->neighbours[vertex];
    node->free ^= bit(vertex);
    node->ones ^= borrow;
    borrow &= node->ones;
    node->twos ^= borrow;
    borrow &= node->twos;
    node->fours ^= borrow;
}

INLINE void advance(const SearchRules *rules, TreeNode *node, Vertex to, Trail *trail)
{
    if (trail)
        trail->before[to] = (uint8_t)node->head;
    occupy(rules, node, to);
    node->head = to;
}

/* The squares that seem to have at most one free neighbour. A crowded one may have 8 or 9. */
INLINE Bits scarce(const TreeNode *node)
{
    return ~(node->twos | node->fours);
}

/* Those of them that really have. The narrower kernels are spared the question. */
INLINE Bits confirmed(const SearchRules *rules, const TreeNode *node, Bits seeming)
{
    for (Bits doubtful = seeming & rules->crowded; MAY_BE_CROWDED && any(doubtful);) {
        const Vertex vertex = pop_lowest(&doubtful);
        if (several(rules->neighbours[vertex] & node->free))
            seeming ^= bit(vertex);
    }
    return seeming;
}

/* With both ends known, what is left is to join head and tail through the free squares. That is
 * the same task from either side, so the two may change roles. */
INLINE void swap_ends_if(TreeNode *node, bool swap)
{
    const Vertex head = node->head, tail = node->tail;
    node->head = swap ? tail : head;
    node->tail = swap ? head : tail;
}

/* Makes the forced moves at both ends. A neighbour of the head with exactly two ways needs both, so
 * every tour goes there next; and if there are two such neighbours, there is no tour. Likewise at
 * the tail. What remains is a fork at the end with fewer moves: each tour takes exactly one. */
INLINE NodeKind settle_both_ends(const SearchRules *rules, TreeNode *node, Trail *trail)
{
    for (;;) {
        const Bits by_head = rules->neighbours[node->head] & node->free;
        const Bits by_tail = rules->neighbours[node->tail] & node->free;
        const Bits two_ways = scarce(node) & ~(by_head & by_tail & node->ones);
        const Bits head_must = confirmed(rules, node, by_head & two_ways);
        const Bits tail_must = confirmed(rules, node, by_tail & two_ways);
        if (any(head_must | tail_must)) {
            if (any(without_lowest(head_must) | without_lowest(tail_must)))
                return DEAD_END;
            swap_ends_if(node, !any(head_must));
            advance(rules, node, lowest(any(head_must) ? head_must : tail_must), trail);
            continue;
        }
        const uint32_t head_moves = size_of(by_head), tail_moves = size_of(by_tail);
        swap_ends_if(node, tail_moves < head_moves);
        node->choices = tail_moves < head_moves ? by_tail : by_head;
        if (several(node->choices))
            return FORK;
        if (!any(node->choices))
            return !any(node->free) && has(rules->neighbours[node->head], node->tail) ? WHOLE_TOUR
                                                                                      : DEAD_END;
        advance(rules, node, lowest(node->choices), trail);
    }
}

/* Decides the end from the squares that are `stranded`, with one way: a tour can only finish on
 * such a square, so there may be one at most, and it must be an allowed end. With none stranded,
 * the end is still decided if only one allowed end is free. */
INLINE NodeKind settle_end(const SearchRules *rules, TreeNode *node, Bits stranded, Trail *trail)
{
    const Bits ends = rules->ends & (any(stranded) ? stranded : node->free);
    if (several(stranded) || !any(ends))
        return DEAD_END;
    if (several(ends)) {
        node->choices = rules->neighbours[node->head] & node->free;
        return any(node->choices) ? FORK : DEAD_END;
    }
    node->tail = lowest(ends);
    node->worth = any(ends & rules->double_ends) ? 2 : 1;
    if (trail)
        trail->before[node->tail] = (uint8_t)node->tail;
    occupy(rules, node, node->tail);
    return settle_both_ends(rules, node, trail);
}

/* Turns a fork into its child. The neighbours that the head passes over keep as ways just those
 * that are free now, the new head perhaps among them: those with one are left stranded. */
INLINE NodeKind play(const SearchRules *rules, TreeNode *node, Vertex choice, Trail *trail)
{
    const Bits passed_over = confirmed(rules, node, node->choices & scarce(node) & ~bit(choice));
    advance(rules, node, choice, trail);
    return node->tail == NO_VERTEX ? settle_end(rules, node, passed_over, trail)
                                   : settle_both_ends(rules, node, trail);
}

/* The node after an opening. Here the invariant is established, by looking at every square. */
static inline NodeKind open_with(const SearchRules *rules, const Bitboards *graph,
                                 const Opening *opening, TreeNode *node, Trail *trail)
{
    *node = (TreeNode){.free = NARROW(graph->all), .tail = NO_VERTEX, .worth = 1};
    for (uint32_t i = 0; i < opening->length; i++) {
        node->head = opening->path[i];
        node->free ^= bit(node->head);
        if (trail)
            trail->before[node->head] = opening->path[i ? i - 1 : 0];
    }
    if (!any(node->free)) {
        node->worth += has(rules->double_ends, node->head);
        return has(rules->ends, node->head) ? WHOLE_TOUR : DEAD_END;
    }
    Bits stranded = NO_BITS;
    for (Bits rest = node->free; any(rest);) {
        const Vertex vertex = pop_lowest(&rest);
        const uint32_t degree = size_of(rules->neighbours[vertex] & node->free);
        const uint32_t ways = degree + has(rules->neighbours[vertex], node->head);
        if (ways == 0)
            return DEAD_END;
        stranded |= ways == 1 ? bit(vertex) : NO_BITS;
        node->ones |= degree & 1 ? bit(vertex) : NO_BITS;
        node->twos |= degree & 2 ? bit(vertex) : NO_BITS;
        node->fours |= degree & 4 ? bit(vertex) : NO_BITS;
    }
    return settle_end(rules, node, stranded, trail);
}

#endif
