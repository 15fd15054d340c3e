/* Walking the search tree for the tours themselves, in one fixed order. */
#ifndef KTOUR_BACKTRACK_WALK_H
#define KTOUR_BACKTRACK_WALK_H

#include "backtrack/node.h"
#include "backtrack/roots.h"

/* A subtree small enough to be walked in a moment. */
typedef struct {
    uint32_t root;
    Outcome outcome;
    Node node;
    Trail trail;
} Branch;

/* Goes through the top of the tree, handing out one branch after another. */
typedef struct {
    const Forest *forest;
    Rules rules;
    uint8_t remoteness[MAX_VERTICES]; /* from the centre of the board, as a rank */
    Bits rim;                         /* squares of which no two are a move apart */
    uint32_t roots_begun, depth;
    Node forks[MAX_VERTICES];
    Trail trail;
} Walk;

void ktour_walk_init(Walk *walk, const Forest *forest, const Board *board);

typedef enum {
    WALK_BRANCH,
    WALK_PAUSE, /* nothing yet, but the caller may want a turn */
    WALK_OVER
} WalkStep;

WalkStep ktour_walk_on(Walk *walk, Branch *branch);

/* Takes a tour from the root's start to its end; false ends the walk. */
typedef bool (*PathVisitor)(const Root *root, const uint8_t *path, void *context);

/* Any number of threads may do this at once. False if the visitor said so. */
bool ktour_walk_branch(const Forest *forest, Branch *branch, PathVisitor visitor, void *context);

#endif
