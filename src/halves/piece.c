#include "halves/piece.h"

#include <string.h>

static uint32_t restricted_stages(const HalvesPiece *piece, const HalfTables *tables, uint32_t half)
{
    const uint32_t depth = piece->degrees.length;
    uint32_t count = depth ? tables->stage_of[depth - 1] + 1 : 0;
    for (const Slice *slice = piece->slices; slice < piece->slices + piece->slice_count; slice++)
        if (slice->half == half && slice->stage >= count)
            count = slice->stage + 1;
    return count;
}

/* A bit for each degree that the piece allows the stage's vertex. */
static uint32_t degrees_allowed(const HalvesPiece *piece, const HalfTables *tables, uint32_t half,
                                uint32_t stage)
{
    for (uint32_t depth = 0; depth < piece->degrees.length; depth++)
        if (tables->stage_of[depth] == stage)
            return 1U << degree_in_half(half, piece->degrees.degrees[depth]);
    return ~0U;
}

static void mark_sources(const Table *table, uint32_t allowed, const uint8_t *targets,
                         uint8_t *sources)
{
    for (uint32_t source = 0; source < table->source_count; source++) {
        uint32_t is_live = false;
        for (uint32_t i = table->first[source]; i < table->first[source + 1]; i++)
            is_live |=
                allowed >> table->transitions[i].degree & targets[table->transitions[i].target];
        sources[source] = (uint8_t)is_live;
    }
}

bool ktour_mark_live(LivePatterns *live, const HalvesPiece *piece, const HalfTables *tables,
                     uint32_t half, Budget *budget)
{
    live->stage_count = restricted_stages(piece, tables, half);
    for (uint32_t stage = live->stage_count; stage-- > 0;) {
        const uint32_t patterns = tables->stages[stage].target_count;
        if (!scratch_reserve(&live->is_live[stage], patterns, budget))
            return false;
        uint8_t *is_live = live->is_live[stage].data;
        if (stage + 1 == live->stage_count)
            memset(is_live, true, patterns);
        else
            mark_sources(&tables->stages[stage + 1],
                         degrees_allowed(piece, tables, half, stage + 1),
                         live->is_live[stage + 1].data, is_live);
        for (const Slice *slice = piece->slices; slice < piece->slices + piece->slice_count;
             slice++)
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
