#include "halves/order.h"

#include <math.h>

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

/* Of the time at stake, for a plan and for a unit's own order. */
static const double PLANNING_SHARE = 0.025, UNIT_SHARE = 0.012, SECONDS_PER_MOVE = 6e-6;
/* By this share at most may a move raise the cost, when annealing begins and when it goes on. */
static const double HOT = 0.5, WARM = 0.08;
/* Of a difference in heat, one part in so many flows along an edge in a round. */
static const double INSULATION = 16;
/* What a check may cost, beside the usual count, for the sake of another separator. */
static const double PRICE_OF_A_CHECK = 3;
/* After m moves an order costs about 100 / m more than the best, so the moves that repay themselves
 * are this times the root of the seconds at stake. A plan has more to find. */
static const double MOVES_FOR_A_ROOT = 2800, PLAN_MOVES_FOR_A_ROOT = 12000;
/* Annealing that is under way does not gain so much. */
static const double MOST_GAIN = 30;
/* Nor does it mend an order that a lack of memory makes so many times as dear as a plan may be. */
static const double MOST_MENDED = 50;
/* A separator stays in the race if it lags by no more than this, and what the leader has just
 * gained. */
static const double MOST_LAG = 1.3;
/* A gigabyte, less a node's margin. */
static const double LEAST_ROUNDED = 0.93 * 1024 * MEBIBYTE;

enum {
    MOST_MOVES = 120000,
    FEW_MOVES = 200,
    NARROWED = 3,
    NEARLY_NARROW = 2 * MAX_PAIRS + 3, /* ends */
    NEAR = 16                          /* most moves are by so many places at most */
};

typedef struct {
    Bisection bisection;
    double cost;
    Random random;
    Outline outline;
    LayerSize memo[REMEMBERED_LAYERS];
} Trial;

typedef struct {
    double memory, processes;
    uint64_t seed;
    const Control *control;
    const Rules *rules;      /* if they, and so the edges' halves, must stay as they are */
    const Bisection *unlike; /* whose layers are to be avoided */
    bool must_narrow;        /* the width then weighs more than all else */
} Search;

/* Of the sets of vertices that a half has finished at some time, the share that both orders have.
 */
static double share_in_common(const Bisection *one, const Bisection *other)
{
    const uint32_t size = one->network->size;
    uint32_t common = 0, all = 0;
    for (uint32_t half = 0; half < HALVES; half++) {
        int8_t lead[MAX_NETWORK] = {0};
        for (uint32_t i = 0, j = 0, differing = 0; i < size; i++) {
            if (one->sides[one->order[i]] == other_half(half))
                continue;
            while (one->sides[other->order[j]] == other_half(half))
                j++;
            differing += lead[one->order[i]]++ == 0 ? 1 : UINT32_MAX;
            differing += lead[other->order[j++]]-- == 0 ? 1 : UINT32_MAX;
            common += differing == 0;
            all++;
        }
    }
    return (double)common / all;
}

static double cost_of(const Search *search, Trial *trial, double limit)
{
    const double likeness = search->unlike ? share_in_common(search->unlike, &trial->bisection) : 0;
    const Forecast forecast =
        ktour_forecast_order(&trial->bisection, search->rules, &trial->outline, limit, trial->memo);
    if (search->rules && is_too_wide(&forecast))
        return HUGE_VAL;
    const double ends_over = is_too_wide(&forecast) ? forecast.most_ends - 2.0 * MAX_PAIRS : 1;
    const double width_excess =
        search->must_narrow ? ends_over * ends_over * ends_over * ends_over : ends_over;
    const double table_excess = fmax(1, 3 * forecast.table_bytes / search->memory);
    const double room = search->memory - forecast.table_bytes / table_excess;
    return (forecast.seconds * ktour_low_memory_slowdown(&forecast, room) +
            search->processes * forecast.table_seconds +
            fmin(forecast.bytes, room) * ktour_rates[BYTE_COST]) *
           table_excess * table_excess * width_excess * (1 + likeness);
}

/* Lets heat spread from a vertex, and takes the warmest first. That is the order of distance, but
 * without the knight's leaps from one colour to the other. */
