#include "halves/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "halves/agenda.h"
#include "halves/branch.h"
#include "halves/order.h"
#include "sweep/survey.h"

enum {
    JOBS_FOR_A_THREAD = 64,
    LEAST_JOBS = 256, /* for a thread, in a descent */
    SMALL_BRANCH = 256 << 10,
    BYTES_FOR_A_THREAD = 2 * MEBIBYTE
};

static const double SECONDS_FOR_A_STATE = 7e-9; /* all told, in large stages */
/* Of the memory, an order is chosen for the first share, and not tried if it needs the second times
 * that. */
static const double SAFE_SHARE = 0.9, HOPELESS = 1.15;

/* A branch that is small enough for every thread to follow one. */
typedef struct {
    Branch branch;
    bool is_done;
    mpz_t count;
} Job;

struct Descent {
    Tree tree;
    const Bisection *whole;
    bool is_check, has_tables;
    double growth[MAX_SEPARATOR + 1];    /* of a branch's memory, from each depth to its peak */
    double own_share[MAX_SEPARATOR + 1]; /* of a branch's work, in making it */
    Budget budget;
    JoinTables join_tables;
    PagePool pool;
    Splicer *splicer;
    Worker *workers;

    Checkpoint *checkpoint;
    Agenda agenda;
    Errand *errand;                  /* under way */
    Branch trunk[MAX_SEPARATOR + 1]; /* the branches that all threads work on together */
    Job *jobs, **by_size;
    uint32_t job_count;
    double job_bytes, queued_bytes;
    _Atomic uint32_t next_worker, next_job;
};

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

static void do_jobs(Descent *descent)
{
    Worker *worker = &descent->workers[descent->next_worker++];
    for (uint32_t i; (i = descent->next_job++) < descent->job_count;) {
        Job *job = descent->by_size[i];
        job->is_done = ktour_follow_alone(worker, &job->branch);
        ktour_join_flush(&worker->joiner);
        mpz_swap(job->count, worker->joiner.total);
        mpz_set_ui(worker->joiner.total, 0);
        ktour_free_branch(&job->branch, worker);
        add_progress(&descent->tree, job->is_done ? job->branch.share : 0);
    }
}

/* Does the queued jobs, and adds up those before the first that failed. The cursor goes there. */
static bool finish_jobs(Descent *descent)
{
    for (uint32_t i = 0; i < descent->job_count; i++)
        descent->by_size[i] = &descent->jobs[i];
    qsort(descent->by_size, descent->job_count, sizeof(Job *), by_falling_size);
    descent->next_worker = descent->next_job = 0;
#pragma omp parallel num_threads(descent->tree.threads) if (descent->job_count > 1)
    do_jobs(descent);
    const Job *job = descent->jobs, *const past = job + descent->job_count;
    for (; job < past && job->is_done; job++)
        mpz_add(descent->agenda.total, descent->agenda.total, job->count);
    if (job < past) {
        descent->errand->cursor = job->branch.degrees;
        descent->job_bytes /= 2;
    }
    descent->job_count = 0;
    descent->queued_bytes = 0;
    return job == past;
}

/* Takes over the branch's layers. */
static bool queue_job(Descent *descent, Branch *branch)
{
    descent->queued_bytes += bytes_of(descent, branch);
    descent->jobs[descent->job_count++].branch = *branch;
    memset(branch->layers, 0, sizeof branch->layers);
    return (descent->job_count < JOBS_FOR_A_THREAD * descent->tree.threads &&
            descent->queued_bytes < (double)descent->budget.limit / 16) ||
           finish_jobs(descent);
}

static bool suits_one_thread(const Descent *descent, const Branch *branch)
{
    const uint32_t depth = branch->degrees.length;
    if (ktour_compare_with_cursor(descent->errand, &branch->degrees) == 0)
        return false;
    const double bytes = bytes_of(descent, branch) * descent->growth[depth];
    const double share = branch->share / descent->trunk[0].share;
    return depth == descent->tree.depth ||
           (bytes <= descent->job_bytes &&
            (share * LEAST_JOBS * descent->tree.threads <= 1 || bytes < SMALL_BRANCH));
}

/* All before these degrees is counted if the jobs succeed, and nothing that begins with them. */
static bool give_up_at(Descent *descent, Degrees degrees)
{
    for (uint32_t depth = 0; depth <= descent->tree.depth; depth++)
        ktour_free_branch(&descent->trunk[depth], descent->workers);
    if (finish_jobs(descent) && ktour_compare_with_cursor(descent->errand, &degrees) > 0)
        descent->errand->cursor = degrees;
    return false;
}

