/* The constants here are fitted to sweeps of boards 3 to 8 squares wide. They steer plans and
 * estimates, and no count depends on them. The arithmetic avoids pow and exp, whose last digits
 * differ between machines. */
#include "sweep/survey.h"

#include <math.h>

static const double SECONDS_PER_NODE = 80e-9, SECONDS_PER_PATTERN = 120e-9,
                    SECONDS_PER_STATE = 3.2e-9, SECONDS_PER_LIMB = 1.1e-9, SECONDS_PER_LAYER = 2e-6;
static const double BYTES_PER_PATTERN = 48, BYTES_PER_STATE = 2, BYTES_PER_PASS = 500e3;
/* The most that the excesses of a piece's rows over the memory may multiply to. It then takes at
 * least that many pieces, and the square root of that times the work. */
static const double MOST_EXCESS = 300;

enum {
    SATURATED_LAYER = 200 /* by when patterns have all the pairings that they will have */
};

static double power(double base, uint32_t exponent)
{
    double result = 1;
    while (exponent-- > 0)
        result *= base;
    return result;
}

/* The pairings that a pattern can have: on a planar board only those that do not cross, and on a
 * narrow one a share that falls with each pair. */
static double possible_pairings(const Multigraph *graph, uint32_t pairs)
{
    if (graph->source->is_planar) {
        double catalan = 1;
        for (uint32_t i = 0; i < pairs; i++)
            catalan *= (4.0 * i + 2) / (i + 2);
        return catalan;
    }
    const uint32_t width = MIN(graph->source->breadth, 8);
    return (double)pairing_count(pairs) * fmin(1, 1.45 * power(0.358 * power(1.139, width), pairs));
}

/* The states of a pattern grow in number with the layers, until they near all that are possible. */
static void expect_states(const Multigraph *graph, uint32_t layer, double states[MAX_PAIRS + 1])
{
    const uint32_t width = MIN(graph->source->breadth, 10);
    double ways = (graph->terminals && !graph->tracks_parity ? 0.027 : 0.011) *
                  power(0.845, width) *
                  power(graph->source->growth > 0 ? graph->source->growth : 1.442, layer);
    for (uint32_t pairs = 0; pairs <= MAX_PAIRS; pairs++) {
        states[pairs] = (1 + 1 / (1 / possible_pairings(graph, pairs) + 1 / ways));
        states[pairs] = (graph->stages->allows_loops ? 1 : states[pairs]) * parities_of(graph);
        ways *= 1.661;
    }
}

/* The size of a count, in units of 4 bytes. */
static double expected_limbs(const Multigraph *graph, uint32_t layer)
{
    const double bits_per_square =
        graph->source->is_planar ? 0.55 : fmin(1.25, 0.19 * graph->source->breadth);
    const double bits = bits_per_square * layer - 25;
    return bits > 64 ? 2 * ceil(bits / 64) : fmax(0.55, bits / 32);
}

/* The few pairings of a planar board lie far apart among the keys, and so miss the cache. */
static double splice_effort(const Multigraph *graph, uint32_t pairs)
{
    return graph->source->is_planar && pairs > 4 ? power(2.2, pairs - 4) : 1;
}

/* A long board cannot be cut when it turns out not to fit, so its estimate errs on the safe side.
 */
static double bytes_margin(uint32_t layer)
{
    return fmin(1.65, 1.2 + 0.004 * layer);
}

/* Most splices get their table, given enough states with so many pairs to pay for them. */
static double splice_table_bytes(const double states[MAX_PAIRS + 1], const Budget *budget)
{
    double keys = 0;
    for (uint32_t pairs = 0; pairs <= BLOCK_PAIRS + 1; pairs++)
        keys += fmin(states[pairs], 5.0 * pairs * pairs * (double)pairing_count(pairs));
    return fmin(keys * sizeof(NarrowKey), (double)budget->limit / TABLES_SHARE);
}

