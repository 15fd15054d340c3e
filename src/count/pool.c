#include "count/pool.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/clock.h"
#include "base/memory.h"

enum {
    QUEUE_SIZE = 2 * MAX_THREADS + MAX_BATCH,
    STACK_USED = 64 << 10
};

/* The work to keep queued for each thread: far longer than a round trip between ranks. */
static const double RESERVE_SECONDS = 0.2;

static const double BRIEF_SECONDS = 0.001;

typedef struct Finished {
    struct Finished *next;
    UnitResult result;
} Finished;

struct Pool {
    const Plan *plan;
    Resources resources;
    bool has_foreman; /* else the caller does the work, when it would have waited */
    pthread_t foreman;
    PoolSetup setup;
    Checkpoint checkpoint;
    Effort effort_before;
    ThreadStatistics *threads; /* each writes its own */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t fed, hungry;
    bool closing, has_news;
    uint32_t front, queued, running, sweeps_in_hand;
    double mean_seconds; /* of recent prefixes */
    double sweep_work;   /* nominal seconds of the sweep under way */
    Finished *finished;
    ktour_status failure;
    ktour_error error, warning;
    uint64_t queue[QUEUE_SIZE];
};

static uint32_t own_thread(void)
{
#ifdef _OPENMP
    return (uint32_t)omp_get_thread_num();
#else
    return 0;
#endif
}

/* A sweep takes all threads, so the next is left for whichever rank is free first. */
static uint32_t appetite(const Pool *pool)
{
    const double each = fmax(ceil(RESERVE_SECONDS / pool->mean_seconds), 1);
    const uint32_t reserve = (uint32_t)fmin(each * pool->resources.threads, MAX_BATCH);
    if (pool->sweeps_in_hand > 0 || pool->queued > reserve / 2 ||
        should_stop(pool->resources.control))
        return 0;
    const uint32_t wanted = reserve + pool->resources.threads - pool->queued - pool->running;
    return wanted < MAX_BATCH ? wanted : MAX_BATCH;
}

static void announce(Pool *pool)
{
    pool->has_news = true;
    pthread_cond_signal(&pool->hungry);
}

/* With the lock held, waits for a unit to stand at the front. NULL once the pool closes. */
static const Part *await_unit(Pool *pool)
{
    while (!pool->closing && (pool->queued == 0 || should_stop(pool->resources.control))) {
        if (!pool->has_foreman)
            return NULL;
        pthread_cond_wait(&pool->fed, &pool->lock);
    }
    return pool->closing ? NULL : part_of_unit(pool->plan, pool->queue[pool->front]);
}

/* Whether all threads work on the part together: on one unit of a sweep, or with one memo. */
static bool is_joint(const Pool *pool, const Part *part)
{
    return takes_all_threads(part) || (part->teamwork == ONE_COUNTER &&
                                       (pool->resources.threads > 1 || pool->setup.shared.base));
}

/* Takes the next unit, and returns its part, if that is `joint`; or, for NULL, is no joint one. */
static const Part *take(Pool *pool, const Part *joint, uint64_t *unit)
{
    pthread_mutex_lock(&pool->lock);
    const Part *part = await_unit(pool);
    if (part && (joint ? part == joint : !is_joint(pool, part))) {
        const bool was_hungry = appetite(pool) > 0;
        *unit = pool->queue[pool->front];
        pool->front = (pool->front + 1) % QUEUE_SIZE;
        pool->queued--;
        pool->running++;
        pool->sweep_work = takes_all_threads(part) ? ktour_unit_seconds(pool->plan, *unit) : 0;
        if (!was_hungry && appetite(pool) > 0)
            announce(pool);
    } else {
        part = NULL;
    }
    pthread_mutex_unlock(&pool->lock);
    return part;
}

