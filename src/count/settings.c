#include "count/settings.h"

#include <math.h>

#include "base/duration.h"
#include "base/memory.h"

static const double THOUSAND_YEARS = 1000.0 * YEAR;

/* Nodes differ, and the plan in a ledger must not: it goes by the stated limit or a fixed one. A
 * rank with less does its units in pieces. */
static uint64_t memory_to_plan_for(const Settings *settings)
{
    if (!settings->ledger)
        return settings->resources.memory;
    const uint64_t limit = settings->stated_memory ? settings->stated_memory : LEDGER_MEMORY;
    return limit > 12 * MEBIBYTE ? limit / 16 * 15 - 7 * MEBIBYTE : limit / 3;
}

Strategy ktour_strategy(const Settings *settings)
{
    const Crew *crew = settings->crew;
    return (Strategy){.engine = settings->engine,
                      .memory = memory_to_plan_for(settings),
                      .room = settings->resources.memory,
                      .patience = settings->force ? (double)INFINITY : THOUSAND_YEARS,
                      .recount_seconds = settings->recount_seconds,
                      .sharing = {.for_ledger = settings->ledger != NULL,
                                  .shards = settings->shard.count,
                                  .ranks = crew ? crew->ranks : 1,
                                  .threads = crew ? crew->threads : settings->resources.threads,
                                  .has_depth = settings->has_depth,
                                  .depth = settings->depth}};
}
