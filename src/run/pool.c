#include "run/pool.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "run/threads.h"

enum {
    STACK_USED = 64 << 10
};

static const double BRIEF_SECONDS = 0.001;

/* A unit that takes less is recorded whole. */
static const double LEAST_FOR_PARTS = 1.5;
/* A sweep cedes work if it would go on for this share of the run so far, and if the other rank
 * would come to that work well before this one. */
static const double LEAST_TO_CEDE = 0.05, PRICE_OF_CEDING = 0.7;

/* What is left for the engines beside the plan, the tally and the threads' stacks. */
static ktour_status engine_memory(const Plan *plan, Resources *resources, Error *error)
{
    uint64_t overhead =
        plan->unit_count * (sizeof(uint64_t) + 1) + (uint64_t)resources->threads * STACK_USED;
    overhead += ktour_bytes_of(&plan->parts);
    for (size_t i = 0; i < plan->section_count; i++)
        overhead += plan->sections[i]->graph.bytes;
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
    for (uint32_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.at[i]->threading != COUNTER_FOR_EACH_THREAD)
            return false;
    return ktour_seconds_of(&plan->parts) < BRIEF_SECONDS;
}

static void destroy(Pool *pool)
{
    pthread_cond_destroy(&pool->has_units);
    pthread_cond_destroy(&pool->has_room);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static void keep_warning(const char *warning, void *context)
{
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    pool->warning = ktour_text("%s", warning);
    pthread_mutex_unlock(&pool->lock);
}

ktour_status ktour_pool_start(const Plan *plan, const Resources *resources, const PoolSetup *setup,
                              Pool **started, Error *error)
{
    Resources own = *resources;
    TRY(engine_memory(plan, &own, error));
    Pool *pool = calloc(1, sizeof *pool + own.threads * sizeof *pool->threads);
    if (!pool)
        return OUT_OF_MEMORY(error);
    pool->plan = plan;
    pool->past_finished = &pool->finished;
    pool->setup = *setup;
    pool->checkpoint = (Checkpoint){setup->ledger, setup->ledger_id, keep_warning, .context = pool};
    pool->sink = (PartSink){.take = ktour_pool_take_part, .context = pool};
    pool->began = clock_seconds();
    pool->nodes_before = own.control->nodes;
    pool->states_before = own.control->states;
    pool->resources = own;
    pool->mean_seconds = 1e-6 + ktour_seconds_of(&plan->parts) / (double)(plan->unit_count + 1);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->has_room, &steady);
    pthread_condattr_destroy(&steady);
    pthread_cond_init(&pool->has_units, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pool->has_dispatcher = !is_brief(plan);
    const int cause = pool->has_dispatcher
                          ? pthread_create(&pool->dispatcher, NULL, ktour_pool_dispatch, pool)
                          : 0;
    if (cause != 0) {
        destroy(pool);
        return FAIL(error, KTOUR_FAILURE, "cannot start a thread: %s", strerror(cause));
    }
    *started = pool;
    return KTOUR_OK;
}

static ktour_status add_statistics(Pool *pool, Statistics *statistics, Error *error)
{
    const Control *control = pool->resources.control;
    const Effort effort = {control->nodes - pool->nodes_before,
                           control->states - pool->states_before, ktour_memory_peak(),
                           fmax(pool->span_seconds, pool->longest_search)};
    ktour_statistics_add_effort(statistics, effort);
    for (uint32_t i = 0; i < pool->resources.threads; i++) {
        ThreadStatistics *thread = &pool->threads[i];
        *thread =
            (ThreadStatistics){pool->setup.rank, i, thread->units, fmax(thread->busy_seconds, 0)};
        TRY(ktour_statistics_add_thread(statistics, thread, error));
    }
    return KTOUR_OK;
}

ktour_status ktour_pool_end(Pool *pool, ResultSink sink, void *context, Error *error)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    /* The engine may only be winding up after its last part, and the control serves later runs too.
     */
    const bool stops = pool->running > 0 && !atomic_exchange(&pool->resources.control->stop, true);
    pthread_cond_broadcast(&pool->has_units);
    pthread_mutex_unlock(&pool->lock);
    if (pool->has_dispatcher)
        pthread_join(pool->dispatcher, NULL);
    if (stops)
        atomic_store(&pool->resources.control->stop, false);
    pool->failure = KTOUR_OK; /* it can only be of a unit that is no longer wanted */
    ktour_status status = ktour_pool_collect(pool, sink, context, error);
    if (status == KTOUR_OK && pool->setup.statistics)
        status = add_statistics(pool, pool->setup.statistics, error);
    destroy(pool);
    return status;
}

