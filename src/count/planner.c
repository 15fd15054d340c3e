#include "count/planner.h"

#include <string.h>

#include "base/duration.h"
#include "board/proof.h"
#include "count/lengths.h"
#include "count/sample.h"

/* What it takes to hand out a prefix, find its moves, and record it. */
static const double SECONDS_FOR_A_PREFIX = 3e-6;

static ktour_status refuse_as_hopeless(const Plan *plan, ktour_error *error)
{
    const Problem *problem = &plan->question.problem;
    /* Few probes reach a tour on the largest boards. */
    const double probing = board_squares(&problem->board) > 128 ? 0.4 : 0.03;
    Guess tours = {0};
    ktour_error size = {""};
    if (ktour_estimate_tours(problem, probing, &tours, NULL) == KTOUR_OK && tours.value > 0)
        ktour_explain(&size, "there are about %.0e tours, and ", tours.value);
    return REFUSE(error, CAUSE_HOPELESS,
                  "this count is hopeless: %sit is estimated at %s or more on one core%s%s",
                  size.message, ktour_duration_text(ktour_plan_seconds(plan)).text,
                  plan->why_no_sweep.message[0] ? ", as " : "", plan->why_no_sweep.message);
}

ktour_status ktour_check_hope(const Plan *plan, const Settings *settings, ktour_error *error)
{
    for (uint32_t i = 0; i < plan->range.section_count; i++)
        TRY(ktour_check_hope(plan->range.sections[i], settings, error));
    return !is_range(plan) && ktour_plan_seconds(plan) > ktour_strategy(settings).patience
               ? refuse_as_hopeless(plan, error)
               : KTOUR_OK;
}

/* Refuses over a day of work that nothing would end or save. */
static ktour_status check_wall_time(const Plan *plan, const Settings *settings, ktour_error *error)
{
    const uint32_t threads = ktour_strategy(settings).sharing.threads;
    const double seconds = ktour_plan_seconds(plan) / threads;
    if (seconds <= DAY || settings->ledger || settings->is_bounded || settings->force)
        return KTOUR_OK;
    return REFUSE(error, CAUSE_UNBOUNDED, "this count is estimated at %s on %u thread%s",
                  ktour_duration_text(seconds).text, threads, threads > 1 ? "s" : "");
}

static ktour_status plan_board(const Question *question, const Settings *settings, Plan *plan,
                               ktour_error *error)
{
    const Strategy strategy = ktour_strategy(settings);
    TRY(ktour_plan_init(plan, question, error));
    TRY(ktour_plan_terms(plan, error));
    const ktour_status status =
        ktour_plan_engines(plan, &strategy, settings->resources.control, error);
    return status == KTOUR_BAD_INPUT && cause_of(error) == CAUSE_HOPELESS
               ? refuse_as_hopeless(plan, error)
               : status;
}

/* Boards that go alone take longer than one sweep for all would, had it the memory. */
static ktour_status check_wall_time_alone(const Question *question, const RangePlan *range,
                                          const Settings *settings, ktour_error *error)
{
    Plan roomy = {.range = {range->sizes, .past_board = range->past_board}};
    ktour_status status = ktour_plan_lengths(&roomy, question, UINT64_MAX / 2, false,
                                             settings->resources.control, error);
    if (status == KTOUR_OK)
        status = check_wall_time(&roomy, settings, error);
    ktour_plan_free(&roomy);
    return ktour_boards_may_go_alone(status, error) ? KTOUR_OK : status;
}

/* A proof may spare all boards the sweep. If one sweep does not fit, each board alone may yet. */
static ktour_status plan_section(const Question *question, Range *range, const Settings *settings,
                                 Plan *plan, ktour_error *error)
{
    if (!range->has_shared && settings->engine != ENGINE_BACKTRACK && !settings->has_depth &&
        !settings->verify && ktour_lengths_share_a_sweep(question, &plan->range) &&
        ktour_rule_out(&question->problem, &(ktour_error){""}) == KTOUR_OK) {
        range->has_shared = true;
        const ktour_status status =
            ktour_plan_lengths(plan, question, ktour_strategy(settings).memory, !settings->ledger,
                               settings->resources.control, error);
        if (!ktour_boards_may_go_alone(status, error))
            return status;
        TRY(check_wall_time_alone(question, &plan->range, settings, error));
    }
    Plan *section;
    TRY(ktour_new_section(&section, error));
    return ktour_add_section(plan, section, plan_board(question, settings, section, error), error);
}

