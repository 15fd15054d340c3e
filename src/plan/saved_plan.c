#include "plan/saved_plan.h"

#include <string.h>

#include "base/json.h"
#include "plan/planner.h"
#include "plan/terms.h"
#include "text/characters.h"

static const Engine *const ENGINES[] = {&ktour_solver, &ktour_backtracker, &ktour_halves,
                                        &ktour_plain_sweep};

static json_t *save_part(const Part *part)
{
    json_t *saved = json_pack(
        "{ss ss so si ss so}", "name", part->name, "kind", ktour_kind_name(part->term.kind),
        "start", ktour_square_save(part->start), "symmetry", part->term.symmetry, "engine",
        part->engine->name, "units", part->engine->save(part->plan));
    const Symmetry second = part->term.second;
    return second == IDENTITY ? saved : json_put(saved, "second", json_integer(second));
}

/* A sweep for many lengths is stated by their number, with no terms. */
static json_t *save_section(const Section *section)
{
    json_t *terms = json_array();
    uint64_t units = 0;
    for (uint32_t i = 0; section->boards == 1 && i < section->parts.count; i++) {
        terms = json_append(terms, save_part(section->parts.at[i]));
        units += section->parts.at[i]->unit_count;
    }
    json_t *saved =
        json_pack("{so s{sI so so*}}", "problem", ktour_question_save(&section->question), "plan",
                  "unit_count", (json_int_t)units, "terms", terms, "open_only",
                  section->question.open_only ? json_true() : NULL);
    return section->boards > 1 ? json_put(saved, "lengths", json_integer(section->boards)) : saved;
}

json_t *ktour_plan_save(const Plan *plan)
{
    if (plan->stated)
        return json_pack("{so sO}", "problem",
                         plan->range ? json_incref(plan->range)
                                     : ktour_question_save(&plan->sections[0]->question),
                         "plan", plan->stated);
    if (!plan->range)
        return save_section(plan->sections[0]);
    json_t *sections = json_array();
    for (size_t i = 0; i < plan->section_count; i++)
        sections = json_append(sections, save_section(plan->sections[i]));
    return json_pack("{sO s{sI sI so}}", "problem", plan->range, "plan", "unit_count",
                     (json_int_t)plan->unit_count, "first_board", (json_int_t)plan->first_board,
                     "sections", sections);
}

static bool has_key(const Part *part, TermKey key)
{
    return part->term.kind == key.kind && part->start == key.start &&
           part->term.symmetry == key.symmetry && part->term.second == key.second;
}

/* The section has every term of its question. This one takes its place after those `loaded`. */
static ktour_status load_part(Section *section, uint32_t loaded, json_t *saved, uint64_t memory,
                              Error *error)
{
    const char *name, *kind, *engine;
    json_t *start, *units;
    int symmetry, second = IDENTITY;
    if (json_unpack(saved, "{ss ss so si ss so s?i}", "name", &name, "kind", &kind, "start", &start,
                    "symmetry", &symmetry, "engine", &engine, "units", &units, "second",
                    &second) != 0 ||
        (uint32_t)(symmetry | second) >= MAX_SYMMETRIES)
        return malformed("plan", error);
    TermKey key = {.symmetry = (Symmetry)symmetry, .second = (Symmetry)second};
    if (!ktour_kind_load(kind, &key.kind) ||
        !ktour_square_load(&section->question.problem.board, start, &key.start))
        return malformed("plan", error);
    Parts *parts = &section->parts;
    uint32_t place = 0;
    while (place < parts->count && !has_key(parts->at[place], key))
        place++;
    if (place < loaded || place == parts->count)
        return FAIL(error, KTOUR_BAD_INPUT, "its plan has the term \"%.60s\"%s", name,
                    place < loaded ? " twice" : ", which is no part of the answer");
    swap_parts(parts, loaded, place);
    Part *part = parts->at[loaded];
    if (strcmp(name, part->name) != 0)
        return malformed("plan", error);
    for (size_t i = 0; i < LENGTH_OF(ENGINES); i++)
        if (strcmp(engine, ENGINES[i]->name) == 0 && json_object_get(units, ENGINES[i]->field)) {
            part->engine = ENGINES[i];
            return part->engine->load(&part->term, units, memory, &part->plan, error);
        }
    return FAIL(error, KTOUR_BAD_INPUT,
                "its engine '%.20s', or the form of its units, is unknown to this version", engine);
}

