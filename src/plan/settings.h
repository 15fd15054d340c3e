/* How a count is to be done, whatever its question. */
#ifndef KTOUR_PLAN_SETTINGS_H
#define KTOUR_PLAN_SETTINGS_H

#include "base/clock.h"
#include "base/text.h"
#include "plan/plan.h"

/* A piece of a count that runs apart, as a task of a job array does. Piece `index` of `count` owns
 * the units whose numbers leave that remainder. Units that continue each other go with the first.
 */
typedef struct {
    uint32_t index, count;
} Shard;

#define WHOLE_COUNT ((Shard){0, 1})

enum {
    MAX_SHARDS = 100000
};

/* The shard's first unit from `unit` on; or a number past all units. */
static inline uint64_t next_unit_of(const Plan *plan, Shard shard, uint64_t unit)
{
    while (unit < plan->unit_count) {
        const Part *part = ktour_part_of_unit(plan, unit);
        if (first_of_chain(part, unit) % shard.count == shard.index)
            break;
        const uint64_t past = part->first_unit + part->unit_count;
        const uint64_t own = unit + (shard.index + shard.count - unit % shard.count) % shard.count;
        unit = part->threading == CHAINED_UNITS || own > past ? past : own;
    }
    return unit;
}

/* How a count keeps its caller informed. All calls come on the caller's own thread. */
typedef struct {
    uint64_t units, units_done;
    double work, work_done; /* in nominal seconds */
} Completion;

typedef struct {
    Completion completion;
    double share; /* done, from 0 to 1 */
    double seconds;
    double seconds_left; /* negative while unknown */
    bool is_recount;
} Progress;

typedef struct {
    void (*progress)(const Progress *progress, void *context); /* many times a second */
    void (*notice)(const char *message, void *context);
    void *context;
} Observer;

static inline void notify(const Observer *observer, Text note)
{
    if (observer->notice)
        observer->notice(note.text, observer->context);
}

/* What a ledger's plan is made for, unless the user states a limit. */
#define LEDGER_MEMORY (UINT64_C(8) << 30)

typedef struct {
    EngineChoice engine;
    bool sweeps_other_way; /* as they would to check their usual plans */
    bool has_depth;
    uint32_t depth;
    uint64_t stated_memory; /* the user's limit, if any: the only one that may shape a ledger */
    const char *ledger;     /* may be NULL */
    bool assumes_ledger;    /* the plan is to be as if there were one */
    Shard shard;
    bool verify;
    double recount_seconds; /* what the other engine may take in any case */
    double most_seconds;    /* on one core, beyond which a count is hopeless */
    bool may_take_days;     /* even with no ledger: something will end it, or the user insists */
    Resources resources;
    uint32_t other_ranks, their_threads;
    const struct Ranks *ranks;     /* to reach those; NULL if there are none */
    struct Statistics *statistics; /* is added to; may be NULL */
    Observer observer;
} Settings;

#define DEFAULT_SETTINGS ((Settings){.shard = WHOLE_COUNT, .most_seconds = 1000.0 * YEAR})

static inline bool plans_for_ledger(const Settings *settings)
{
    return settings->ledger || settings->assumes_ledger;
}

static inline uint32_t threads_of_all_ranks(const Settings *settings)
{
    return settings->resources.threads + settings->their_threads;
}

#endif
