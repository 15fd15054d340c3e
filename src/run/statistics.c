#include "run/statistics.h"

#include <string.h>

#include "base/array.h"

void ktour_statistics_add_effort(Statistics *statistics, Effort effort)
{
    statistics->effort.nodes += effort.nodes;
    statistics->effort.states += effort.states;
    statistics->effort.peak_bytes = MAX(statistics->effort.peak_bytes, effort.peak_bytes);
    statistics->effort.span_seconds = MAX(statistics->effort.span_seconds, effort.span_seconds);
}

static uint64_t place_of(const ThreadStatistics *thread)
{
    return (uint64_t)thread->rank << 32 | thread->thread;
}

ktour_status ktour_statistics_add_thread(Statistics *statistics, const ThreadStatistics *thread,
                                         Error *error)
{
    ThreadStatistics *all = statistics->threads;
    uint32_t past = statistics->thread_count;
    while (past > 0 && place_of(&all[past - 1]) > place_of(thread))
        past--;
    if (past > 0 && place_of(&all[past - 1]) == place_of(thread)) {
        all[past - 1].units += thread->units;
        all[past - 1].busy_seconds += thread->busy_seconds;
        return KTOUR_OK;
    }
    RESERVE(statistics->threads, statistics->capacity, statistics->thread_count + 1, error);
    all = statistics->threads;
    memmove(all + past + 1, all + past, (statistics->thread_count++ - past) * sizeof *all);
    all[past] = *thread;
    return KTOUR_OK;
}
