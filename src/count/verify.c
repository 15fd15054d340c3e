#include "count/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "count/range.h"

enum {
    MOST_CHECKS = 16, /* more than there are kinds */
    MOST_NAMED = 40   /* units in a verdict */
};

typedef struct {
    char text[120];
} CheckText;

/* The kinds of check so far, each with the names of the terms that had it. */
typedef struct {
    uint32_t count;
    CheckText texts[MOST_CHECKS];
    char *names[MOST_CHECKS];
} Checks;

static CheckText check_text(const Part *first, const Part *second, bool is_twin)
{
    const Engine *engine = second->engine;
    CheckText check;
    if (strcmp(first->engine->name, engine->name) != 0)
        snprintf(check.text, sizeof check.text, "the other engine, %s", engine->name);
    else
        snprintf(check.text, sizeof check.text, "a different %s, %s%s", engine->name,
                 first->engine == engine ? engine->difference(second->plan) : engine->method,
                 is_twin ? ", unit by unit" : "");
    return check;
}

/* A name that is there already, as in a range, is not repeated. */
static ktour_status note_check(Checks *checks, CheckText check, const char *name,
                               ktour_error *error)
{
    uint32_t kind = 0;
    while (kind < checks->count && strcmp(checks->texts[kind].text, check.text) != 0)
        kind++;
    if (kind == MOST_CHECKS)
        return FAIL(error, KTOUR_FAILURE, "internal error: too many kinds of check");
    checks->count += kind == checks->count;
    checks->texts[kind] = check;
    char *old = checks->names[kind], *names, listed[sizeof(Part){0}.name + 2];
    snprintf(listed, sizeof listed, " %s,", name);
    if (old && strstr(old, listed))
        return KTOUR_OK;
    if (asprintf(&names, "%s%s", old ? old : "", listed) < 0)
        return OUT_OF_MEMORY(error);
    free(old);
    checks->names[kind] = names;
    return KTOUR_OK;
}

