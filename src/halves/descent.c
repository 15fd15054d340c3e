#include "halves/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum {
    /* For a thread, in a batch. The first batches are small, so that a short run finishes some. */
    FIRST_JOBS = 16,
    MOST_JOBS = 256,
    LEAST_JOBS = 48, /* for a thread, in a descent */
    SMALL_BRANCH = 256 << 10,
    BYTES_FOR_A_THREAD = 2 * MEBIBYTE
};

/* The other threads wait for the last job of a batch, so jobs are short. But a stage that is shared
 * costs more, which only a long descent repays: that of s seconds has jobs of 1 / s, or short ones.
 * A lone thread keeps nobody waiting but the ledger. */
static const double SHORT_JOB = 0.03, LONE_JOB = 0.5;
/* For a thread. Meanwhile nothing is saved or ceded, and a stop loses most of a batch. */
static const double LONGEST_BATCH = 3;
static const double SECONDS_FOR_A_STATE = 7e-9; /* all told, in large stages */
/* Layers of over 4 GB took from 1 / 1.4 to 1 / 2.2 of their forecast, on 9x9 to 10x10. */
static const uint64_t LARGE_MEMORY = UINT64_C(4) << 30;
static const double OVERRATING_OF_LARGE = 1.4;

static double bytes_of(const Descent *descent, const Branch *branch)
{
    const HalfLayer *layers = branch->layers;
    return (double)descent->pool.page_bytes *
               (layers[FIRST_HALF].pages.page_count + layers[SECOND_HALF].pages.page_count) +
           (double)(layers[FIRST_HALF].entries.bytes + layers[SECOND_HALF].entries.bytes);
}

static int by_falling_size(const void *one, const void *other)
{
    const HalfLayer *a = (*(Job *const *)one)->branch.layers;
    const HalfLayer *b = (*(Job *const *)other)->branch.layers;
    const uint64_t first = a[0].states + a[1].states, second = b[0].states + b[1].states;
    return (first < second) - (first > second);
}

static void do_job(void *context, size_t index, uint32_t thread)
{
    Descent *descent = context;
    Worker *worker = &descent->workers[thread];
    Job *job = descent->by_size[index];
    job->is_done = ktour_follow_alone(worker, &job->branch);
    ktour_join_flush(&worker->joiner);
    mpz_swap(job->count, worker->joiner.total);
    mpz_set_ui(worker->joiner.total, 0);
    ktour_free_branch(&job->branch, worker);
    add_progress(&descent->tree, job->is_done ? job->branch.share : 0);
}

static void report_states(Descent *descent)
{
    for (uint32_t i = 0; i < descent->tree.threads; i++) {
        add_states(descent->tree.control, descent->workers[i].stepper.gatherer.states);
        descent->workers[i].stepper.gatherer.states = 0;
    }
}

/* Does the queued jobs, and finishes those before the first that failed. The cursor goes there. */
static bool finish_jobs(Descent *descent)
{
    for (uint32_t i = 0; i < descent->job_count; i++)
        descent->by_size[i] = &descent->jobs[i];
    qsort(descent->by_size, descent->job_count, sizeof(Job *), by_falling_size);
    ktour_share_tasks(descent->tree.threads, descent->job_count, do_job, descent);
    const Job *job = descent->jobs, *const past = job + descent->job_count;
    for (; job < past && job->is_done; job++)
        ktour_stack_finish(&descent->stack, &job->branch.degrees, job->count);
    if (job < past) {
        under_way(&descent->stack)->cursor = job->branch.degrees;
        descent->job_bytes /= 2;
    }
    descent->job_count = 0;

    descent->queued_bytes = descent->queued_share = 0;
    report_states(descent);
    return job == past;
}

/* Takes over the branch's layers. */
static bool queue_job(Descent *descent, Branch *branch)
{
    descent->queued_bytes += bytes_of(descent, branch);
    descent->jobs[descent->job_count++].branch = *branch;
    memset(branch->layers, 0, sizeof branch->layers);
    descent->queued_share += branch->share / under_way(&descent->stack)->share;
    const uint32_t threads = descent->tree.threads;
    if (descent->job_count == descent->batch * threads)
        descent->batch = descent->batch < MOST_JOBS ? 2 * descent->batch : MOST_JOBS;
    else if (descent->queued_bytes < (double)descent->budget.limit / 16 &&
             descent->queued_share * descent->forecast.seconds < LONGEST_BATCH * threads)
        return true;
    return finish_jobs(descent);
}