static void foresee(Survey *survey, const Multigraph *graph, const Budget *budget)
{
    const Filter *filter = &survey->filter;
    double per_pattern[MAX_PAIRS + 1], all_states[MAX_PAIRS + 1] = {0}, seconds = 0, peak = 0;
    for (uint32_t layer = 0; layer < filter->layer_count; layer++) {
        if (layer <= SATURATED_LAYER)
            expect_states(graph, layer, per_pattern);
        double states = 0, splices = 0;
        for (uint32_t pairs = 0; pairs <= MAX_PAIRS; pairs++) {
            const double more = per_pattern[pairs] * filter->layers[layer]->with_pairs[pairs];
            states += more;
            all_states[pairs] += more;
            splices += more * splice_effort(graph, pairs);
        }
        const double patterns = pattern_count(filter->layers[layer]);
        const double limbs = expected_limbs(graph, layer);
        seconds += SECONDS_PER_LAYER + patterns * SECONDS_PER_PATTERN +
                   splices * SECONDS_PER_STATE +
                   states * fmin(limbs, 4 + limbs / 2) * SECONDS_PER_LIMB;
        survey->seconds_until[layer] = seconds;
        survey->state_bytes[layer] = bytes_margin(layer) * (patterns * BYTES_PER_PATTERN +
                                                            states * (BYTES_PER_STATE + 4 * limbs));
        peak = fmax(peak, survey->state_bytes[layer]);
    }
    survey->own_seconds = (double)filter->work * SECONDS_PER_NODE;
    survey->seconds = seconds + survey->own_seconds;
    survey->peak_state_bytes = peak;
    survey->fixed_bytes = (double)(graph->bytes + filter->bytes + survey->figures.bytes) +
                          BYTES_PER_PASS + splice_table_bytes(all_states, budget);
    survey->bytes = fmax(survey->fixed_bytes + peak, (double)(graph->bytes + filter->peak_bytes));
}

static ktour_status refuse_filter(const SweepContext *context, Outcome outcome, Error *error)
{
    if (outcome == STOPPED)
        return was_stopped(error);
    if (outcome == TOO_SLOW)
        return REFUSE(error, CAUSE_TOO_SLOW, "the sweep would take over %.3g core-seconds",
                      context->most_seconds);
    if (outcome == TOO_WIDE)
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "the board is too wide to sweep: a frontier may have %d path ends, and %d "
                      "degree patterns in a diagram of %d nodes",
                      2 * MAX_PAIRS, MAX_PATTERNS, MAX_NODES);
    if (context->budget->system_refused)
        return OUT_OF_MEMORY(error);
    return REFUSE(error, CAUSE_MEMORY,
                  "the sweep needs more than %s of memory for its tables alone",
                  ktour_bytes_text((double)context->budget->limit).text);
}

ktour_status ktour_survey_piece(Survey *survey, const SweepContext *context, const Piece *piece,
                                Error *error)
{
    const size_t layers = context->graph->size + (size_t)1;
    const double most_work = fmax(0, fmin(context->most_seconds / SECONDS_PER_NODE, 1e18));
    *survey = (Survey){0};
    const Outcome outcome =
        ktour_filter_build(&survey->filter, context->graph, piece, (uint64_t)most_work,
                           context->budget, context->control);
    if (outcome != DONE)
        return refuse_filter(context, outcome, error);
    if (!scratch_reserve(&survey->figures, 2 * layers * sizeof(double), context->budget))
        return refuse_filter(context, NO_ROOM, error);
    survey->seconds_until = survey->figures.data;
    survey->state_bytes = survey->seconds_until + layers;
    foresee(survey, context->graph, context->budget);
    return KTOUR_OK;
}

void ktour_survey_free(Survey *survey, Budget *budget)
{
    ktour_filter_free(&survey->filter, budget);
    ktour_scratch_free(&survey->figures, budget);
}

/* A cut is felt for about two rows. Each such stretch that is too large needs cuts of its own, and
 * their pieces multiply. */
ktour_status ktour_survey_in_pieces(const Survey *survey, const SweepContext *context, double room,
                                    double *seconds, Error *error)
{
    const uint32_t layers = survey->filter.layer_count, reach = 2 * context->graph->source->breadth;
    double excess = room > 0 ? 1 : HUGE_VAL;
    for (uint32_t layer = 0; layer < layers && excess <= MOST_EXCESS; layer++) {
        if (survey->state_bytes[layer] <= room)
            continue;
        double most = DEGREES * room;
        for (const uint32_t last = layer + reach - 1; layer < last && layer < layers; layer++)
            most = fmax(most, survey->state_bytes[layer]);
        excess *= most / room;
    }
    if (excess > MOST_EXCESS)
        return ktour_refuse_for_memory(context->budget, survey->bytes, error);
    *seconds = survey->seconds * sqrt(excess);
    return KTOUR_OK;
}