uint32_t ktour_pool_units_wanted(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const uint32_t wanted = units_wanted(pool);
    pthread_mutex_unlock(&pool->lock);
    return wanted;
}

static void enqueue(Pool *pool, const Subunit *subunits, uint32_t count, bool are_new)
{
    pthread_mutex_lock(&pool->lock);
    for (uint32_t i = 0; i < count; i++) {
        INVARIANT(pool->queued < QUEUE_SIZE);
        pool->queue[(pool->front + pool->queued++) % QUEUE_SIZE] = subunits[i];
        pool->sweeps_in_hand +=
            are_new && takes_all_threads(ktour_part_of_unit(pool->plan, subunits[i].unit));
    }
    pthread_cond_broadcast(&pool->has_units);
    pthread_mutex_unlock(&pool->lock);
}

/* Also tells the sweep under way what is wanted of it. Its time left goes by its own pace, since it
 * may be one that was estimated far too low. */
void ktour_pool_feed(Pool *pool, const Subunit *subunits, uint32_t count, bool others_lack_work)
{
    if (count > 0)
        enqueue(pool, subunits, count, true);
    pthread_mutex_lock(&pool->lock);
    const double now = clock_seconds(), run = now - pool->began;
    const double done = pool->resources.control->done;
    if (pool->sweep_work > 0) {
        const bool is_long = (now - pool->sweep_began) * (1 - done) > LEAST_TO_CEDE * run * done;
        pool->sink.price = others_lack_work && is_long ? PRICE_OF_CEDING : 0;
        pool->sink.wants_counts =
            pool->setup.ledger &&
            now - pool->handed_at > fmax(ktour_seconds_at_risk(run), LEAST_FOR_PARTS);
    }
    pthread_mutex_unlock(&pool->lock);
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
    if (!pool->has_dispatcher)
        ktour_pool_count_alone(pool);
    const double until = clock_seconds() + seconds;
    const struct timespec deadline = {(time_t)until, (long)(1e9 * (until - floor(until)))};
    pthread_mutex_lock(&pool->lock);
    if (!pool->has_news)
        pthread_cond_timedwait(&pool->has_room, &pool->lock, &deadline);
    pool->has_news = false;
    pthread_mutex_unlock(&pool->lock);
}

double ktour_pool_work_under_way(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const double work =
        fmax(pool->sweep_work * pool->resources.control->done - pool->handed_work, 0);
    pthread_mutex_unlock(&pool->lock);
    return work;
}

/* A unit waits until the one before it is passed on. So no checkpoint is ahead of the ledger, and a
 * slow reader of the rows lets no results pile up. */
static void queue_next_in_chain(Pool *pool, uint64_t unit)
{
    if (has_next_in_chain(ktour_part_of_unit(pool->plan, unit), unit))
        enqueue(pool, &(Subunit){unit + 1, 0}, 1, false);
}

ktour_status ktour_pool_collect(Pool *pool, ResultSink sink, void *context, Error *error)
{
    pthread_mutex_lock(&pool->lock);
    Finished *oldest = pool->finished;
    const ktour_status failure = pool->failure;
    const Error cause = pool->error;
    const Text warning = pool->warning;
    pool->warning.text[0] = '\0';
    *(pool->past_finished = &pool->finished) = NULL;
    pool->failure = KTOUR_OK;
    pthread_mutex_unlock(&pool->lock);
    if (warning.text[0] && pool->setup.observer)
        notify(pool->setup.observer, warning);

    ktour_status status = KTOUR_OK;
    while (oldest) {
        Finished *const one = oldest;
        oldest = one->next;
        if (sink && status == KTOUR_OK)
            status = sink(&one->result, context, error);
        if (sink && status == KTOUR_OK)
            queue_next_in_chain(pool, one->result.unit);
        mpz_clear(one->result.count);
        free(one);
    }
    if (failure != KTOUR_OK && error)
        *error = cause;
    return failure == KTOUR_OK ? status : failure;
}
