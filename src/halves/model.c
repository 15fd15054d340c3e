/* Each frontier vertex has a range of degrees. Multiplying polynomials over the frontier gives, for
 * each number of ends, the patterns, and a Bethe estimate of the sets of edges that make them. A
 * pattern's states are limited both by its pairings and by its sets of edges.
 *
 * The constants are fitted to boards from 7x7 to 10x10, and bench/fit redoes the rates. They steer
 * plans, and no count depends on them. Shards plan apart and must agree, so there is no arithmetic
 * here but what IEEE 754 fixes: the four operations and square roots. */
#include "halves/model.h"

#include <math.h>

#include "base/random.h"

/* In a count of sets of edges, the weights of an edge's end and of an edge to the hub. */
static const double EDGE_END = 0.58, HUB_EDGE = 1.4;
/* A pattern's sets to the power 3/4 make so many times as many states; more, the more pairs it has,
 * since fewer of them close a loop or fall together. */
static const double STATES_OF_SETS = 1.52, GAIN_FOR_A_PAIR = 1.44;
/* Each pair past six makes a state so much dearer, as its sums leave the cache. */
static const double EFFORT_FOR_A_PAIR = 1.25;
static const double BALANCE_SPREAD = 0.77, TILT_PENALTY = 0.36;
const double ktour_rates[COSTS] = {0.37e-9, 0.66e-9, 45e-9, 30e-9, 8e-9, 110e-9, 0.7e-9};
static const double BYTES_PER_STATE = 4.6, OVERLAP = 1.1, BYTES_PER_TABLE_PATTERN = 20;
/* The branch of degree 1 is so many times as large as another. */
static const double SIZE_OF_ONE = 2.2;
/* The chance that a rule's comparison is a tie. */
static const double TIE[RULES] = {0.45, 0.3};

enum {
    MOST_ENDS = 2 * MAX_PAIRS + 5 /* more are not told apart */
};

/* By the number of ends. */
typedef double Pair __attribute__((vector_size(2 * sizeof(double))));
typedef struct {
    uint32_t top;
    Pair of[MOST_ENDS + 1]; /* the patterns, and their sets of edges */
} Census;

/* A half, some way through an order. */
typedef struct {
    const Bisection *bisection;
    const Outline *outline;
    uint32_t half;
    /* For each vertex: how many of its neighbours have had their turn, and of the forced ones. */
    uint8_t earlier[MAX_NETWORK], earlier_forced[MAX_NETWORK];
    bool had_turn[MAX_NETWORK];
} OrderPosition;

static uint64_t hash_of(uint64_t number)
{
    return random_next(&(Random){number});
}

static void paint(const Network *network, uint32_t vertex, int8_t colour, int8_t *colours)
{
    if (vertex == network->size || colours[vertex])
        return;
    colours[vertex] = colour;
    for (uint32_t i = 0; i < network->degrees[vertex]; i++)
        paint(network, network->arcs[vertex][i].to, (int8_t)-colour, colours);
}

/* The edges that a vertex could use in a half. */
static HalfVertex half_vertex(const Bisection *bisection, uint32_t half, uint32_t vertex)
{
    const Network *network = bisection->network;
    HalfVertex own = {
        .least_degree = 2, .most_degree = 2, .is_pinned = is_pinned(bisection, vertex)};
    for (const Arc *arc = network->arcs[vertex];
         arc < network->arcs[vertex] + network->degrees[vertex]; arc++) {
        if (bisection->half_of[arc->edge] != half) {
            own.least_degree = own.least_degree == 2;
        } else if (arc->to == network->size) {
            own.hub_edges++;
        } else {
            own.neighbours[own.neighbour_count++] = arc->to;
            if (network->degrees[arc->to] == 2 || network->degrees[vertex] == 2) {
                own.neighbours[own.neighbour_count - 1] = own.neighbours[own.forced_count];
                own.neighbours[own.forced_count++] = arc->to;
            }
        }
    }
    if (own.is_pinned)
        own.least_degree = own.most_degree =
            (uint8_t)degree_in_half(half, bisection->pins.at[vertex]);
    return own;
}

