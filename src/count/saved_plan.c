#include "count/saved_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "board/board_json.h"

static json_t *save_squares(const Square *squares, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        array = json_append(array, json_integer(squares[i]));
    return array;
}

static json_t *save_square(Square square)
{
    return square == NO_SQUARE ? json_null() : json_integer(square);
}

static int by_number(const void *a, const void *b)
{
    return (*(const Square *)a > *(const Square *)b) - (*(const Square *)a < *(const Square *)b);
}

/* Sorted, so that the order of removal does not make another problem. */
static json_t *save_holes(const Board *board)
{
    Square *holes = malloc((board->hole_count + 1) * sizeof *holes);
    if (!holes)
        return NULL;
    for (uint32_t i = 0; i < board->hole_count; i++)
        holes[i] = board->holes[i];
    qsort(holes, board->hole_count, sizeof *holes, by_number);
    json_t *array = save_squares(holes, board->hole_count);
    free(holes);
    return array;
}

static json_t *save_clues(const Problem *problem)
{
    json_t *clues = json_array();
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        if (problem->clues[step] != NO_SQUARE)
            clues = json_append(clues, json_pack("[ii]", (int)step + 1, (int)problem->clues[step]));
    return clues;
}

/* Each only where it applies: versions that lack one refuse a problem with a field too many. */
static json_t *add_choices(json_t *saved, const Question *question)
{
    const Problem *problem = &question->problem;
    if (problem->symmetry != IDENTITY)
        saved = json_put(saved, "symmetry", json_string(symmetry_name(problem)));
    if (problem->clues)
        saved = json_put(saved, "clues", save_clues(problem));
    return question->by_symmetry ? json_put(saved, "by_symmetry", json_true()) : saved;
}

json_t *ktour_question_save(const Question *question)
{
    const Problem *problem = &question->problem;
    const Board *board = &problem->board;
    json_t *saved = json_put(ktour_board_save(board, true), "holes", save_holes(board));
    saved = json_put(saved, "kind", json_string(ktour_kind_name(problem->kind)));
    saved = json_put(saved, "prefix", save_squares(problem->prefix, problem->prefix_length));
    saved = json_put(saved, "end", save_square(problem->end));
    saved = json_put(saved, "by_start", json_boolean(question->by_start));
    return add_choices(json_put(saved, "classes", json_boolean(question->classes)), question);
}

static json_t *save_part(const Part *part)
{
    json_t *saved = json_pack("{ss ss so si ss so}", "name", part->name, "kind",
                              ktour_kind_name(part->term.kind), "start", save_square(part->start),
                              "symmetry", part->term.symmetry, "engine", part->engine->name,
                              "units", part->engine->save(part->plan));
    const Symmetry second = part->term.second;
    return second == IDENTITY ? saved : json_put(saved, "second", json_integer(second));
}

json_t *ktour_plan_save(const Plan *plan)
{
    json_t *terms = json_array();
    for (uint32_t i = 0; i < plan->part_count; i++)
        terms = json_append(terms, save_part(plan->parts[i]));
    return json_pack("{so s{sI so}}", "problem", ktour_question_save(&plan->question), "plan",
                     "unit_count", (json_int_t)plan->unit_count, "terms", terms);
}

static ktour_status malformed(const char *what, ktour_error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "its %s is malformed", what);
}

static bool load_kind(const char *name, TourKind *kind)
{
    for (*kind = TOUR_OPEN; *kind <= TOUR_STRICTLY_OPEN; ++*kind)
        if (strcmp(name, ktour_kind_name(*kind)) == 0)
            return true;
    return false;
}

/* A square that is no hole, or null. */
static bool load_square(const Board *board, const json_t *saved, Square *square)
{
    const json_int_t number = json_is_integer(saved) ? json_integer_value(saved) : -1;
    *square = number >= 0 && number < board_area(board) ? (Square)number : NO_SQUARE;
    return *square == NO_SQUARE ? json_is_null(saved) : !is_hole(board, *square);
}

static ktour_status load_prefix(Problem *problem, const json_t *saved, ktour_error *error)
{
    const size_t length = json_array_size(saved);
    if (length == 0)
        return KTOUR_OK;
    Square *prefix = malloc(length * sizeof *prefix);
    if (!prefix)
        return OUT_OF_MEMORY(error);
    bool sound = true;
    for (size_t i = 0; sound && i < length; i++)
        sound = load_square(&problem->board, json_array_get(saved, i), &prefix[i]) &&
                prefix[i] != NO_SQUARE;
    const ktour_status status =
        sound ? ktour_problem_set_prefix(problem, prefix, (uint32_t)length, error)
              : malformed("prefix", error);
    free(prefix);
    return status;
}

static ktour_status load_clues(Problem *problem, const json_t *saved, ktour_error *error)
{
    TRY(ktour_check_counted_area(&problem->board, error));
    const uint32_t area = board_area(&problem->board);
    uint32_t *steps = calloc(area, sizeof *steps);
    if (!steps)
        return OUT_OF_MEMORY(error);
    bool sound = json_is_array(saved);
    for (size_t i = 0; sound && i < json_array_size(saved); i++) {
        int step, square;
        sound = json_unpack(json_array_get(saved, i), "[ii!]", &step, &square) == 0 && step > 0 &&
                square >= 0 && (uint32_t)square < area && !steps[square];
        if (sound)
            steps[square] = (uint32_t)step;
    }
    const ktour_status status =
        sound ? ktour_problem_set_clues(problem, steps, error) : malformed("list of clues", error);
    free(steps);
    return status;
}

