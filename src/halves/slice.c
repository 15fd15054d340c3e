/* Some of a bisection's tours, told by their patterns, and the patterns that can lead to them. */
#include "halves/transitions.h"

#include <string.h>

static void mark_sources(const Table *table, uint8_t *sources)
{
    const uint8_t *targets = table->is_live.data;
    for (uint32_t source = 0; source < table->source_count; source++) {
        uint32_t is_live = false;
        for (uint32_t i = table->first[source]; i < table->first[source + 1]; i++)
            is_live |= targets[table->transitions[i].target];
        sources[source] = (uint8_t)is_live;
    }
}

bool ktour_mark_live(HalfTables *tables, uint32_t half, const Slices *slices, Budget *budget)
{
    const Slice *const past = slices->all + slices->count;
    uint32_t marked = 0; /* stages; after later ones, all patterns are live */
    for (const Slice *slice = slices->all; slice < past; slice++)
        if (slice->half == half && slice->stage >= marked)
            marked = slice->stage + 1;
    for (uint32_t stage = 0; stage < tables->stage_count; stage++)
        ktour_scratch_free(&tables->stages[stage].is_live, budget);
    for (uint32_t stage = marked; stage-- > 0;) {
        Table *table = &tables->stages[stage];
        if (!scratch_reserve(&table->is_live, table->target_count, budget))
            return false;
        uint8_t *is_live = table->is_live.data;
        if (stage + 1 == marked)
            memset(is_live, true, table->target_count);
        else
            mark_sources(table + 1, is_live);
        for (const Slice *slice = slices->all; slice < past; slice++)
            if (slice->half == half && slice->stage == stage) {
                memset(is_live, false, slice->first);
                memset(is_live + slice->past, false, table->target_count - slice->past);
            }
    }
    return true;
}
