/* The pieces of a count that run apart, as the tasks of a job array do. */
#ifndef KTOUR_PLAN_SHARD_H
#define KTOUR_PLAN_SHARD_H

#include "plan/plan.h"

/* Piece `index` of `count` owns the units whose numbers leave that remainder. Units that continue
 * each other all go with the first. */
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

#endif
