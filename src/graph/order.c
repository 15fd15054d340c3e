/* Finding an order of the vertices in which a sweep has narrow frontiers. A sweep's states grow by
 * a factor with each vertex of the frontier, so an order costs the sum, over its layers, of the
 * product of those factors. A few orders are grown greedily and one is read off the graph's shape;
 * then annealing improves the best.
 *
 * Shards plan apart and must agree, so there is no arithmetic here but what IEEE 754 fixes. */
#include "graph/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum {
    HOPELESS_WIDTH = 64,
    MOST_STARTS = 16,
    LONGEST_SHIFT = 24,
    FIRST_MOVES_FOR_A_VERTEX = 20,
    MOST_MOVES = 4000000,
    SEED_WORK = 20000000 /* edges that each kind of start may look at, beyond one pass */
};

/* A move of annealing may be spent for so much cost. No sweep gets through the second figure. */
static const double COST_FOR_A_MOVE = 1500, HOPELESS_COST = 1e16;

/* A moment of a sweep. */
typedef struct {
    const Graph *graph;
    uint32_t *taken; /* for each vertex, how many of its neighbours are gone */
    bool *is_gone;
    uint32_t weight; /* of the frontier */
} Cutting;

/* About four times the binary logarithm of the factor, by the degrees that a vertex may have so
 * far: 0 needs two edges still to come, 1 needs one, and 2 needs two that are past. */
static inline uint32_t weight_of(const Cutting *cut, Vertex vertex)
{
    static const uint8_t weights[3][3] = {{0, 0, 0}, {1, 4, 6}, {1, 6, 8}};
    const uint32_t taken = cut->taken[vertex], left = degree_of(cut->graph, vertex) - taken;
    return cut->is_gone[vertex] ? 0 : weights[taken < 2 ? taken : 2][left < 2 ? left : 2];
}

/* Eliminates a vertex, or brings it back. */
static void toggle(Cutting *cut, Vertex vertex)
{
    const uint32_t change = cut->is_gone[vertex] ? UINT32_MAX : 1;
    uint32_t weight = cut->weight - weight_of(cut, vertex);
    cut->is_gone[vertex] = !cut->is_gone[vertex];
    const Vertex *neighbours = neighbours_of(cut->graph, vertex);
    for (uint32_t i = degree_of(cut->graph, vertex); i-- > 0;) {
        weight -= weight_of(cut, neighbours[i]);
        cut->taken[neighbours[i]] += change;
        weight += weight_of(cut, neighbours[i]);
    }
    cut->weight = weight + weight_of(cut, vertex);
}

static void rewind_cutting(Cutting *cut)
{
    memset(cut->taken, 0, cut->graph->size * sizeof *cut->taken);
    memset(cut->is_gone, 0, cut->graph->size * sizeof *cut->is_gone);
    cut->weight = 0;
}

static double layer_cost(uint32_t weight)
{
    static const double quarters[] = {1, 1.19, 1.41, 1.68};
    return weight < 256 ? quarters[weight % 4] * (double)(UINT64_C(1) << weight / 4)
                        : 0x1p64 * (weight - 255);
}

/* Eliminates the vertices. Returns the cost of the layers that this makes. */
static double advance(Cutting *cut, const Vertex *vertices, uint32_t count)
{
    double cost = 0;
    for (uint32_t i = 0; i < count; i++) {
        toggle(cut, vertices[i]);
        cost += layer_cost(cut->weight);
    }
    return cost;
}

typedef struct {
    Cutting cut;
    Vertex *best, *trial;
    double cost;     /* of the best */
    double *figures; /* room for three for each vertex */
    Random random;
    const Control *control;
} Ordering;

static bool is_stopped(const Ordering *ordering)
{
    return ordering->control && should_stop(ordering->control);
}

static double enter_trial(Ordering *ordering)
{
    const uint32_t size = ordering->cut.graph->size;
    rewind_cutting(&ordering->cut);
    const double cost = advance(&ordering->cut, ordering->trial, size);
    if (cost < ordering->cost) {
        ordering->cost = cost;
        memcpy(ordering->best, ordering->trial, size * sizeof(Vertex));
    }
    return cost;
}

/* The place in the frontier of the vertex that leaves it lightest; of equals, the oldest. */
static uint32_t lightest_step(Cutting *cut, const Vertex *frontier, uint32_t width)
{
    uint32_t best = 0, least = UINT32_MAX;
    for (uint32_t i = 0; i < width; i++) {
        if (degree_of(cut->graph, frontier[i]) - cut->taken[frontier[i]] > HOPELESS_WIDTH)
            continue;
        toggle(cut, frontier[i]);
        best = cut->weight < least ? i : best;
        least = MIN(cut->weight, least);
        toggle(cut, frontier[i]);
    }
    return best;
}

