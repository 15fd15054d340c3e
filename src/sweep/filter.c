#include "sweep/filter.h"

#include <string.h>

/* On a long board the layers repeat, and this many are searched for the period. */
enum {
    LOOK_BACK = 128
};

typedef struct {
    const Multigraph *graph;
    const Piece *piece;
    const Control *control;
    DiagramBuilder maker;
    uint64_t peak_used;
    bool too_wide;
} FilterBuilder;

static bool start_layers(Filter *filter, uint32_t count, Budget *budget)
{
    *filter = (Filter){.layer_count = count, .bytes = count * sizeof(Diagram *)};
    filter->layers = ktour_budget_take(budget, filter->bytes);
    return filter->layers != NULL;
}

/* Finishes a set, or finds its equal among the latest. NULL on failure. */
static const Diagram *keep(FilterBuilder *builder, Filter *filter, NodeId set)
{
    Budget *budget = builder->maker.budget;
    Diagram *diagram = ktour_diagram_finish(&builder->maker, set);
    if (!diagram)
        return NULL;
    builder->peak_used = MAX(builder->peak_used, budget->used);
    builder->too_wide = diagram->node_count > MAX_NODES;
    const Diagram *old = filter->newest;
    for (uint32_t age = 0; old && age < LOOK_BACK; age++, old = old->older)
        if (old->node_count == diagram->node_count && old->root == diagram->root &&
            memcmp(old->nodes, diagram->nodes, old->node_count * sizeof(Node)) == 0) {
            ktour_budget_give(budget, diagram, diagram_bytes(diagram->node_count));
            return old;
        }
    diagram->older = filter->newest;
    filter->newest = diagram;
    filter->bytes += diagram_bytes(diagram->node_count);
    return builder->too_wide ? NULL : diagram;
}

static bool stages_alike(const Stage *a, const Stage *b)
{
    return a->touched == b->touched && a->entering == b->entering &&
           a->was_in_frontier == b->was_in_frontier && a->width == b->width;
}

/* Whether the layer's patterns follow from the next layer's alone. */
static bool is_plain(const FilterBuilder *builder, uint32_t layer)
{
    for (uint32_t i = 0; i < builder->piece->count; i++)
        if (builder->piece->cuts[i].layer == layer)
            return false;
    return layer > 0 && layer < builder->graph->size;
}

static const Diagram *repeat_backward(const FilterBuilder *builder, const Diagram **layers,
                                      uint32_t layer)
{
    const Stage *stages = builder->graph->stages;
    if (!is_plain(builder, layer))
        return NULL;
    for (uint32_t old = layer + 1; old < builder->graph->size && old < layer + LOOK_BACK; old++)
        if (layers[old + 1] == layers[layer + 1] && stages_alike(&stages[old], &stages[layer]) &&
            stages[old - 1].finishes == stages[layer - 1].finishes && is_plain(builder, old))
            return layers[old];
    return NULL;
}

static NodeId completable(FilterBuilder *builder, const Diagram **layers, uint32_t layer)
{
    const Multigraph *graph = builder->graph;
    DiagramBuilder *maker = &builder->maker;
    NodeId set = ktour_diagram_start(maker, layer < graph->size ? layers[layer + 1] : NULL);
    if (layer < graph->size)
        set = ktour_set_before(maker, set, &graph->stages[layer]);
    if (layer > 0 && graph->stages[layer - 1].finishes)
        set = ktour_set_union(
            maker, set,
            ktour_set_bare(maker, graph, layer, graph->tracks_parity ? 1 << 0 | 1 << 2 : 1 << 2));
    for (const Cut *cut = builder->piece->cuts; cut < builder->piece->cuts + builder->piece->count;
         cut++)
        if (cut->layer == layer)
            set = ktour_set_with_degree(
                maker, set, ktour_multigraph_level(graph, cut->vertex, layer), cut->degree);
    return set;
}

static bool go_backward(FilterBuilder *builder, Filter *ahead)
{
    for (uint32_t layer = ahead->layer_count; layer-- > 0;) {
        const Diagram *diagram = repeat_backward(builder, ahead->layers, layer);
        if (!diagram)
            diagram = keep(builder, ahead, completable(builder, ahead->layers, layer));
        if (!diagram || should_stop(builder->control))
            return false;
        ahead->layers[layer] = diagram;
    }
    return true;
}