static bool suits_one_thread(Descent *descent, const Branch *branch)
{
    const uint32_t depth = branch->degrees.length;
    const Remainder *remainder = under_way(&descent->stack);
    if (ktour_compare_branch(&branch->degrees, &remainder->cursor) == 0 ||
        ktour_compare_branch(&branch->degrees, &remainder->end) == 0)
        return false;
    const double bytes = bytes_of(descent, branch) * descent->growth[depth];
    const double share = branch->share / descent->trunk[0].share,
                 seconds = descent->forecast.seconds;
    const double longest = fmax(descent->tree.threads > 1 ? SHORT_JOB : LONE_JOB, 1 / seconds);
    return depth == descent->tree.depth ||
           (bytes <= descent->job_bytes &&
            (bytes < SMALL_BRANCH ||
             (share * LEAST_JOBS * descent->tree.threads <= 1 && share * seconds <= longest)));
}

/* All before these degrees is counted if the jobs succeed, and nothing that begins with them. */
static bool give_up_at(Descent *descent, Degrees degrees)
{
    for (uint32_t depth = 0; depth <= descent->tree.depth; depth++)
        ktour_free_branch(&descent->trunk[depth], descent->workers);
    Degrees *cursor = &under_way(&descent->stack)->cursor;
    if (finish_jobs(descent) && ktour_compare_branch(&degrees, cursor) > 0)
        *cursor = degrees;
    return false;
}

static bool advance_together(Descent *descent, Branch *branch)
{
    Tree *tree = &descent->tree;
    tree->share_to_come = branch->share * descent->own_share[branch->degrees.length];
    branch->share -= tree->share_to_come;
    const bool fits = ktour_advance(descent->workers, true, branch);
    add_progress(tree, fits * tree->share_to_come);
    tree->share_to_come = 0;
    return fits;
}

/* The share of the subunit's work that another process would repeat, to come to this branch. */
static double repeated_share(Descent *descent, const Degrees *branch)
{
    const Forecast *forecast = &descent->forecast;
    double seconds = 0;
    for (uint32_t depth = branch->length; depth-- > 0;)
        seconds = forecast->seconds_at[depth] + seconds * share_of_degree(branch->degrees[depth]);
    return under_way(&descent->stack)->share * (forecast->table_seconds + seconds) /
           forecast->seconds;
}

/* A remainder that waits needs tables of its own in any case, and so costs nothing to cede. */
static void cede(Descent *descent, const Degrees *next, double price)
{
    Tree *tree = &descent->tree;
    double share = ktour_stack_cede_waiting(&descent->stack);
    tree->most_done += share;
    Degrees last;
    if (share == 0 && ktour_last_branch(under_way(&descent->stack), next, &last)) {
        const double kept = ktour_share_between(under_way(&descent->stack), next, &last);
        if (repeated_share(descent, &last) <= price * kept)
            share = ktour_stack_cede(&descent->stack, under_way(&descent->stack), &last);
    }
    add_progress(tree, share);
}

/* Does what the sink asks for, before the branch `next`. False if a job fails. */
static bool attend_to_sink(Descent *descent, const Degrees *next)
{
    const PartSink *sink = descent->stack.sink;
    if (ktour_compare_branch(next, &under_way(&descent->stack)->cursor) <= 0)
        return true;
    if (sink->price > 0)
        cede(descent, next, sink->price);
    if (!sink->wants_counts)
        return true;
    if (!finish_jobs(descent))
        return false;
    ktour_stack_hand_in(&descent->stack);
    return true;
}