void ktour_outline(Outline *outline, const Bisection *bisection)
{
    const Network *network = bisection->network;
    int8_t colours[MAX_NETWORK] = {0};
    if (network->is_bipartite)
        paint(network, 0, 1, colours);
    for (uint32_t half = 0; half < HALVES; half++) {
        /* The second half goes by its image, so that the memo serves both if they are alike. */
        const uint32_t view = half == SECOND_HALF ? bisection->swap : 0;
        outline->keys[half] = hash_of(view ? FIRST_HALF : half);
        outline->member_counts[half] = 0;
        for (uint32_t vertex = 0; vertex < network->size; vertex++) {
            HalfVertex own = half_vertex(bisection, half, vertex);
            for (const Arc *arc = network->arcs[vertex];
                 arc < network->arcs[vertex] + network->degrees[vertex]; arc++)
                if (bisection->half_of[arc->edge] == half && bisection->sides[vertex] == SEPARATOR)
                    outline->keys[half] +=
                        hash_of(HALVES + MAX_NETWORK + ktour_edge_image(network, view, arc->edge));
            own.colour = colours[vertex];
            own.key = hash_of(HALVES + network->images[view][vertex]);
            outline->keys[half] += own.is_pinned ? hash_of(own.key + own.most_degree) : 0;
            outline->vertices[half][vertex] = own;
            if (bisection->sides[vertex] != !half)
                outline->members[half][outline->member_counts[half]++] = (uint8_t)vertex;
        }
    }
    ktour_find_comparable(&outline->comparable, bisection);
    outline->rates = ktour_rates;
}

static double sets_at(uint32_t edges, uint32_t degree)
{
    if (degree == 0)
        return 1;
    return degree == 1 ? edges * EDGE_END : edges * (edges - 1.0) / 2 * EDGE_END * EDGE_END;
}

/* By a vertex with these numbers of sets for each degree. */
static inline void multiply(Census *census, const double sets[3])
{
    const Pair even = {(sets[0] > 0) + (sets[2] > 0), sets[0] + sets[2]},
               odd = {sets[1] > 0, sets[1]};
    census->top += sets[1] > 0 && census->top < MOST_ENDS;
    for (uint32_t ends = census->top; ends > 0; ends--)
        census->of[ends] = even * census->of[ends] + odd * census->of[ends - 1];
    census->of[0] *= even;
}

/* Of `taken` edges, `forced` must be used; and likewise the vertex's other forced ones later. */
static void list_sets(const HalfVertex *own, uint32_t taken, uint32_t forced, uint32_t left,
                      double sets[3])
{
    for (uint32_t degree = 0; degree <= 2; degree++)
        sets[degree] = degree >= forced &&
                               degree + own->forced_count - forced <= own->most_degree &&
                               degree + left >= own->least_degree
                           ? sets_at(taken - forced, degree - forced)
                           : 0;
}

/* Twice the middle one of the degrees that the vertex can have, with its colour's sign. */
static int32_t tilt_of(const HalfVertex *own, const double sets[3])
{
    const int32_t least = sets[0] > 0 ? 0 : sets[1] > 0 ? 1 : 2;
    const int32_t most = sets[2] > 0 ? 2 : sets[1] > 0 ? 1 : 0;
    return own->colour * (least + most);
}

/* With two colours, their degrees must balance, which only a share of the patterns do: that of a
 * normal distribution over so many vertices, with their `tilt` to make up.
 */
static double balanced_share(const Network *network, uint32_t vertices, int32_t tilt)
{
    const double spread = 1 + BALANCE_SPREAD * vertices, far = TILT_PENALTY * tilt * tilt / spread;
    return network->is_bipartite ? 1 / (sqrt(spread) * (1 + far + far * far / 2)) : 1;
}

typedef struct {
    double states, patterns, sets, effort;
} Sum;

/* `shift` more ends are taken for granted. */
static Sum add_up(const Census *census, uint32_t shift, double factor, double share)
{
    Sum sum = {0};
    double pairings = 1, effort = 1, gain = STATES_OF_SETS;
    for (uint32_t all = 0; all <= census->top + shift; all += 2) {
        pairings *= all > 2 ? all - 1 : 1;
        effort *= all > 12 ? EFFORT_FOR_A_PAIR : 1;
        gain *= GAIN_FOR_A_PAIR;
        const double patterns = all < shift ? 0 : share * census->of[all - shift][0];
        if (patterns == 0)
            continue;
        const double sets = factor * census->of[all - shift][1], root = sqrt(sets / patterns);
        const double reach = gain * root * sqrt(root);
        const double each = reach * pairings / (reach + pairings);
        sum.states += patterns * each;
        sum.patterns += patterns * (each < 1 ? each : 1);
        sum.sets += sets;
        sum.effort += patterns * each * effort * sqrt(sqrt(pairings / each));
    }
    return sum;
}

