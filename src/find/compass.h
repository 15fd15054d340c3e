/* The knight's moves on a flat board as bits, so that a vast tour takes a byte for each square. */
#ifndef KTOUR_FIND_COMPASS_H
#define KTOUR_FIND_COMPASS_H

#include "board/board.h"

enum {
    KNIGHT_MOVES = 8
};

/* An index into the board's steps, and a set of them with a bit for each. */
typedef uint32_t Move;
typedef uint8_t MoveSet;

#define EACH_MOVE(move, set)                                                                       \
    for (Move move, move##_rest = (set); move##_rest && ((move) = first_move(move##_rest), true);  \
         move##_rest &= move##_rest - 1)

static inline Move first_move(uint32_t set)
{
    return (Move)__builtin_ctz(set);
}

static inline MoveSet only(Move move)
{
    return (MoveSet)(1U << move);
}

/* What each move does to a square's number, and the move that undoes it. */
typedef struct {
    uint32_t offset[KNIGHT_MOVES]; /* modulo 2^32 */
    MoveSet back[KNIGHT_MOVES];
} Compass;

static inline Compass compass_of(const Board *board)
{
    Compass compass;
    for (Move move = 0; move < KNIGHT_MOVES; move++) {
        const Step step = board->steps[move];
        compass.offset[move] = square_at(board, (uint32_t)step.rows, (uint32_t)step.cols);
        compass.back[move] = only(move ^ (KNIGHT_MOVES / 2)); /* steps go round the clock */
    }
    return compass;
}

/* Adds the edge that leaves `from` by `move` to the sets at both its ends, or takes it out. */
static inline void toggle_edge(const Compass *compass, MoveSet *edges, Square from, Move move)
{
    edges[from] ^= only(move);
    edges[from + compass->offset[move]] ^= compass->back[move];
}

/* The two must be a move apart. */
static inline Move move_between(const Board *board, Square from, Square to)
{
    return (Move)(ktour_step_between(board, from, to) - board->steps);
}

/* A place on a run of links, of which each square has two at most, and the way on from it. */
typedef struct {
    Square square;
    uint32_t onward; /* a set of moves, whose first counts; empty at the end of the run */
} Heading;

static inline Heading go_on(const Compass *compass, const MoveSet *links, Heading heading)
{
    const Move move = first_move(heading.onward);
    const Square square = heading.square + compass->offset[move];
    return (Heading){square, links[square] ^ compass->back[move]};
}

#endif
