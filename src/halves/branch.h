/* One step down the tree of degrees, and all the way down for one thread. */
#ifndef KTOUR_HALVES_BRANCH_H
#define KTOUR_HALVES_BRANCH_H

#include <math.h>

#include "halves/join.h"
#include "halves/layer.h"
#include "halves/transitions.h"
#include "halves/weights.h"

/* The states of both halves, just before the next free vertex. */
typedef struct {
    Degrees degrees;
    Weight weight;
    uint32_t ends; /* how many of the degrees are 1 */
    double share;  /* of the unit's work, roughly */
    HalfLayer layers[HALVES];
} Branch;

/* What all threads work from. */
typedef struct {
    Bisection bisection;
    uint8_t separator[MAX_SEPARATOR]; /* its free vertices */
    uint32_t depth;                   /* how many those are */
    Rules rules;
    HalfTables tables[HALVES];
    Control *control;
    /* Stages that all threads take add so much progress for a state, up to so much in all. */
    double share_of_a_state, share_to_come;
    double most_done; /* by the end of the subunit */
    /* If no vertex is free: the largest layer that could be sliced, and its lower part. */
    uint64_t largest_states;
    Slice lower_slice;
    atomic_bool is_too_wide;
    uint32_t threads;
    Stepper **steppers; /* of them all */
} Tree;

/* One thread's working space. */
typedef struct {
    Tree *tree;
    Stepper stepper;
    Joiner joiner;
    Branch path[MAX_SEPARATOR + 1]; /* by depth */
    HalfLayer spare;
} Worker;

/* A sum that another thread overwrites is only a little progress that is not shown. */
static inline void add_progress(const Tree *tree, double share)
{
    tree->control->done = fmin(tree->control->done + share, tree->most_done);
}

static inline bool is_empty(const Branch *branch)
{
    return branch->layers[FIRST_HALF].states == 0 || branch->layers[SECOND_HALF].states == 0;
}

/* Sets all but the child's layers and share. False if it has no tours that count. */
bool ktour_name_child(const Tree *tree, const Branch *parent, uint32_t degree, Branch *child);

/* The next three return false if stopped, too wide or out of memory. The first worker may have all
 * work on a stage `together`. */

/* For a stage that all threads take. Making room list by list costs them time, so only a branch
 * that is large for the memory is consumed. */
SourceOwnership ktour_last_use(const Worker *worker, const Branch *branch);

/* Takes the stage of the next free vertex. With BORROWED one thread takes it; otherwise all do. */
bool ktour_split_off(Worker *worker, SourceOwnership ownership, Branch *parent, Branch *child);

/* Takes the stages up to the vertex after that. */
bool ktour_advance(Worker *worker, bool together, Branch *branch);

/* Gives all the branch's tours to the worker's joiner. */
bool ktour_follow_alone(Worker *worker, Branch *branch);

void ktour_empty_branch(Branch *branch, Worker *worker);
void ktour_free_branch(Branch *branch, Worker *worker);

/* Frees the working space, which it will take again when it needs to. */
void ktour_worker_trim(Worker *worker);

#endif
