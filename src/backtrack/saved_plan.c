/* A plan as JSON. docs/ledger.md describes it. */
#include "backtrack/backtrack.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"

static json_t *save_set(const Bitboards *graph, Bits set)
{
    json_t *squares = json_array();
    while (any(set))
        squares = json_append(squares, json_integer(graph->squares[pop_lowest(&set)]));
    return squares;
}

static json_t *save_root(const Bitboards *graph, const Root *root)
{
    const Opening *opening = &root->opening;
    json_t *path = json_array();
    for (uint32_t i = 0; i < opening->length; i++)
        path = json_append(path, json_integer(graph->squares[opening->path[i]]));
    return json_pack("{so so so si}", "opening", path, "ends", save_set(graph, opening->ends),
                     "double_ends", save_set(graph, opening->double_ends), "weight",
                     (int)root->weight);
}

json_t *ktour_backtrack_plan_save(const void *untyped)
{
    const BacktrackPlan *plan = untyped;
    json_t *roots = json_array();
    for (uint32_t i = 0; i < plan->forest.count; i++)
        roots = json_append(roots, save_root(&plan->forest.graph, &plan->forest.roots[i]));
    return json_pack("{ss si si so}", "generator", PREFIX_GENERATOR, "depth",
                     (int)plan->prefixes.reach.depth, "floor", (int)plan->prefixes.reach.floor,
                     "roots", roots);
}

/* Reads distinct squares into `set`, and into `path` unless NULL. */
static bool load_squares(const Graph *graph, const json_t *squares, VertexSet *set, uint8_t *path)
{
    *set = NO_BITS;
    for (size_t i = 0; i < json_array_size(squares); i++) {
        const Vertex vertex = ktour_vertex_named(graph, json_index(json_array_get(squares, i)));
        if (vertex == NO_VERTEX || has(*set, vertex))
            return false;
        *set |= bit(vertex);
        if (path)
            path[i] = (uint8_t)vertex;
    }
    return json_is_array(squares);
}

static bool load_root(const Graph *graph, const json_t *saved, Root *root)
{
    Opening *opening = &root->opening;
    VertexSet visited;
    root->weight = json_index(json_object_get(saved, "weight"));
    if (root->weight < 1 || root->weight > MAX_SYMMETRIES ||
        !load_squares(graph, json_object_get(saved, "opening"), &visited, opening->path) ||
        !load_squares(graph, json_object_get(saved, "ends"), &opening->ends, NULL) ||
        !load_squares(graph, json_object_get(saved, "double_ends"), &opening->double_ends, NULL))
        return false;
    opening->length = size_of(visited);
    for (uint32_t i = 1; i < opening->length; i++)
        if (!ktour_is_edge(graph, opening->path[i - 1], opening->path[i]))
            return false;
    return opening->length > 0 && !any(opening->double_ends & ~opening->ends);
}

ktour_status ktour_backtrack_plan_load(const Term *term, json_t *saved, uint64_t memory,
                                       void **made, Error *error)
{
    (void)memory;
    BacktrackPlan *plan = *made = calloc(1, sizeof *plan);
    if (!plan)
        return OUT_OF_MEMORY(error);
    const char *generator = json_string_value(json_object_get(saved, "generator"));
    const json_t *roots = json_object_get(saved, "roots");
    const Reach reach = {json_index(json_object_get(saved, "depth")),
                         json_index(json_object_get(saved, "floor"))};
    if (!generator || strcmp(generator, PREFIX_GENERATOR) != 0)
        return FAIL(error, KTOUR_BAD_INPUT, "its prefixes are of a kind unknown to this version");
    if (term_needs_solver(term) || !json_is_array(roots) ||
        json_array_size(roots) > MAX_END_CLASSES || reach.depth > MAX_VERTICES ||
        reach.floor > UINT16_MAX)
        return FAIL(error, KTOUR_BAD_INPUT, "its prefixes are malformed");
    TRY(ktour_bitboards_init(&plan->forest.graph, term->graph, error));
    for (size_t i = 0; i < json_array_size(roots); i++) {
        Root root = {0};
        if (!load_root(term->graph, json_array_get(roots, i), &root))
            return FAIL(error, KTOUR_BAD_INPUT, "root %zu of its prefixes is malformed", i);
        TRY(ktour_forest_add(&plan->forest, &root, error));
    }
    TRY(ktour_backtrack_weigh(plan, NULL, error));
    return ktour_backtrack_cut_at(plan, reach, MAX_PREFIXES, NULL, error);
}