/* Each check once, and if there are several, the terms that had it. Frees them. */
static ktour_status give_verdict(Checks *checks, const char *what, ktour_status status,
                                 char **verdict, ktour_error *error)
{
    size_t length;
    FILE *out = status == KTOUR_OK ? open_memstream(verdict, &length) : NULL;
    if (out)
        fputs(checks->count ? what : "nothing to recount: the answer rests on a proof", out);
    for (uint32_t i = 0; i < checks->count; i++) {
        if (out)
            fprintf(out, "%s by %s", i ? ";" : "", checks->texts[i].text);
        if (out && checks->count > 1)
            fprintf(out, ":%.*s", (int)strlen(checks->names[i]) - 1, checks->names[i]);
        free(checks->names[i]);
    }
    TRY(status);
    const bool has_failed = !out || ferror(out);
    return out && fclose(out) == 0 && !has_failed ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* Some terms of one board, counted again. */
typedef struct {
    Settings settings;
    Strategy strategy;
    Checks *checks;
    Plan plan;
    Tally tally;
} Recount;

static ktour_status begin_recount(Recount *recount, const Question *question,
                                  const Settings *settings, Checks *checks, ktour_error *error)
{
    *recount = (Recount){*settings, .checks = checks};
    recount->settings.ledger = NULL;
    recount->settings.has_depth = false;
    recount->strategy = ktour_strategy(&recount->settings);
    return ktour_plan_init(&recount->plan, question, error);
}

static ktour_status add_term(Recount *recount, const Part *first, bool is_twin, ktour_error *error)
{
    Plan *plan = &recount->plan;
    TRY(ktour_plan_check(plan, first, is_twin, &recount->strategy,
                         recount->settings.resources.control, error));
    return note_check(recount->checks,
                      check_text(first, plan->parts[plan->part_count - 1], is_twin), first->name,
                      error);
}

static ktour_status start_tally(Recount *recount, ktour_error *error)
{
    TRY(ktour_plan_number_units(&recount->plan, error));
    return ktour_tally_init(&recount->tally, &recount->plan, error);
}

static ktour_status run_recount(Recount *recount, ktour_error *error)
{
    const Settings *settings = &recount->settings;
    const ktour_status status =
        ktour_run(&(CountRun){&recount->tally, WHOLE_COUNT, NULL, settings->crew,
                              settings->resources, &settings->observer, .is_recount = true},
                  error);
    if (status != KTOUR_OK)
        ktour_explain(error, "in the recount: %s", error->message);
    return status;
}

static ktour_status end_recount(Recount *recount, ktour_status status)
{
    ktour_tally_free(&recount->tally);
    ktour_plan_free(&recount->plan);
    return status;
}

static ktour_status compare_sums(const char *name, const mpz_t first, const mpz_t second,
                                 ktour_error *error)
{
    if (mpz_cmp(first, second) == 0)
        return KTOUR_OK;
    char counts[256];
    gmp_snprintf(counts, sizeof counts, "%Zd, then %Zd", first, second);
    return FAIL(error, KTOUR_FAILURE, "the two counts of \"%s\" disagree: %s", name, counts);
}

static ktour_status recount_terms(Recount *recount, Part *const *parts, uint32_t count, mpz_t *sums,
                                  ktour_error *error)
{
    for (uint32_t i = 0; i < count; i++)
        TRY(add_term(recount, parts[i], false, error));
    TRY(start_tally(recount, error));
    TRY(run_recount(recount, error));
    for (uint32_t i = 0; i < count; i++)
        TRY(compare_sums(parts[i]->name, sums[i], recount->tally.sums[i], error));
    return KTOUR_OK;
}

ktour_status ktour_verify(const Plan *first, mpz_t *sums, const Settings *settings, char **verdict,
                          ktour_error *error)
{
    Checks checks = {0};
    Recount recount;
    ktour_status status = begin_recount(&recount, &first->question, settings, &checks, error);
    if (status == KTOUR_OK)
        status = recount_terms(&recount, first->parts, first->part_count, sums, error);
    return give_verdict(&checks, "recounted", end_recount(&recount, status), verdict, error);
}

/* Some of the finished units of a tally. */
typedef struct {
    const Tally *tally;
    const Settings *settings;
    bool *is_drawn;
    Checks checks;
} Audit;

static bool is_any_drawn(const Audit *audit, const Part *part)
{
    for (uint64_t unit = 0; unit < part->unit_count; unit++)
        if (audit->is_drawn[part->first_unit + unit])
            return true;
    return false;
}

/* The others are given out as finished. */
static ktour_status recount_units(Recount *recount, const Audit *audit, const Part *part,
                                  ktour_error *error)
{
    const uint64_t *first = audit->tally->signatures + part->first_unit;
    const bool *is_drawn = audit->is_drawn + part->first_unit;
    TRY(add_term(recount, part, true, error));
    ktour_plan_allow_for_memory(&recount->plan, audit->settings->resources.memory);
    TRY(start_tally(recount, error));
    uint64_t *second = recount->tally.signatures;
    for (uint64_t unit = 0; unit < part->unit_count; unit++)
        second[unit] = !is_drawn[unit];
    TRY(run_recount(recount, error));
    for (uint64_t unit = 0; unit < part->unit_count; unit++)
        if (is_drawn[unit] && first[unit] != second[unit])
            return FAIL(error, KTOUR_FAILURE, "the two counts of unit %" PRIu64 " disagree",
                        part->first_unit + unit);
    return KTOUR_OK;
}

/* A part whose engine has no twin is recounted whole: for one board, `index` in its section. */
static ktour_status audit_term(Audit *audit, const Plan *board, Part *part, uint32_t index,
                               ktour_error *error)
{
    Recount recount;
    ktour_status status =
        begin_recount(&recount, &board->question, audit->settings, &audit->checks, error);
    if (status == KTOUR_OK && part->engine->twin && part->unit_count > 1)
        status = recount_units(&recount, audit, part, error);
    else if (status == KTOUR_OK)
        status =
            recount_terms(&recount, &part, 1, audit->tally->sums + part->first_sum + index, error);
    if (status != KTOUR_OK && is_range(audit->tally->plan))
        ktour_explain(error, "%" PRIu32 "x%" PRIu32 ": %s", board->question.problem.board.rows,
                      board->question.problem.board.cols, error->message);
    return end_recount(&recount, status);
}

static ktour_status audit_section(Audit *audit, const Plan *section, ktour_error *error)
{
    for (uint32_t i = 0; i < section->part_count; i++) {
        Part *part = section->parts[i];
        const bool *is_drawn = audit->is_drawn + part->first_unit;
        if (!section->lengths && is_any_drawn(audit, part))
            TRY(audit_term(audit, section, part, 0, error));
        for (uint32_t index = 0; index < section->lengths; index++) {
            const Plan board = ktour_board_of_section(section, &audit->tally->plan->range.sizes,
                                                      part->first_board + index);
            if (is_drawn[index])
                TRY(audit_term(audit, &board, part, index, error));
        }
    }
    return KTOUR_OK;
}

/* The units of a plain sweep of format 1 can be checked only together, and so only if all are in.
 */
static void draw_whole_terms(Audit *audit)
{
    const Plan *plan = audit->tally->plan;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        const Part *part = plan->parts[i];
        bool *is_drawn = audit->is_drawn + part->first_unit;
        if (part->engine->twin || part->teamwork == IN_TURN)
            continue;
        bool is_wanted = is_any_drawn(audit, part);
        for (uint64_t unit = 0; unit < part->unit_count; unit++)
            is_wanted = is_wanted && is_finished(audit->tally, part->first_unit + unit);
        memset(is_drawn, is_wanted, part->unit_count);
    }
}

