/* The threads of one process, counting whatever units they are fed. They work in the background,
 * which leaves the caller's thread free for the ledger, for MPI and for the user. */
#ifndef KTOUR_RUN_POOL_H
#define KTOUR_RUN_POOL_H

#include "base/machine.h"
#include "ledger/tally.h"
#include "plan/plan.h"
#include "run/statistics.h"

enum {
    MAX_BATCH = 4096
};

/* How a plan's terms divide the memory that the processes of a node share. */
typedef struct {
    char *base; /* zeroed and aligned; NULL for none */
    uint64_t bytes;
} SharedMemory;

/* As much as the plan can put to use. */
uint64_t ktour_shared_bytes(const Plan *plan);

/* Gives the part's stretch to its resources. */
void ktour_take_shared(SharedMemory shared, const Plan *plan, const Part *part,
                       Resources *resources);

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
                              Pool **started, Error *error);

typedef ktour_status (*ResultSink)(const UnitResult *result, void *context, Error *error);

/* Stops the units still in hand, by the control. Their finished parts go to the sink, if any. */
ktour_status ktour_pool_end(Pool *pool, ResultSink sink, void *context, Error *error);

/* How many units to feed it now, so that no thread runs dry before more can come; often 0. */
uint32_t ktour_pool_units_wanted(Pool *pool);

/* No more than it wants. A unit that others continue stands for those too. While other ranks lack
 * work, a long sweep cedes some. */
void ktour_pool_feed(Pool *pool, const Subunit *subunits, uint32_t count, bool others_lack_work);

/* Whether it has no unit in hand and no result uncollected. After a stop, that comes soon. */
bool ktour_pool_is_idle(Pool *pool);

/* Sleeps that long, or until the pool runs low on units or out of them. */
void ktour_pool_wait(Pool *pool, double seconds);

/* The nominal seconds done of a sweep that is under way, and not yet handed in. */
double ktour_pool_work_under_way(Pool *pool);

/* Passes on the units finished since the last call. Reports a failure of the threads too, which
 * also stops the control. */
ktour_status ktour_pool_collect(Pool *pool, ResultSink sink, void *context, Error *error);

#endif