static void order_from(Bisection *bisection, uint32_t source)
{
    const Network *network = bisection->network;
    double heat[MAX_NETWORK + 1] = {0}, before[MAX_NETWORK + 1];
    heat[source] = heat[network->images[bisection->swap][source]] = 1;
    for (uint32_t round = 0; round < network->size / 2; round++) {
        memcpy(before, heat, sizeof heat);
        for (const Edge *edge = network->edges; edge < network->edges + network->edge_count; edge++)
            if (edge->ends[1] < network->size) {
                const double flow = (before[edge->ends[0]] - before[edge->ends[1]]) / INSULATION;
                heat[edge->ends[0]] -= flow;
                heat[edge->ends[1]] += flow;
            }
    }
    /* A vertex of the separator waits for its inner neighbours, or it would open the frontier. */
    memcpy(before, heat, sizeof heat);
    for (const Edge *edge = network->edges; edge < network->edges + network->edge_count; edge++)
        for (uint32_t end = 0; end < 2 && edge->ends[1] < network->size; end++)
            if (bisection->sides[edge->ends[end]] == SEPARATOR &&
                bisection->sides[edge->ends[!end]] != SEPARATOR)
                heat[edge->ends[end]] =
                    fmin(heat[edge->ends[end]], 0.9999 * before[edge->ends[!end]]);
    for (uint32_t vertex = 0; vertex < network->size; vertex++) {
        uint32_t place = vertex;
        for (; place > 0 && heat[bisection->order[place - 1]] < heat[vertex]; place--)
            bisection->order[place] = bisection->order[place - 1];
        bisection->order[place] = (uint8_t)vertex;
    }
}

/* The best of the orders from the separator's vertices with the fewest edges: its extremities. */
static void start_trial(const Search *search, Trial *trial)
{
    Bisection *bisection = &trial->bisection, best = *bisection;
    const Network *network = bisection->network;
    uint32_t tried = 0;
    trial->cost = HUGE_VAL;
    ktour_outline(&trial->outline, bisection);
    for (uint32_t degree = 0; degree <= MAX_LINKS && tried < 3; degree++)
        for (uint32_t vertex = 0; vertex < network->size && tried < 6; vertex++) {
            if (network->degrees[vertex] != degree ||
                (bisection->sides[vertex] != SEPARATOR && tried > 0))
                continue;
            order_from(bisection, vertex);
            const double cost = cost_of(search, trial, trial->cost);
            if (tried++ == 0 || cost < trial->cost) {
                trial->cost = cost;
                best = *bisection;
            }
        }
    *bisection = best;
}

static void move_vertex(uint8_t *order, uint32_t from, uint32_t to)
{
    const uint8_t vertex = order[from];
    if (from < to)
        memmove(order + from, order + from + 1, to - from);
    else
        memmove(order + to + 1, order + to, from - to);
    order[to] = vertex;
}

/* Where the halves are images of each other, what suits one suits the other. So a vertex mostly
 * takes its image along; but less often if pins tell the halves apart. */
static void change_order(Bisection *bisection, bool is_uneven, Random *random)
{
    const uint32_t size = bisection->network->size, from = random_below(random, size);
    const uint32_t reach = random_below(random, 3) ? NEAR : size / 2;
    const uint32_t first = from > reach ? from - reach : 0;
    const uint32_t past = from + reach < size ? from + reach + 1 : size;
    const uint32_t to = first + random_below(random, past - first);
    const uint8_t twin = bisection->network->images[bisection->swap][bisection->order[from]];
    move_vertex(bisection->order, from, to);
    if (random_below(random, 32) > (is_uneven ? 19 : 0)) {
        const uint8_t *place = memchr(bisection->order, twin, size);
        move_vertex(bisection->order, (uint32_t)(place - bisection->order), to);
    }
}

/* Now and then moves an edge inside the separator to the other half. Returns whether it did. */
static bool change_edge(Bisection *bisection, Random *random)
{
    const uint32_t edge = random_below(random, 4 * bisection->network->edge_count + 1);
    if (edge >= bisection->network->edge_count || !is_inside_separator(bisection, edge))
        return false;
    ktour_bisection_place_edge(bisection, edge, !bisection->half_of[edge]);
    return true;
}

/* Threshold accepting (Dueck and Scheuer 1990), which needs no exponential. */
static void anneal(const Search *search, Trial *trial, uint32_t moves, double heat)
{
    Bisection current = trial->bisection, best = current;
    double current_cost = trial->cost;
    for (uint32_t move = 0; move < moves && !should_stop(search->control); move++) {
        const double left = 1 - (double)move / moves;
        const double chance = random_below(&trial->random, 1024) / 1024.0;
        const bool has_new_edges = !search->rules && change_edge(&trial->bisection, &trial->random);
        if (has_new_edges)
            ktour_outline(&trial->outline, &trial->bisection);
        else
            change_order(&trial->bisection, search->rules, &trial->random);
        const double limit = current_cost * (1 + heat * left * left * chance * chance);
        const double cost = cost_of(search, trial, limit);
        if (cost > limit) {
            trial->bisection = current;
            if (has_new_edges)
                ktour_outline(&trial->outline, &current);
            continue;
        }
        current = trial->bisection;
        current_cost = cost;
        if (cost < trial->cost) {
            trial->cost = cost;
            best = current;
        }
    }
    trial->bisection = best;
    ktour_outline(&trial->outline, &best);
}

