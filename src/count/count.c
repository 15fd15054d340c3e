#include "count/count.h"

#include <math.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"
#include "count/estimate.h"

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
    return (Strategy){.engine = settings->engine,
                      .has_depth = settings->has_depth,
                      .depth = settings->depth,
                      .memory = memory_to_plan_for(settings),
                      .room = settings->means.memory,
                      .patience = settings->force ? (double)INFINITY : THOUSAND_YEARS,
                      .recount_seconds = settings->recount_seconds,
                      .for_ledger = settings->ledger != NULL,
                      .shards = settings->shard.count,
                      .ranks = settings->crew ? settings->crew->ranks : 1,
                      .threads =
                          settings->crew ? settings->crew->threads : settings->means.threads};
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
    return FAIL(
        error, KTOUR_BAD_INPUT,
        "this count is hopeless: %sit is estimated at %s or more on one core%s%s; `estimate` "
        "gives a rough number, `find` and `list --limit N` give tours, and --force starts "
        "it anyway",
        size.message, ktour_duration_text(ktour_plan_seconds(plan)).text,
        plan->why_no_sweep.message[0] ? ", as " : "", plan->why_no_sweep.message);
}

ktour_status ktour_check_wall_time(double seconds, const Settings *settings, ktour_error *error)
{
    const uint32_t threads = ktour_strategy(settings).threads;
    if (seconds / threads <= DAY || settings->ledger || settings->is_bounded || settings->force)
        return KTOUR_OK;
    return FAIL(
        error, KTOUR_BAD_INPUT,
        "this count is estimated at %s on %u thread%s; give --ledger FILE so that it can be "
        "stopped and resumed, or --time-limit, or --force",
        ktour_duration_text(seconds / threads).text, threads, threads > 1 ? "s" : "");
}

static ktour_status make_plan(const Question *question, const Settings *settings, Plan *plan,
                              ktour_error *error)
{
    const Strategy strategy = ktour_strategy(settings);
    TRY(ktour_plan_init(plan, question, error));
    TRY(ktour_plan_terms(plan, error));
    const ktour_status status = ktour_plan_engines(plan, &strategy, settings->means.control, error);
    if (status == KTOUR_NO)
        return refuse_as_hopeless(plan, error);
    if (status == KTOUR_BAD_INPUT && settings->ledger && !settings->stated_memory &&
        strstr(error->message, "memory"))
        ktour_explain(error, "%s; a ledger's plan allows for more only with --memory",
                      error->message);
    TRY(status);
    TRY(ktour_check_wall_time(ktour_plan_seconds(plan), settings, error));
    return ktour_plan_cut(plan, &strategy, settings->means.control, error);
}

static ktour_status compare(const Tally *first, const Tally *second, ktour_error *verdict,
                            ktour_error *error)
{
    bool by_other_engine = false, by_same_engine = false;
    for (uint32_t i = 0; i < first->plan->part_count; i++) {
        const Part *part = first->plan->parts[i];
        if (mpz_cmp(first->sums[i], second->sums[i]) != 0) {
            char counts[256];
            gmp_snprintf(counts, sizeof counts, "%Zd, then %Zd", first->sums[i], second->sums[i]);
            return FAIL(error, KTOUR_FAILURE, "the two counts of \"%s\" disagree: %s", part->name,
                        counts);
        }
        const bool is_same = !part->sweep == !second->plan->parts[i]->sweep;
        by_same_engine |= is_same;
        by_other_engine |= !is_same;
    }
    const char *engine = ktour_plan_engine_name(second->plan);
    if (by_same_engine && by_other_engine)
        ktour_explain(verdict, "recounted by the other engine where affordable, and otherwise by "
                               "the same engine going a different way");
    else if (by_same_engine)
        ktour_explain(verdict, "recounted by a different %s", engine);
    else if (by_other_engine && strchr(engine, '+'))
        ktour_explain(verdict, "each part recounted by the other engine");
    else if (by_other_engine)
        ktour_explain(verdict, "recounted by the other engine, %s", engine);
    else
        ktour_explain(verdict, "nothing to recount: the answer rests on a proof");
    return KTOUR_OK;
}

static ktour_status recount(const Tally *first, const Settings *settings, Plan *plan, Tally *tally,
                            ktour_error *error)
{
    Settings unrecorded = *settings;
    unrecorded.ledger = NULL;
    unrecorded.has_depth = false;
    const Strategy strategy = ktour_strategy(&unrecorded);
    Control *control = settings->means.control;
    TRY(ktour_plan_init(plan, &first->plan->question, error));
    TRY(ktour_plan_other_engines(plan, first->plan, &strategy, control, error));
    TRY(ktour_plan_cut(plan, &strategy, control, error));
    TRY(ktour_tally_init(tally, plan, error));
    return ktour_run(&(Run){tally, WHOLE_COUNT, NULL, settings->crew, settings->means,
                            &settings->observer, .is_recount = true},
                     error);
}

static ktour_status verify(const Tally *first, const Settings *settings, Answer *answer,
                           ktour_error *error)
{
    Plan plan = {0};
    Tally tally = {0};
    ktour_status status = recount(first, settings, &plan, &tally, error);
    if (status == KTOUR_OK)
        status = compare(first, &tally, &answer->verification, error);
    else
        ktour_explain(error, "in the recount: %s", error->message);
    ktour_tally_free(&tally);
    ktour_plan_free(&plan);
    return status;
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
    TRY(make_plan(question, settings, plan, error));
    TRY(ktour_tally_init(tally, plan, error));
    return ledger ? ktour_ledger_begin(ledger, plan, settings->shard, error) : KTOUR_OK;
}

/* Cuts do not shorten the sweep of a long board. */
static void warn_of_long_units(const Plan *plan, const Settings *settings)
{
    double longest = 0;
    for (uint32_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i]->sweep)
            longest = fmax(longest, ktour_sweep_cost(plan->parts[i]->sweep).unit_seconds);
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
    return settings->verify ? verify(tally, settings, answer, error) : KTOUR_OK;
}

ktour_status ktour_answer(const Question *question, const Settings *settings, Answer *answer,
                          ktour_error *error)
{
    Ledger ledger = {0};
    Tally tally = {0};
    const ktour_status status =
        work_out(question, settings, settings->ledger ? &ledger : NULL, &tally, answer, error);
    ktour_tally_free(&tally);
    ktour_ledger_close(&ledger);
    return status;
}
