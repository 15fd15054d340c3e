/* The threads of one process, counting whatever units they are fed. They work in the background,
 * which leaves the caller's thread free for the ledger, for MPI and for the user. */
#ifndef KTOUR_COUNT_POOL_H
#define KTOUR_COUNT_POOL_H

#include "base/machine.h"
#include "count/observer.h"
#include "count/shared_memo.h"
#include "count/statistics.h"

enum {
    MAX_BATCH = 4096
};

/* Where a pool stands among the other parts of a count. All may be zero. */
typedef struct {
    uint32_t rank;
    const char *ledger; /* beside which long units keep checkpoints */
    uint32_t ledger_id;
    SharedMemory shared;      /* with the other pools of a node */
    const Observer *observer; /* for warnings */
    Statistics *statistics;   /* is added to when the pool ends */
} PoolSetup;

typedef struct Pool Pool;

ktour_status ktour_pool_start(const Plan *plan, const Resources *resources, const PoolSetup *setup,
                              Pool **started, ktour_error *error);

/* Waits for the threads; units still in hand are abandoned, by a stop on the control. */
ktour_status ktour_pool_end(Pool *pool, ktour_error *error);

/* How many units to feed it now, so that no thread runs dry before more can come; often 0. */
uint32_t ktour_pool_appetite(Pool *pool);

/* No more than the appetite. A unit that others continue stands for those too. */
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