static void sort_by_cost(Trial **trials, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        Trial *const trial = trials[i];
        uint32_t place = i;
        for (; place > 0 && trials[place - 1]->cost > trial->cost; place--)
            trials[place] = trials[place - 1];
        trials[place] = trial;
    }
}

/* After a few rounds, annealing no longer makes a hopeless order a good one. */
static bool is_promising(const Trial *best, uint32_t moves, const PlanLimits *limits)
{
    const Forecast forecast = ktour_forecast(&best->bisection, NULL);
    if (moves > FEW_MOVES && forecast.seconds > MOST_GAIN * limits->most_count_seconds)
        return false;
    return moves <= 8 * FEW_MOVES ||
           (forecast.most_ends <= NEARLY_NARROW &&
            best->cost <
                MOST_MENDED * highest_price((double)limits->memory) * (forecast.seconds + 1));
}

/* Trials that are annealed side by side. Each has its own random numbers, so threads change
 * nothing. */
typedef struct {
    const Search *search;
    const PlanLimits *limits;
    Trial **trials; /* the cheapest first */
    uint32_t count, moves;
    double heat, spent;
} Race;

static void anneal_trial(void *context, size_t index, uint32_t thread)
{
    const Race *race = context;
    (void)thread;
    anneal(race->search, race->trials[index], race->moves, race->heat);
}

static void hold_round(Race *race, double moves, double heat)
{
    race->moves = (uint32_t)fmax(moves, 0);
    race->heat = heat;
    race->spent += (double)race->moves * race->count;
    /* Waking other threads would take longer than a small round. */
    const uint32_t threads =
        race->moves < 4 * FEW_MOVES || race->limits->threads == 0 ? 1 : race->limits->threads;
    ktour_share_tasks(threads < race->count ? threads : race->count, race->count, anneal_trial,
                      race);
    sort_by_cost(race->trials, race->count);
}

/* Planning gets its share of the best cost so far. */
static double moves_left(const Race *race)
{
    const double stake = race->trials[0]->cost / sqrt(race->search->processes);
    const double seconds = fmin(PLANNING_SHARE * stake, race->limits->most_plan_seconds);
    return fmin(fmin(seconds / SECONDS_PER_MOVE, PLAN_MOVES_FOR_A_ROOT * sqrt(stake)), MOST_MOVES) -
           race->spent;
}

/* First the separators race, in rounds of twice the moves each, and those that lag are dropped.
 * Which way an order will sweep the halves is settled early and by chance, and may cost a quarter.
 * So then the best separators start afresh, in the other `places`. Last the winner goes on alone.
 * False if it gave up. */
static bool run_race(Race race, uint32_t places)
{
    Trial **trials = race.trials;
    const uint32_t size = trials[0]->bisection.network->size, ample = size * size;
    sort_by_cost(trials, race.count);
    for (uint32_t moves = FEW_MOVES;
         4 * moves <= ample + 4 * FEW_MOVES && 4.0 * moves * race.count <= moves_left(&race);
         moves *= 2) {
        const double before = trials[0]->cost;
        hold_round(&race, moves, WARM);
        if (!is_promising(trials[0], 2 * moves, race.limits))
            return false;
        race.count -= (race.count - 1) / 3;
        while (race.count > 1 && trials[race.count - 1]->cost > MOST_LAG * before)
            race.count--;
    }
    const uint32_t rivals = race.count,
                   starts = (uint32_t)fmin(fmax(0.8 * moves_left(&race), 0) / ample, places);
    for (uint32_t i = rivals; i < starts; i++) {
        trials[i]->bisection = trials[i % 2 || i / 2 >= rivals ? 0 : i / 2]->bisection;
        start_trial(race.search, trials[i]);
    }
    race.count = starts > 1 ? starts : 1;
    if (starts > 1)
        hold_round(&race, 0.8 * moves_left(&race) / starts, HOT);
    race.count = 1;
    hold_round(&race, moves_left(&race), starts > 1 ? WARM : HOT / 2);
    return true;
}

/* A winner that is a little too wide is no plan at all, so the best few go on until one is not. */
static const Trial *narrow(Search *search, Trial **trials, uint32_t count)
{
    search->must_narrow = true;
    for (uint32_t i = 0; i < count && i < NARROWED; i++) {
        Forecast forecast = ktour_forecast(&trials[i]->bisection, NULL);
        if (is_too_wide(&forecast) && forecast.most_ends <= NEARLY_NARROW) {
            trials[i]->cost = cost_of(search, trials[i], HUGE_VAL);
            anneal(search, trials[i], MOST_MOVES / NARROWED, HOT);
            forecast = ktour_forecast(&trials[i]->bisection, NULL);
        }
        if (!is_too_wide(&forecast))
            return trials[i];
    }
    return trials[0];
}

