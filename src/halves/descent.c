#include "halves/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "halves/join.h"
#include "halves/layer.h"
#include "halves/model.h"

enum {
    JOBS_FOR_A_THREAD = 64,
    LEAST_JOBS = 8, /* for a thread, in a descent */
    BYTES_FOR_A_THREAD = 2 * MEBIBYTE,
    /* So many degrees past the place that does not fit have too little effect on it. */
    MOST_LOOKAHEAD = 8
};

/* Degree 1 has the most states. It goes last, when the others' source is no longer needed. */
static const uint8_t DEGREE_IN_TURN[DEGREES] = {0, 2, 1}, TURN_OF_DEGREE[DEGREES] = {0, 2, 1};
static const double SHARE_OF_DEGREE[DEGREES] = {0.22, 0.56, 0.22};

/* The states of both halves, just before the next vertex of the separator. */
typedef struct {
    Degrees degrees;
    Weight weight;
    uint32_t ends; /* how many of the degrees are 1 */
    double share;  /* of the unit's work, roughly */
    HalfLayer layers[HALVES];
} Branch;

/* A branch that is small enough for every thread to follow one. */
typedef struct {
    Branch branch;
    bool is_done;
    mpz_t count;
} Job;

typedef struct {
    Descent *descent;
    Stepper stepper;
    Joiner joiner;
    Branch path[MAX_SEPARATOR + 1]; /* by depth */
    HalfLayer spare;
} Worker;

struct Descent {
    const Bisection *bisection;
    uint8_t separator[MAX_SEPARATOR];
    uint32_t depth; /* the separator's size */
    Rules rules;
    double growth[MAX_SEPARATOR + 1]; /* of a branch's memory, from each depth to its peak */

    Control *control;
    Budget budget;
    HalfTables tables[HALVES];
    JoinTables join_tables;
    PagePool pool;
    Splicer *splicer;
    uint32_t threads;
    Worker *workers;
    Stepper **steppers;

    /* The piece under way: the tours that begin with `piece`, but not those before `cursor`. */
    Degrees piece, cursor;
    Scratch is_live[HALVES][MAX_NETWORK]; /* for each stage, which targets can lead to those */
    uint32_t live_stages[HALVES];
    double job_bytes;
    Branch trunk[MAX_SEPARATOR + 1]; /* the branches that all threads work on together */
    Job *jobs, **by_size;
    uint32_t job_count;
    double queued_bytes, share_done;
    _Atomic uint32_t next_worker, next_job;
    mpz_t total;
};

/* The patterns from which the piece's degrees can be reached. The others can be dropped early. */
static bool mark_live_patterns(Descent *descent, uint32_t half)
{
    const HalfTables *tables = &descent->tables[half];
    uint32_t depth = descent->piece.length;
    const uint32_t last = descent->live_stages[half] = depth ? tables->stage_of[depth - 1] : 0;
    for (uint32_t stage = last; stage > 0; stage--) {
        const Table *table = &tables->stages[stage];
        const uint8_t *targets = stage < last ? descent->is_live[half][stage].data : NULL;
        const uint32_t degree = depth > 0 && stage == tables->stage_of[depth - 1]
                                    ? degree_in_half(half, descent->piece.degrees[--depth])
                                    : 2;
        if (!scratch_reserve(&descent->is_live[half][stage - 1], table->source_count,
                             &descent->budget))
            return false;
        uint8_t *sources = descent->is_live[half][stage - 1].data;
        for (uint32_t source = 0; source < table->source_count; source++) {
            sources[source] = false;
            for (uint32_t i = table->first[source]; i < table->first[source + 1]; i++)
                sources[source] |= table->transitions[i].degree == degree &&
                                   (!targets || targets[table->transitions[i].target]);
        }
    }
    return true;
}

/* A worker alone, or all together. */
static bool take_stage(Worker *worker, bool together, uint32_t half, uint32_t stage,
                       StageRequest request, const HalfLayer *from, HalfLayer *to)
{
    const Descent *descent = worker->descent;
    request.table = &descent->tables[half].stages[stage];
    request.is_live = stage < descent->live_stages[half] ? descent->is_live[half][stage].data : NULL;
    request.control = descent->control;
    return together ? ktour_step(&request, from, to, descent->steppers, descent->threads)
                    : ktour_step(&request, from, to, &(Stepper *){&worker->stepper}, 1);
}

static bool is_empty(const Branch *branch)
{
    return branch->layers[FIRST_HALF].states == 0 || branch->layers[SECOND_HALF].states == 0;
}