static const Diagram *repeat_forward(const Stage *stages, const Diagram **ahead,
                                     const Diagram **live, uint32_t layer)
{
    for (uint32_t old = layer; old-- > 1 && old + LOOK_BACK > layer;)
        if (live[old - 1] == live[layer - 1] && ahead[old] == ahead[layer] &&
            stages_alike(&stages[old - 1], &stages[layer - 1]))
            return live[old];
    return NULL;
}

static NodeId reachable(FilterBuilder *builder, const Diagram **live, uint32_t layer)
{
    const Multigraph *graph = builder->graph;
    const NodeId set = ktour_diagram_start(&builder->maker, layer ? live[layer - 1] : NULL);
    if (layer == 0)
        return ktour_set_bare(&builder->maker, graph, 0,
                              graph->terminals == START_AND_END ? 1 << 1 : 1 << 0);
    return ktour_set_after(&builder->maker, set, &graph->stages[layer - 1]);
}

static bool go_forward(FilterBuilder *builder, const Diagram **ahead, Filter *live)
{
    for (uint32_t layer = 0; layer < live->layer_count; layer++) {
        const Diagram *diagram = repeat_forward(builder->graph->stages, ahead, live->layers, layer);
        if (!diagram) {
            const NodeId set = reachable(builder, live->layers, layer);
            diagram = keep(builder, live, ktour_set_within(&builder->maker, set, ahead[layer]));
        }
        if (!diagram || should_stop(builder->control))
            return false;
        live->layers[layer] = diagram;
    }
    return true;
}

/* Counts the patterns by their ends. Those with too many go missing, which shows in the total. */
static bool take_census(FilterBuilder *builder, Diagram *diagram)
{
    typedef uint32_t ByEnds[2 * MAX_PAIRS + 1];
    Budget *budget = builder->maker.budget;
    ByEnds *counts = ktour_budget_take(budget, diagram->node_count * sizeof(ByEnds));
    if (!counts)
        return false;
    counts[PAST_LEVELS][0] = 1;
    for (NodeId node = PAST_LEVELS + 1; node < diagram->node_count; node++) {
        const NodeId *child = diagram->nodes[node].child;
        const uint32_t *none = counts[child[0]], *one = counts[child[1]], *two = counts[child[2]];
        uint32_t *restrict sum = counts[node];
        sum[0] = none[0] + two[0];
        for (uint32_t ends = 1; ends <= 2 * MAX_PAIRS; ends++)
            sum[ends] = none[ends] + one[ends - 1] + two[ends];
    }
    uint64_t total = 0;
    for (uint32_t pairs = 0; pairs <= MAX_PAIRS; pairs++)
        total += diagram->with_pairs[pairs] = counts[diagram->root][2 * pairs];
    ktour_budget_give(budget, counts, diagram->node_count * sizeof(ByEnds));
    builder->too_wide = total != pattern_count(diagram) || pattern_count(diagram) == MAX_PATTERNS;
    return !builder->too_wide;
}

Outcome ktour_filter_build(Filter *filter, const Multigraph *graph, const Piece *piece,
                           uint64_t most_work, Budget *budget, const Control *control)
{
    const uint64_t used_before = budget->used;
    FilterBuilder builder = {.graph = graph,
                             .piece = piece,
                             .control = control,
                             .maker = {.budget = budget, .most_work = most_work},
                             .peak_used = used_before};
    Filter ahead = {0};
    bool built = start_layers(filter, graph->size + 1, budget) &&
                 start_layers(&ahead, graph->size + 1, budget) && go_backward(&builder, &ahead) &&
                 go_forward(&builder, ahead.layers, filter);
    ktour_filter_free(&ahead, budget);
    ktour_diagram_builder_free(&builder.maker);
    for (Diagram *diagram = filter->newest; built && diagram; diagram = diagram->older)
        built = take_census(&builder, diagram);
    filter->work = builder.maker.work;
    filter->peak_bytes = builder.peak_used - used_before;
    if (built)
        return DONE;
    if (should_stop(control))
        return STOPPED;
    return builder.too_wide ? TOO_WIDE : filter->work > most_work ? TOO_SLOW : NO_ROOM;
}

void ktour_filter_free(Filter *filter, Budget *budget)
{
    while (filter->newest) {
        Diagram *diagram = filter->newest;
        filter->newest = diagram->older;
        ktour_budget_give(budget, diagram, diagram_bytes(diagram->node_count));
    }
    ktour_budget_give(budget, (void *)filter->layers, filter->layer_count * sizeof(Diagram *));
    *filter = (Filter){0};
}