static uint32_t tries_for(const Network *network)
{
    return network->size > 70 ? 8 : network->size > 56 ? 2 : 1;
}

/* `storage` has MAX_CANDIDATES trials and one more. */
static const Trial *find_winner(const Bisection *candidates, uint32_t count, Trial *storage,
                                Search *search, const PlanLimits *limits, const Bisection *unlike)
{
    Trial *others[MAX_CANDIDATES + 1], *same = NULL;
    uint32_t places = 0;
    for (uint32_t i = 0; i <= MAX_CANDIDATES; i++) {
        storage[i].random = (Random){search->seed << 8 | i};
        if (i < count) {
            storage[i].bisection = candidates[i];
            start_trial(search, &storage[i]);
        }
        if (i < count && unlike && !same && ktour_have_like_separators(&candidates[i], unlike))
            same = &storage[i];
        else
            others[places++] = &storage[i];
    }
    count -= same != NULL;
    if (same)
        run_race((Race){search, limits, &same, .count = 1}, 1);
    if (count == 0)
        return same;
    const bool is_run = run_race((Race){search, limits, others, .count = count}, MAX_CANDIDATES);
    const Trial *other = is_run ? narrow(search, others, count) : others[0];
    return same && other->cost > PRICE_OF_A_CHECK * same->cost ? same : other;
}

/* A race has some luck, so more memory might cost more time. To keep it from that, races are held
 * only for memories that double. */
static double rounded_memory(uint64_t memory)
{
    double rounded = LEAST_ROUNDED;
    while (1.5 * rounded < (double)memory)
        rounded *= 2;
    return (double)memory < LEAST_ROUNDED ? (double)memory : rounded;
}

ktour_status ktour_choose_bisection(const Network *network, const PlanLimits *limits,
                                    const Bisection *unlike, const Control *control,
                                    Bisection *best, Error *error)
{
    Bisection candidates[MAX_CANDIDATES];
    const uint32_t count = ktour_find_separators(network, tries_for(network), candidates);
    if (count == 0)
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "the board is too wide to sweep: no %d squares separate two halves of it",
                      MAX_SEPARATOR);
    Trial *storage = calloc(MAX_CANDIDATES + 1, sizeof *storage);
    if (!storage)
        return OUT_OF_MEMORY(error);
    Search search = {rounded_memory(limits->memory), fmax(limits->processes, 1), unlike ? 2 : 1,
                     .control = control};
    *best = find_winner(candidates, count, storage, &search, limits, unlike)->bisection;
    free(storage);
    return should_stop(control) ? was_stopped(error) : KTOUR_OK;
}

static void improve(const Search *search, Trial *trial, uint32_t least_moves)
{
    trial->cost = cost_of(search, trial, HUGE_VAL);
    const double seconds =
        ktour_forecast(&trial->bisection, search->rules).seconds / search->processes;
    const double moves =
        fmin(UNIT_SHARE * seconds / SECONDS_PER_MOVE, MOVES_FOR_A_ROOT * sqrt(seconds));
    anneal(search, trial, (uint32_t)fmin(fmax(moves, least_moves), MOST_MOVES), WARM);
}

bool ktour_reorder(Bisection *bisection, const Rules *rules, const Resources *resources,
                   bool is_check)
{
    Trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return false;
    /* The threads wait for the tables, as processes would repeat them. */
    Search search = {(double)resources->memory, resources->threads, 0, resources->control,
                     .rules = rules};
    trial->bisection = *bisection;
    trial->random = (Random){3};
    ktour_outline(&trial->outline, bisection);
    uint8_t free_vertices[MAX_SEPARATOR];
    if (ktour_separator_of(bisection, free_vertices) < bisection->separator_size)
        improve(&search, trial, 0);
    *bisection = trial->bisection;
    search.unlike = bisection;
    if (is_check)
        improve(&search, trial, 8 * FEW_MOVES);
    *bisection = trial->bisection;
    free(trial);
    return true;
}

uint32_t ktour_choose_pin(const Bisection *bisection, const Rules *rules, double memory)
{
    uint8_t separator[MAX_SEPARATOR];
    const uint32_t count = ktour_separator_of(bisection, separator);
    uint32_t best = separator[0];
    double least = HUGE_VAL;
    for (const uint8_t *vertex = separator; vertex < separator + count; vertex++) {
        Bisection part = *bisection;
        double seconds = 0;
        for (uint8_t degree = 0; degree <= 2; degree++) {
            part.pins.at[*vertex] = degree;
            if (!ktour_could_count(&part, rules, &part.pins))
                continue;
            const Forecast forecast = ktour_forecast(&part, rules);
            seconds += forecast.seconds *
                       ktour_low_memory_slowdown(&forecast, memory - forecast.table_bytes);
        }
        best = seconds < least ? *vertex : best;
        least = fmin(seconds, least);
    }
    return best;
}
