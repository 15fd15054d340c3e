#include "plan/settings.h"

#include "base/memory.h"

/* About what the program itself takes of a limit. */
static const uint64_t PROGRAM_BYTES = 21 * MEBIBYTE / 4;

/* Nodes differ, and the plan in a ledger must not: it goes by the stated limit or a fixed one. A
 * rank with less does its units in pieces. */
uint64_t ktour_unit_memory(const Settings *settings, bool tight)
{
    if (!plans_for_ledger(settings))
        return settings->resources.memory;
    const uint64_t limit = settings->stated_memory ? settings->stated_memory : LEDGER_MEMORY;
    if (tight && limit > PROGRAM_BYTES)
        return limit - PROGRAM_BYTES;
    return limit > 12 * MEBIBYTE ? limit / 16 * 15 - 7 * MEBIBYTE : limit / 3;
}

Sharing ktour_sharing(const Settings *settings)
{
    return (Sharing){.for_ledger = plans_for_ledger(settings),
                     .shards = settings->shard.count,

                     .threads = settings->resources.threads + settings->their_threads,
                     .has_depth = settings->has_depth,
                     .depth = settings->depth};
}
