#include "count/count.h"

#include <math.h>
#include <stdlib.h>

#include "base/duration.h"
#include "base/memory.h"
#include "count/estimate.h"
#include "count/sibling.h"
#include "count/verify.h"

static const double THOUSAND_YEARS = 1000.0 * YEAR;

uint64_t ktour_default_memory(uint32_t processes)
{
    return ktour_memory_available() / 4 * 3 / processes;
}

/* Nodes differ, and the plan in a ledger must not: it goes by the stated limit or a fixed one. A
 * rank with less does its units in pieces. */
static uint64_t memory_to_plan_for(const Settings *settings)
{
    if (!settings->ledger)
        return settings->means.memory;
    const uint64_t limit = settings->stated_memory ? settings->stated_memory : 8192 * MEBIBYTE;
    return limit > 12 * MEBIBYTE ? limit - 8 * MEBIBYTE : limit / 3;
}

Strategy ktour_strategy(const Settings *settings)
{
    const Crew *crew = settings->crew;
    return (Strategy){.engine = settings->engine,
                      .memory = memory_to_plan_for(settings),
                      .room = settings->means.memory,
                      .patience = settings->force ? (double)INFINITY : THOUSAND_YEARS,
                      .recount_seconds = settings->recount_seconds,
                      .sharing = {.for_ledger = settings->ledger != NULL,
                                  .shards = settings->shard.count,
                                  .ranks = crew ? crew->ranks : 1,
                                  .threads = crew ? crew->threads : settings->means.threads,
                                  .has_depth = settings->has_depth,
                                  .depth = settings->depth}};
}

void ktour_answer_init(Answer *answer)
{
    *answer = (Answer){0};
    ktour_totals_init(&answer->totals);
}

void ktour_answer_free(Answer *answer)
{
    ktour_plan_free(&answer->plan);
    ktour_totals_free(&answer->totals);
    free(answer->verification);
}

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

ktour_status ktour_check_wall_time(double seconds, const Settings *settings, ktour_error *error)
{
    const uint32_t threads = ktour_strategy(settings).sharing.threads;
    if (seconds / threads <= DAY || settings->ledger || settings->is_bounded || settings->force)
        return KTOUR_OK;
    return REFUSE(error, CAUSE_UNBOUNDED, "this count is estimated at %s on %u thread%s",
                  ktour_duration_text(seconds / threads).text, threads, threads > 1 ? "s" : "");
}

static ktour_status make_plan(const Question *question, const Settings *settings, Plan *plan,
                              ktour_error *error)
{
    const Strategy strategy = ktour_strategy(settings);
    TRY(ktour_plan_init(plan, question, error));
    TRY(ktour_plan_terms(plan, error));
    const ktour_status status = ktour_plan_engines(plan, &strategy, settings->means.control, error);
    if (status == KTOUR_BAD_INPUT && cause_of(error) == CAUSE_HOPELESS)
        return refuse_as_hopeless(plan, error);
    TRY(status);
    TRY(ktour_check_wall_time(ktour_plan_seconds(plan), settings, error));
    return ktour_plan_cut(plan, &strategy, settings->means.control, error);
}

static ktour_status prepare(const Question *question, const Settings *settings, Ledger *ledger,
                            Plan *plan, Tally *tally, ktour_error *error)
{
    if (ledger)
        TRY(ktour_ledger_open(ledger, settings->ledger, &settings->observer, error));
    if (ledger && !ledger->is_blank) {
        TRY(ktour_ledger_resume(ledger, question, settings->shard, plan, tally, error));
        return ktour_plan_seconds(plan) > ktour_strategy(settings).patience
                   ? refuse_as_hopeless(plan, error)
                   : KTOUR_OK;
    }
    bool has_plan = false;
    if (ledger && settings->shard.count > 1)
        TRY(ktour_take_siblings_plan(question, settings, plan, &has_plan, error));
    if (!has_plan)
        TRY(make_plan(question, settings, plan, error));
    TRY(ktour_tally_init(tally, plan, error));
    return ledger ? ktour_ledger_begin(ledger, plan, settings->shard, error) : KTOUR_OK;
}

/* Cuts do not shorten the sweep of a long board. */
static void warn_of_long_units(const Plan *plan, const Settings *settings)
{
    double longest = 0;
    for (uint32_t i = 0; i < plan->part_count; i++)
        longest = fmax(longest, plan->parts[i]->engine->cost(plan->parts[i]->plan).longest_seconds);
    ktour_error note;
    ktour_explain(&note,
                  "warning: a unit of this sweep takes about %s and cannot be cut, so a stop may "
                  "lose that much",
                  ktour_duration_text(longest / settings->means.threads).text);
    if (longest / settings->means.threads > 5 * MINUTE)
        notify(&settings->observer, &note);
}

static ktour_status work_out(const Question *question, const Settings *settings, Ledger *ledger,
                             Tally *tally, Answer *answer, ktour_error *error)
{
    TRY(prepare(question, settings, ledger, &answer->plan, tally, error));
    if (ledger && tally->finished < answer->plan.unit_count)
        warn_of_long_units(&answer->plan, settings);
    Run run = {tally,          settings->shard, ledger,
               settings->crew, settings->means, .observer = &settings->observer};
    TRY(ktour_run(&run, error));
    answer->standing = run.standing;
    answer->core_seconds = tally->seconds;
    answer->engine = ktour_plan_engine_name(&answer->plan);
    answer->is_whole = settings->shard.count == 1;
    if (!answer->is_whole)
        return KTOUR_OK;
    TRY(ktour_totals_compute(&answer->totals, &answer->plan, tally->sums, error));
    return settings->verify ? ktour_verify(tally, settings, &answer->verification, error)
                            : KTOUR_OK;
}

ktour_status ktour_answer(const Question *question, const Settings *settings, Answer *answer,
                          ktour_error *error)
{
    Ledger ledger = {0};
    Tally tally = {0};
    /* A ledger holds all that any form of the report could show, and says nothing of sparing. */
    Question asked = *question;
    asked.open_only = asked.open_only && !settings->ledger;
    const ktour_status status =
        work_out(&asked, settings, settings->ledger ? &ledger : NULL, &tally, answer, error);
    ktour_tally_free(&tally);
    ktour_ledger_close(&ledger);
    return status;
}
