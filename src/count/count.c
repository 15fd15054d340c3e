#include "count/count.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "board/board_json.h"
#include "ledger/ledger.h"
#include "run/run.h"

/* One plan's worth of a count: all its boards if it has a ledger, and else the next few. */
typedef struct {
    Boards *boards;
    const Settings *settings;
    Receiver receive;
    void *context;
    Ledger ledger;
    Plan plan;
    Tally tally;
} Count;

/* Takes the plan of the ledger, or else of a sibling; or leaves it empty. */
static ktour_status read_plan(Count *count, json_t *problem, Error *error)
{
    const Settings *settings = count->settings;
    TRY(ktour_ledger_open(&count->ledger, settings->ledger, &settings->observer, error));
    if (!count->ledger.is_blank)
        return ktour_ledger_resume(&count->ledger, problem, settings, &count->plan, &count->tally,
                                   error);
    return settings->shard.count > 1
               ? ktour_take_siblings_plan(problem, settings, &count->plan, error)
               : KTOUR_OK;
}

static ktour_status prepare(Count *count, Error *error)
{
    const Settings *settings = count->settings;
    Plan *plan = &count->plan;
    if (settings->ledger) {
        json_t *problem;
        TRY(ktour_check_room(ktour_board_json_bytes(&count->boards->first.problem.board),
                             settings->resources.memory, "a ledger of this graph", error));
        TRY(ktour_boards_save(count->boards, &problem, error));
        settings->resources.control->is_only_reading = true;
        const ktour_status status = read_plan(count, problem, error);
        settings->resources.control->is_only_reading = false;
        json_decref(problem);
        TRY(status);
    }
    TRY(plan->stated ? ktour_check_hope(plan, settings, error)
                     : ktour_make_plan(count->boards, settings, plan, error));
    if (count->boards->next == 0)
        ktour_warn_of_options(plan, settings, plan->stated != NULL);
    if (settings->ledger && !count->ledger.is_blank)
        return KTOUR_OK;
    TRY(ktour_tally_init(&count->tally, plan, error));
    return settings->ledger ? ktour_ledger_begin(&count->ledger, plan, settings->shard, error)
                            : KTOUR_OK;
}

static ktour_status finish_board(Answer *answer, void *context, Error *error)
{
    Count *count = context;
    char *verdict = NULL;
    if (count->settings->verify)
        TRY(ktour_verify(answer, count->settings, &verdict, error));
    answer->verification = verdict;
    const ktour_status status = count->receive(answer, count->context, error);
    free(verdict);
    count->boards->next += status == KTOUR_OK;
    return status;
}

static ktour_status work_out(Count *count, Error *error)
{
    const Settings *settings = count->settings;
    if (settings->statistics)
        ktour_measure_span();
    const double began = ktour_span_clock();
    TRY(prepare(count, error));
    if (settings->statistics)
        settings->statistics->span_seconds += ktour_span_clock() - began;
    const bool is_whole = settings->shard.count == 1;
    /* A recount needs the threads and ranks to itself, and a lone report tells of the whole run. */
    const bool streams = count->plan.range && is_whole && !settings->verify;
    Answers answers = {&count->tally, finish_board, .context = count};
    TRY(streams ? ktour_pass_on_answers(&answers, error) : KTOUR_OK);
    TRY(ktour_run(&(CountRun){&count->tally, settings, settings->ledger ? &count->ledger : NULL,
                              .on_records = streams ? ktour_pass_on_answers : NULL,
                              .context = &answers},
                  error));
    if (settings->ledger)
        ktour_ledger_tidy(&count->ledger);
    return is_whole ? ktour_pass_on_answers(&answers, error) : KTOUR_OK;
}

ktour_status ktour_answer(Boards *boards, const Settings *settings, Receiver receive, void *context,
                          Error *error)
{
    /* A ledger holds all that any form of the report could show. */
    boards->first.open_only &= !settings->ledger;
    ktour_status status;
    do {
        Count count = {boards, settings, receive, .context = context};
        status = work_out(&count, error);
        /* A sweep for all lengths may find only on the way that it does not fit. */
        if (count.tally.plan && count.plan.sum_count > count.plan.parts.count &&
            !settings->ledger && ktour_boards_may_go_alone(status, error)) {
            status = KTOUR_OK;
            settings->resources.control->stop = false;
        }
        ktour_ledger_close(&count.ledger);
        ktour_tally_free(&count.tally);
        ktour_plan_free(&count.plan);
    } while (status == KTOUR_OK && !settings->ledger &&
             boards->next < ktour_sizes_count(&boards->sizes));
    return status;
}
