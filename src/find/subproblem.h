/* What a prefix leaves of a problem, and the links that make a tour of it. */
#ifndef KTOUR_FIND_SUBPROBLEM_H
#define KTOUR_FIND_SUBPROBLEM_H

#include "board/problem.h"
#include "find/adjacency.h"

/* Squares to be joined into one cycle or one path. Of a selective problem they are all the squares,
 * and its conditions are left to the method. */
typedef struct {
    const Problem *problem;
    Adjacency moves;
    uint32_t area, size; /* squares of the board, and those that take part */
    uint8_t *need; /* links that a square must have: 2, but 1 at a fixed end and 0 if absent */
    bool cycle;
    Square first;       /* where the tour goes on from; NO_SQUARE if any square will do */
    uint32_t free_ends; /* this many squares, as yet unknown, have a link less than they need */
} Subproblem;

enum {
    SUBPROBLEM_BYTES_PER_SQUARE = ADJACENCY_BYTES_PER_SQUARE + 1
};

/* The problem has passed ktour_rule_out and has two squares or more. Unless it is selective, it has
 * some after its prefix, and a start if it has an end. `move_order` is as for an Adjacency. Free
 * the subproblem whatever this returns. */
ktour_status ktour_subproblem_init(Subproblem *rest, const Problem *problem,
                                   const uint8_t *move_order, ktour_error *error);
void ktour_subproblem_free(Subproblem *rest);

/* The squares to which one is linked, then NO_SQUARE. All bytes 0xff make none. */
typedef struct {
    Square to[2];
} Links;

static inline uint32_t link_count(Links links)
{
    return (uint32_t)(links.to[0] != NO_SQUARE) + (links.to[1] != NO_SQUARE);
}

static inline bool is_linked(Links links, Square square)
{
    return (links.to[0] == square) | (links.to[1] == square);
}

/* The way on for one who comes by the link from `before`; NO_SQUARE at the end of a run. */
static inline Square other_link(Links links, Square before)
{
    return links.to[0] ^ links.to[1] ^ before;
}

static inline void link_squares(Links *links, Square a, Square b)
{
    links[a].to[links[a].to[0] != NO_SQUARE] = b;
    links[b].to[links[b].to[0] != NO_SQUARE] = a;
}

static inline void unlink_squares(Links *links, Square a, Square b)
{
    links[a] = (Links){{other_link(links[a], b), NO_SQUARE}};
    links[b] = (Links){{other_link(links[b], a), NO_SQUARE}};
}

/* Writes the prefix and then the tour that `links` make of the rest. */
void ktour_follow_links(const Subproblem *rest, const Links *links, Square *tour);

/* Whether any cycle through all squares will do, once it is turned to the start. */
static inline bool starts_anywhere(const Problem *problem)
{
    return problem->kind == TOUR_CLOSED && problem->prefix_length < 2 && problem->end == NO_SQUARE;
}

/* The first square in reading order that is no hole. */
static inline Square top_left(const Board *board)
{
    Square square = 0;
    while (is_hole(board, square))
        square++;
    return square;
}

#endif
