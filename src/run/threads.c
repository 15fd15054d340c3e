#include "run/threads.h"

#include <stdlib.h>

#include "base/parallel.h"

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
void ktour_pool_take_part(void *context, PinCode pins, mpz_srcptr count)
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

void ktour_pool_count_alone(Pool *pool)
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

void *ktour_pool_dispatch(void *argument)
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
            ktour_pool_count_alone(pool);
        }
    }
}
