#include "count/schedule.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* A sweep's unit needs one node's memory, and so takes as many threads as a node may have. */
    THREADS_FOR_A_SWEEP = 32,
    THREADS_FOR_A_SEARCH = 16
};

/* Of each thread after the first. */
static const double THREAD_EFFICIENCY = 0.9;
/* Starting a job takes seconds: a core with less to do than that is not worth having. */
static const double LEAST_FOR_A_CORE = 10;
/* Nor is a process that shortens the wall time by less than this share. */
static const double LEAST_GAIN = 0.1;

static double speed_of(double threads)
{
    return 1 + THREAD_EFFICIENCY * (threads - 1);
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

static double useful_threads(const Part *part, uint32_t threads)
{
    const double most = part->engine->cost(part->plan).useful_threads;
    return most > 0 ? fmin(most, threads) : threads;
}

/* Sweeps are handed out as MPI does it. Prefixes are short, and fill the gaps. */
static double wall_seconds(const Plan *plan, uint32_t processes, uint32_t threads, double *free_at)
{
    double sum = 0, last = 0;
    for (uint32_t i = 0; i < processes; i++)
        free_at[i] = 0;
    for (Part *const *next = plan->parts; next < plan->parts + plan->part_count; next++) {
        const Part *part = *next;
        const double speed = speed_of(useful_threads(part, threads)),
                     seconds = ktour_part_seconds(part);
        sum += seconds / speed;
        if (part->teamwork == IN_TURN)
            give(free_at, processes, seconds / speed);
        for (uint64_t unit = 0; part->teamwork == ONE_UNIT && unit < part->unit_count; unit++)
            give(free_at, processes, part->engine->unit_seconds(part->plan, unit) / speed);
        if (!takes_all_threads(part))
            last = fmax(last, seconds / fmax((double)part->unit_count, 1));
    }
    for (uint32_t i = 0; i < processes; i++)
        last = fmax(last, free_at[i]);
    return fmax(last, sum / processes);
}

static uint32_t most_threads(const Plan *plan)
{
    if (plan->part_count == 0)
        return 1;
    const Part *longest = plan->parts[0];
    for (uint32_t i = 1; i < plan->part_count; i++)
        if (ktour_part_seconds(plan->parts[i]) > ktour_part_seconds(longest))
            longest = plan->parts[i];
    return takes_all_threads(longest) ? (uint32_t)ceil(useful_threads(longest, THREADS_FOR_A_SWEEP))
                                      : THREADS_FOR_A_SEARCH;
}

ktour_status ktour_schedule(const Plan *plan, uint32_t cores, uint32_t threads, Schedule *schedule,
                            ktour_error *error)
{
    const uint32_t each = threads ? threads : most_threads(plan);
    const uint32_t useful =
        (uint32_t)fmin(cores, fmax(ktour_plan_seconds(plan) / LEAST_FOR_A_CORE, each));
    uint32_t most = threads ? (useful > each ? useful / each : 1) : (useful + each - 1) / each;
    threads = threads ? (uint32_t)fmin(threads, useful) : useful / most;
    double *free_at = malloc(most * sizeof *free_at);
    if (!free_at)
        return OUT_OF_MEMORY(error);
    const double enough = (1 + LEAST_GAIN) * wall_seconds(plan, most, threads, free_at);
    /* Where all processes are busy to the end, a tenth fewer would always be enough. */
    uint32_t least =
        wall_seconds(plan, most - most / 4, threads, free_at) > enough && most > 3 ? most : 1;
    while (least < most) {
        const uint32_t middle = (least + most) / 2;
        if (wall_seconds(plan, middle, threads, free_at) <= enough)
            most = middle;
        else
            least = middle + 1;
    }
    *schedule = (Schedule){most, threads, wall_seconds(plan, most, threads, free_at)};
    free(free_at);
    return KTOUR_OK;
}