/* An empty branch is a job too, so that the finished parts leave no gap. */
static bool follow_together(Descent *descent, Branch *branch)
{
    if (is_empty(branch))
        return queue_job(descent, &(Branch){branch->degrees, .share = branch->share});
    if (suits_one_thread(descent, branch))
        return queue_job(descent, branch);
    Branch *child = branch + 1;
    double sum = 0; /* of the shares of the children that count */
    uint32_t last_turn = 0;
    for (uint32_t turn = 0; turn < DEGREES; turn++)
        if (ktour_name_child(&descent->tree, branch, DEGREE_IN_TURN[turn], child)) {
            sum += share_of_degree(DEGREE_IN_TURN[turn]);
            last_turn = turn;
        }
    for (uint32_t turn = 0; turn < DEGREES; turn++) {
        const uint32_t degree = DEGREE_IN_TURN[turn];
        const bool has_weight = ktour_name_child(&descent->tree, branch, degree, child);
        if (ktour_compare_branch(&child->degrees, &under_way(&descent->stack)->cursor) < 0 ||
            is_ceded(under_way(&descent->stack), &child->degrees))
            continue;
        if (!has_weight) {
            if (!queue_job(descent, &(Branch){.degrees = child->degrees}))
                return false;
            continue;
        }
        if (!attend_to_sink(descent, &child->degrees))
            return false;
        child->share = branch->share * share_of_degree(degree) / sum;
        const bool is_last = turn == last_turn;
        if (!ktour_split_off(descent->workers,
                             is_last ? ktour_last_use(descent->workers, branch) : KEPT, branch,
                             child))
            return give_up_at(descent, child->degrees);
        if (is_last)
            ktour_free_branch(branch, descent->workers);
        if (!advance_together(descent, child))
            return give_up_at(descent, child->degrees);
        if (!follow_together(descent, child))
            return false;
        ktour_empty_branch(child, descent->workers);
    }
    return true;
}

void ktour_descent_trim(Descent *descent)
{
    for (uint32_t depth = 0; descent->workers && depth <= MAX_SEPARATOR; depth++)
        ktour_free_branch(&descent->trunk[depth], descent->workers);
    for (uint32_t i = 0; i < descent->tree.threads; i++)
        ktour_worker_trim(&descent->workers[i]);
    ktour_page_pool_empty(&descent->pool);
}

static void foresee(Descent *descent)
{
    const Forecast *forecast = &descent->forecast;
    double peak = 0, seconds = 1e-9;
    for (uint32_t depth = descent->tree.depth + 1; depth-- > 0;) {
        peak = fmax(peak, forecast->bytes_at[depth]);
        seconds += forecast->seconds_at[depth];
        descent->growth[depth] = (peak + 1) / (forecast->bytes_at[depth] + 1);
        descent->own_share[depth] = forecast->seconds_at[depth] / seconds;
    }
    descent->tree.share_of_a_state =
        under_way(&descent->stack)->share * SECONDS_FOR_A_STATE / seconds;
}

bool ktour_descend(Descent *descent)
{
    Tree *tree = &descent->tree;
    Branch *root = descent->trunk;
    if (tree->tables[FIRST_HALF].stages[0].source_count == 0 ||
        tree->tables[SECOND_HALF].stages[0].source_count == 0)
        return queue_job(descent, &(Branch){.share = 0}) && finish_jobs(descent);
    foresee(descent);
    root->share = under_way(&descent->stack)->share;
    root->weight = ktour_weigh(&tree->rules, &tree->bisection.pins, (Weight){0});
    bool fits = true;
    for (uint32_t half = 0; fits && half < HALVES; half++)
        fits = ktour_mark_live(&tree->tables[half], half, &under_way(&descent->stack)->slices,
                               &descent->budget) &&
               ktour_layer_begin(&root->layers[half], &descent->workers->stepper);
    fits = fits && advance_together(descent, root) && follow_together(descent, root) &&
           finish_jobs(descent);
    ktour_empty_branch(root, descent->workers);
    if (!fits)
        ktour_descent_trim(descent);
    report_states(descent);
    return fits;
}