static ktour_status load_symmetry(Problem *problem, const char *name, ktour_error *error)
{
    for (const Subgroup *group = ktour_subgroups; group->second == IDENTITY; group++)
        if (strcmp(name, group->name) == 0) {
            problem->symmetry = group->first;
            return KTOUR_OK;
        }
    return malformed("symmetry", error);
}

ktour_status ktour_question_load(Question *question, json_t *saved, ktour_error *error)
{
    enum {
        FIELDS = 6 /* beside the board's; one that is unknown might change the problem */
    };
    int by_start, classes, by_symmetry = false;
    const char *kind, *symmetry = NULL;
    json_t *holes, *prefix, *end, *clues = NULL;
    size_t board_fields;
    *question = (Question){.problem.end = NO_SQUARE};
    Problem *problem = &question->problem;
    TRY(ktour_board_load(&problem->board, saved, &board_fields, error));
    if (json_unpack(saved, "{so ss so so sb sb s?s s?o s?b}", "holes", &holes, "kind", &kind,
                    "prefix", &prefix, "end", &end, "by_start", &by_start, "classes", &classes,
                    "symmetry", &symmetry, "clues", &clues, "by_symmetry", &by_symmetry) != 0 ||
        json_object_size(saved) !=
            board_fields + FIELDS + (symmetry != NULL) + (clues != NULL) + (by_symmetry != 0) ||
        by_symmetry > classes || !json_is_array(holes) || !json_is_array(prefix))
        return malformed("problem", error);
    Square square;
    for (size_t i = 0; i < json_array_size(holes); i++) {
        if (!load_square(&problem->board, json_array_get(holes, i), &square) || square == NO_SQUARE)
            return malformed("list of holes", error);
        TRY(ktour_board_remove(&problem->board, square, error));
    }
    if (!load_kind(kind, &problem->kind) || !load_square(&problem->board, end, &square))
        return malformed("problem", error);
    TRY(load_prefix(problem, prefix, error));
    TRY(ktour_problem_set_end(problem, square, error));
    TRY(symmetry ? load_symmetry(problem, symmetry, error) : KTOUR_OK);
    TRY(clues ? load_clues(problem, clues, error) : KTOUR_OK);
    question->by_symmetry = by_symmetry;
    question->by_start = by_start;
    question->classes = classes;
    return ktour_question_check(question, error);
}

/* Whether the term is one that totals.c knows what to do with. */
static bool belongs(const Question *question, TourKind kind, Square start, int symmetry, int second)
{
    const Problem *problem = &question->problem;
    if (symmetry == ktour_acting_symmetry(&problem->board, problem->symmetry) && second == IDENTITY)
        return (kind != TOUR_STRICTLY_OPEN || symmetry != IDENTITY) &&
               (start != NO_SQUARE) == ktour_is_by_start(question, kind);
    return start == NO_SQUARE && (uint32_t)(symmetry | second) < MAX_SYMMETRIES &&
           ktour_needs_symmetric(question, kind, (Symmetry)symmetry, (Symmetry)second);
}

static ktour_status load_part(Plan *plan, json_t *saved, ktour_error *error)
{
    const char *name, *kind_name, *engine;
    json_t *saved_start, *units;
    int symmetry, second = IDENTITY;
    TourKind kind;
    Square start;
    if (json_unpack(saved, "{ss ss so si ss so s?i}", "name", &name, "kind", &kind_name, "start",
                    &saved_start, "symmetry", &symmetry, "engine", &engine, "units", &units,
                    "second", &second) != 0 ||
        !load_kind(kind_name, &kind) ||
        !load_square(&plan->question.problem.board, saved_start, &start) ||
        !belongs(&plan->question, kind, start, symmetry, second))
        return malformed("plan", error);
    TRY(ktour_plan_add(plan, kind, start, (Symmetry)symmetry, (Symmetry)second, error));
    Part *part = plan->parts[plan->part_count - 1];
    if (strcmp(name, part->name) != 0)
        return malformed("plan", error);
    const Engine *const engines[] = {&ktour_solver, &ktour_backtracker, &ktour_halves,
                                     &ktour_plain_sweep};
    for (size_t i = 0; i < LENGTH_OF(engines); i++)
        if (strcmp(engine, engines[i]->name) == 0 &&
            (!engines[i]->recognises || engines[i]->recognises(units))) {
            part->engine = engines[i];
            return part->engine->load(&part->term, units, &part->plan, error);
        }
    return FAIL(error, KTOUR_BAD_INPUT, "its engine '%.20s' is unknown to this version", engine);
}

ktour_status ktour_plan_load(Plan *plan, const json_t *saved, ktour_error *error)
{
    *plan = (Plan){0};
    TRY(ktour_question_load(&plan->question, json_object_get(saved, "problem"), error));
    json_int_t unit_count;
    json_t *terms;
    if (json_unpack(json_object_get(saved, "plan"), "{sI so}", "unit_count", &unit_count, "terms",
                    &terms) != 0 ||
        !json_is_array(terms))
        return malformed("plan", error);
    if (json_array_size(terms) > 0)
        TRY(ktour_plan_graph(plan, error));
    for (size_t i = 0; i < json_array_size(terms); i++)
        TRY(load_part(plan, json_array_get(terms, i), error));
    TRY(ktour_plan_number_units(plan, error));
    if (plan->unit_count != (uint64_t)unit_count)
        return FAIL(error, KTOUR_BAD_INPUT, "its plan states %lld units but has %llu",
                    (long long)unit_count, (unsigned long long)plan->unit_count);
    return KTOUR_OK;
}