/* Hands in a unit, finished unless `status` says otherwise. */
static void hand_in(Pool *pool, const Part *part, UnitResult *result, ktour_status status,
                    ktour_error *error)
{
    Finished *finished = status == KTOUR_OK ? malloc(sizeof *finished) : NULL;
    if (status == KTOUR_OK && !finished)
        status = OUT_OF_MEMORY(error);
    pthread_mutex_lock(&pool->lock);
    if (finished) {
        *finished = (Finished){pool->finished, *result};
        pool->finished = finished;
    } else {
        mpz_clear(result->count);
    }
    if (status != KTOUR_OK && status != KTOUR_INCOMPLETE && pool->failure == KTOUR_OK) {
        pool->failure = status;
        pool->error = *error;
        atomic_store(&pool->resources.control->stop, true);
    }
    if (takes_all_threads(part))
        pool->sweeps_in_hand -= !finished || !has_next_in_turn(part, result->unit);
    else
        pool->mean_seconds = fmax(0.8 * pool->mean_seconds + 0.2 * result->seconds, 1e-6);
    pool->sweep_work = 0;
    if (--pool->running == 0 && (pool->queued == 0 || status != KTOUR_OK))
        announce(pool);
    pthread_mutex_unlock(&pool->lock);
}

/* An engine's working space for a part, or why there is none. */
typedef struct {
    const Part *part;
    void *state;
    ktour_status status;
    ktour_error error;
} Counter;

static void close_counter(Counter *counter)
{
    if (counter->part)
        counter->part->engine->close(counter->state);
}

static void open_counter(Counter *counter, const Part *part, const Resources *resources)
{
    *counter = (Counter){.part = part};
    counter->status = part->engine->open(part->plan, resources, &counter->state, &counter->error);
}

static void count_unit(Pool *pool, const Counter *counter, uint64_t unit)
{
    const Part *part = counter->part;
    const double began = thread_seconds();
    UnitResult result = {.unit = unit, .rank = pool->setup.rank, .thread = own_thread()};
    if (takes_all_threads(part))
        ktour_checkpoint_attend(&pool->checkpoint, first_in_turn(part, unit));
    ktour_error error;
    ktour_status status = counter->status;
    mpz_init(result.count);
    if (status == KTOUR_OK)
        status = part->engine->count(counter->state, unit - part->first_unit, result.count, &error);
    else
        error = counter->error;
    result.seconds = thread_seconds() - began;
    pool->threads[result.thread].units += status == KTOUR_OK;
    if (takes_all_threads(part)) {
        result.seconds = ktour_checkpoint_seconds(&pool->checkpoint);
        atomic_store(&pool->resources.control->done, 0);
    } else {
        pool->threads[result.thread].busy_seconds += result.seconds;
    }
    hand_in(pool, part, &result, status, &error);
}

/* One thread's work, for as long as the units are of parts that are not joint. */
static void count_alone(Pool *pool)
{
    const Resources resources = {1, pool->resources.memory / pool->resources.threads,
                                 pool->resources.control, NULL, NULL};
    Counter counter = {0};
    uint64_t unit;
    for (const Part *part; (part = take(pool, NULL, &unit));) {
        if (counter.part != part) {
            close_counter(&counter);
            open_counter(&counter, part, &resources);
        }
        count_unit(pool, &counter, unit);
    }
    close_counter(&counter);
}

static void count_with(Pool *pool, const Counter *counter)
{
    for (uint64_t unit; take(pool, counter->part, &unit);)
        count_unit(pool, counter, unit);
}

/* Adds each thread's processor time, with a sign. OpenMP keeps its threads from team to team. */
static void read_thread_clocks(Pool *pool, double sign)
{
    if (!pool->setup.statistics)
        return;
#pragma omp parallel num_threads(pool->resources.threads)
    pool->threads[own_thread()].busy_seconds += sign * thread_seconds();
}

static void count_jointly(Pool *pool, const Part *part)
{
    Counter counter;
    Resources resources = pool->resources;
    if (takes_all_threads(part)) {
        resources.checkpoint = pool->setup.ledger ? &pool->checkpoint : NULL;
        read_thread_clocks(pool, -1);
        open_counter(&counter, part, &resources);
        count_with(pool, &counter);
        read_thread_clocks(pool, 1);
    } else {
        if (pool->setup.shared.base)
            ktour_take_shared(pool->setup.shared, pool->plan, part, &resources);
        open_counter(&counter, part, &resources);
#pragma omp parallel num_threads(pool->resources.threads)
        count_with(pool, &counter);
    }
    close_counter(&counter);
}

