/* Some of a bisection's tours, told by their patterns, and the patterns that can lead to them. */
#include "halves/transitions.h"

#include <string.h>

static void mark_sources(const Table *table, const uint8_t *targets, uint8_t *sources)
{
    for (uint32_t source = 0; source < table->source_count; source++) {
        uint32_t is_live = false;
        for (uint32_t i = table->first[source]; i < table->first[source + 1]; i++)
            is_live |= targets[table->transitions[i].target];
        sources[source] = (uint8_t)is_live;
    }
}

bool ktour_mark_live(LivePatterns *live, const Slices *slices, const HalfTables *tables,
                     uint32_t half, Budget *budget)
{
    const Slice *const past = slices->all + slices->count;
    live->stage_count = 0;
    for (const Slice *slice = slices->all; slice < past; slice++)
        if (slice->half == half && slice->stage >= live->stage_count)
            live->stage_count = slice->stage + 1;
    for (uint32_t stage = live->stage_count; stage-- > 0;) {
        const uint32_t patterns = tables->stages[stage].target_count;
        if (!scratch_reserve(&live->is_live[stage], patterns, budget))
            return false;
        uint8_t *is_live = live->is_live[stage].data;
        if (stage + 1 == live->stage_count)
            memset(is_live, true, patterns);
        else
            mark_sources(&tables->stages[stage + 1], live->is_live[stage + 1].data, is_live);
        for (const Slice *slice = slices->all; slice < past; slice++)
            if (slice->half == half && slice->stage == stage) {
                memset(is_live, false, slice->first);
                memset(is_live + slice->past, false, patterns - slice->past);
            }
    }
    return true;
}

void ktour_live_patterns_free(LivePatterns *live, Budget *budget)
{
    for (uint32_t stage = 0; stage < MAX_NETWORK; stage++)
        ktour_scratch_free(&live->is_live[stage], budget);
}
