/* The inside of a pool: the threads that take its units and count them, and what they share with
 * the caller's side in pool.c. */
#ifndef KTOUR_RUN_THREADS_H
#define KTOUR_RUN_THREADS_H

#include <math.h>
#include <pthread.h>

#include "run/pool.h"

enum {
    QUEUE_SIZE = 2 * MAX_THREADS + MAX_BATCH
};

/* The work to keep queued for each thread: far longer than a round trip between ranks. */
static const double RESERVE_SECONDS = 0.2;

typedef struct Finished {
    struct Finished *next;
    UnitResult result;
} Finished;

struct Pool {
    const Plan *plan;
    Resources resources;
    bool has_dispatcher; /* else the caller does the work, when it would have waited */
    pthread_t dispatcher;
    PoolSetup setup;
    Checkpoint checkpoint;
    uint64_t nodes_before, states_before; /* in the control */
    double began;                         /* by the clock */
    PartSink sink;

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t has_units, has_room;
    bool closing, has_news;
    uint32_t front, queued, running, sweeps_in_hand;
    double mean_seconds; /* of recent prefixes */
    double span_seconds, longest_search;
    Subunit sweep;                       /* under way */
    double sweep_work, handed_work;      /* its nominal seconds, and those of its parts so far */
    double sweep_began, handed_at;       /* by the clock */
    Finished *finished, **past_finished; /* the oldest, and where the next goes */
    ktour_status failure;
    Error error;
    Text warning;
    Subunit queue[QUEUE_SIZE];

    ThreadStatistics threads[]; /* each writes its own, without the lock */
};

/* With the lock held. A sweep takes all threads, so the next is left for whichever rank is free
 * first. */
static inline uint32_t units_wanted(const Pool *pool)
{
    const double each = fmax(ceil(RESERVE_SECONDS / pool->mean_seconds), 1);
    const uint32_t reserve = (uint32_t)fmin(each * pool->resources.threads, MAX_BATCH);
    if (pool->sweeps_in_hand > 0 || pool->queued > reserve / 2 ||
        should_stop(pool->resources.control))
        return 0;
    const uint32_t wanted = reserve + pool->resources.threads - pool->queued - pool->running;
    return MIN(wanted, MAX_BATCH);
}

/* The dispatcher's work, until the pool closes. */
void *ktour_pool_dispatch(void *argument);

/* One thread's work, for as long as the units are of parts that it need not share. */
void ktour_pool_count_alone(Pool *pool);

/* The `take` of the pool's sink. */
void ktour_pool_take_part(void *context, PinCode pins, mpz_srcptr count);

#endif
