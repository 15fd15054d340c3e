/* The rules that choose the next square of a walk. */
#ifndef KTOUR_FIND_RULE_H
#define KTOUR_FIND_RULE_H

#include "find/find.h"
#include "solver/adjacency.h"

enum {
    VISITED = 0x8000,
    CHOOSER_BYTES_PER_SQUARE = 2
};

_Static_assert((int)MAX_GRAPH_DEGREE < VISITED, "accessibility must leave room for the flag");

/* The score of a candidate with no square so far on. */
#define NO_SCORE INT64_MAX

/* Squares that are still in the running, in the move order. The lowest score wins. */
typedef struct {
    uint32_t count;
    Square *squares;
    int64_t *scores;
    int64_t lowest;
} Candidates;

typedef struct {
    const Board *board;
    const Adjacency *moves;
    /* For each square its accessibility, the number of its unvisited neighbours; plus VISITED. */
    uint16_t *exits;
    OrderingRule rule;
    uint32_t levels; /* of comparison */
    bool by_lot;     /* the last ties are not settled by the move order */
    FindContext *search;

    /* How the last square was chosen. Level 0 compares accessibility. Later levels compare what
     * lookahead sees, Pohl's sums, or Roth's distances (doubled, squared and negated). The
     * candidates after the last level that was used have no scores: they are still tied. */
    uint32_t levels_used;
    Square *storage; /* of their squares; a walk may give level 0 a place of its own */
    Candidates at_level[MAX_LOOKAHEAD + 2];
} Chooser;

/* Watches a walk. `length` counts the squares of `path` before the step. */
struct StepObserver {
    void (*begin)(void *context, const Chooser *chooser, const Square *path, uint32_t length);
    void (*advance)(void *context, const Chooser *chooser, const Square *path, uint32_t length,
                    Square chosen);
    void (*retreat)(void *context, const Chooser *chooser, const Square *path, uint32_t length);
    void *context;
};

/* No square is visited yet. The chooser may be freed whatever this returns. */
ktour_status ktour_chooser_init(Chooser *chooser, const Board *board, const Adjacency *moves,
                                OrderingRule rule, uint32_t lookahead, FindContext *search,
                                Error *error);
void ktour_chooser_free(Chooser *chooser);

static inline bool was_visited(const Chooser *chooser, Square square)
{
    return chooser->exits[square] >= VISITED;
}

static inline uint32_t accessibility(const Chooser *chooser, Square square)
{
    return chooser->exits[square] % VISITED;
}

/* Most squares of most boards have eight moves, and a loop of known length is much faster. */
#define WITH_MOVES(function, chooser, square)                                                      \
    (move_count((chooser)->moves, square) == 8                                                     \
         ? function(chooser, square, offsets_from((chooser)->moves, square), 8)                    \
         : function(chooser, square, offsets_from((chooser)->moves, square),                       \
                    move_count((chooser)->moves, square)))

static inline void take_exits(const Chooser *chooser, Square square, const uint32_t *offsets,
                              uint32_t moves)
{
    uint16_t *exits = chooser->exits;
    for (uint32_t i = 0; i < moves; i++)
        exits[square + offsets[i]]--;
}

static inline void return_exits(const Chooser *chooser, Square square, const uint32_t *offsets,
                                uint32_t moves)
{
    uint16_t *exits = chooser->exits;
    for (uint32_t i = 0; i < moves; i++)
        exits[square + offsets[i]]++;
}

static inline void visit(const Chooser *chooser, Square square)
{
    chooser->exits[square] ^= VISITED;
    WITH_MOVES(take_exits, chooser, square);
}

static inline void unvisit(const Chooser *chooser, Square square)
{
    chooser->exits[square] ^= VISITED;
    WITH_MOVES(return_exits, chooser, square);
}

static inline uint32_t list_unvisited(const Chooser *chooser, Square from, const uint32_t *offsets,
                                      uint32_t moves)
{
    Square *squares = chooser->at_level[0].squares;
    uint32_t count = 0;
    for (uint32_t i = 0; i < moves; i++) {
        const Square target = squares[count] = from + offsets[i];
        count += !was_visited(chooser, target);
    }
    return count;
}

/* Makes candidates of the unvisited neighbours of `from`, and returns how many there are. */
static inline uint32_t list_candidates(Chooser *chooser, Square from)
{
    return chooser->at_level[0].count = WITH_MOVES(list_unvisited, chooser, from);
}

/* Picks one of the candidates, of which there must be some. */
Square ktour_choose(Chooser *chooser);

#endif
