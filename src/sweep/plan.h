/* The inside of a plan: a tree of cuts, whose leaves make up the units. */
#ifndef KTOUR_SWEEP_PLAN_H
#define KTOUR_SWEEP_PLAN_H

#include "sweep/survey.h"
#include "sweep/sweep.h"

enum {
    MAX_BRANCHES = 30000
};

typedef struct {
    uint32_t parent;
    uint32_t parts; /* the first of three branches, by the degree at `cut`; 0 for a leaf */
    Cut cut;
    uint32_t unit; /* of a leaf */

    /* While planning: */
    double seconds, bytes;
    bool empty;
    bool can_cut; /* `cut` of a leaf is a proposal */
} Branch;

struct SweepPlan {
    Board board;
    Graph graph;
    bool other_way;
    Branch *branches; /* the root first */
    uint32_t branch_count, branch_capacity;
    uint32_t unit_count;
    SweepCost cost;
    double planning_seconds; /* nominal */

    /* A plan of one piece keeps its survey, which is much of the work on a small board. */
    bool surveyed;
    Survey survey;
    Budget budget;
};

/* A plan whose tree is one leaf. It must be freed whatever this returns. */
ktour_status ktour_sweep_plan_begin(const Term *term, bool other_way, uint64_t memory,
                                    SweepPlan **plan, ktour_error *error);

/* Gives a leaf its three parts. Moves the branches. */
ktour_status ktour_sweep_plan_fork(SweepPlan *plan, uint32_t leaf, ktour_error *error);

Piece ktour_sweep_plan_piece(const SweepPlan *plan, uint32_t branch);

#endif