static void *run_foreman(void *argument)
{
    Pool *pool = argument;
    for (;;) {
        pthread_mutex_lock(&pool->lock);
        const Part *part = await_unit(pool);
        pthread_mutex_unlock(&pool->lock);
        if (!part)
            return NULL;
        if (is_joint(pool, part)) {
            count_jointly(pool, part);
        } else {
#pragma omp parallel num_threads(pool->resources.threads) if (pool->plan->unit_count > 1)
            count_alone(pool);
        }
    }
}

/* What is left for the engines beside the plan, the tally and the threads' stacks. */
static ktour_status engine_memory(const Plan *plan, Resources *resources, ktour_error *error)
{
    uint64_t overhead =
        plan->unit_count * (sizeof(uint64_t) + 1) + (uint64_t)resources->threads * STACK_USED;
    overhead += plan->graph.bytes;
    for (uint32_t i = 0; i < plan->part_count; i++)
        overhead += ktour_part_bytes(plan->parts[i]);
    if (resources->memory < overhead + MEBIBYTE / 2)
        return REFUSE(error, CAUSE_MEMORY,
                      "too little memory: the threads (%u) and the plan (%llu units) need %s more",
                      resources->threads, (unsigned long long)plan->unit_count,
                      ktour_bytes_text((double)(overhead + MEBIBYTE - resources->memory)).text);
    resources->memory -= overhead;
    return KTOUR_OK;
}

/* Whether the work would be over before threads could start on it. */
static bool is_brief(const Plan *plan)
{
    for (uint32_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i]->teamwork != COUNTER_FOR_EACH_THREAD)
            return false;
    return ktour_plan_seconds(plan) < BRIEF_SECONDS;
}

static void destroy(Pool *pool)
{
    pthread_cond_destroy(&pool->fed);
    pthread_cond_destroy(&pool->hungry);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

static void keep_warning(const ktour_error *warning, void *context)
{
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    pool->warning = *warning;
    pthread_mutex_unlock(&pool->lock);
}

static Effort effort_so_far(const Control *control)
{
    return (Effort){control->nodes, control->states, 0};
}

ktour_status ktour_pool_start(const Plan *plan, const Resources *resources, const PoolSetup *setup,
                              Pool **started, ktour_error *error)
{
    Resources own = *resources;
    TRY(engine_memory(plan, &own, error));
    Pool *pool = calloc(1, sizeof *pool);
    if (pool)
        pool->threads = calloc(own.threads, sizeof *pool->threads);
    if (!pool || !pool->threads) {
        free(pool);
        return OUT_OF_MEMORY(error);
    }
    pool->plan = plan;
    pool->setup = *setup;
    pool->checkpoint = (Checkpoint){setup->ledger, setup->ledger_id, keep_warning, .context = pool};
    pool->effort_before = effort_so_far(own.control);
    pool->resources = own;
    pool->mean_seconds = 1e-6 + ktour_plan_seconds(plan) / (double)(plan->unit_count + 1);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->hungry, &steady);
    pthread_condattr_destroy(&steady);
    pthread_cond_init(&pool->fed, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pool->has_foreman = !is_brief(plan);
    const int cause =
        pool->has_foreman ? pthread_create(&pool->foreman, NULL, run_foreman, pool) : 0;
    if (cause != 0) {
        destroy(pool);
        return FAIL(error, KTOUR_FAILURE, "cannot start a thread: %s", strerror(cause));
    }
    *started = pool;
    return KTOUR_OK;
}

static ktour_status add_statistics(Pool *pool, Statistics *statistics, ktour_error *error)
{
    const Effort before = pool->effort_before, now = effort_so_far(pool->resources.control);
    ktour_statistics_add_effort(
        statistics,
        (Effort){now.nodes - before.nodes, now.states - before.states, ktour_memory_peak()});
    for (uint32_t i = 0; i < pool->resources.threads; i++) {
        ThreadStatistics *thread = &pool->threads[i];
        *thread =
            (ThreadStatistics){pool->setup.rank, i, thread->units, fmax(thread->busy_seconds, 0)};
        TRY(ktour_statistics_add_thread(statistics, thread, error));
    }
    return KTOUR_OK;
}

ktour_status ktour_pool_end(Pool *pool, ktour_error *error)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    if (pool->running > 0)
        atomic_store(&pool->resources.control->stop, true);
    pthread_cond_broadcast(&pool->fed);
    pthread_mutex_unlock(&pool->lock);
    if (pool->has_foreman)
        pthread_join(pool->foreman, NULL);
    ktour_pool_collect(pool, NULL, NULL, NULL);
    const ktour_status status =
        pool->setup.statistics ? add_statistics(pool, pool->setup.statistics, error) : KTOUR_OK;
    destroy(pool);
    return status;
}

