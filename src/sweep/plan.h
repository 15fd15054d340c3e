/* A plan of a plain sweep: one unit; or one for each of many lengths; or, from a ledger of format
 * 1, a tree of cuts whose leaves make up the units. */
#ifndef KTOUR_SWEEP_PLAN_H
#define KTOUR_SWEEP_PLAN_H

#include "graph/engine.h"
#include "sweep/survey.h"

enum {
    MAX_BRANCHES = 30000,
    NO_UNIT = MAX_BRANCHES
};

/* The three parts of a cut are numbered as it is read. Checkpoints name those numbers. */
typedef struct {
    uint32_t unit; /* NO_UNIT unless it is a leaf */
    Piece piece;
} CutBranch;

typedef struct {
    double seconds;      /* of all units */
    double unit_seconds; /* of the longest */
    double unit_bytes;   /* of the largest */
} SweepCost;

typedef struct {
    Multigraph graph;
    bool other_way;
    CutBranch *branches; /* the root first */
    size_t branch_capacity;
    uint32_t branch_count, unit_count;
    uint32_t first_size, stride; /* the vertices of unit 0, and those that each adds; or 0 */
    SweepCost cost;

    /* A plan of one piece keeps its survey, which is much of the work on a small board. Without
     * one, the filter has no layers. */
    Survey survey;
    Budget budget; /* for that and the graph */
} SweepPlan;

/* A plan whose tree is one leaf. It must be freed whatever this returns. */
ktour_status ktour_sweep_plan_begin(const Term *term, Way way, uint64_t memory, void **made,
                                    Error *error);

/* The layer at which a unit has its answer. */
static inline uint32_t last_layer_of(const SweepPlan *plan, uint64_t unit)
{
    return plan->stride ? plan->first_size + (uint32_t)unit * plan->stride : plan->graph.size;
}

/* Its units are the tours of the graph's first `first_size` vertices in its usual order, and of
 * every `stride` more: directed open tours, or undirected closed ones. It cannot be saved. */
ktour_status ktour_sweep_plan_lengths(const Term *term, uint32_t first_size, uint32_t stride,
                                      uint64_t memory, Control *control, void **made, Error *error);
json_t *ktour_sweep_plan_save(const void *untyped);
ktour_status ktour_sweep_plan_load(const Term *term, json_t *saved, uint64_t memory, void **made,
                                   Error *error);

/* counter.c */
ktour_status ktour_sweep_open(void *untyped, const Resources *resources, void **made, Error *error);

/* A unit that needs more than the resources' memory is done in pieces. */
ktour_status ktour_sweep_count(void *untyped, uint64_t unit, mpz_t count, Error *error);
void ktour_sweep_close(void *untyped);

#endif