static void empty_branch(Branch *branch, Worker *worker)
{
    for (uint32_t half = 0; half < HALVES; half++)
        ktour_layer_empty(&branch->layers[half], &worker->stepper);
}

static void free_branch(Branch *branch, Worker *worker)
{
    for (uint32_t half = 0; half < HALVES; half++)
        ktour_layer_free(&branch->layers[half], &worker->stepper);
}

/* Takes the stages up to the next vertex of the separator. */
static bool advance(Worker *worker, bool together, Branch *branch)
{
    const uint32_t depth = branch->degrees.length;
    for (uint32_t half = 0; half < HALVES; half++) {
        const uint32_t *stage_of = worker->descent->tables[half].stage_of;
        HalfLayer *layer = &branch->layers[half];
        for (uint32_t stage = depth ? stage_of[depth - 1] + 1 : 0;
             stage < stage_of[depth] && !is_empty(branch); stage++) {
            const bool fits = take_stage(worker, together, half, stage,
                                         (StageRequest){.degree = 2, .finished_ends = branch->ends},
                                         layer, &worker->spare);
            ktour_layer_empty(layer, &worker->stepper);
            const HalfLayer emptied = *layer;
            *layer = worker->spare;
            worker->spare = emptied;
            if (!fits)
                return false;
        }
    }
    return true;
}

/* Sets all but the child's layers. False if it has no tours that count. */
static bool name_child(const Descent *descent, const Branch *parent, uint32_t degree, Branch *child)
{
    child->degrees = parent->degrees;
    child->degrees.degrees[child->degrees.length++] = (uint8_t)degree;
    child->weight = ktour_weigh_last(&descent->rules, &child->degrees, parent->weight);
    child->ends = parent->ends + (degree == 1);
    return !child->weight.is_zero;
}

/* Takes the stage of the separator's next vertex. A lone worker keeps the parent, and borrows. */
static bool split_off(Worker *worker, bool together, const Branch *parent, Branch *child)
{
    const uint32_t depth = parent->degrees.length;
    for (uint32_t half = 0; half < HALVES; half++) {
        const StageRequest request = {.degree = degree_in_half(half, child->degrees.degrees[depth]),
                                      .finished_ends = parent->ends,
                                      .may_borrow = !together};
        if (!take_stage(worker, together, half, worker->descent->tables[half].stage_of[depth],
                        request, &parent->layers[half], &child->layers[half]))
            return false;
        if (child->layers[half].states == 0)
            break;
    }
    return true;
}

static bool join_halves(Worker *worker, const Branch *leaf)
{
    const Descent *descent = worker->descent;
    const HalfLayer *layers = leaf->layers;
    const Entry *firsts = layers[FIRST_HALF].entries.data;
    const Entry *seconds = layers[SECOND_HALF].entries.data;
    for (const Entry *first = firsts; first < firsts + layers[FIRST_HALF].count; first++)
        for (const Entry *second = seconds; second < seconds + layers[SECOND_HALF].count; second++) {
            const Ending ending = descent->tables[FIRST_HALF].endings[first->pattern];
            if (first->list && second->list &&
                endings_match(descent->bisection->network, ending,
                              descent->tables[SECOND_HALF].endings[second->pattern]) &&
                !ktour_join(&worker->joiner, first->list, second->list,
                            (leaf->ends + (ending.hub_degree == 1)) / 2, doublings(leaf->weight)))
                return false;
        }
    return true;
}

static bool follow_alone(Worker *worker, const Branch *branch)
{
    const Descent *descent = worker->descent;
    if (is_empty(branch))
        return true;
    if (branch->degrees.length == descent->depth)
        return join_halves(worker, branch);
    Branch *child = &worker->path[branch->degrees.length + 1];
    bool fits = true;
    for (uint32_t degree = 0; fits && degree < DEGREES; degree++)
        if (name_child(descent, branch, degree, child)) {
            fits = split_off(worker, false, branch, child) && advance(worker, false, child) &&
                   follow_alone(worker, child);
            empty_branch(child, worker);
        }
    return fits;
}

static double bytes_of(const Descent *descent, const Branch *branch)
{
    const HalfLayer *layers = branch->layers;
    return (double)descent->pool.page_bytes *
               (layers[FIRST_HALF].block.page_count + layers[SECOND_HALF].block.page_count) +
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
        job->is_done = follow_alone(worker, &job->branch);
        ktour_join_flush(&worker->joiner);
        mpz_swap(job->count, worker->joiner.total);
        mpz_set_ui(worker->joiner.total, 0);
        free_branch(&job->branch, worker);
    }
}

