#include "run/pool.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
    QUEUE_SIZE = 2 * MAX_THREADS + MAX_BATCH,
    STACK_USED = 64 << 10
};

/* The work to keep queued for each thread: far longer than a round trip between ranks. */
static const double RESERVE_SECONDS = 0.2;

static const double BRIEF_SECONDS = 0.001;

/* A unit that takes less is recorded whole. */
static const double LEAST_FOR_PARTS = 1.5;
/* A sweep cedes work if it would go on for this share of the run so far, and if the other rank
 * would come to that work well before this one. */
static const double LEAST_TO_CEDE = 0.05, PRICE_OF_CEDING = 0.7;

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
    Effort effort_before;
    ThreadStatistics *threads; /* each writes its own */
    double began;              /* by the clock */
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
};

/* A sweep takes all threads, so the next is left for whichever rank is free first. */
static uint32_t units_wanted(const Pool *pool)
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
    pthread_cond_signal(&pool->has_room);
}

/* With the lock held, waits for a unit to stand at the front. NULL once the pool closes. */
static const Part *await_unit(Pool *pool)
{
    while (!pool->closing && (pool->queued == 0 || should_stop(pool->resources.control))) {
        if (!pool->has_dispatcher)
            return NULL;
        pthread_cond_wait(&pool->has_units, &pool->lock);
    }
    return pool->closing ? NULL : ktour_part_of_unit(pool->plan, pool->queue[pool->front].unit);
}

/* Whether all threads work on the part together: on one unit of a sweep, or with one memo. */
static bool is_joint(const Pool *pool, const Part *part)
{
    return takes_all_threads(part) || (part->threading == ONE_COUNTER &&
                                       (pool->resources.threads > 1 || pool->setup.shared.base));
}

/* Takes the next unit, and returns its part, if that is `joint`; or, for NULL, is no joint one. */
static const Part *take(Pool *pool, const Part *joint, Subunit *subunit)
{
    pthread_mutex_lock(&pool->lock);
    const Part *part = await_unit(pool);
    if (part && (joint ? part == joint : !is_joint(pool, part))) {
        const bool had_room = units_wanted(pool) > 0;
        *subunit = pool->queue[pool->front];
        pool->front = (pool->front + 1) % QUEUE_SIZE;
        pool->queued--;
        pool->running++;
        if (takes_all_threads(part)) {
            pool->sweep = *subunit;
            pool->sweep_work =
                ktour_unit_seconds(pool->plan, subunit->unit) * share_of_pins(subunit->pins);
            pool->sweep_began = pool->handed_at = clock_seconds();
        }
        if (!had_room && units_wanted(pool) > 0)
            announce(pool);
    } else {
        part = NULL;
    }
    pthread_mutex_unlock(&pool->lock);
    return part;
}

/* With the lock held. */
static void note_failure(Pool *pool, ktour_status status, const Error *error)
{
    if (status == KTOUR_OK || status == KTOUR_INCOMPLETE || pool->failure != KTOUR_OK)
        return;
    pool->failure = status;
    pool->error = *error;
    atomic_store(&pool->resources.control->stop, true);
}

/* With the lock held. Takes over the result's count. */
static void keep_result(Pool *pool, UnitResult *result)
{
    Finished *finished = malloc(sizeof *finished);
    Error error;
    if (finished) {
        *finished = (Finished){NULL, *result};
        *pool->past_finished = finished;
        pool->past_finished = &finished->next;
    } else {
        mpz_clear(result->count);
        note_failure(pool, OUT_OF_MEMORY(&error), &error);
    }
}

/* A part has the processor time since the one before it. */
static void take_part(void *context, PinCode pins, mpz_srcptr count)
{
    Pool *pool = context;
    UnitResult result = {pool->sweep.unit, .rank = pool->setup.rank, .pins = pins,
                         .is_ceded = !count};
    mpz_init(result.count);
    if (count) {
        mpz_set(result.count, count);
        result.seconds = ktour_checkpoint_seconds(&pool->checkpoint);
        pool->checkpoint.seconds_before -= result.seconds;
    }
    pthread_mutex_lock(&pool->lock);
    keep_result(pool, &result);
    pool->handed_work += ktour_unit_seconds(pool->plan, result.unit) * share_of_pins(pins);
    pool->handed_at = count ? clock_seconds() : pool->handed_at;
    announce(pool);
    pthread_mutex_unlock(&pool->lock);
}

/* Ends the work on a unit, which is finished unless `status` says otherwise. */
static void hand_in(Pool *pool, const Part *part, UnitResult *result, ktour_status status,
                    const Error *error)
{
    pthread_mutex_lock(&pool->lock);
    if (status == KTOUR_OK && !is_divisible(part))
        keep_result(pool, result);
    else
        mpz_clear(result->count);
    note_failure(pool, status, error);
    if (takes_all_threads(part)) {
        pool->sweeps_in_hand -= status != KTOUR_OK || !has_next_in_chain(part, result->unit);
    } else {
        pool->mean_seconds = fmax(0.8 * pool->mean_seconds + 0.2 * result->seconds, 1e-6);
        pool->longest_search = fmax(pool->longest_search, result->seconds);
    }
    pool->sweep_work = pool->handed_work = 0;
    pool->sink.price = 0;
    pool->sink.wants_counts = false;
    if (--pool->running == 0 && (pool->queued == 0 || status != KTOUR_OK))
        announce(pool);
    pthread_mutex_unlock(&pool->lock);
}

