/* The moves from every square of any board, for searches that may span millions of squares.
 *
 * A move is an offset: what it adds to a square's number, modulo 2^32. Squares with the same
 * offsets share one list, as nearly all of a rectangle's do, so a square costs four bytes where a
 * Graph would take forty. A list is its length, its offsets, and a 0. */
#ifndef KTOUR_SOLVER_ADJACENCY_H
#define KTOUR_SOLVER_ADJACENCY_H

#include "base/random.h"
#include "board/board.h"

enum {
    ADJACENCY_BYTES_PER_SQUARE = 4
};

typedef struct {
    uint32_t *list_of; /* where each square's list begins; 0, an empty list, if it is removed */
    uint32_t *lists;
    size_t used, capacity;
    uint32_t area, most_moves;
} Adjacency;

/* Holes and forbidden moves are removed. The lists follow `move_order`, which holds each index into
 * the board's steps once, unless it is NULL. The adjacency may be freed whatever this returns. */
ktour_status ktour_adjacency_init(Adjacency *adjacency, const Board *board,
                                  const uint8_t *move_order, Error *error);
void ktour_adjacency_free(Adjacency *adjacency);

/* Takes away all moves from and to the squares. */
ktour_status ktour_adjacency_remove(Adjacency *adjacency, const Board *board, const Square *squares,
                                    uint32_t count, Error *error);

static inline const uint32_t *offsets_from(const Adjacency *adjacency, Square square)
{
    return adjacency->lists + adjacency->list_of[square] + 1;
}

static inline uint32_t move_count(const Adjacency *adjacency, Square square)
{
    return adjacency->lists[adjacency->list_of[square]];
}

#define EACH_TARGET(target, adjacency, from)                                                       \
    for (const uint32_t *target##_offset = offsets_from(adjacency, from); *target##_offset;)       \
        for (Square target; *target##_offset && ((target) = (from) + *target##_offset++, true);)

static inline bool is_target(const Adjacency *adjacency, Square from, Square to)
{
    EACH_TARGET (target, adjacency, from)
        if (target == to)
            return true;
    return false;
}

/* Of a square that has a move. */
static inline Square random_target(const Adjacency *adjacency, Square from, Random *random)
{
    return from + offsets_from(adjacency, from)[random_below(random, move_count(adjacency, from))];
}

#endif