/* Does the queued jobs, and adds up those before the first that failed. The cursor goes there. */
static bool finish_jobs(Descent *descent)
{
    for (uint32_t i = 0; i < descent->job_count; i++)
        descent->by_size[i] = &descent->jobs[i];
    qsort(descent->by_size, descent->job_count, sizeof(Job *), by_falling_size);
    descent->next_worker = descent->next_job = 0;
#pragma omp parallel num_threads(descent->threads) if (descent->job_count > 1)
    do_jobs(descent);
    const Job *job = descent->jobs, *const past = job + descent->job_count;
    for (; job < past && job->is_done; job++) {
        mpz_add(descent->total, descent->total, job->count);
        descent->share_done += job->branch.share;
    }
    if (job < past) {
        descent->cursor = job->branch.degrees;
        descent->job_bytes /= 2;
    }
    descent->control->done = fmin(descent->share_done, 1);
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
    return (descent->job_count < JOBS_FOR_A_THREAD * descent->threads &&
            descent->queued_bytes < (double)descent->budget.limit / 16) ||
           finish_jobs(descent);
}

/* Whether no tour of the branch is before the cursor, or not all are. */
static int32_t compare_with_cursor(const Descent *descent, const Degrees *degrees)
{
    for (uint32_t i = 0; i < descent->cursor.length; i++) {
        if (i == degrees->length)
            return 0;
        if (degrees->degrees[i] != descent->cursor.degrees[i])
            return TURN_OF_DEGREE[degrees->degrees[i]] - TURN_OF_DEGREE[descent->cursor.degrees[i]];
    }
    return 1;
}

static bool suits_one_thread(const Descent *descent, const Branch *branch)
{
    const uint32_t depth = branch->degrees.length;
    if (depth < descent->piece.length || compare_with_cursor(descent, &branch->degrees) == 0)
        return false;
    const double bytes = bytes_of(descent, branch) * descent->growth[depth];
    const double share = branch->share / descent->trunk[0].share;
    return depth == descent->depth ||
           (bytes <= descent->job_bytes &&
            share * LEAST_JOBS * descent->threads * descent->threads <= 1);
}

/* All before the branch is counted if the jobs succeed, and nothing of it. */
static bool give_up_at(Descent *descent, Branch *branch)
{
    const Degrees degrees = branch->degrees;
    for (uint32_t depth = 0; depth <= descent->depth; depth++)
        free_branch(&descent->trunk[depth], descent->workers);
    if (finish_jobs(descent) && compare_with_cursor(descent, &degrees) > 0)
        descent->cursor = degrees;
    return false;
}

/* Lists the degrees that the piece has at the next vertex, and returns their shares' sum. */
static double list_children(const Descent *descent, const Branch *branch, bool has[DEGREES])
{
    const uint32_t depth = branch->degrees.length;
    double sum = 0;
    for (uint32_t degree = 0; degree < DEGREES; degree++) {
        has[degree] =
            (depth >= descent->piece.length || degree == descent->piece.degrees[depth]) &&
            ktour_is_possible_degree(descent->bisection, descent->separator[depth], degree) &&
            name_child(descent, branch, degree, &(Branch){.ends = 0});
        sum += has[degree] * SHARE_OF_DEGREE[degree];
    }
    return sum;
}

static bool follow_together(Descent *descent, Branch *branch)
{
    if (is_empty(branch)) {
        descent->share_done += branch->share;
        return true;
    }
    if (suits_one_thread(descent, branch))
        return queue_job(descent, branch);
    Branch *child = branch + 1;
    bool has[DEGREES];
    const double sum = list_children(descent, branch, has);
    for (uint32_t turn = 0; turn < DEGREES; turn++) {
        const uint32_t degree = DEGREE_IN_TURN[turn];
        if (!has[degree] || !name_child(descent, branch, degree, child) ||
            compare_with_cursor(descent, &child->degrees) < 0)
            continue;
        has[degree] = false;
        child->share = branch->share * SHARE_OF_DEGREE[degree] / sum;
        const bool is_split = split_off(descent->workers, true, branch, child);
        if (!has[0] && !has[1] && !has[2])
            free_branch(branch, descent->workers);
        if (!is_split || !advance(descent->workers, true, child))
            return give_up_at(descent, child);
        if (!follow_together(descent, child))
            return false;
        empty_branch(child, descent->workers);
    }
    return true;
}