static ktour_status plan_next_board(const Question *first, Range *range, const Settings *settings,
                                    Plan *plan, ktour_error *error)
{
    range->board = plan->range.past_board;
    if (should_stop(settings->resources.control))
        return FAIL(error, KTOUR_INCOMPLETE, "stopped");
    Question question;
    ktour_status status = ktour_question_at(first, range, range->board, &question, error);
    if (status == KTOUR_OK)
        status = plan_section(&question, range, settings, plan, error);
    ktour_problem_free(&question.problem);
    return status;
}

static ktour_status plan_range(const Question *first, Range *range, const Settings *settings,
                               Plan *plan, ktour_error *error)
{
    uint64_t held = 0;
    TRY(ktour_plan_init(plan, first, error));
    plan->range = (RangePlan){range->sizes, NULL, range->board, range->board, 0, NULL};
    TRY(ktour_problem_save(first, range, &plan->range.problem, error));
    do {
        const uint32_t old_parts = plan->part_count;
        TRY(plan_next_board(first, range, settings, plan, error));
        held += plan->range.sections[plan->range.section_count - 1]->graph.bytes;
        for (uint32_t i = old_parts; i < plan->part_count; i++)
            held += ktour_part_bytes(plan->parts[i]);
        if (held > settings->resources.memory / 2 && plan->range.section_count > 1 &&
            settings->ledger)
            return REFUSE(error, CAUSE_MEMORY,
                          "too little memory for the plans of so many boards; divide the range");
    } while (settings->ledger && plan->range.past_board < ktour_sizes_count(&range->sizes));
    range->board = plan->range.first_board;
    return KTOUR_OK;
}

ktour_status ktour_make_plan(const Question *question, Range *range, const Settings *settings,
                             Plan *plan, ktour_error *error)
{
    const Strategy strategy = ktour_strategy(settings);
    TRY(range ? plan_range(question, range, settings, plan, error)
              : plan_board(question, settings, plan, error));
    TRY(check_wall_time(plan, settings, error));
    return ktour_plan_cut(plan, &strategy, settings->resources.control, error);
}

static bool has_engine(const Plan *plan, const char *name)
{
    for (uint32_t i = 0; i < plan->part_count; i++)
        if (strcmp(plan->parts[i]->engine->name, name) == 0)
            return true;
    return plan->part_count == 0;
}

void ktour_warn_of_options(const Plan *plan, const Settings *settings, bool is_resumed)
{
    const double seconds = ktour_plan_seconds(plan), units = (double)plan->unit_count;
    const uint32_t threads = ktour_strategy(settings).sharing.threads * settings->shard.count;
    ktour_error warning = {""};
    if (!settings->has_depth)
        return;
    if (!has_engine(plan, ktour_engine_names[ENGINE_BACKTRACK]))
        ktour_explain(&warning, "warning: --split-depth is ignored, as %s",
                      is_resumed ? "the ledger's plan is a sweep" : "a sweep has no prefixes");
    else if (!is_resumed && units * SECONDS_FOR_A_PREFIX > 0.3 + seconds)
        ktour_explain(
            &warning,
            "warning: --split-depth %u makes %.0f prefixes, which take longer to hand out "
            "than to search; leave it out",
            settings->depth, units);
    else if (!is_resumed && units < threads && seconds > 10)
        ktour_explain(
            &warning,
            "warning: --split-depth %u makes only %.0f prefixes for %u threads; leave it out",
            settings->depth, units, threads);
    if (warning.message[0])
        notify(&settings->observer, &warning);
}
