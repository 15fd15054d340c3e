/* The threads of one process, counting whatever units they are fed. They work in the background,
 * which leaves the caller's thread free for the ledger, for MPI and for the user. */
#ifndef KTOUR_COUNT_POOL_H
#define KTOUR_COUNT_POOL_H

#include "count/tally.h"

enum {
    MAX_THREADS = 4096,
    MAX_BATCH = 4096
};

/* OMP_NUM_THREADS, else the cores that this process may use; 1 without OpenMP. */
uint32_t ktour_default_threads(void);

/* As many of the wanted threads as this build can run. */
uint32_t ktour_usable_threads(uint32_t wanted);

typedef struct Pool Pool;

ktour_status ktour_pool_start(const Plan *plan, const Means *means, Pool **started,
                              ktour_error *error);

/* Waits for the threads; units still in hand are abandoned, by a stop on the control. */
void ktour_pool_end(Pool *pool);

/* How many units to feed it now, so that no thread runs dry before more can come; often 0. */
uint32_t ktour_pool_appetite(Pool *pool);

/* No more than the appetite. */
void ktour_pool_feed(Pool *pool, const uint64_t *units, uint32_t count);

/* Whether it has no unit in hand and no result uncollected. After a stop, that comes soon. */
bool ktour_pool_is_idle(Pool *pool);

/* Sleeps that long, or until the pool runs low on units or out of them. */
void ktour_pool_wait(Pool *pool, double seconds);

/* The nominal seconds done of a sweep that is under way. */
double ktour_pool_work_under_way(Pool *pool);

typedef ktour_status (*ResultSink)(const UnitResult *result, void *context, ktour_error *error);

/* Passes on the units finished since the last call. Reports a failure of the threads too, which
 * also stops the control. */
ktour_status ktour_pool_collect(Pool *pool, ResultSink sink, void *context, ktour_error *error);

#endif