/* Lists the degrees that count at the next vertex, and returns their shares' sum. */
static double list_children(const Descent *descent, const Branch *branch, bool has[DEGREES])
{
    double sum = 0;
    for (uint32_t degree = 0; degree < DEGREES; degree++) {
        has[degree] = ktour_name_child(&descent->tree, branch, degree, &(Branch){.ends = 0});
        sum += has[degree] * share_of_degree(degree);
    }
    return sum;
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

/* All before these degrees is counted once the jobs are. False if one of them fails. */
static bool save_if_due(Descent *descent, const Degrees *next)
{
    Errand *errand = descent->errand;
    if (!ktour_checkpoint_is_due(descent->checkpoint) ||
        ktour_compare_with_cursor(errand, next) <= 0)
        return true;
    if (!finish_jobs(descent))
        return false;
    errand->cursor = *next;
    ktour_agenda_save(&descent->agenda, descent->checkpoint);
    return true;
}

static bool follow_together(Descent *descent, Branch *branch)
{
    if (is_empty(branch)) {
        add_progress(&descent->tree, branch->share);
        return true;
    }
    if (suits_one_thread(descent, branch))
        return queue_job(descent, branch);
    Branch *child = branch + 1;
    bool has[DEGREES];
    const double sum = list_children(descent, branch, has);
    for (uint32_t turn = 0; turn < DEGREES; turn++) {
        const uint32_t degree = DEGREE_IN_TURN[turn];
        has[degree] = false;
        if (!ktour_name_child(&descent->tree, branch, degree, child) ||
            ktour_compare_with_cursor(descent->errand, &child->degrees) < 0)
            continue;
        if (turn > 0 && !save_if_due(descent, &child->degrees))
            return false;
        child->share = branch->share * share_of_degree(degree) / sum;
        const bool is_last = !has[0] && !has[1] && !has[2];
        if (!ktour_split_off(descent->workers, is_last ? CONSUMED : KEPT, branch, child))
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

/* Frees the working space, so that the pool may grow or shrink in its favour. */
static void trim(Descent *descent)
{
    for (uint32_t depth = 0; descent->workers && depth <= MAX_SEPARATOR; depth++)
        ktour_free_branch(&descent->trunk[depth], descent->workers);
    for (uint32_t i = 0; i < descent->tree.threads; i++)
        ktour_worker_trim(&descent->workers[i]);
    for (uint32_t half = 0; half < HALVES; half++)
        ktour_live_patterns_free(&descent->tree.live[half], &descent->budget);
    ktour_page_pool_empty(&descent->pool);
}

/* What the states and the tables may take, by a forecast that is often a little low. */
static double room_of(const Descent *descent)
{
    return SAFE_SHARE * (double)descent->budget.limit;
}

static Forecast foresee(Descent *descent)
{
    const Forecast forecast = ktour_forecast(&descent->tree.bisection, &descent->tree.rules);
    double peak = 0, seconds = 1e-9;
    for (uint32_t depth = descent->tree.depth + 1; depth-- > 0;) {
        peak = fmax(peak, forecast.bytes_at[depth]);
        seconds += forecast.seconds_at[depth];
        descent->growth[depth] = (peak + 1) / (forecast.bytes_at[depth] + 1);
        descent->own_share[depth] = forecast.seconds_at[depth] / seconds;
    }
    descent->tree.share_of_a_state = descent->errand->share * SECONDS_FOR_A_STATE / seconds;
    return forecast;
}

/* Gives the tree the errand's pins and order. */
static Outcome take_up(Descent *descent, Errand *errand)
{
    Tree *tree = &descent->tree;
    Bisection bisection = tree->bisection;
    bisection.pins = errand->pins;
    memcpy(bisection.order, errand->order, sizeof bisection.order);
    const Resources resources = {tree->threads, (uint64_t)room_of(descent),
                                 .control = tree->control};
    if (!errand->has_own_order &&
        !ktour_reorder(&bisection, &tree->rules, &resources, descent->is_check)) {
        descent->budget.system_refused = true;
        return NO_ROOM;
    }
    if (should_stop(tree->control))
        return STOPPED;
    memcpy(errand->order, bisection.order, sizeof bisection.order);
    errand->has_own_order = true;
    descent->has_tables &= memcmp(&bisection.pins, &tree->bisection.pins, sizeof(Pins)) == 0 &&
                           memcmp(bisection.order, tree->bisection.order, MAX_NETWORK) == 0;
    tree->bisection = bisection;
    tree->depth = ktour_separator_of(&bisection, tree->separator);
    return DONE;
}

/* The pool keeps its pages from errand to errand, unless the tables need their room. One
 * thread needs less of it than two. */
static Outcome make_tables(Descent *descent)
{
    Tree *tree = &descent->tree;
    Outcome outcome = descent->has_tables ? DONE : NO_ROOM;
    for (uint32_t attempt = 0; outcome == NO_ROOM && attempt < 2; attempt++) {
        if (attempt > 0)
            trim(descent);
        descent->budget.system_refused = false;
        ktour_tables_free(tree->tables, &descent->budget);
        outcome = ktour_tables_build(tree->tables, &tree->bisection, &descent->budget,
                                     attempt ? 1 : tree->threads, tree->control);
    }
    descent->has_tables = outcome == DONE;
    return outcome;
}

/* If this fails, all before the errand's new cursor is counted. */
static bool follow_errand(Descent *descent)
{
    Tree *tree = &descent->tree;
    Branch *root = descent->trunk;
    if (tree->tables[FIRST_HALF].stages[0].source_count == 0 ||
        tree->tables[SECOND_HALF].stages[0].source_count == 0)
        return true;
    root->share = descent->errand->share;
    root->weight = ktour_weigh(&tree->rules, &tree->bisection.pins, (Weight){0});
    bool fits = true;
    for (uint32_t half = 0; fits && half < HALVES; half++)
        fits = ktour_mark_live(&tree->live[half], &descent->errand->slices, &tree->tables[half],
                               half, &descent->budget) &&
               ktour_layer_begin(&root->layers[half], &descent->workers->stepper);
    fits = fits && advance_together(descent, root) && follow_together(descent, root) &&
           finish_jobs(descent);
    ktour_empty_branch(root, descent->workers);
    if (!fits)
        trim(descent);
    return fits;
}

/* Counts the last errand, unless it is foreseen not to fit before much of it is counted. */
static Outcome try_errand(Descent *descent)
{
    Tree *tree = &descent->tree;
    Errand *errand = descent->errand = &descent->agenda.errands[descent->agenda.count - 1];
    /* Work that was in vain is no progress, so this may be less than it was. */
    tree->control->done = 1 - ktour_agenda_left(&descent->agenda, descent->agenda.count);
    tree->most_done = 1 - ktour_agenda_left(&descent->agenda, descent->agenda.count - 1);
    tree->largest_states = 0;
    if (!ktour_could_count(descent->whole, &tree->rules, &errand->pins))
        return DONE;
    Outcome outcome = take_up(descent, errand);
    if (outcome != DONE)
        return outcome;
    const Forecast forecast = foresee(descent);
    const double early_bytes = fmax(forecast.bytes_at[0], forecast.bytes_at[1]);
    if (tree->depth > 0 && forecast.table_bytes + early_bytes > HOPELESS * room_of(descent))
        return NO_ROOM;
    outcome = make_tables(descent);
    if (outcome != DONE || follow_errand(descent))
        return outcome;
    return tree->is_too_wide ? TOO_WIDE : NO_ROOM;
}

/* A pin makes all layers smaller and a slice only a few, so slices are the last resort. */
static bool divide_errand(Descent *descent)
{
    const Tree *tree = &descent->tree;
    const Slice lower = tree->lower_slice;
    if (descent->errand->cursor.length > 0) {
        ktour_agenda_set_apart(&descent->agenda, tree->separator);
    } else if (tree->depth > 0) {
        ktour_agenda_pin(&descent->agenda,
                         ktour_choose_pin(&tree->bisection, &tree->rules, room_of(descent)));
    } else {
        ktour_agenda_save(&descent->agenda, descent->checkpoint);
        return tree->largest_states > 0 &&
               ktour_agenda_slice(&descent->agenda, lower,
                                  tree->tables[lower.half].stages[lower.stage].target_count);
    }
    return true;
}

static Outcome run_errands(Descent *descent)
{
    Outcome outcome = DONE;
    while (outcome == DONE && descent->agenda.count > 0) {
        outcome = try_errand(descent);
        if (outcome == DONE)
            descent->agenda.count--;
        else if (should_stop(descent->tree.control))
            outcome = STOPPED;
        else if (outcome == NO_ROOM && !descent->budget.system_refused && divide_errand(descent))
            outcome = DONE;
        if (outcome == STOPPED || ktour_checkpoint_is_due(descent->checkpoint))
            ktour_agenda_save(&descent->agenda, descent->checkpoint);
    }
    return outcome;
}

static ktour_status explain_outcome(const Descent *descent, Outcome outcome, ktour_error *error)
{
    if (outcome == DONE)
        return KTOUR_OK;
    if (outcome == STOPPED)
        return sweep_stopped(error);
    if (outcome == TOO_WIDE)
        return REFUSE(error, CAUSE_TOO_WIDE, "the plan's order is too wide to sweep");
    if (descent->budget.system_refused)
        return OUT_OF_MEMORY(error);
    return REFUSE(error, CAUSE_MEMORY, "the sweep needs more than %s of memory",
                  ktour_bytes_text((double)descent->budget.limit).text);
}

ktour_status ktour_descend(Descent *descent, const Bisection *unit, mpz_t count, ktour_error *error)
{
    ktour_agenda_begin(&descent->agenda, unit, descent->checkpoint);
    descent->job_bytes = (double)budget_left(&descent->budget) + (double)descent->pool.bytes;
    descent->job_bytes /= 8.0 * descent->tree.threads;
    const Outcome outcome = run_errands(descent);
    for (uint32_t i = 0; i < descent->tree.threads; i++) {
        descent->tree.control->states += descent->workers[i].stepper.gatherer.states;
        descent->workers[i].stepper.gatherer.states = 0;
    }
    TRY(explain_outcome(descent, outcome, error));
    mpz_mul_ui(count, descent->agenda.total, unit->network->factor);
    return KTOUR_OK;
}

/* The larger tables repay themselves only in a long count, and each thread needs room to match. */
static uint32_t dense_pairs_for(const Descent *descent, double seconds)
{
    const uint64_t memory = descent->budget.limit / descent->tree.threads;
    const uint32_t pairs = seconds > 3 && memory > 128 * MEBIBYTE ? 7
                           : memory > 12 * MEBIBYTE               ? 6
                                                                  : 4;
    const uint32_t most = (ktour_separator_of(descent->whole, (uint8_t[MAX_SEPARATOR]){0}) + 1) / 2;
    return pairs < most ? pairs : most ? most : 1;
}

static bool hire_workers(Descent *descent, uint32_t wanted)
{
    const uint64_t most = budget_left(&descent->budget) / BYTES_FOR_A_THREAD;
    const uint32_t threads = most == 0 || wanted == 0 ? 1 : wanted < most ? wanted : (uint32_t)most;
    descent->workers = ktour_budget_take(&descent->budget, threads * sizeof(Worker));
    descent->tree.steppers = calloc(threads, sizeof(Stepper *));
    descent->jobs = calloc((size_t)JOBS_FOR_A_THREAD * threads, sizeof(Job));
    descent->by_size = calloc((size_t)JOBS_FOR_A_THREAD * threads, sizeof(Job *));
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
            (Gatherer){{.pool = &descent->pool}, .splicer = descent->splicer};
        worker->joiner.tables = &descent->join_tables;
        worker->joiner.control = descent->tree.control;
        worker->joiner.gatherer = &worker->stepper.gatherer;
        mpz_init(worker->joiner.total);
        descent->tree.steppers[i] = &worker->stepper;
    }
    for (uint32_t i = 0; i < JOBS_FOR_A_THREAD * threads; i++)
        mpz_init(descent->jobs[i].count);
    return true;
}

ktour_status ktour_descent_new(const Bisection *bisection, double seconds, bool is_check,
                               const Resources *resources, Descent **made, ktour_error *error)
{
    Descent *descent = *made = calloc(1, sizeof *descent);
    if (!descent)
        return OUT_OF_MEMORY(error);
    descent->whole = bisection;
    descent->is_check = is_check;
    descent->tree.bisection = *bisection;
    descent->tree.control = resources->control;
    descent->checkpoint = resources->checkpoint;
    descent->budget.limit = resources->memory;
    descent->budget.used = sizeof *descent;
    mpz_init(descent->agenda.total);
    ktour_rules_init(&descent->tree.rules, bisection);
    /* A count has at most a bit for each edge. */
    ktour_page_pool_init(&descent->pool, &descent->budget, bisection->network->edge_count);
    const uint64_t room = budget_left(&descent->budget);
    descent->splicer = ktour_splicer_new(&descent->budget, room / TABLES_SHARE);
    const bool fits = descent->splicer && hire_workers(descent, resources->threads) &&
                      ktour_join_tables_init(&descent->join_tables,
                                             dense_pairs_for(descent, seconds), descent->splicer);
    return explain_outcome(descent, fits ? DONE : NO_ROOM, error);
}

void ktour_descent_free(Descent *descent)
{
    if (!descent)
        return;
    Budget *budget = &descent->budget;
    trim(descent);
    for (uint32_t i = 0; i < descent->tree.threads; i++)
        mpz_clear(descent->workers[i].joiner.total);
    for (uint32_t i = 0; i < JOBS_FOR_A_THREAD * descent->tree.threads; i++)
        mpz_clear(descent->jobs[i].count);
    ktour_budget_give(budget, descent->workers, descent->tree.threads * sizeof(Worker));
    free(descent->tree.steppers);
    free(descent->jobs);
    free(descent->by_size);
    ktour_join_tables_free(&descent->join_tables, budget);
    ktour_splicer_free(descent->splicer);
    ktour_tables_free(descent->tree.tables, budget);
    ktour_page_pool_free(&descent->pool);
    mpz_clear(descent->agenda.total);
    free(descent);
}