static LayerSize size_of_layer(const OrderPosition *at, uint64_t key)
{
    const Network *network = at->bisection->network;
    Census census = {.of = {{1, 1}}};
    double factor = 1, sets[3], finished[MAX_SEPARATOR][3];
    uint32_t finished_count = 0, hub_edges = 0, edge_ends = 0, pinned_ends = 0;
    int32_t tilt = 0, hub_tilt = 0;
    for (uint32_t member = 0; member < at->outline->member_counts[at->half]; member++) {
        const uint32_t vertex = at->outline->members[at->half][member];
        const HalfVertex *own = &at->outline->vertices[at->half][vertex];
        const uint32_t earlier = at->earlier[vertex];
        if (earlier == 0 && !at->had_turn[vertex])
            continue;
        const uint32_t all = own->neighbour_count;
        const bool is_inner = at->bisection->sides[vertex] == at->half;
        const bool is_done = at->had_turn[vertex] || ((is_inner || own->is_pinned) &&
                                                      earlier == all && own->hub_edges == 0);
        const uint32_t forced = is_done ? own->forced_count : at->earlier_forced[vertex];
        edge_ends += (is_done ? all : earlier) - forced;
        hub_edges += is_done ? own->hub_edges : 0;
        hub_tilt += is_done ? own->hub_edges * own->colour : 0;
        const uint32_t usable = all < own->least_degree ? all + own->hub_edges : all;
        if (is_done && is_inner) {
            list_sets(own, usable, forced, 0, sets);
            factor *= sets[2];
            tilt += 4 * own->colour;
        } else if (is_done && usable > 0) {
            list_sets(own, usable, forced, 0, finished[finished_count++]);
            pinned_ends += own->most_degree == 1;
            tilt += tilt_of(own, finished[finished_count - 1]);
        } else if (!is_done) {
            list_sets(own, earlier, forced, all - earlier + own->hub_edges, sets);
            multiply(&census, sets);
            tilt += tilt_of(own, sets);
        }
    }
    double per_edge = 1 / (1 + EDGE_END * EDGE_END);
    for (uint32_t edges = edge_ends / 2; edges > 0; edges /= 2, per_edge *= per_edge)
        factor *= edges % 2 ? per_edge : 1;
    tilt -= hub_edges ? 2 * hub_tilt / (int32_t)hub_edges : 0;
    const double hub = HUB_EDGE * hub_edges;
    multiply(&census, (double[]){1, hub, hub_edges > 1 ? hub * hub / 2 : 0});

    const Census active = census;
    double peak_factor = factor, table_patterns = 0;
    uint32_t peak_ends = 0;
    for (uint32_t i = 0; i < finished_count; i++) {
        multiply(&census, finished[i]);
        peak_ends += finished[i][1] > 0;
        peak_factor *= finished[i][1] > 0 ? finished[i][1] : finished[i][0] + finished[i][2];
    }
    for (uint32_t ends = 0; ends <= active.top; ends++)
        table_patterns += active.of[ends][0];
    /* For one choice of the finished degrees, the fewer the active vertices, the likelier it is
     * that they balance. */
    const double share = balanced_share(
        network, census.top - (pinned_ends < census.top ? pinned_ends : census.top), tilt);
    const double active_share = balanced_share(network, active.top, tilt);
    const Sum all = add_up(&census, 0, factor, share);
    const Sum peak = add_up(&active, peak_ends, peak_factor * active_share / share, active_share);
    return (LayerSize){key,
                       (float)all.states,
                       (float)all.effort,
                       (float)all.patterns,
                       (float)fmin(all.sets, 1e37),
                       (float)fmin(peak.states, all.states),
                       (float)fmin(table_patterns, all.patterns),
                       census.top};
}

static LayerSize recall_layer(const OrderPosition *at, uint64_t key, LayerSize *memo)
{
    if (!memo)
        return size_of_layer(at, key);
    LayerSize *known = &memo[key % REMEMBERED_LAYERS];
    if (known->key != key)
        *known = size_of_layer(at, key);
    return *known;
}

/* Returns whether the vertex has edges left to choose from. */
static bool give_turn(OrderPosition *at, uint32_t vertex)
{
    const HalfVertex *own = &at->outline->vertices[at->half][vertex];
    at->had_turn[vertex] = true;
    for (uint32_t i = 0; i < own->neighbour_count; i++) {
        at->earlier[own->neighbours[i]]++;
        if (i < own->forced_count)
            at->earlier_forced[own->neighbours[i]]++;
    }
    return at->earlier[vertex] < own->neighbour_count || own->hub_edges > 0;
}

/* Each state goes into as many sums as a set of edges can be continued. */
static double stage_seconds(const double *rates, const LayerSize *before, const LayerSize *after)
{
    const double terms = (double)before->effort * (double)after->sets / ((double)before->sets + 1);
    return (double)after->effort * rates[STATE_COST] + terms * rates[TERM_COST] +
           (double)after->patterns * rates[PATTERN_COST];
}

