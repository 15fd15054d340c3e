#include "count/statistics.h"

#include <stdlib.h>
#include <string.h>

void ktour_statistics_add_effort(Statistics *statistics, Effort effort)
{
    statistics->effort.nodes += effort.nodes;
    statistics->effort.states += effort.states;
    if (effort.peak_bytes > statistics->effort.peak_bytes)
        statistics->effort.peak_bytes = effort.peak_bytes;
}

static uint64_t place_of(const ThreadStatistics *thread)
{
    return (uint64_t)thread->rank << 32 | thread->thread;
}

ktour_status ktour_statistics_add_thread(Statistics *statistics, const ThreadStatistics *thread,
                                         ktour_error *error)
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
    all = realloc(all, (statistics->thread_count + 1) * sizeof *all);
    if (!all)
        return OUT_OF_MEMORY(error);
    statistics->threads = all;
    memmove(all + past + 1, all + past, (statistics->thread_count++ - past) * sizeof *all);
    all[past] = *thread;
    return KTOUR_OK;
}
