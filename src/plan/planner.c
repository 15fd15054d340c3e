#include "plan/planner.h"

#include <string.h>

#include "board/proof.h"
#include "plan/saved_plan.h"
#include "plan/terms.h"

/* What it takes to hand out a prefix, find its moves, and record it. */
static const double SECONDS_FOR_A_PREFIX = 3e-6;

/* Its problem may be freed whatever this returns. */
static ktour_status question_at(const Boards *boards, uint64_t board, Question *question,
                                Error *error)
{
    uint64_t rows, cols;
    ktour_size_at(&boards->sizes, board, &rows, &cols);
    *question = boards->first;
    return boards->problem_of(boards->context, rows, cols, &question->problem, error);
}

ktour_status ktour_boards_save(const Boards *boards, json_t **saved, Error *error)
{
    const Sizes *sizes = &boards->sizes;
    Question last = {0};
    const ktour_status status =
        sizes->is_range ? question_at(boards, ktour_sizes_count(sizes) - 1, &last, error)
                        : KTOUR_OK;
    *saved = status == KTOUR_OK ? ktour_range_save(&boards->first, &last, sizes) : NULL;
    ktour_problem_free(&last.problem);
    TRY(status);
    return *saved ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static ktour_status refuse_as_hopeless(const Section *section, const Settings *settings,
                                       Error *error)
{
    const Problem *problem = &section->question.problem;
    /* Few probes reach a tour on the largest boards. */
    const double probing = board_squares(&problem->board) > 128 ? 0.4 : 0.03;
    Guess tours = {0};
    Text size = {""};
    if (ktour_estimate_tours(problem, probing, settings->resources.control, &tours, NULL) ==
            KTOUR_OK &&
        tours.value > 0)
        size = ktour_text("there are about %.0e tours, and ", tours.value);
    return REFUSE(error, CAUSE_HOPELESS,
                  "this count is hopeless: %sit is estimated at %s or more on one core%s%s",
                  size.text, ktour_duration_text(ktour_seconds_of(&section->parts)).text,
                  section->why_no_sweep.text[0] ? ", as " : "", section->why_no_sweep.text);
}

ktour_status ktour_check_hope(const Plan *plan, const Settings *settings, Error *error)
{
    for (size_t i = 0; i < plan->section_count; i++)
        if (ktour_seconds_of(&plan->sections[i]->parts) > settings->most_seconds)
            return refuse_as_hopeless(plan->sections[i], settings, error);
    return KTOUR_OK;
}

/* Refuses over a day of work that nothing would end or save. */
static ktour_status check_wall_time(const Plan *plan, const Settings *settings, Error *error)
{
    const uint32_t threads = threads_of_all_ranks(settings);
    const double seconds = ktour_seconds_of(&plan->parts) / threads;
    if (seconds <= DAY || plans_for_ledger(settings) || settings->may_take_days)
        return KTOUR_OK;
    return REFUSE(error, CAUSE_UNBOUNDED, "this count is estimated at %s on %u thread%s",
                  ktour_duration_text(seconds).text, threads, plural(threads));
}

static ktour_status plan_board(const Question *question, const Settings *settings,
                               Section **section, Error *error)
{
    TRY(ktour_section_new(question, section, error));
    TRY(ktour_add_terms(*section, settings->resources.memory, settings->resources.control, error));
    const ktour_status status = ktour_choose_engines(*section, settings, error);
    return status == KTOUR_BAD_INPUT && error->cause == CAUSE_HOPELESS
               ? refuse_as_hopeless(*section, settings, error)
               : status;
}

/* Boards that go alone take longer than one sweep for all would, had it the memory. */
static ktour_status check_wall_time_alone(const Question *question, const Plan *plan,
                                          const Settings *settings, Error *error)
{
    Plan roomy = {plan->sizes, .past_board = plan->past_board};
    ktour_status status = ktour_plan_lengths(&roomy, question, UINT64_MAX / 2, false,
                                             settings->resources.control, error);
    if (status == KTOUR_OK)
        status = check_wall_time(&roomy, settings, error);
    ktour_plan_free(&roomy);
    return ktour_boards_may_go_alone(status, error) ? KTOUR_OK : status;
}

/* A proof may spare all boards the sweep. If one sweep does not fit, each board alone may yet. */
static ktour_status plan_section(const Question *question, Boards *boards, const Settings *settings,
                                 Plan *plan, Error *error)
{
    if (!boards->has_shared && settings->engine != ENGINE_BACKTRACK && !settings->has_depth &&
        !settings->verify && !settings->sweeps_other_way &&
        ktour_lengths_share_a_sweep(question, plan) &&
        ktour_rule_out(&question->problem, &(Error){0}) == KTOUR_OK) {
        boards->has_shared = true;
        const ktour_status status =
            ktour_plan_lengths(plan, question, ktour_unit_memory(settings, true),
                               !plans_for_ledger(settings), settings->resources.control, error);
        if (!ktour_boards_may_go_alone(status, error))
            return status;
        TRY(check_wall_time_alone(question, plan, settings, error));
    }
    Section *section;
    const ktour_status status = plan_board(question, settings, &section, error);
    return ktour_plan_add(plan, section, status, error);
}

static ktour_status plan_next_board(Boards *boards, const Settings *settings, Plan *plan,
                                    Error *error)
{
    boards->next = plan->past_board;
    if (boards->next == 0)
        return plan_section(&boards->first, boards, settings, plan, error);
    TRY(heed_stop(settings->resources.control, error));
    Question question;
    ktour_status status = question_at(boards, boards->next, &question, error);
    if (status == KTOUR_OK)
        status = plan_section(&question, boards, settings, plan, error);
    ktour_problem_free(&question.problem);
    return status;
}

ktour_status ktour_plan_boards(Boards *boards, const Settings *settings, Plan *plan, Error *error)
{
    *plan = (Plan){boards->sizes, .first_board = boards->next, .past_board = boards->next};
    TRY(boards->sizes.is_range ? ktour_boards_save(boards, &plan->range, error) : KTOUR_OK);
    uint64_t held = 0;
    do {
        TRY(plan_next_board(boards, settings, plan, error));
        const Section *last = plan->sections[plan->section_count - 1];
        held += last->graph.bytes + ktour_bytes_of(&last->parts);
        if (held > settings->resources.memory / 2 && plan->section_count > 1 &&
            plans_for_ledger(settings))
            return REFUSE(error, CAUSE_MEMORY,
                          "too little memory for the plans of so many boards; divide the range");
    } while (plans_for_ledger(settings) && plan->past_board < ktour_sizes_count(&plan->sizes));
    boards->next = plan->first_board;
    return check_wall_time(plan, settings, error);
}

ktour_status ktour_make_plan(Boards *boards, const Settings *settings, Plan *plan, Error *error)
{
    TRY(ktour_plan_boards(boards, settings, plan, error));
    return ktour_plan_cut(plan, settings, error);
}

static Text doubt_about_depth(const Plan *plan, const Settings *settings, bool is_resumed)
{
    const double seconds = ktour_seconds_of(&plan->parts), units = (double)plan->unit_count;
    const uint32_t threads = threads_of_all_ranks(settings) * settings->shard.count;
    if (strcmp(ktour_engine_of(&plan->parts), ktour_engine_names[ENGINE_SWEEP]) == 0)
        return ktour_text("is ignored, as %s",
                          is_resumed ? "the ledger's plan is a sweep" : "a sweep has no prefixes");
    if (!is_resumed && units * SECONDS_FOR_A_PREFIX > 0.3 + seconds)
        return ktour_text(
            "%u makes %.0f prefixes, which take longer to hand out than to search; leave it out",
            settings->depth, units);
    if (!is_resumed && units < threads && seconds > 10)
        return ktour_text("%u makes only %.0f prefixes for %u threads; leave it out",
                          settings->depth, units, threads);
    return (Text){""};
}

void ktour_warn_of_options(const Plan *plan, const Settings *settings, bool is_resumed)
{
    bool has_engine = true;
    for (uint32_t i = 0; is_resumed && i < plan->parts.count; i++)
        has_engine &= ktour_suits_choice(plan->parts.at[i], settings->engine);
    if (!has_engine)
        notify(&settings->observer,
               ktour_text(
                   "warning: --engine %s is ignored, as the ledger's plan has the engine %s; to "
                   "count it that way, begin another ledger",
                   ktour_engine_names[settings->engine], ktour_engine_of(&plan->parts)));
    const Text doubt =
        settings->has_depth ? doubt_about_depth(plan, settings, is_resumed) : (Text){""};
    if (doubt.text[0])
        notify(&settings->observer, ktour_text("warning: --split-depth %s", doubt.text));
}
