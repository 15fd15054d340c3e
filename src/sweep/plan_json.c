/* Plans as ledgers state them; docs/sweep.md defines the form. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "sweep/plan.h"

enum {
    PLAN_VERSION = 1
};

/* The squares whose moves to the cut's square are made before its layer. */
static json_t *save_among(const SweepPlan *plan, Cut cut)
{
    const Graph *source = plan->graph.source;
    const Vertex own = plan->graph.vertices[cut.vertex].first;
    const Vertex *neighbours = neighbours_of(source, own);
    json_t *among = json_array();
    for (uint32_t i = 0; i < degree_of(source, own); i++)
        if (plan->graph.vertex_of[neighbours[i]] < cut.layer)
            among = json_append(among, json_integer(source->names[neighbours[i]]));
    return among;
}

static json_t *save_branch(const SweepPlan *plan, const CutBranch *branch)
{
    if (branch->parts == 0)
        return json_integer(branch->unit);
    json_t *parts = json_array();
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        parts = json_append(parts, save_branch(plan, &plan->branches[branch->parts + degree]));
    return json_pack(
        "{sI so so}", "square",
        (json_int_t)plan->graph.source->names[plan->graph.vertices[branch->cut.vertex].first],
        "among", save_among(plan, branch->cut), "parts", parts);
}

static json_t *save_starts(const SweepPlan *plan)
{
    const Multigraph *graph = &plan->graph;
    if (!graph->weighs_starts || plan->branch_count == 1)
        return json_null();
    json_t *starts = json_array();
    for (const Orbit *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++)
        if (vertex->start_weight > 0)
            starts = json_append(starts,
                                 json_pack("[II]", (json_int_t)graph->source->names[vertex->first],
                                           (json_int_t)vertex->start_weight * graph->factor));
    return starts;
}

static json_int_t whole(double value)
{
    return llround(fmin(value, 1e15));
}

json_t *ktour_sweep_plan_save(const void *untyped)
{
    const SweepPlan *plan = untyped;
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
    const Vertex vertex =
        is_below(square, NO_SQUARE)
            ? ktour_vertex_named(plan->graph.source, (Square)json_integer_value(square))
            : NO_VERTEX;
    return vertex == NO_VERTEX ? vertex : plan->graph.vertex_of[vertex];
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

ktour_status ktour_sweep_plan_load(const Term *term, const json_t *saved, void **untyped,
                                   ktour_error *error)
{
    SweepPlan *plan = *untyped = NULL;
    const char *way = json_string_value(json_object_get(saved, "way"));
    if (json_integer_value(json_object_get(saved, "version")) != PLAN_VERSION || !way)
        return damaged("a form that this release does not know", error);
    ktour_status status = ktour_sweep_plan_begin(
        term, strcmp(way, "other") == 0 ? OTHER_WAY : USUAL_WAY, UINT64_MAX, &plan, error);
    if (status == KTOUR_OK)
        status = load(plan, saved, error);
    if (status != KTOUR_OK)
        ktour_sweep_plan_free(plan);
    *untyped = status == KTOUR_OK ? plan : NULL;
    return status;
}