/* The frontier is kept in the trial, after the vertices that are gone. */
static void try_greedy(Ordering *ordering, Vertex start)
{
    Cutting *cut = &ordering->cut;
    const Graph *graph = cut->graph;
    Vertex *order = ordering->trial, untouched = 0;
    uint32_t met = 1;
    rewind_cutting(cut);
    order[0] = start;
    for (uint32_t done = 0; done < graph->size; done++) {
        while (met == done && cut->is_gone[untouched])
            untouched++;
        if (met == done)
            order[met++] = untouched;
        if (met - done > HOPELESS_WIDTH || is_stopped(ordering))
            return;
        const uint32_t place = lightest_step(cut, order + done, met - done);
        const Vertex vertex = order[done + place], *neighbours = neighbours_of(graph, vertex);
        memmove(order + done + 1, order + done, place * sizeof *order);
        toggle(cut, order[done] = vertex);
        for (uint32_t i = 0; i < degree_of(graph, vertex); i++)
            if (cut->taken[neighbours[i]] == 1 && !cut->is_gone[neighbours[i]])
                order[met++] = neighbours[i];
    }
    enter_trial(ordering);
}

/* Fills in the distances from a vertex, -1 where there is no way, and returns the farthest. */
static Vertex measure_from(const Ordering *ordering, Vertex origin, double *distances)
{
    const Graph *graph = ordering->cut.graph;
    Vertex *queue = ordering->trial, farthest = origin;
    for (Vertex vertex = 0; vertex < graph->size; vertex++)
        distances[vertex] = -1;
    distances[queue[0] = origin] = 0;
    for (uint32_t next = 0, length = 1; next < length; next++) {
        const Vertex vertex = queue[next], *neighbours = neighbours_of(graph, vertex);
        if (distances[vertex] > distances[farthest] ||
            degree_of(graph, vertex) < degree_of(graph, farthest))
            farthest = vertex;
        for (uint32_t i = 0; i < degree_of(graph, vertex); i++)
            if (distances[neighbours[i]] < 0)
                distances[queue[length++] = neighbours[i]] = distances[vertex] + 1;
    }
    return farthest;
}

/* Averaging with neighbours, again and again, leaves the slowest change across the graph: that
 * along its length (Fiedler's vector). */
static void smooth(const Graph *graph, double *heights, double *next)
{
    double mean = 0, most = 0;
    for (Vertex vertex = 0; vertex < graph->size; vertex++) {
        const uint32_t degree = degree_of(graph, vertex);
        double sum = heights[vertex] * (degree + 1);
        for (uint32_t i = 0; i < degree; i++)
            sum += heights[neighbours_of(graph, vertex)[i]];
        next[vertex] = sum / (2 * degree + 1);
        mean += next[vertex] / graph->size;
        most = fmax(most, fabs(next[vertex]));
    }
    for (Vertex vertex = 0; most > 0 && vertex < graph->size; vertex++)
        heights[vertex] = (next[vertex] - mean) / most;
}

/* Of pairs of a height and a vertex. */
static int by_height(const void *one, const void *other)
{
    const double *a = one, *b = other;
    return a[0] != b[0] ? (a[0] < b[0] ? -1 : 1) : (a[1] > b[1]) - (a[1] < b[1]);
}

static void try_heights(Ordering *ordering, const double *heights, double *pairs)
{
    const uint32_t size = ordering->cut.graph->size;
    for (Vertex vertex = 0; vertex < size; vertex++) {
        pairs[2 * vertex] = heights[vertex];
        pairs[2 * vertex + 1] = vertex;
    }
    qsort(pairs, size, 2 * sizeof *pairs, by_height);
    for (uint32_t place = 0; place < size; place++)
        ordering->trial[place] = (Vertex)pairs[2 * place + 1];
    enter_trial(ordering);
}

static void try_starts(Ordering *ordering)
{
    const Graph *graph = ordering->cut.graph;
    const uint32_t pass = graph->size + graph->first_neighbour[graph->size];
    double *heights = ordering->figures, *spare = heights + graph->size;
    const Vertex near = measure_from(ordering, measure_from(ordering, 0, heights), heights);
    const Vertex far = measure_from(ordering, near, heights);
    measure_from(ordering, far, spare);
    for (Vertex vertex = 0; vertex < graph->size; vertex++)
        heights[vertex] -= spare[vertex];
    try_heights(ordering, heights, spare);
    for (uint32_t round = 0; round < graph->size && round < SEED_WORK / pass; round++)
        smooth(graph, heights, spare);
    try_heights(ordering, heights, spare);

    try_greedy(ordering, near);
    for (uint32_t i = 0; i < MOST_STARTS && i < SEED_WORK / HOPELESS_WIDTH / pass; i++)
        try_greedy(ordering, i ? random_below(&ordering->random, graph->size) : far);
}

static void rotate(Vertex *vertices, uint32_t count, bool first_goes_last)
{
    const Vertex moved = vertices[first_goes_last ? 0 : count - 1];
    memmove(vertices + !first_goes_last, vertices + first_goes_last, (count - 1) * sizeof moved);
    vertices[first_goes_last ? count - 1 : 0] = moved;
}

/* Shifts one vertex among the next few, and keeps that unless it adds more than `allowance`.
 * `costs` are those of their layers. */
