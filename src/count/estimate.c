#include "count/estimate.h"

#include <float.h>
#include <math.h>

#include "backtrack/bits.h"
#include "base/clock.h"
#include "count/planner.h"

enum {
    PROGRAM_BYTES = 5 << 20
};

/* Machines differ, and so does what the memo or the sweep's filter saves. */
static const double TIME_FACTOR = 3;

static Guess roughly(double seconds)
{
    return (Guess){seconds, seconds / TIME_FACTOR, seconds * TIME_FACTOR};
}

static double bytes_for(const Plan *plan, uint32_t threads, uint64_t memory)
{
    double bytes = 0;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        const Part *part = plan->parts[i];
        bytes = fmax(bytes, part->engine->cost(part->plan).counter_bytes *
                                (part->teamwork == COUNTER_FOR_EACH_THREAD ? threads : 1));
    }
    return PROGRAM_BYTES + fmin(bytes, (double)memory);
}

static ktour_status assess(const Question *question, Range *range, const Settings *settings,
                           const EstimateOptions *options, Estimate *estimate, ktour_error *error)
{
    Settings real = *settings;
    real.ledger = "";
    const double patience = ktour_strategy(&real).patience;
    real.force = true;
    real.resources.memory = settings->stated_memory ? settings->stated_memory : LEDGER_MEMORY;
    Plan plan = {0};
    ktour_status status = ktour_make_plan(question, range, &real, &plan, error);
    if (status == KTOUR_OK)
        status =
            ktour_schedule(&plan, options->cores, options->threads, &estimate->schedule, error);
    if (status == KTOUR_OK) {
        ktour_warn_of_options(&plan, &real, false);
        estimate->engine = ktour_plan_engine_name(&plan);
        estimate->units = plan.unit_count;
        estimate->core_seconds = roughly(ktour_plan_seconds(&plan));
        estimate->wall_seconds = roughly(estimate->schedule.seconds);
        estimate->is_hopeless = estimate->core_seconds.value > patience;
        estimate->bytes =
            bytes_for(&plan, estimate->schedule.threads, ktour_strategy(&real).memory);
        estimate->proof = plan.proof;
        estimate->why_no_sweep = plan.why_no_sweep;
    }
    ktour_plan_free(&plan);
    return status;
}

static double class_size(const Problem *problem)
{
    const Board *board = &problem->board;
    const Subgroup *own =
        ktour_subgroup_of(ktour_acting_symmetry(board, problem->symmetry), IDENTITY);
    return (double)ktour_class_symmetries(board).order / __builtin_popcount(own->members) /
           (ktour_fellow_subgroup(board, own) ? 2 : 1);
}

/* Few tours have more symmetry than is asked for, so nearly all classes have one size. */
static double ratio_to_usual(const Problem *problem, Convention convention)
{
    if (has_fixed_squares(problem) || board_squares(&problem->board) == 1)
        return 1;
    const double undirected = problem->kind == TOUR_CLOSED ? 1 : 0.5;
    if (convention == CLASSES)
        return undirected / class_size(problem);
    if (convention == NUMBERED && problem->kind == TOUR_CLOSED)
        return 2.0 * board_squares(&problem->board);
    return convention == UNDIRECTED ? undirected : 2 * undirected;
}

static ktour_status probe_tours(const Problem *problem, const EstimateOptions *options,
                                Estimate *estimate, ktour_error *error)
{
    estimate->is_probed = board_squares(&problem->board) <= MAX_VERTICES;
    if (estimate->is_probed)
        TRY(ktour_estimate_tours(problem, options->probing_seconds, &estimate->tours, error));
    estimate->tours = scaled(estimate->tours, ratio_to_usual(problem, options->convention));
    estimate->has_tours = estimate->tours.value > 0;
    return KTOUR_OK;
}

/* Where counting is as quick as probing, the count is the best estimate. */
static ktour_status count_tours(const Question *question, Convention convention,
                                const Settings *settings, Estimate *estimate, ktour_error *error)
{
    Answer answer;
    ktour_answer_init(&answer);
    const ktour_status status = ktour_answer(question, settings, &answer, error);
    const mpz_srcptr count = total_of(&answer.totals, question->problem.kind, convention);
    estimate->has_tours = status == KTOUR_OK && mpz_sizeinbase(count, 2) < DBL_MAX_EXP;
    estimate->is_counted = true;
    if (estimate->has_tours)
        estimate->tours = scaled((Guess){1, 1, 1}, mpz_get_d(count));
    ktour_answer_free(&answer);
    return status;
}

ktour_status ktour_estimate(const Question *question, Range *range, const Settings *settings,
                            const EstimateOptions *options, Estimate *estimate, ktour_error *error)
{
    *estimate = (Estimate){0};
    TRY(assess(question, range, settings, options, estimate, error));
    if (range)
        return KTOUR_OK;
    if (estimate->core_seconds.value >= options->probing_seconds)
        return probe_tours(&question->problem, options, estimate, error);
    Settings quiet = *settings;
    quiet.observer = (Observer){0};
    quiet.resources.threads = 1;
    const double began = process_seconds();
    TRY(count_tours(question, options->convention, &quiet, estimate, error));
    /* Starting up is much of so short a count, and the model knows little of that. */
    const double seconds = process_seconds() - began;
    estimate->wall_seconds =
        roughly(estimate->schedule.seconds + fmax(seconds - estimate->core_seconds.value, 0));
    estimate->core_seconds = roughly(seconds);
    return KTOUR_OK;
}
