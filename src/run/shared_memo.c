#include "run/pool.h"

static uint64_t shared_bytes_of(const Part *part)
{
    return part->threading == ONE_COUNTER ? (uint64_t)summary_of(part).counter_bytes : 0;
}

uint64_t ktour_shared_bytes(const Plan *plan)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->parts.count; i++)
        bytes += shared_bytes_of(plan->parts.at[i]);
    return bytes;
}

/* Processes are in different parts at one time, so each part has a stretch of its own. All are
 * halved until they fit. */
void ktour_take_shared(SharedMemory shared, const Plan *plan, const Part *part,
                       Resources *resources)
{
    const uint64_t wanted = ktour_shared_bytes(plan);
    uint64_t before = 0, halvings = 0;
    for (Part *const *other = plan->parts.at; *other != part; other++)
        before += shared_bytes_of(*other);
    while (wanted >> halvings > shared.bytes)
        halvings++;
    resources->shared_memory = shared.base + (before >> halvings);
    resources->memory = shared_bytes_of(part) >> halvings;
}