/* Knuth's algorithm S: each set of that size is as likely as any other. */
static void draw(Audit *audit, uint64_t sample, Random random)
{
    const Tally *tally = audit->tally;
    for (uint64_t unit = 0, left = tally->finished; left > 0; unit++)
        if (is_finished(tally, unit) && random_below(&random, (uint32_t)left--) < sample) {
            audit->is_drawn[unit] = true;
            sample--;
        }
    draw_whole_terms(audit);
}

/* Returns how many there are. */
static uint64_t describe_draw(const Audit *audit, ktour_error *what)
{
    const Plan *plan = audit->tally->plan;
    ktour_error list = {""};
    uint64_t drawn = 0;
    double work = 0, all_work = 0;
    for (uint64_t unit = 0; unit < plan->unit_count; unit++) {
        all_work += ktour_unit_seconds(plan, unit);
        if (!audit->is_drawn[unit])
            continue;
        work += ktour_unit_seconds(plan, unit);
        if (drawn++ < MOST_NAMED)
            ktour_explain(&list, "%s%s%" PRIu64, list.message, drawn > 1 ? ", " : "", unit);
    }
    if (drawn == plan->unit_count)
        ktour_explain(
            what, drawn == 1 ? "its %" PRIu64 " unit recounted" : "all %" PRIu64 " units recounted",
            drawn);
    else
        ktour_explain(
            what, "%" PRIu64 " of %" PRIu64 " units (%s%s), about %.2g%% of the work, recounted",
            drawn, plan->unit_count, list.message, drawn > MOST_NAMED ? ", ..." : "",
            100 * work / all_work);
    return drawn;
}

ktour_status ktour_verify_units(const Tally *first, uint64_t sample, uint64_t seed,
                                const Settings *settings, char **verdict, ktour_error *error)
{
    const Plan *plan = first->plan;
    Audit audit = {first, settings, calloc(plan->unit_count + 1, sizeof(bool)), {0}};
    if (!audit.is_drawn)
        return OUT_OF_MEMORY(error);
    draw(&audit, sample, (Random){seed});
    ktour_error what = {""};
    ktour_status status = KTOUR_OK;
    if (describe_draw(&audit, &what) == 0 && plan->unit_count > 0)
        status = FAIL(error, KTOUR_INCOMPLETE, "too little is finished to recount any of it");
    if (status == KTOUR_OK && !is_range(plan))
        status = audit_section(&audit, plan, error);
    for (uint32_t i = 0; status == KTOUR_OK && i < plan->range.section_count; i++)
        status = audit_section(&audit, plan->range.sections[i], error);
    free(audit.is_drawn);
    return give_verdict(&audit.checks, what.message, status, verdict, error);
}
