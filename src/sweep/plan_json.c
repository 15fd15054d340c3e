/* Plans as ledgers state them; docs/sweep.md defines the form. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sweep/plan.h"

enum {
    PLAN_VERSION = 1
};

/* Takes over both references; NULL if either is, or if memory runs out. */
static json_t *appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* The squares whose moves to the cut's square are made before its layer. */
static json_t *save_among(const SweepPlan *plan, Cut cut)
{
    Square neighbours[MAX_MOVES];
    const uint32_t count =
        ktour_neighbours(&plan->board, plan->graph.vertices[cut.vertex].square, neighbours);
    json_t *among = json_array();
    for (uint32_t i = 0; i < count; i++)
        if (plan->graph.vertex_of[neighbours[i]] < cut.layer)
            among = appended(among, json_integer(neighbours[i]));
    return among;
}

static json_t *save_branch(const SweepPlan *plan, const Branch *branch)
{
    if (branch->parts == 0)
        return json_integer(branch->unit);
    json_t *parts = json_array();
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        parts = appended(parts, save_branch(plan, &plan->branches[branch->parts + degree]));
    return json_pack("{sI so so}", "square",
                     (json_int_t)plan->graph.vertices[branch->cut.vertex].square, "among",
                     save_among(plan, branch->cut), "parts", parts);
}

static json_t *save_starts(const SweepPlan *plan)
{
    const Graph *graph = &plan->graph;
    if (!graph->weighs_starts || plan->branch_count == 1)
        return json_null();
    json_t *starts = json_array();
    for (const Vertex *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++)
        if (vertex->start_weight > 0)
            starts = appended(starts, json_pack("[II]", (json_int_t)vertex->square,
                                                (json_int_t)vertex->start_weight * graph->factor));
    return starts;
}

static json_int_t whole(double value)
{
    return llround(fmin(value, 1e15));
}

json_t *ktour_sweep_plan_save(const SweepPlan *plan)
{
    return json_pack("{si ss sI so so s{sI sI sI}}", "version", PLAN_VERSION, "way",
                     plan->other_way ? "other" : "usual", "units", (json_int_t)plan->unit_count,
                     "starts", save_starts(plan), "tree", save_branch(plan, plan->branches), "cost",
                     "ms", whole(1000 * plan->cost.seconds), "unit_ms",
                     whole(1000 * plan->cost.unit_seconds), "unit_bytes",
                     whole(plan->cost.unit_bytes));
}

static ktour_status damaged(const char *what, ktour_error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "the sweep's plan has %s", what);
}

static bool is_below(const json_t *number, uint32_t bound)
{
    return json_is_integer(number) && json_integer_value(number) >= 0 &&
           json_integer_value(number) < bound;
}

static uint32_t vertex_named(const SweepPlan *plan, const json_t *square)
{
    return is_below(square, board_area(&plan->board))
               ? plan->graph.vertex_of[json_integer_value(square)]
               : NO_VERTEX;
}

static bool load_cut(const SweepPlan *plan, const json_t *saved, Cut *cut)
{
    const json_t *among = json_object_get(saved, "among");
    *cut = (Cut){.vertex = vertex_named(plan, json_object_get(saved, "square"))};
    for (size_t i = 0; i < json_array_size(among); i++) {
        const uint32_t vertex = vertex_named(plan, json_array_get(among, i));
        if (vertex != NO_VERTEX && vertex >= cut->layer)
            cut->layer = vertex + 1;
    }
    return cut->vertex != NO_VERTEX && plan->graph.size > 2 &&
           is_in_frontier(&plan->graph, cut->vertex, cut->layer);
}

static ktour_status load_branch(SweepPlan *plan, const json_t *saved, uint32_t branch,
                                uint32_t depth, ktour_error *error)
{
    if (is_below(saved, plan->unit_count)) {
        plan->branches[branch].unit = (uint32_t)json_integer_value(saved);
        return KTOUR_OK;
    }
    if (depth == MAX_CUTS || plan->branch_count + DEGREES > MAX_BRANCHES)
        return damaged("too many cuts", error);
    if (!load_cut(plan, saved, &plan->branches[branch].cut))
        return damaged("a branch that is neither a unit nor a cut of this board", error);
    TRY(ktour_sweep_plan_fork(plan, branch, error));
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        TRY(load_branch(plan, json_array_get(json_object_get(saved, "parts"), degree),
                        plan->branches[branch].parts + degree, depth + 1, error));
    return KTOUR_OK;
}

static double load_figure(const json_t *saved, const char *name)
{
    return fmax(0, json_number_value(json_object_get(json_object_get(saved, "cost"), name)));
}

/* Whatever was not read is checked by writing the plan out again. */
static ktour_status load(SweepPlan *plan, const json_t *saved, ktour_error *error)
{
    const json_t *units = json_object_get(saved, "units");
    if (!is_below(units, MAX_BRANCHES))
        return damaged("no fitting number of units", error);
    plan->unit_count = (uint32_t)json_integer_value(units);
    TRY(load_branch(plan, json_object_get(saved, "tree"), 0, 0, error));
    plan->cost = (SweepCost){load_figure(saved, "ms") / 1000, load_figure(saved, "unit_ms") / 1000,
                             load_figure(saved, "unit_bytes")};
    json_t *again = ktour_sweep_plan_save(plan);
    if (!again)
        return OUT_OF_MEMORY(error);
    const bool same = json_equal(saved, again);
    json_decref(again);
    return same ? KTOUR_OK : damaged("fields that do not fit this problem", error);
}

ktour_status ktour_sweep_plan_load(const Term *term, const json_t *saved, SweepPlan **plan,
                                   ktour_error *error)
{
    *plan = NULL;
    const char *way = json_string_value(json_object_get(saved, "way"));
    if (json_integer_value(json_object_get(saved, "version")) != PLAN_VERSION || !way)
        return damaged("a form that this release does not know", error);
    ktour_status status =
        ktour_sweep_plan_begin(term, strcmp(way, "other") == 0, UINT64_MAX, plan, error);
    if (status == KTOUR_OK)
        status = load(*plan, saved, error);
    if (status != KTOUR_OK) {
        ktour_sweep_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}
