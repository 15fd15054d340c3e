/* Counting again by another route. */
#include "count/count.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "run/run.h"

enum {
    MOST_NAMED = 40 /* units in a verdict */
};

/* An ordered map from each kind of check so far to the set of the names of the terms that had it.
 * It is NULL if memory ran out, which noting a check then reports. */
typedef json_t Checks;

static Text check_text(const Part *first, const Part *second, bool is_twin)
{
    const Engine *engine = second->engine;
    if (strcmp(first->engine->name, engine->name) != 0)
        return ktour_text("the other engine, %s", engine->name);
    return ktour_text("a different %s, %s%s", engine->name,
                      first->engine == engine ? summary_of(second).difference : engine->method,
                      is_twin ? ", unit by unit" : "");
}

/* A name that is there already, as in a range, is not repeated. */
static ktour_status note_check(Checks *checks, Text check, const char *name, Error *error)
{
    if (!json_object_get(checks, check.text) &&
        json_object_set_new(checks, check.text, json_object()) != 0)
        return OUT_OF_MEMORY(error);
    json_t *names = json_object_get(checks, check.text);
    return json_object_set_new(names, name, json_true()) == 0 ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* Each check once, and if there are several, the terms that had it. */
static ktour_status give_verdict(Checks *checks, const char *what, char **verdict, Error *error)
{
    size_t length;
    FILE *out = open_memstream(verdict, &length);
    if (!out)
        return OUT_OF_MEMORY(error);
    fputs(json_object_size(checks) ? what : "nothing to recount: the answer rests on a proof", out);
    const char *check, *name, *joint = "";
    json_t *names, *is_member;
    json_object_foreach(checks, check, names)
    {
        fprintf(out, "%s by %s", joint, check);
        joint = ";";
        size_t named = 0;
        if (json_object_size(checks) > 1)
            json_object_foreach(names, name, is_member)
                fprintf(out, "%c %s", named++ ? ',' : ':', name);
    }
    const bool has_failed = ferror(out);
    return fclose(out) == 0 && !has_failed ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* Some terms of one board, counted again. */
typedef struct {
    const Question *question;
    const Parts *parts;
    mpz_t *sums; /* as an Answer has them */
    /* Unless NULL, the units of the one part are compared in their place: those that are drawn. */
    const uint64_t *signatures;
    const bool *is_drawn;
    Checks *checks;
    Plan plan;
    Tally tally;
} Recount;

static ktour_status add_checks(const Recount *recount, const Settings *settings, Section **section,
                               Error *error)
{
    const bool is_twin = recount->signatures != NULL;
    TRY(ktour_section_new(recount->question, section, error));
    for (uint32_t i = 0; i < recount->parts->count; i++) {
        const Part *first = recount->parts->at[i];
        TRY(ktour_add_check(*section, first, is_twin, settings, error));
        TRY(note_check(recount->checks, check_text(first, (*section)->parts.at[i], is_twin),
                       first->name, error));
    }
    return KTOUR_OK;
}

static ktour_status compare_sums(const Recount *recount, Error *error)
{
    for (uint32_t i = 0; i < recount->parts->count; i++) {
        const Part *part = recount->parts->at[i];
        const mpz_srcptr first = recount->sums[part->first_sum], second = recount->tally.sums[i];
        if (mpz_cmp(first, second) == 0)
            continue;
        char counts[256];
        gmp_snprintf(counts, sizeof counts, "%Zd, then %Zd", first, second);
        return FAIL(error, KTOUR_FAILURE, "the two counts of \"%s\" disagree: %s", part->name,
                    counts);
    }
    return KTOUR_OK;
}

static ktour_status compare_units(const Recount *recount, Error *error)
{
    const Part *part = recount->parts->at[0];
    for (uint64_t unit = 0; unit < part->unit_count; unit++)
        if (recount->is_drawn[unit] && recount->signatures[unit] != recount->tally.signatures[unit])
            return FAIL(error, KTOUR_FAILURE, "the two counts of unit %" PRIu64 " disagree",
                        part->first_unit + unit);
    return KTOUR_OK;
}

static ktour_status count_again(Recount *recount, const Settings *settings, Error *error)
{
    Section *section;
    const ktour_status status = add_checks(recount, settings, &section, error);
    TRY(ktour_plan_add(&recount->plan, section, status, error));
    TRY(ktour_plan_number_units(&recount->plan, error));
    TRY(ktour_tally_init(&recount->tally, &recount->plan, error));
    for (uint64_t unit = 0; recount->signatures && unit < recount->plan.unit_count; unit++)
        if (!recount->is_drawn[unit])
            leave_out(&recount->tally, unit);
    TRY(about("", "in the recount",
              ktour_run(&(CountRun){&recount->tally, settings, .is_recount = true}, error), error));
    return recount->signatures ? compare_units(recount, error) : compare_sums(recount, error);
}

static ktour_status run_recount(Recount recount, Settings settings, Error *error)
{
    settings.ledger = NULL;
    settings.has_depth = false;
    settings.statistics = NULL;
    const ktour_status status = count_again(&recount, &settings, error);
    ktour_tally_free(&recount.tally);
    ktour_plan_free(&recount.plan);
    return status;
}

ktour_status ktour_verify(const Answer *first, const Settings *settings, char **verdict,
                          Error *error)
{
    const Recount recount = {&first->question, &first->section->parts, first->sums,
                             .checks = json_object()};
    ktour_status status = run_recount(recount, *settings, error);
    if (status == KTOUR_OK)
        status = give_verdict(recount.checks, "recounted", verdict, error);
    json_decref(recount.checks);
    return status;
}

/* Some of the finished units of a tally. */
typedef struct {
    const Tally *tally;
    const Settings *settings;
    bool *is_drawn;
    Checks *checks;
} Audit;

static bool is_any_drawn(const Audit *audit, const Part *part)
{
    return memchr(audit->is_drawn + part->first_unit, 1, part->unit_count) != NULL;
}

/* A part whose engine has no twin is recounted whole, for the section's board of that index. */
static ktour_status audit_term(Audit *audit, const Section *section, Part *part, uint32_t index,
                               Error *error)
{
    const Tally *tally = audit->tally;
    const Question question = ktour_question_of(section, &tally->plan->sizes, index);
    const bool by_unit = part->engine->twin && part->unit_count > 1;
    const Recount recount = {&question,
                             &(Parts){&part, 1, 1},
                             tally->sums + index,
                             by_unit ? tally->signatures + part->first_unit : NULL,
                             audit->is_drawn + part->first_unit,
                             .checks = audit->checks};
    const ktour_status status = run_recount(recount, *audit->settings, error);
    const Board *board = &question.problem.board;
    return tally->plan->range
               ? about("", ktour_text("%" PRIu32 "x%" PRIu32, board->rows, board->cols).text,
                       status, error)
               : status;
}

/* A term without units is said to be 0, which needs a check too. */
static ktour_status audit_section(Audit *audit, const Section *section, Error *error)
{
    for (uint32_t i = 0; i < section->parts.count; i++) {
        Part *part = section->parts.at[i];
        for (uint32_t index = 0; index < section->boards; index++)
            if (section->boards > 1 ? audit->is_drawn[part->first_unit + index]
                                    : part->unit_count == 0 || is_any_drawn(audit, part))
                TRY(audit_term(audit, section, part, index, error));
    }
    return KTOUR_OK;
}

/* The units of a plain sweep of format 1 can be checked only together, and so only if all are in.
 */
static void draw_whole_terms(Audit *audit)
{
    const Plan *plan = audit->tally->plan;
    for (uint32_t i = 0; i < plan->parts.count; i++) {
        const Part *part = plan->parts.at[i];
        bool *is_drawn = audit->is_drawn + part->first_unit;
        if (part->engine->twin || part->threading == CHAINED_UNITS)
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
static uint64_t describe_draw(const Audit *audit, Text *what)
{
    const Plan *plan = audit->tally->plan;
    Text list = {""};
    uint64_t drawn = 0;
    double work = 0, all_work = 0;
    for (uint64_t unit = 0; unit < plan->unit_count; unit++) {
        all_work += ktour_unit_seconds(plan, unit);
        if (!audit->is_drawn[unit])
            continue;
        work += ktour_unit_seconds(plan, unit);
        if (drawn++ < MOST_NAMED)
            ktour_append(&list, "%s%" PRIu64, drawn > 1 ? ", " : "", unit);
    }
    if (drawn == plan->unit_count)
        *what = ktour_text(drawn == 1 ? "its %" PRIu64 " unit recounted"
                                      : "all %" PRIu64 " units recounted",
                           drawn);
    else
        *what = ktour_text(
            "%" PRIu64 " of %" PRIu64 " units (%s%s), about %.2g%% of the work, recounted", drawn,
            plan->unit_count, list.text, drawn > MOST_NAMED ? ", ..." : "", 100 * work / all_work);
    return drawn;
}

ktour_status ktour_verify_units(const Tally *first, uint64_t sample, uint64_t seed,
                                const Settings *settings, char **verdict, Error *error)
{
    const Plan *plan = first->plan;
    Audit audit = {first, settings, calloc(plan->unit_count + 1, sizeof(bool)), NULL};
    if (!audit.is_drawn)
        return OUT_OF_MEMORY(error);
    draw(&audit, sample, (Random){seed});
    audit.checks = json_object();
    Text what = {""};
    ktour_status status = KTOUR_OK;
    if (describe_draw(&audit, &what) == 0 && plan->unit_count > 0)
        status = FAIL(error, KTOUR_INCOMPLETE, "too little is finished to recount any of it");
    for (size_t i = 0; status == KTOUR_OK && i < plan->section_count; i++)
        status = audit_section(&audit, plan->sections[i], error);
    if (status == KTOUR_OK)
        status = give_verdict(audit.checks, what.text, verdict, error);
    json_decref(audit.checks);
    free(audit.is_drawn);
    return status;
}