typedef struct {
    double above, below; /* weights of the paths to the node, and from it */
    uint32_t level;
} Flow;

/* For each level, the largest share of the states that have one degree there. */
static void find_largest_shares(const Diagram *diagram, double per_end, Flow *flows,
                                double largest[MAX_LEVELS])
{
    const double weights[DEGREES] = {1, per_end, 1};
    double shares[MAX_LEVELS][DEGREES] = {{0}};
    flows[PAST_LEVELS].below = 1;
    for (NodeId node = PAST_LEVELS + 1; node < diagram->node_count; node++)
        for (uint32_t degree = 0; degree < DEGREES; degree++)
            flows[node].below += weights[degree] * flows[diagram->nodes[node].child[degree]].below;
    flows[diagram->root].above = 1 / flows[diagram->root].below;
    for (NodeId node = diagram->root; node > PAST_LEVELS; node--)
        for (uint32_t degree = 0; degree < DEGREES; degree++) {
            Flow *child = &flows[diagram->nodes[node].child[degree]];
            child->above += weights[degree] * flows[node].above;
            child->level = flows[node].level + 1;
            shares[flows[node].level][degree] += weights[degree] * flows[node].above * child->below;
        }
    for (uint32_t level = 0; level < MAX_LEVELS; level++)
        largest[level] = fmax(shares[level][0], fmax(shares[level][1], shares[level][2]));
}

static bool gains_edge(const Multigraph *graph, uint32_t vertex, uint32_t layer)
{
    return graph->stages[layer - 1].touched >> ktour_multigraph_level(graph, vertex, layer) & 1;
}

/* A cut divides the states exactly in the layers where the vertex's degree stays as it is. */
static double bytes_divided(const Survey *survey, const Multigraph *graph, Cut cut)
{
    uint32_t layer = cut.layer;
    while (!gains_edge(graph, cut.vertex, layer))
        layer--;
    double load = 0;
    do
        load += survey->state_bytes[layer++];
    while (layer <= cut.vertex && !gains_edge(graph, cut.vertex, layer));
    return load;
}

ktour_status ktour_survey_cut(const Survey *survey, const SweepContext *context, Cut *cut,
                              Error *error)
{
    const Multigraph *graph = context->graph;
    uint32_t peak = 1;
    for (uint32_t layer = 2; layer < graph->size; layer++)
        if (survey->state_bytes[layer] > survey->state_bytes[peak])
            peak = layer;
    const Diagram *diagram = survey->filter.layers[peak];
    if (graph->size <= 2 || pattern_count(diagram) <= 1)
        return ktour_refuse_for_memory(context->budget, survey->bytes, error);

    Flow *flows = ktour_budget_take(context->budget, diagram->node_count * sizeof(Flow));
    if (!flows)
        return refuse_filter(context, NO_ROOM, error);
    double states[MAX_PAIRS + 1], largest[MAX_LEVELS], best = 0;
    const uint32_t squares = layer_width(graph, peak) - graph->terminals, pairs = squares / 4;
    expect_states(graph, MIN(peak, SATURATED_LAYER), states);
    find_largest_shares(diagram, sqrt(states[pairs + 1] / states[pairs]), flows, largest);
    ktour_budget_give(context->budget, flows, diagram->node_count * sizeof(Flow));

    for (uint32_t vertex = peak, level = 0; level < squares; vertex++) {
        if (!is_in_frontier(graph, vertex, peak))
            continue;
        const Cut candidate = {.vertex = vertex, .layer = peak};
        const double gain = (0.999 - largest[level++]) * bytes_divided(survey, graph, candidate);
        if (gain > best) {
            best = gain;
            *cut = candidate;
        }
    }
    return best > 0 ? KTOUR_OK : ktour_refuse_for_memory(context->budget, survey->bytes, error);
}
