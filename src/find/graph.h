/* A problem as a graph, in a byte or two for each square. */
#ifndef KTOUR_FIND_GRAPH_H
#define KTOUR_FIND_GRAPH_H

#include "base/random.h"
#include "board/problem.h"

/* An index into a board's steps, and a set of them with a bit for each. */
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

static inline MoveSet without(MoveSet set, MoveSet unwanted)
{
    return (MoveSet)(set & ~unwanted);
}

static inline bool several(MoveSet set)
{
    return (set & (set - 1)) != 0;
}

extern const uint8_t ktour_move_counts[256];

static inline uint32_t count_moves(MoveSet set)
{
    return ktour_move_counts[set];
}

static inline Move random_move(Random *random, MoveSet set)
{
    for (uint32_t skip = random_below(random, count_moves(set)); skip > 0; skip--)
        set &= (MoveSet)(set - 1);
    return first_move(set);
}

/* What each move does to a square's number, and the move that undoes it. */
typedef struct {
    uint32_t offset[MAX_MOVES]; /* modulo 2^32 */
    MoveSet back[MAX_MOVES];
} Compass;

Compass ktour_compass(const Board *board);

/* Adds the edge that leaves `from` by `move` to the sets at both its ends, or takes it out. */
static inline void toggle_edge(const Compass *compass, MoveSet *edges, Square from, Move move)
{
    edges[from] ^= only(move);
    edges[from + compass->offset[move]] ^= compass->back[move];
}

/* Takes away the moves that lead to `square`, or puts them back. Its own moves stay as a record. */
static inline void toggle_square(const Compass *compass, MoveSet *moves, Square square)
{
    EACH_MOVE (move, moves[square])
        moves[square + compass->offset[move]] ^= compass->back[move];
}

/* Those of `moves` that lead from one square to the other: one at most. */
static inline MoveSet moves_between(const Compass *compass, MoveSet moves, Square from, Square to)
{
    EACH_MOVE (move, moves)
        if (from + compass->offset[move] == to)
            return only(move);
    return 0;
}

/* Fills in the moves from each square. Holes have none, and none leads to them. */
void ktour_list_moves(const Board *board, MoveSet *moves);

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

/* The squares that a prefix leaves, to be joined into one cycle or one path. */
typedef struct {
    const Problem *problem;
    Compass compass;
    uint32_t area, size; /* squares of the rectangle, and of the graph */
    MoveSet *moves;
    uint8_t *need; /* links that a square must have: 2, but 1 at a fixed end and 0 if absent */
    bool cycle;
    Square first;       /* where the tour goes on from; NO_SQUARE if any square will do */
    uint32_t free_ends; /* this many squares, as yet unknown, have a link less than they need */
} Graph;

/* The problem has passed ktour_rule_out, has two squares or more and some after its prefix, and has
 * a start if it has an end. Free the graph whatever this returns. */
ktour_status ktour_graph_init(Graph *graph, const Problem *problem, ktour_error *error);
void ktour_graph_free(Graph *graph);

/* Writes the prefix and then the tour that `links` make of the graph. */
void ktour_graph_tour(const Graph *graph, const MoveSet *links, Square *tour);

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
