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

static uint32_t first_with_check(const Plan *first, const Plan *second, uint32_t part)
{
    const CheckText check = check_text(first->parts[part], second->parts[part]);
    uint32_t earliest = 0;
    while (!had_check(first, second, earliest, &check))
        earliest++;
    return earliest;
}

/* Each check once, and if there are several, the parts that had it. */
static void describe(FILE *out, const Plan *first, const Plan *second)
{
    bool are_alike = true;
    for (uint32_t i = 0; i < first->part_count; i++)
        are_alike = are_alike && first_with_check(first, second, i) == 0;
    fputs(first->part_count ? "recounted" : "nothing to recount: the answer rests on a proof", out);
    for (uint32_t i = 0; i < first->part_count; i++) {
        if (first_with_check(first, second, i) < i)
            continue;
        const CheckText check = check_text(first->parts[i], second->parts[i]);
        fprintf(out, "%s by %s", i ? ";" : "", check.text);
        for (uint32_t j = i; !are_alike && j < first->part_count; j++)
            if (had_check(first, second, j, &check))
                fprintf(out, "%s %s", j == i ? ":" : ",", first->parts[j]->name);
    }
}

static ktour_status give_verdict(const Plan *first, const Plan *second, char **verdict,
                                 ktour_error *error)
{
    size_t length;
    FILE *out = open_memstream(verdict, &length);
    if (!out)
        return OUT_OF_MEMORY(error);
    describe(out, first, second);
    const bool has_failed = ferror(out);
    return fclose(out) == 0 && !has_failed ? KTOUR_OK : OUT_OF_MEMORY(error);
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

ktour_status ktour_verify(const Tally *first, const Settings *settings, char **verdict,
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
        status = give_verdict(first->plan, &plan, verdict, error);
    ktour_tally_free(&tally);
    ktour_plan_free(&plan);
    return status;
}