/* Frees the working space, so that the pool may grow or shrink in its favour. */
static void trim(Descent *descent)
{
    for (Worker *worker = descent->workers; worker < descent->workers + descent->threads; worker++) {
        for (uint32_t depth = 0; depth <= descent->depth; depth++) {
            free_branch(&worker->path[depth], worker);
            free_branch(&descent->trunk[depth], worker);
        }
        ktour_layer_free(&worker->spare, &worker->stepper);
        ktour_stepper_trim(&worker->stepper);
        ktour_joiner_trim(&worker->joiner);
    }
    ktour_page_pool_empty(&descent->pool);
}

/* Counts the piece from the cursor on. If it fails, all before the new cursor is counted. */
static bool try_piece(Descent *descent, const Degrees *piece, double share)
{
    Branch *root = descent->trunk;
    descent->piece = *piece;
    root->share = share;
    if (descent->tables[FIRST_HALF].stages[0].source_count == 0 ||
        descent->tables[SECOND_HALF].stages[0].source_count == 0)
        return true;
    bool fits = true;
    for (uint32_t half = 0; fits && half < HALVES; half++)
        fits = mark_live_patterns(descent, half) &&
               ktour_layer_begin(&root->layers[half], &descent->workers->stepper);
    fits = fits && advance(descent->workers, true, root) && follow_together(descent, root) &&
           finish_jobs(descent);
    empty_branch(root, descent->workers);
    if (!fits)
        trim(descent);
    return fits;
}

/* Moves the cursor to the branch after its own. False if that is outside the piece. */
static bool move_on(Degrees *cursor, const Degrees *piece)
{
    for (; cursor->length > piece->length; cursor->length--) {
        uint8_t *last = &cursor->degrees[cursor->length - 1];
        if (TURN_OF_DEGREE[*last] + 1 < DEGREES) {
            *last = DEGREE_IN_TURN[TURN_OF_DEGREE[*last] + 1];
            return true;
        }
    }
    return false;
}

/* Where a branch does not fit, it is counted apart in three pieces. Each knows one more degree from
 * the start, and so can drop the states that will not have it. */
static Outcome count_piece(Descent *descent, const Degrees *piece, double share, uint32_t lookahead)
{
    descent->cursor = *piece;
    if (ktour_weigh(&descent->rules, piece).is_zero)
        return DONE;
    while (!try_piece(descent, piece, share)) {
        if (should_stop(descent->control))
            return STOPPED;
        Degrees failed = descent->cursor, part = failed;
        const uint32_t ahead = failed.length == piece->length ? lookahead + 1 : 1;
        if (failed.length == descent->depth || ahead > MOST_LOOKAHEAD ||
            descent->budget.system_refused)
            return NO_ROOM;
        double part_share = share;
        for (uint32_t depth = piece->length; depth < failed.length; depth++)
            part_share *= SHARE_OF_DEGREE[failed.degrees[depth]];
        part.length++;
        for (uint32_t turn = DEGREES; turn-- > 0;) {
            const uint8_t degree = part.degrees[failed.length] = DEGREE_IN_TURN[turn];
            const Outcome outcome =
                count_piece(descent, &part, part_share * SHARE_OF_DEGREE[degree], ahead);
            if (outcome != DONE)
                return outcome;
        }
        if (!move_on(&failed, piece))
            break;
        descent->cursor = failed;
    }
    return DONE;
}

static ktour_status explain_outcome(const Descent *descent, Outcome outcome, ktour_error *error)
{
    if (outcome == DONE)
        return KTOUR_OK;
    if (outcome == STOPPED)
        return FAIL(error, KTOUR_INCOMPLETE, "stopped");
    if (outcome == TOO_WIDE)
        return REFUSE(error, CAUSE_TOO_WIDE, "the plan's order is too wide to sweep");
    if (descent->budget.system_refused)
        return OUT_OF_MEMORY(error);
    return REFUSE(error, CAUSE_MEMORY, "the sweep needs more than %s of memory",
                  ktour_bytes_text((double)descent->budget.limit).text);
}

ktour_status ktour_descend(Descent *descent, const Degrees *degrees, mpz_t count,
                           ktour_error *error)
{
    mpz_set_ui(descent->total, 0);
    descent->control->done = descent->share_done = 0;
    descent->job_bytes = (double)budget_left(&descent->budget) + (double)descent->pool.bytes;
    descent->job_bytes /= 8.0 * descent->threads;
    TRY(explain_outcome(descent, count_piece(descent, degrees, 1, 0), error));
    mpz_mul_ui(count, descent->total, descent->bisection->network->factor);
    return KTOUR_OK;
}

