/* How long a plan takes on some processes, by a simulation of the way in which they share it. */
#include "count/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "run/queue.h"

enum {
    /* A sweep's unit needs one node's memory, and so takes as many threads as a node may have. */
    THREADS_FOR_A_SWEEP = 32,
    THREADS_FOR_A_SEARCH = 16
};

/* Of each thread after the first, for what the span does not show: threads share the memory's
 * bandwidth. */
static const double THREAD_EFFICIENCY = 0.95;
/* Starting a job takes seconds: a core with less to do than that is not worth having. */
static const double LEAST_FOR_A_CORE = 10;
/* Nor is the last quarter of the processes, if it shortens the wall time by less than this share.
 */
static const double LEAST_GAIN = 0.1;

static double span_share(const Part *part)
{
    const Summary summary = summary_of(part);
    return fmin(summary.span_seconds / (summary.seconds + 1e-9), 1);
}

/* The wall time for a second of a part's work, by Amdahl's law. */
static double pace_of(const Part *part, uint32_t threads)
{
    const double serial = span_share(part);
    return serial + (1 - serial) / (1 + THREAD_EFFICIENCY * (threads - 1));
}

/* Gives the work to the process that is free first, which is the first of a heap. */
static void give(double *free_at, uint32_t processes, double seconds)
{
    const double until = free_at[0] + seconds;
    uint32_t at = 0;
    for (uint32_t child = 1; child < processes; at = child, child = 2 * at + 1) {
        child += child + 1 < processes && free_at[child + 1] < free_at[child];
        if (until <= free_at[child])
            break;
        free_at[at] = free_at[child];
    }
    free_at[at] = until;
}

/* Sweeps are handed out and divided as a run does it, but none is ceded. */
static ktour_status give_sweeps(Queue *queue, double *free_at, Schedule *schedule, Error *error)
{
    const Plan *plan = queue->plan;
    for (Part *const *part = plan->parts.at; part < plan->parts.at + plan->parts.count; part++)
        for (uint64_t i = 0; (*part)->threading == ONE_UNIT && i < (*part)->unit_count; i++)
            TRY(ktour_queue_add(queue, (Subunit){(*part)->first_unit + i, 0}, error));
    const Part *part = NULL;
    for (double pace = 0; queue->count > 0;) {
        Waiting next;
        TRY(ktour_queue_take(queue, &next, error));
        if (part != ktour_part_of_unit(plan, next.subunit.unit))
            pace = pace_of(part = ktour_part_of_unit(plan, next.subunit.unit), schedule->threads);
        give(free_at, schedule->processes, next.seconds * pace);
        schedule->core_seconds += next.seconds;
    }
    return KTOUR_OK;
}

/* Prefixes are short, and fill the gaps. */
static void give_others(const Plan *plan, double *free_at, Schedule *schedule)
{
    double sum = 0, last = 0;
    for (Part *const *next = plan->parts.at; next < plan->parts.at + plan->parts.count; next++) {
        const Part *part = *next;
        const double seconds = part->threading == ONE_UNIT ? 0 : summary_of(part).seconds;
        schedule->core_seconds += seconds;
        if (part->threading == CHAINED_UNITS) {
            give(free_at, schedule->processes, seconds * pace_of(part, schedule->threads));
        } else {
            sum += seconds * pace_of(part, schedule->threads);
            last = fmax(last, seconds / fmax((double)part->unit_count, 1));
        }
    }
    for (uint32_t i = 0; i < schedule->processes; i++) {
        sum += free_at[i];
        last = fmax(last, free_at[i]);
    }
    schedule->seconds = fmax(last, sum / schedule->processes);
}

/* Fills in the times for its processes and threads. */
static ktour_status time_schedule(const Plan *plan, Schedule *schedule, Error *error)
{
    double *free_at = calloc(schedule->processes, sizeof *free_at);
    if (!free_at)
        return OUT_OF_MEMORY(error);
    Queue queue = ktour_queue_for(plan, schedule->processes, ktour_seconds_of(&plan->parts));
    schedule->core_seconds = 0;
    const ktour_status status = give_sweeps(&queue, free_at, schedule, error);
    give_others(plan, free_at, schedule);
    free(queue.at);
    free(free_at);
    return status;
}

/* So many threads reach three quarters of the speed that the span allows. */
static uint32_t usual_threads(const Plan *plan)
{
    if (plan->parts.count == 0)
        return 1;
    const Part *longest = plan->parts.at[0];
    for (uint32_t i = 1; i < plan->parts.count; i++)
        if (summary_of(plan->parts.at[i]).seconds > summary_of(longest).seconds)
            longest = plan->parts.at[i];
    return takes_all_threads(longest)
               ? (uint32_t)fmin(ceil(3 / span_share(longest)), THREADS_FOR_A_SWEEP)
               : THREADS_FOR_A_SEARCH;
}

ktour_status ktour_schedule(const Plan *plan, const EstimateOptions *options, Schedule *schedule,
                            Error *error)
{
    const uint32_t threads = options->threads, each = threads ? threads : usual_threads(plan);
    *schedule = (Schedule){options->nodes, .threads = each};
    if (options->nodes > 0)
        return time_schedule(plan, schedule, error);
    const uint32_t useful = (uint32_t)fmin(
        options->cores, fmax(ktour_seconds_of(&plan->parts) / LEAST_FOR_A_CORE, each));
    const uint32_t most =
        threads ? (useful > each ? useful / each : 1) : (useful + each - 1) / each;
    *schedule =
        (Schedule){most, .threads = threads ? (uint32_t)fmin(threads, useful) : useful / most};
    TRY(time_schedule(plan, schedule, error));
    const double enough = (1 + LEAST_GAIN) * schedule->seconds;
    for (Schedule fewer = *schedule; fewer.processes > 1; *schedule = fewer) {
        fewer.processes -= (fewer.processes + 3) / 4;
        TRY(time_schedule(plan, &fewer, error));
        if (fewer.seconds > enough)
            break;
    }
    return KTOUR_OK;
}