/* A plan may have a term that is 0, since its version may have lacked the proof. */
static ktour_status load_parts(Section *section, const json_t *terms, uint64_t memory, Error *error)
{
    if (!json_is_array(terms))
        return malformed("plan", error);
    TRY(ktour_seek_proof(section, error));
    if (is_proved(section) && json_array_size(terms) == 0)
        return KTOUR_OK;
    TRY(ktour_add_every_term(section, UINT64_MAX, NULL, error));
    uint32_t loaded = 0;
    for (; loaded < json_array_size(terms); loaded++)
        TRY(load_part(section, loaded, json_array_get(terms, loaded), memory, error));
    TRY(ktour_drop_zero_terms(section, loaded, NULL, error));
    if (section->parts.count > loaded)
        return FAIL(error, KTOUR_BAD_INPUT, "its plan lacks the term \"%s\"",
                    section->parts.at[loaded]->name);
    return KTOUR_OK;
}

/* Whether a section asks what the range does, of its next board. Only what depends on the size may
 * differ. */
static bool is_next_question(const Plan *plan, const Board *board, json_t *section)
{
    json_t *last = json_object_get(json_object_get(plan->range, "range"), "last"), *value;
    const uint64_t boards = ktour_sizes_count(&plan->sizes);
    const bool is_first = plan->past_board == 0, is_last = plan->past_board + 1 == boards;
    const char *key;
    json_object_foreach(section, key, value)
    {
        const bool may_differ =
            !is_first && !is_last &&
            ktour_is_one_of(key, strlen(key), "rows cols holes prefix end require forbid ");
        if (!may_differ && !json_equal(value, json_object_get(is_last ? last : plan->range, key)))
            return false;
    }
    uint64_t rows, cols;
    ktour_size_at(&plan->sizes, plan->past_board, &rows, &cols);
    return plan->past_board < boards && board->rows == rows && board->cols == cols &&
           json_object_size(section) + 1 == json_object_size(plan->range);
}

/* The caller frees the question's problem. */
static ktour_status load_section(Plan *plan, const json_t *saved, uint64_t memory,
                                 Question *question, Error *error)
{
    json_t *problem = json_object_get(saved, "problem");
    const json_t *stated = json_object_get(saved, "plan"),
                 *lengths = json_object_get(saved, "lengths");
    TRY(ktour_question_load(question, problem, error));
    question->open_only = json_is_true(json_object_get(stated, "open_only"));
    if (plan->range && !is_next_question(plan, &question->problem.board, problem))
        return malformed("range of boards", error);
    if (!lengths) {
        Section *section;
        ktour_status status = ktour_section_new(question, &section, error);
        if (status == KTOUR_OK)
            status = load_parts(section, json_object_get(stated, "terms"), memory, error);
        return ktour_plan_add(plan, section, status, error);
    }
    const json_int_t count = json_integer_value(lengths);
    if (count < 2 || (uint64_t)count > ktour_sizes_count(&plan->sizes) - plan->past_board ||
        !ktour_lengths_share_a_sweep(question, plan))
        return malformed("range of boards", error);
    return ktour_plan_some_lengths(plan, question, (uint32_t)count, UINT64_MAX / 2, &(Control){0},
                                   error);
}

ktour_status ktour_plan_load(Plan *plan, const json_t *saved, uint64_t memory, Error *error)
{
    json_t *problem = json_object_get(saved, "problem"), *sections = NULL;
    json_int_t unit_count;
    int first_board = 0;
    *plan = (Plan){.stated = json_incref(json_object_get(saved, "plan"))};
    if (json_unpack(plan->stated, "{sI s?i s?o}", "unit_count", &unit_count, "first_board",
                    &first_board, "sections", &sections) != 0)
        return malformed("plan", error);
    if (!ktour_sizes_load(&plan->sizes, problem) || first_board < 0 ||
        plan->sizes.is_range != (json_array_size(sections) > 0))
        return malformed("range of boards", error);
    plan->range = plan->sizes.is_range ? json_incref(problem) : NULL;
    plan->first_board = plan->past_board = (uint64_t)first_board;
    for (size_t i = 0; i < (plan->range ? json_array_size(sections) : 1); i++) {
        Question question;
        const ktour_status status = load_section(
            plan, plan->range ? json_array_get(sections, i) : saved, memory, &question, error);
        ktour_problem_free(&question.problem);
        TRY(status);
    }
    TRY(ktour_plan_number_units(plan, error));
    if (plan->unit_count != (uint64_t)unit_count)
        return FAIL(error, KTOUR_BAD_INPUT, "its plan states %lld units but has %llu",
                    (long long)unit_count, (unsigned long long)plan->unit_count);
    return KTOUR_OK;
}