/* The larger tables repay themselves only in a long count, and each thread needs room to match. */
static uint32_t dense_pairs_for(const Descent *descent, double seconds)
{
    const uint64_t memory = descent->budget.limit / descent->threads;
    const uint32_t pairs = seconds > 3 && memory > 128 * MEBIBYTE ? 7
                           : memory > 12 * MEBIBYTE               ? 6
                                                                  : 4;
    const uint32_t most = (descent->depth + 1) / 2;
    return pairs < most ? pairs : most ? most : 1;
}

static void foresee_growth(Descent *descent)
{
    const Forecast forecast = ktour_forecast(descent->bisection, &(Degrees){0});
    double peak = 0;
    for (uint32_t depth = descent->depth + 1; depth-- > 0;) {
        peak = fmax(peak, forecast.bytes_at[depth]);
        descent->growth[depth] = (peak + 1) / (forecast.bytes_at[depth] + 1);
    }
}

static bool hire_workers(Descent *descent, uint32_t threads)
{
    descent->workers = ktour_budget_take(&descent->budget, threads * sizeof(Worker));
    descent->steppers = calloc(threads, sizeof(Stepper *));
    descent->jobs = calloc((size_t)JOBS_FOR_A_THREAD * threads, sizeof(Job));
    descent->by_size = calloc((size_t)JOBS_FOR_A_THREAD * threads, sizeof(Job *));
    if (!descent->workers || !descent->steppers || !descent->jobs || !descent->by_size) {
        ktour_budget_give(&descent->budget, descent->workers, threads * sizeof(Worker));
        descent->workers = NULL;
        return false;
    }
    descent->threads = threads;
    for (uint32_t i = 0; i < threads; i++) {
        Worker *worker = &descent->workers[i];
        worker->descent = descent;
        worker->stepper.gatherer = (Gatherer){{.pool = &descent->pool}, .splicer = descent->splicer};
        worker->joiner.tables = &descent->join_tables;
        worker->joiner.splicer = descent->splicer;
        mpz_init(worker->joiner.total);
        descent->steppers[i] = &worker->stepper;
    }
    for (uint32_t i = 0; i < JOBS_FOR_A_THREAD * threads; i++)
        mpz_init(descent->jobs[i].count);
    return true;
}

ktour_status ktour_descent_new(const Bisection *bisection, double seconds, const Means *means,
                               Descent **made, ktour_error *error)
{
    Descent *descent = *made = calloc(1, sizeof *descent);
    if (!descent)
        return OUT_OF_MEMORY(error);
    descent->bisection = bisection;
    descent->depth = ktour_separator_of(bisection, descent->separator);
    descent->control = means->control;
    descent->budget.limit = means->memory;
    descent->budget.used = sizeof *descent;
    mpz_init(descent->total);
    ktour_rules_init(&descent->rules, bisection);
    foresee_growth(descent);
    /* A count has at most a bit for each edge. */
    ktour_page_pool_init(&descent->pool, &descent->budget, MAX_EDGES);
    TRY(explain_outcome(
        descent, ktour_tables_build(descent->tables, bisection, &descent->budget, means->control),
        error));
    const uint64_t room = budget_left(&descent->budget), most = 1 + room / BYTES_FOR_A_THREAD;
    descent->splicer = ktour_splicer_new(&descent->budget, room / TABLES_SHARE);
    const bool fits =
        descent->splicer &&
        hire_workers(descent, means->threads < most ? means->threads : (uint32_t)most) &&
        ktour_join_tables_init(&descent->join_tables, dense_pairs_for(descent, seconds),
                               descent->splicer);
    return explain_outcome(descent, fits ? DONE : NO_ROOM, error);
}

void ktour_descent_free(Descent *descent)
{
    if (!descent)
        return;
    Budget *budget = &descent->budget;
    trim(descent);
    for (uint32_t i = 0; i < descent->threads; i++)
        mpz_clear(descent->workers[i].joiner.total);
    for (uint32_t i = 0; i < JOBS_FOR_A_THREAD * descent->threads; i++)
        mpz_clear(descent->jobs[i].count);
    for (uint32_t i = 0; i < HALVES * MAX_NETWORK; i++)
        ktour_scratch_free(&descent->is_live[i % HALVES][i / HALVES], budget);
    ktour_budget_give(budget, descent->workers, descent->threads * sizeof(Worker));
    free(descent->steppers);
    free(descent->jobs);
    free(descent->by_size);
    ktour_join_tables_free(&descent->join_tables, budget);
    ktour_splicer_free(descent->splicer);
    ktour_tables_free(descent->tables, budget);
    ktour_page_pool_free(&descent->pool);
    mpz_clear(descent->total);
    free(descent);
}