static void try_shift(Ordering *ordering, Vertex *vertices, double *costs, uint32_t left,
                      double allowance)
{
    Random *random = &ordering->random;
    const uint32_t reach = random_below(random, 4) ? 4 : LONGEST_SHIFT;
    const uint32_t count = 2 + random_below(random, MIN(left, reach) - 1);
    const bool first_goes_last = random_below(random, 2);
    double fresh[LONGEST_SHIFT];
    for (uint32_t i = 0; i + 1 < count; i++)
        allowance += costs[i];
    rotate(vertices, count, first_goes_last);
    uint32_t done = 0;
    for (; done + 1 < count && allowance >= 0; done++)
        allowance -= fresh[done] = advance(&ordering->cut, vertices + done, 1);
    for (uint32_t i = 0; i < done; i++)
        toggle(&ordering->cut, vertices[i]);
    if (allowance >= 0)
        memcpy(costs, fresh, done * sizeof *costs);
    else
        rotate(vertices, count, !first_goes_last);
}

/* Threshold accepting (Dueck and Scheuer 1990), which needs no exponential. */
static void anneal(Ordering *ordering, uint32_t passes)
{
    Cutting *cut = &ordering->cut;
    const uint32_t size = cut->graph->size;
    Vertex *order = memcpy(ordering->trial, ordering->best, size * sizeof(Vertex));
    double *costs = ordering->figures;
    rewind_cutting(cut);
    for (uint32_t place = 0; place < size; place++)
        costs[place] = advance(cut, order + place, 1);
    for (uint32_t pass = passes; pass-- > 0 && !is_stopped(ordering);) {
        const double heat = 6.0 * pass / passes * ordering->cost / size;
        double cost = 0;
        rewind_cutting(cut);
        for (uint32_t place = 0; place < size; place++) {
            const double chance = random_below(&ordering->random, 1024) / 1024.0;
            if (place + 1 < size)
                try_shift(ordering, order + place, costs + place, size - place,
                          heat * chance * chance * chance);
            cost += advance(cut, order + place, 1);
        }
        if (cost < ordering->cost)
            enter_trial(ordering);
    }
}

/* A vertex is in play from when it is first met until it is gone. Backward, those two moments
 * change roles, and the frontiers are as wide as they were. */
static void mirror(Cutting *cut, const Vertex *order, Vertex *mirrored)
{
    Vertex *next = mirrored + cut->graph->size;
    rewind_cutting(cut);
    for (const Vertex *vertex = order; next > mirrored; vertex++) {
        const Vertex *neighbours = neighbours_of(cut->graph, *vertex);
        if (cut->taken[*vertex] == 0)
            *--next = *vertex;
        toggle(cut, *vertex);
        for (uint32_t i = 0; i < degree_of(cut->graph, *vertex); i++)
            if (cut->taken[neighbours[i]] == 1 && !cut->is_gone[neighbours[i]])
                *--next = neighbours[i];
    }
}

static void improve(Ordering *ordering)
{
    const uint32_t size = ordering->cut.graph->size;
    memcpy(ordering->trial, ordering->best, size * sizeof(Vertex));
    enter_trial(ordering);
    try_starts(ordering);
    for (uint32_t passes = FIRST_MOVES_FOR_A_VERTEX;
         2.0 * passes * size < fmin(ordering->cost / COST_FOR_A_MOVE, MOST_MOVES) &&
         ordering->cost < HOPELESS_COST;
         passes *= 2)
        anneal(ordering, passes);
    mirror(&ordering->cut, ordering->best, ordering->trial);
}

ktour_status ktour_improve_orders(Graph *graph, const Control *control, Error *error)
{
    Ordering ordering = {.cut = {graph, malloc(graph->size * sizeof(uint32_t)),
                                 malloc(graph->size * sizeof(bool)), 0},
                         .best = graph->orders[0],
                         .trial = graph->orders[1],
                         .cost = HUGE_VAL,
                         .figures = calloc(graph->size, 3 * sizeof(double)),
                         .random = {1},
                         .control = control};
    const bool has_room = ordering.cut.taken && ordering.cut.is_gone && ordering.figures;
    if (has_room)
        improve(&ordering);
    free(ordering.cut.taken);
    free(ordering.cut.is_gone);
    free(ordering.figures);
    return has_room ? heed_stop(control, error) : OUT_OF_MEMORY(error);
}

ktour_status ktour_widest_frontier(const Graph *graph, uint32_t *width, Error *error)
{
    bool *is_met = calloc(graph->size, sizeof *is_met);
    if (!is_met)
        return OUT_OF_MEMORY(error);
    *width = 0;
    for (uint32_t done = 0, met = 0; done < graph->size;) {
        const Vertex vertex = graph->orders[0][done++], *neighbours = neighbours_of(graph, vertex);
        met += !is_met[vertex];
        is_met[vertex] = true;
        for (uint32_t i = 0; i < degree_of(graph, vertex); i++) {
            met += !is_met[neighbours[i]];
            is_met[neighbours[i]] = true;
        }
        *width = met - done > *width ? met - done : *width;
    }
    free(is_met);
    return KTOUR_OK;
}
