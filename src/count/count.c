#include "count/count.h"

#include "count/lengths.h"
#include "count/planner.h"
#include "count/sibling.h"
#include "count/verify.h"

/* One plan's worth of a count: a board, a whole range with a ledger, or the next part of one. */
typedef struct {
    Question question;
    Range *range; /* NULL for one board */
    const Settings *settings;
    Ledger ledger;
    Answer *answer;
    RowReceiver receive;
    void *context;
} Count;

/* Takes the plan of the ledger, or else of a sibling; or leaves it empty. */
static ktour_status read_plan(Count *count, json_t *problem, bool *has_plan, ktour_error *error)
{
    const Settings *settings = count->settings;
    Answer *answer = count->answer;
    TRY(ktour_ledger_open(&count->ledger, settings->ledger, &settings->observer, error));
    *has_plan = !count->ledger.is_blank;
    if (*has_plan)
        return ktour_ledger_resume(&count->ledger, problem, settings->shard, &answer->plan,
                                   &answer->tally, error);
    return settings->shard.count > 1
               ? ktour_take_siblings_plan(problem, settings, &answer->plan, has_plan, error)
               : KTOUR_OK;
}

static ktour_status prepare(Count *count, ktour_error *error)
{
    const Settings *settings = count->settings;
    Plan *plan = &count->answer->plan;
    bool has_plan = false;
    if (settings->ledger) {
        json_t *problem;
        TRY(ktour_problem_save(&count->question, count->range, &problem, error));
        settings->resources.control->is_only_reading = true;
        const ktour_status status = read_plan(count, problem, &has_plan, error);
        settings->resources.control->is_only_reading = false;
        json_decref(problem);
        TRY(status);
    }
    TRY(has_plan ? ktour_check_hope(plan, settings, error)
                 : ktour_make_plan(&count->question, count->range, settings, plan, error));
    if (has_plan)
        ktour_plan_allow_for_memory(plan, settings->resources.memory);
    if (!count->range || count->range->board == 0)
        ktour_warn_of_options(plan, settings, has_plan);
    if (settings->ledger && !count->ledger.is_blank)
        return KTOUR_OK;
    TRY(ktour_tally_init(&count->answer->tally, plan, error));
    return settings->ledger ? ktour_ledger_begin(&count->ledger, plan, settings->shard, error)
                            : KTOUR_OK;
}

static ktour_status finish_row(Answer *row, mpz_t *sums, void *context, ktour_error *error)
{
    Count *count = context;
    if (count->settings->verify)
        TRY(ktour_verify(&row->plan, sums, count->settings, &row->verification, error));
    TRY(count->receive ? count->receive(row, sums, count->context, error) : KTOUR_OK);
    if (count->range)
        count->range->board++;
    return KTOUR_OK;
}

static ktour_status pass_on_rows(void *rows, ktour_error *error)
{
    return ktour_pass_on_rows(rows, error);
}

static ktour_status work_out(Count *count, ktour_error *error)
{
    const Settings *settings = count->settings;
    Answer *answer = count->answer;
    TRY(prepare(count, error));
    answer->is_whole = settings->shard.count == 1;
    /* A recount needs the threads and ranks to itself. */
    const bool streams = count->range && answer->is_whole && !settings->verify;
    Rows rows = {answer, finish_row, .context = count};
    CountRun run = {&answer->tally,
                    settings->shard,
                    settings->ledger ? &count->ledger : NULL,
                    settings->crew,
                    settings->resources,
                    &settings->observer,
                    .statistics = settings->statistics,
                    .on_records = streams ? pass_on_rows : NULL,
                    .context = &rows};
    if (streams)
        TRY(ktour_pass_on_rows(&rows, error));
    TRY(ktour_run(&run, error));
    answer->standing = run.standing;
    answer->core_seconds = answer->tally.seconds;
    answer->engine = ktour_plan_engine_name(&answer->plan);
    if (!answer->is_whole)
        return KTOUR_OK;
    if (count->range)
        return ktour_pass_on_rows(&rows, error);
    TRY(ktour_totals_compute(&answer->totals, &answer->plan, answer->tally.sums, error));
    return finish_row(answer, answer->tally.sums, count, error);
}

/* A ledger holds all that any form of the report could show, and says nothing of sparing. */
static ktour_status run_count(Count count, ktour_error *error)
{
    count.question.open_only = count.question.open_only && !count.settings->ledger;
    const ktour_status status = work_out(&count, error);
    ktour_ledger_close(&count.ledger);
    return status;
}

ktour_status ktour_answer(const Question *question, const Settings *settings, Answer *answer,
                          ktour_error *error)
{
    return run_count((Count){*question, NULL, settings, .answer = answer}, error);
}

ktour_status ktour_answer_range(const Question *first, Range *range, const Settings *settings,
                                RowReceiver receive, void *context, ktour_error *error)
{
    ktour_status status = KTOUR_OK;
    do {
        Answer answer;
        ktour_answer_init(&answer);
        status =
            run_count((Count){*first, range, settings, .answer = &answer, receive, context}, error);
        /* A sweep for all lengths may find only on the way that it does not fit. */
        if (answer.tally.plan && answer.plan.sum_count > answer.plan.part_count &&
            !settings->ledger && ktour_boards_may_go_alone(status, error)) {
            status = KTOUR_OK;
            settings->resources.control->stop = false;
        }
        ktour_answer_free(&answer);
    } while (status == KTOUR_OK && !settings->ledger &&
             range->board < ktour_sizes_count(&range->sizes));
    return status;
}
