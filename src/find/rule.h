/* The rules that choose the next square of a walk. */
#ifndef KTOUR_FIND_RULE_H
#define KTOUR_FIND_RULE_H

#include "find/graph.h"
#include "find/search.h"

typedef struct {
    const Board *board;
    Compass compass;
    /* The moves from each square to unvisited ones, kept by toggle_square. Their number is its
     * accessibility. */
    MoveSet *exits;
    Rule rule;
    uint32_t levels; /* of comparison */
    bool by_lot;     /* the last ties are not settled by the move order */
    Search *search;
} Walker;

/* The score of a candidate with no square so far on. */
#define NO_SCORE INT64_MAX

/* Candidates that were compared. The lowest score wins. */
typedef struct {
    MoveSet among;
    int64_t lowest;
    int64_t scores[MAX_MOVES];
} Comparison;

/* How a square was chosen. Level 0 compares accessibility. Later levels compare what lookahead
 * sees, Pohl's sums, or Roth's distances (doubled, squared and negated). */
typedef struct {
    Square from;
    MoveSet candidates;
    MoveSet tied; /* those left after the last comparison */
    Move move;
    uint32_t levels;
    Comparison comparisons[MAX_LOOKAHEAD + 1];
} Choice;

/* Watches a walk. `length` counts the squares of `path` before the step. */
struct StepObserver {
    void (*begin)(void *context, const Walker *walker, const Square *path, uint32_t length);
    void (*advance)(void *context, const Walker *walker, const Square *path, uint32_t length,
                    const Choice *choice);
    void (*retreat)(void *context, const Walker *walker, const Square *path, uint32_t length);
    void *context;
};

Walker ktour_walker(const Board *board, MoveSet *exits, Rule rule, uint32_t lookahead,
                    Search *search);

/* Picks one of the `candidates`, which must not be empty, from the visited square `from`. */
Move ktour_choose(const Walker *walker, Square from, MoveSet candidates, Choice *choice);

#endif