/* Of the tours that tie so far, the share that will have a weight once this vertex is finished. */
static double kept_share(const Rules *rules, uint32_t vertex, Pins *known, Weight *weight,
                         double tied[RULES])
{
    known->at[vertex] = 1;
    for (Rule rule = SWAP_RULE; rule < RULES; rule++)
        for (; due_comparison(rules, rule, *weight, known); weight->made[rule]++)
            tied[rule] *= TIE[rule];
    return (1 + tied[SWAP_RULE]) * (1 + tied[KEEP_RULE]) / 4;
}

Forecast ktour_forecast_order(const Bisection *bisection, const Rules *rules,
                              const Outline *outline, double most_seconds, LayerSize *memo)
{
    Rules own_rules;
    if (!rules) {
        ktour_rules_from(&own_rules, bisection, &outline->comparable);
        rules = &own_rules;
    }
    OrderPosition positions[HALVES] = {{bisection, outline, FIRST_HALF, .had_turn = {0}},
                                       {bisection, outline, SECOND_HALF, .had_turn = {0}}};
    LayerSize sizes[HALVES] = {{outline->keys[0], .sets = 1}, {outline->keys[1], .sets = 1}};
    double tied[RULES] = {1, 1}, kept = 1, table_patterns = 0, parent = 0;
    Pins known = bisection->pins;
    Weight weight = ktour_weigh(rules, &known, (Weight){0});
    Forecast forecast = {0};
    for (uint32_t i = 0, depth = 0;
         i < bisection->network->size && forecast.seconds <= most_seconds; i++) {
        const uint32_t vertex = bisection->order[i], side = bisection->sides[vertex];
        const bool branches = is_free(bisection, vertex);
        depth += branches;
        parent = branches ? (double)(sizes[0].peak_states + sizes[1].peak_states) : parent;
        kept = branches ? kept_share(rules, vertex, &known, &weight, tied) : kept;
        for (uint32_t half = 0; half < HALVES; half++) {
            const bool is_work = side != !half && give_turn(&positions[half], vertex);
            if (!is_work && !branches)
                continue;
            const LayerSize before = sizes[half];
            const LayerSize *size = &sizes[half];
            sizes[half] = recall_layer(&positions[half],
                                       before.key ^ outline->vertices[half][vertex].key, memo);
            const double seconds =
                kept * (is_work ? stage_seconds(outline->rates, &before, size)
                                : (double)size->patterns * outline->rates[PICK_COST]);
            forecast.seconds += seconds;
            forecast.seconds_at[depth] += seconds;
            table_patterns += (double)size->table_patterns;
            /* A layer makes room while it is read. The largest branch comes last and takes its
             * parent's room too, but the smaller ones need theirs beside it. */
            const double own = (double)fmaxf(before.peak_states, size->peak_states) * OVERLAP +
                               (double)sizes[!half].peak_states;
            const double held = BYTES_PER_STATE * fmax(own, parent + own / SIZE_OF_ONE);
            if (held > forecast.bytes_at[depth])
                forecast.bytes_at[depth] = held;
            if (held > forecast.bytes) {
                forecast.bytes = held;
                forecast.free_at_peak = depth;
            }
            if (size->most_ends > forecast.most_ends)
                forecast.most_ends = size->most_ends;
        }
    }
    forecast.seconds +=
        kept * outline->rates[JOIN_COST] * (double)(sizes[0].states + sizes[1].states);
    forecast.table_seconds = table_patterns * outline->rates[TABLE_COST];
    forecast.table_bytes = table_patterns * BYTES_PER_TABLE_PATTERN;
    return forecast;
}

Forecast ktour_forecast(const Bisection *bisection, const Rules *rules)
{
    Outline outline;
    ktour_outline(&outline, bisection);
    return ktour_forecast_order(bisection, rules, &outline, HUGE_VAL, NULL);
}

/* What dividing adds to a branch that is too large by some factor. The first pin repeats much and
 * saves little; and far beyond, pins give way to slices. */
static double cost_of_dividing(double excess)
{
    const double over = excess - 1;
    return fmin(5 * over, 0.6 + over) + over * over / 8;
}

/* The peak is that of the branch with degree 1 throughout. Each other degree makes a branch
 * smaller. */
double ktour_low_memory_slowdown(const Forecast *forecast, double room)
{
    const uint32_t free = forecast->free_at_peak;
    double factor = 1, share = 1, excess = forecast->bytes / fmax(room, 1);
    for (uint32_t i = 0; i < free; i++)
        share *= share_of_degree(1);
    for (uint32_t others = 0; others <= free && excess > 1; others++, excess /= SIZE_OF_ONE) {
        factor += share * cost_of_dividing(excess);
        share *= (free - others) / (others + 1.0) * (1 - share_of_degree(1)) / share_of_degree(1);
    }
    return factor;
}