uint32_t ktour_pool_appetite(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const uint32_t wanted = appetite(pool);
    pthread_mutex_unlock(&pool->lock);
    return wanted;
}

static void enqueue(Pool *pool, const uint64_t *units, uint32_t count, bool are_new)
{
    pthread_mutex_lock(&pool->lock);
    for (uint32_t i = 0; i < count; i++) {
        pool->queue[(pool->front + pool->queued++) % QUEUE_SIZE] = units[i];
        pool->sweeps_in_hand += are_new && takes_all_threads(part_of_unit(pool->plan, units[i]));
    }
    pthread_cond_broadcast(&pool->fed);
    pthread_mutex_unlock(&pool->lock);
}

void ktour_pool_feed(Pool *pool, const uint64_t *units, uint32_t count)
{
    if (count > 0)
        enqueue(pool, units, count, true);
}

bool ktour_pool_is_idle(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const bool idle = pool->running == 0 && !pool->finished && pool->failure == KTOUR_OK &&
                      (pool->queued == 0 || should_stop(pool->resources.control));
    pthread_mutex_unlock(&pool->lock);
    return idle;
}

void ktour_pool_wait(Pool *pool, double seconds)
{
    if (!pool->has_foreman)
        count_alone(pool);
    const double until = clock_seconds() + seconds;
    const struct timespec deadline = {(time_t)until, (long)(1e9 * (until - floor(until)))};
    pthread_mutex_lock(&pool->lock);
    if (!pool->has_news)
        pthread_cond_timedwait(&pool->hungry, &pool->lock, &deadline);
    pool->has_news = false;
    pthread_mutex_unlock(&pool->lock);
}

double ktour_pool_work_under_way(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const double work = pool->sweep_work * atomic_load(&pool->resources.control->done);
    pthread_mutex_unlock(&pool->lock);
    return work;
}

/* A unit waits until the one before it is passed on. So no checkpoint is ahead of the ledger, and a
 * slow reader of the rows lets no results pile up. */
static void queue_next_in_turn(Pool *pool, uint64_t unit)
{
    if (has_next_in_turn(part_of_unit(pool->plan, unit), unit))
        enqueue(pool, &(uint64_t){unit + 1}, 1, false);
}

ktour_status ktour_pool_collect(Pool *pool, ResultSink sink, void *context, ktour_error *error)
{
    pthread_mutex_lock(&pool->lock);
    Finished *newest = pool->finished, *oldest = NULL;
    const ktour_status failure = pool->failure;
    const ktour_error cause = pool->error, warning = pool->warning;
    pool->warning.message[0] = '\0';
    pool->finished = NULL;
    pool->failure = KTOUR_OK;
    pthread_mutex_unlock(&pool->lock);
    if (warning.message[0] && pool->setup.observer)
        notify(pool->setup.observer, &warning);

    while (newest) {
        Finished *const one = newest;
        newest = one->next;
        one->next = oldest;
        oldest = one;
    }
    ktour_status status = KTOUR_OK;
    while (oldest) {
        Finished *const one = oldest;
        oldest = one->next;
        if (sink && status == KTOUR_OK)
            status = sink(&one->result, context, error);
        if (sink && status == KTOUR_OK)
            queue_next_in_turn(pool, one->result.unit);
        mpz_clear(one->result.count);
        free(one);
    }
    if (failure != KTOUR_OK && error)
        *error = cause;
    return failure == KTOUR_OK ? status : failure;
}
