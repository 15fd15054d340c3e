#include "count/estimate.h"

#include <float.h>
#include <math.h>

#include "backtrack/bits.h"
#include "base/clock.h"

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
    for (uint32_t i = 0; i < plan->parts.count; i++) {
        const Part *part = plan->parts.at[i];
        bytes = fmax(bytes, summary_of(part).counter_bytes *
                                (part->threading == COUNTER_FOR_EACH_THREAD ? threads : 1));
    }
    return PROGRAM_BYTES + fmin(bytes, (double)memory);
}

/* Of the boards from the next one on. */
static ktour_status assess(Boards *boards, const Settings *settings, const EstimateOptions *options,
                           Estimate *estimate, Error *error)
{
    Settings real = *settings;
    real.assumes_ledger = true;
    real.most_seconds = INFINITY;
    real.resources.memory = settings->stated_memory ? settings->stated_memory : LEDGER_MEMORY;
    Plan plan = {0};
    ktour_status status = ktour_plan_boards(boards, &real, &plan, error);
    double seconds = ktour_seconds_of(&plan.parts);
    estimate->is_hopeless = seconds > settings->most_seconds;
    if (status == KTOUR_OK && !estimate->is_hopeless) {
        status = ktour_plan_cut(&plan, &real, error);
        if (status == KTOUR_OK)
            status = ktour_schedule(&plan, options, &estimate->schedule, error);
        seconds = estimate->schedule.core_seconds;
    }
    if (status == KTOUR_OK) {
        estimate->engine = ktour_engine_of(&plan.parts);
        estimate->units = plan.unit_count;
        estimate->core_seconds = roughly(seconds);
        estimate->wall_seconds = roughly(estimate->schedule.seconds);
        estimate->bytes =
            bytes_for(&plan, estimate->schedule.threads, ktour_unit_memory(&real, false));
        estimate->proof = plan.sections[0]->proof;
        estimate->why_no_sweep = plan.sections[plan.section_count - 1]->why_no_sweep;
    }
    if (status == KTOUR_OK && !estimate->is_hopeless && plan.first_board == 0)
        ktour_warn_of_options(&plan, &real, false);
    ktour_plan_free(&plan);
    return status;
}

/* The last board is the hardest. If it cannot be counted, the others need not be planned. */
static ktour_status assess_range(Boards *boards, const Settings *settings,
                                 const EstimateOptions *options, Estimate *estimate, Error *error)
{
    boards->next = ktour_sizes_count(&boards->sizes) - 1;
    boards->has_shared = true;
    TRY(assess(boards, settings, &(EstimateOptions){.nodes = 1}, estimate, error));
    boards->next = 0;
    boards->has_shared = false;
    return estimate->is_hopeless ? KTOUR_OK : assess(boards, settings, options, estimate, error);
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
                                const Control *control, Estimate *estimate, Error *error)
{
    estimate->is_probed = board_squares(&problem->board) <= MAX_VERTICES;
    if (estimate->is_probed)
        TRY(ktour_estimate_tours(problem, options->probing_seconds, control, &estimate->tours,
                                 error));
    estimate->tours = scaled(estimate->tours, ratio_to_usual(problem, estimate->convention));
    estimate->has_tours = estimate->tours.value > 0;
    return KTOUR_OK;
}

/* Where counting is as quick as probing, the count is the best estimate. */
static ktour_status take_count(Answer *answer, void *context, Error *error)
{
    (void)error;
    Estimate *estimate = context;
    const mpz_srcptr count =
        total_of(&answer->totals, answer->question.problem.kind, estimate->convention);
    estimate->has_tours = mpz_sizeinbase(count, 2) < DBL_MAX_EXP;
    estimate->is_counted = true;
    if (estimate->has_tours)
        estimate->tours = scaled((Guess){1, 1, 1}, mpz_get_d(count));
    return KTOUR_OK;
}

ktour_status ktour_make_estimate(Boards *boards, const Settings *settings,
                                 const EstimateOptions *options, Estimate *estimate, Error *error)
{
    *estimate = (Estimate){.convention = options->convention};
    if (boards->sizes.is_range)
        return assess_range(boards, settings, options, estimate, error);
    TRY(assess(boards, settings, options, estimate, error));
    if (estimate->core_seconds.value >= options->probing_seconds)
        return probe_tours(&boards->first.problem, options, settings->resources.control, estimate,
                           error);
    Settings quiet = *settings;
    quiet.observer = (Observer){0};
    quiet.resources.threads = 1;
    const double began = process_seconds();
    TRY(ktour_answer(boards, &quiet, take_count, estimate, error));
    /* Starting up is much of so short a count, and the model knows little of that. */
    const double seconds = process_seconds() - began;
    estimate->wall_seconds =
        roughly(estimate->schedule.seconds + fmax(seconds - estimate->core_seconds.value, 0));
    estimate->core_seconds = roughly(seconds);
    return KTOUR_OK;
}