/* Each thread needs room to match the tables. */
static uint32_t dense_pairs_for(const Descent *descent)
{
    const uint32_t pairs =
        descent->budget.limit / descent->tree.threads > 12 * MEBIBYTE ? MAX_DENSE_PAIRS : 4;
    const uint32_t most = (descent->tree.bisection.separator_size + 1) / 2;
    return pairs < most ? pairs : most ? most : 1;
}

static bool make_workers(Descent *descent, uint32_t wanted)
{
    const uint64_t most = budget_left(&descent->budget) / BYTES_FOR_A_THREAD;
    const uint32_t threads = most == 0 || wanted == 0 ? 1 : wanted < most ? wanted : (uint32_t)most;
    descent->workers = ktour_budget_take(&descent->budget, threads * sizeof(Worker));
    descent->tree.steppers = calloc(threads, sizeof(Stepper *));
    descent->jobs = calloc((size_t)MOST_JOBS * threads, sizeof(Job));
    descent->by_size = calloc((size_t)MOST_JOBS * threads, sizeof(Job *));
    if (!descent->workers || !descent->tree.steppers || !descent->jobs || !descent->by_size) {
        ktour_budget_give(&descent->budget, descent->workers, threads * sizeof(Worker));
        descent->workers = NULL;
        return false;
    }
    descent->tree.threads = threads;
    for (uint32_t i = 0; i < threads; i++) {
        Worker *worker = &descent->workers[i];
        worker->tree = &descent->tree;
        worker->stepper.gatherer =
            (Gatherer){{.pool = &descent->pool}, descent->splicer, .variant = ktour_best_variant()};
        worker->joiner.tables = &descent->join_tables;
        worker->joiner.control = descent->tree.control;
        worker->joiner.gatherer = &worker->stepper.gatherer;
        mpz_init(worker->joiner.total);
        descent->tree.steppers[i] = &worker->stepper;
    }
    for (uint32_t i = 0; i < MOST_JOBS * threads; i++)
        mpz_init(descent->jobs[i].count);
    return true;
}

ktour_status ktour_halves_open(void *plan, const Resources *resources, void **counter, Error *error)
{
    Descent *descent = *counter = calloc(1, sizeof *descent);
    if (!descent)
        return OUT_OF_MEMORY(error);
    descent->plan = plan;
    descent->tree.bisection = descent->plan->bisection;
    descent->tree.rules = descent->plan->rules;
    descent->tree.control = resources->control;
    descent->batch = FIRST_JOBS;
    descent->overrating = resources->memory > LARGE_MEMORY ? OVERRATING_OF_LARGE : 1;
    descent->most_overrating = HUGE_VAL;

    descent->budget.limit = resources->memory;
    descent->budget.used = sizeof *descent;
    ktour_stack_init(&descent->stack);
    /* A count has at most a bit for each edge. */
    ktour_page_pool_init(&descent->pool, &descent->budget, descent->plan->network.edge_count);
    const uint64_t room = budget_left(&descent->budget);
    descent->splicer = ktour_splicer_new(&descent->budget, room / TABLES_SHARE);
    const bool fits =
        descent->splicer && make_workers(descent, resources->threads) &&
        ktour_join_tables_init(&descent->join_tables, dense_pairs_for(descent), descent->splicer);
    return fits ? KTOUR_OK : ktour_refuse_for_memory(&descent->budget, 0, error);
}

void ktour_halves_close(void *counter)
{
    Descent *descent = counter;
    if (!descent)
        return;
    Budget *budget = &descent->budget;
    ktour_descent_trim(descent);
    for (uint32_t i = 0; i < descent->tree.threads; i++)
        mpz_clear(descent->workers[i].joiner.total);
    for (uint32_t i = 0; i < MOST_JOBS * descent->tree.threads; i++)
        mpz_clear(descent->jobs[i].count);
    ktour_budget_give(budget, descent->workers, descent->tree.threads * sizeof(Worker));
    free(descent->tree.steppers);
    free(descent->jobs);
    free(descent->by_size);
    ktour_join_tables_free(&descent->join_tables, budget);
    ktour_splicer_free(descent->splicer);
    ktour_tables_free(descent->tree.tables, budget);
    ktour_page_pool_free(&descent->pool);
    ktour_stack_free(&descent->stack);
    free(descent);
}