/* An engine's working space for a part, or why there is none. */
typedef struct {
    const Part *part;
    void *state;
    ktour_status status;
    Error error;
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

static void count_unit(Pool *pool, const Counter *counter, Subunit subunit)
{
    const Part *part = counter->part;
    const uint64_t unit = subunit.unit;
    const double began = thread_seconds();
    UnitResult result = {.unit = unit, .rank = pool->setup.rank, .thread = ktour_own_thread()};
    Error error;
    ktour_status status = counter->status;
    mpz_init(result.count);
    if (status != KTOUR_OK)
        error = counter->error;
    else if (takes_all_threads(part))
        status = ktour_checkpoint_attend(&pool->checkpoint, first_of_chain(part, unit), &error);
    subunit.unit -= part->first_unit;
    if (status == KTOUR_OK && is_divisible(part))
        status = part->engine->count_parts(counter->state, subunit, &pool->sink, &error);
    else if (status == KTOUR_OK)
        status = part->engine->count(counter->state, subunit.unit, result.count, &error);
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
    Subunit subunit;
    for (const Part *part; (part = take(pool, NULL, &subunit));) {
        if (counter.part != part) {
            close_counter(&counter);
            open_counter(&counter, part, &resources);
        }
        count_unit(pool, &counter, subunit);
    }
    close_counter(&counter);
}

static void count_with(Pool *pool, const Counter *counter)
{
    for (Subunit subunit; take(pool, counter->part, &subunit);)
        count_unit(pool, counter, subunit);
}

/* Adds each thread's processor time, with a sign. OpenMP keeps its threads from team to team. */
static void read_thread_clocks(Pool *pool, double sign)
{
    if (!pool->setup.statistics)
        return;
#pragma omp parallel num_threads(pool->resources.threads)
    pool->threads[ktour_own_thread()].busy_seconds += sign * thread_seconds();
}

static void count_jointly(Pool *pool, const Part *part)
{
    Counter counter;
    Resources resources = pool->resources;
    if (takes_all_threads(part)) {
        resources.checkpoint = pool->setup.ledger ? &pool->checkpoint : NULL;
        read_thread_clocks(pool, -1);
        if (pool->setup.statistics)
            ktour_measure_span();
        pool->span_seconds -= ktour_span_clock();
        open_counter(&counter, part, &resources);
        count_with(pool, &counter);
        pool->span_seconds += ktour_span_clock();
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

static void *dispatch(void *argument)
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
    free(pool->threads);
    free(pool);
}

static void keep_warning(const char *warning, void *context)
{
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    pool->warning = ktour_text("%s", warning);
    pthread_mutex_unlock(&pool->lock);
}

static Effort effort_so_far(const Control *control)
{
    return (Effort){control->nodes, control->states, 0, 0};
}

ktour_status ktour_pool_start(const Plan *plan, const Resources *resources, const PoolSetup *setup,
                              Pool **started, Error *error)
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
    pool->past_finished = &pool->finished;
    pool->setup = *setup;
    pool->checkpoint = (Checkpoint){setup->ledger, setup->ledger_id, keep_warning, .context = pool};
    pool->sink = (PartSink){.take = take_part, .context = pool};
    pool->began = clock_seconds();
    pool->effort_before = effort_so_far(own.control);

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
    const int cause =
        pool->has_dispatcher ? pthread_create(&pool->dispatcher, NULL, dispatch, pool) : 0;
    if (cause != 0) {
        destroy(pool);
        return FAIL(error, KTOUR_FAILURE, "cannot start a thread: %s", strerror(cause));
    }
    *started = pool;
    return KTOUR_OK;
}

static ktour_status add_statistics(Pool *pool, Statistics *statistics, Error *error)
{
    const Effort before = pool->effort_before, now = effort_so_far(pool->resources.control);
    ktour_statistics_add_effort(
        statistics, (Effort){now.nodes - before.nodes, now.states - before.states,
                             ktour_memory_peak(), fmax(pool->span_seconds, pool->longest_search)});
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

/* Tells the sweep under way what is wanted of it. Its time left goes by its own pace, since it may
 * be one that was estimated far too low. */
static void ask_for_parts(Pool *pool, bool others_lack_work)
{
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

void ktour_pool_feed(Pool *pool, const Subunit *subunits, uint32_t count, bool others_lack_work)
{
    if (count > 0)
        enqueue(pool, subunits, count, true);
    ask_for_parts(pool, others_lack_work);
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
        count_alone(pool);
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
