/* Plans as ledgers state them; docs/ledger.md defines the form. Only those of format 1 have cuts.
 */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/json.h"
#include "sweep/plan.h"

enum {
    PLAN_VERSION = 1
};

static json_int_t whole(double value)
{
    return llround(fmin(value, 1e15));
}

json_t *ktour_sweep_plan_save(const void *untyped)
{
    const SweepPlan *plan = untyped;
    INVARIANT(plan->branch_count == 1);
    return json_pack("{si ss si sn si s{sI sI sI}}", "version", PLAN_VERSION, "way",
                     plan->other_way ? "other" : "usual", "units", 1, "starts", "tree", 0, "cost",
                     "ms", whole(1000 * plan->cost.seconds), "unit_ms",
                     whole(1000 * plan->cost.unit_seconds), "unit_bytes",
                     whole(plan->cost.unit_bytes));
}

static uint32_t vertex_named(const Multigraph *graph, const json_t *square)
{
    const Vertex vertex = ktour_vertex_named(graph->source, json_index(square));
    return vertex == NO_VERTEX ? NO_ORBIT : graph->quotient.orbit_of[vertex];
}

/* It is `among` just those neighbours of its square whose moves are made before its layer. */
static bool load_cut(const Multigraph *graph, const json_t *square, const json_t *among, Cut *cut)
{
    *cut = (Cut){.vertex = vertex_named(graph, square)};
    for (size_t i = 0; i < json_array_size(among); i++) {
        const uint32_t vertex = vertex_named(graph, json_array_get(among, i));
        if (vertex != NO_ORBIT && vertex >= cut->layer)
            cut->layer = vertex + 1;
    }
    if (cut->vertex == NO_ORBIT || graph->size <= 2 ||
        !is_in_frontier(graph, cut->vertex, cut->layer))
        return false;
    const Square *names = graph->source->names;
    const Vertex own = graph->vertices[cut->vertex].first,
                 *other = neighbours_of(graph->source, own);
    size_t listed = 0;
    for (uint32_t i = degree_of(graph->source, own); i > 0; i--, other++)
        if (graph->quotient.orbit_of[*other] < cut->layer &&
            json_index(json_array_get(among, listed++)) != names[*other])
            return false;
    return listed == json_array_size(among) && json_integer_value(square) == names[own];
}

static ktour_status load_branch(SweepPlan *plan, json_t *saved, uint32_t branch, Piece piece,
                                Error *error)
{
    const bool is_leaf = json_index(saved) < plan->unit_count;
    plan->branches[branch] = (CutBranch){is_leaf ? json_index(saved) : NO_UNIT, piece};
    if (is_leaf)
        return KTOUR_OK;
    const uint32_t first = plan->branch_count;
    if (piece.count == MAX_CUTS || first + DEGREES > MAX_BRANCHES)
        return damaged_sweep("too many cuts", error);
    Cut *cut = &piece.cuts[piece.count++];
    json_t *square, *among, *parts[DEGREES];
    if (json_unpack(saved, "{so so s[ooo!] !}", "square", &square, "among", &among, "parts", parts,
                    parts + 1, parts + 2) != 0 ||
        !load_cut(&plan->graph, square, among, cut))
        return damaged_sweep("a branch that is neither a unit nor a cut of this board", error);
    RESERVE(plan->branches, plan->branch_capacity, first + DEGREES, error);
    plan->branch_count += DEGREES;
    for (; cut->degree < DEGREES; cut->degree++)
        TRY(load_branch(plan, parts[cut->degree], first + cut->degree, piece, error));
    return KTOUR_OK;
}

/* Where one start stands for others, the units of a cut plan depend on which one does. */
static bool has_own_starts(const SweepPlan *plan, const json_t *starts)
{
    const Multigraph *graph = &plan->graph;
    if (!graph->weighs_starts || plan->branch_count == 1)
        return json_is_null(starts);
    size_t listed = 0;
    json_int_t square, weight;
    for (const Orbit *vertex = graph->vertices; vertex < graph->vertices + graph->size; vertex++)
        if (vertex->start_weight > 0 &&
            (json_unpack(json_array_get(starts, listed++), "[II!]", &square, &weight) != 0 ||
             square != graph->source->names[vertex->first] ||
             weight != (json_int_t)vertex->start_weight * graph->factor))
            return false;
    return listed == json_array_size(starts);
}

ktour_status ktour_sweep_plan_load(const Term *term, json_t *saved, uint64_t memory, void **made,
                                   Error *error)
{
    (void)memory;
    *made = NULL;
    int version;
    const char *way;
    json_t *units, *starts, *tree;
    SweepCost cost;
    if (json_unpack(saved, "{si ss so so so s{sF sF sF} !}", "version", &version, "way", &way,
                    "units", &units, "starts", &starts, "tree", &tree, "cost", "ms", &cost.seconds,
                    "unit_ms", &cost.unit_seconds, "unit_bytes", &cost.unit_bytes) != 0 ||
        version != PLAN_VERSION || (strcmp(way, "usual") != 0 && strcmp(way, "other") != 0) ||
        json_index(units) == 0 || json_index(units) >= MAX_BRANCHES)
        return damaged_sweep("a form that this release does not know", error);
    TRY(ktour_sweep_plan_begin(term, *way == 'o' ? OTHER_WAY : USUAL_WAY, UINT64_MAX, made, error));
    SweepPlan *plan = *made;
    plan->unit_count = json_index(units);
    plan->cost = (SweepCost){fmax(cost.seconds, 0) / 1000, fmax(cost.unit_seconds, 0) / 1000,
                             fmax(cost.unit_bytes, 0)};
    TRY(load_branch(plan, tree, 0, (Piece){0}, error));
    return has_own_starts(plan, starts)
               ? KTOUR_OK
               : damaged_sweep("starts that do not fit this problem", error);
}
