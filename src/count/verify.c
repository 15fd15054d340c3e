#include "count/verify.h"

#include <string.h>

typedef struct {
    char text[120];
} CheckText;

static CheckText check_text(const Part *first, const Part *second)
{
    const Engine *engine = second->engine;
    CheckText check;
    if (strcmp(first->engine->name, engine->name) != 0)
        snprintf(check.text, sizeof check.text, "the other engine, %s", engine->name);
    else
        snprintf(check.text, sizeof check.text, "a different %s, %s", engine->name,
                 first->engine == engine ? engine->difference(second->plan) : engine->method);
    return check;
}

static bool had_check(const Plan *first, const Plan *second, uint32_t part, const CheckText *check)
{
    return strcmp(check_text(first->parts[part], second->parts[part]).text, check->text) == 0;
}

/* Names the parts whose check was not the commonest, and leaves the others as "the rest". */
static void describe(const Plan *first, const Plan *second, ktour_error *verdict)
{
    CheckText commonest = {""};
    uint32_t lead = 0;
    for (uint32_t i = 0; i < first->part_count; i++) {
        if (lead == 0)
            commonest = check_text(first->parts[i], second->parts[i]);
        lead = had_check(first, second, i, &commonest) ? lead + 1 : lead - 1;
    }
    ktour_error others = {""};
    for (uint32_t i = 0; i < first->part_count; i++)
        if (!had_check(first, second, i, &commonest))
            ktour_explain(&others, "%s\"%s\" by %s; ", others.message, first->parts[i]->name,
                          check_text(first->parts[i], second->parts[i]).text);
    if (first->part_count == 0)
        ktour_explain(verdict, "nothing to recount: the answer rests on a proof");
    else if (!others.message[0])
        ktour_explain(verdict, "recounted by %s", commonest.text);
    else
        ktour_explain(verdict, "recounted by %s, but for %.*s", commonest.text,
                      (int)strlen(others.message) - 2, others.message);
}

static ktour_status compare(const Tally *first, const Tally *second, ktour_error *error)
{
    for (uint32_t i = 0; i < first->plan->part_count; i++)
        if (mpz_cmp(first->sums[i], second->sums[i]) != 0) {
            char counts[256];
            gmp_snprintf(counts, sizeof counts, "%Zd, then %Zd", first->sums[i], second->sums[i]);
            return FAIL(error, KTOUR_FAILURE, "the two counts of \"%s\" disagree: %s",
                        first->plan->parts[i]->name, counts);
        }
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

ktour_status ktour_verify(const Tally *first, const Settings *settings, ktour_error *verdict,
                          ktour_error *error)
{
    Plan plan = {0};
    Tally tally = {0};
    ktour_status status = recount(first, settings, &plan, &tally, error);
    if (status == KTOUR_OK)
        status = compare(first, &tally, error);
    else
        ktour_explain(error, "in the recount: %s", error->message);
    if (status == KTOUR_OK)
        describe(first->plan, &plan, verdict);
    ktour_tally_free(&tally);
    ktour_plan_free(&plan);
    return status;
}
