/* What --stats tells. */
#include "cli/count/report.h"

#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "base/machine.h"

static double busy_seconds(const Statistics *statistics)
{
    double seconds = 0;
    for (uint32_t i = 0; i < statistics->thread_count; i++)
        seconds += statistics->threads[i].busy_seconds;
    return seconds;
}

static double peak_bytes(const Statistics *statistics)
{
    return fmax((double)statistics->effort.peak_bytes, (double)ktour_memory_peak());
}

void write_statistics(FILE *out, const Statistics *statistics, double wall_seconds)
{
    fprintf(out, "wall time    %.3f s\nbusy time    %.3f s\nspan         %.3f s\n", wall_seconds,
            busy_seconds(statistics), statistics->span_seconds);
    fprintf(out, "nodes        %" PRIu64 "\nstates       %" PRIu64 "\n", statistics->effort.nodes,
            statistics->effort.states);
    fprintf(out, "peak memory  %s\n", ktour_bytes_text(peak_bytes(statistics)).text);
    fputs("rank  thread       units      busy time\n", out);
    for (const ThreadStatistics *one = statistics->threads;
         one < statistics->threads + statistics->thread_count; one++)
        fprintf(out, "%4" PRIu32 "  %6" PRIu32 "  %10" PRIu64 "  %11.3f s  %3.0f%%\n", one->rank,
                one->thread, one->units, one->busy_seconds, 100 * one->busy_seconds / wall_seconds);
}

json_t *statistics_json(const Statistics *statistics, double wall_seconds)
{
    json_t *workers = json_array();
    for (const ThreadStatistics *one = statistics->threads;
         one < statistics->threads + statistics->thread_count; one++)
        workers = json_append(workers, json_pack("{si si sI sf}", "rank", (int)one->rank, "thread",
                                                 (int)one->thread, "units", (json_int_t)one->units,
                                                 "busy_seconds", one->busy_seconds));
    return json_pack("{sf sf sf sI sI sI so}", "wall_seconds", wall_seconds, "busy_seconds",
                     busy_seconds(statistics), "span_seconds", statistics->span_seconds, "nodes",
                     (json_int_t)statistics->effort.nodes, "states",
                     (json_int_t)statistics->effort.states, "peak_bytes",
                     (json_int_t)peak_bytes(statistics), "workers", workers);
}
