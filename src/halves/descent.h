/* Counting the tours that have some degrees, depth first.
 *
 * When a free vertex is finished, the states of both halves fall into three parts by its degree,
 * and those never meet again. So each part is followed to the end, and joined there, before the
 * next is made. No whole layer ever exists, and no work is repeated. */
#ifndef KTOUR_HALVES_DESCENT_H
#define KTOUR_HALVES_DESCENT_H

#include "halves/branch.h"
#include "halves/plan.h"
#include "halves/work_stack.h"

/* A branch that is small enough for every thread to follow one. */
typedef struct {
    Branch branch;
    bool is_done;
    mpz_t count;
} Job;

/* The engine's counter: the working space for the units of one plan. */
typedef struct {
    const HalvesPlan *plan;
    Tree tree;
    bool has_tables; /* for the tree's pins and order */
    Budget budget;
    JoinTables join_tables;
    PagePool pool;
    Splicer *splicer;
    Worker *workers;

    WorkStack stack;
    double overrating, most_overrating;  /* a forecast's memory over the real one, as seen so far */
    Forecast forecast;                   /* of the remainder under way */
    double growth[MAX_SEPARATOR + 1];    /* of a branch's memory, from each depth to its peak */
    double own_share[MAX_SEPARATOR + 1]; /* of a branch's work, in making it */
    Branch trunk[MAX_SEPARATOR + 1];     /* the branches that all threads work on together */
    Job *jobs, **by_size;
    uint32_t job_count, batch; /* the most for a thread */
    double job_bytes, queued_bytes, queued_share;
} Descent;

/* Frees the working space, so that the pool may grow or shrink in its favour. */
void ktour_descent_trim(Descent *descent);

/* Finishes the branches of the remainder under way. The tree must have its pins, order and tables,
 * and the descent its forecast. If this fails, all before the remainder's new cursor are finished.
 */
bool ktour_descend(Descent *descent);

#endif
