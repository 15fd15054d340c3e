/* Walking the search tree for the tours themselves, in one fixed order. */
#ifndef KTOUR_BACKTRACK_LISTER_H
#define KTOUR_BACKTRACK_LISTER_H

#include "backtrack/node.h"
#include "backtrack/roots.h"

/* A subtree small enough to be walked in a moment. */
typedef struct {
    uint32_t root;
    NodeKind outcome;
    TreeNode node;
    Trail trail;
} Subtree;

/* Goes through the top of the tree, handing out one branch after another. */
typedef struct {
    const Forest *forest;
    SearchRules rules;
    uint8_t guide_steps[MAX_VERTICES]; /* at which the guide visits each square */
    uint32_t first_root;
    uint32_t branch_squares; /* the most that are free in a branch */
    Bits rim;                /* squares of which no two are a move apart */
    uint32_t roots_begun, depth;
    TreeNode forks[MAX_VERTICES];
    Trail trail;
} TreeWalk;

/* `guide` is one of the term's tours, or NULL. The walk goes straight to it, and then to the tours
 * that are like it, so that those come at once even where most of the tree is barren. */
void ktour_walk_init(TreeWalk *walk, const Forest *forest, const Term *term, const Square *guide);

typedef enum {
    WALK_BRANCH,
    WALK_PAUSE, /* nothing yet, but the caller may want a turn */
    WALK_OVER
} WalkStep;

WalkStep ktour_walk_on(TreeWalk *walk, Subtree *branch);

/* Takes a tour from the root's start to its end; false ends the walk. */
typedef bool (*PathVisitor)(const Root *root, const uint8_t *path, void *context);

/* Any number of threads may do this at once. False if the visitor said so. */
bool ktour_walk_branch(const Forest *forest, Subtree *branch, PathVisitor visitor, void *context);

#endif
