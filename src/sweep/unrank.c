#include "sweep/unrank.h"

#include <math.h>
#include <stdlib.h>

enum {
    FINAL_STATES = 3,
    LEAST_SHARED = 1000, /* traces, for threads to be worth waking */
    MOST_ROOM = 1 << 18,
    TRACES_SHARE = 8 /* they may take one part in so many of the memory */
};

/* A state that leads to another. */
typedef struct {
    Key key;
    const Run *run;
    uint32_t index;
} Forerunner;

/* One thread's working space. */
typedef struct {
    Splicer *splicer;
    Key *keys;
    uint32_t key_room;
    mpz_t count;
} Tracer;

/* Whether the state's ranks hold this one; if not, they are taken off it. */
static bool holds_rank(Forerunner state, uint32_t weight, mpz_t rank, mpz_t count)
{
    const size_t size = count_size(state.run->bits);
    ktour_count_export((const char *)state.run->counts + state.index * size, size, count);
    mpz_submul_ui(rank, count, weight);
    if (mpz_sgn(rank) >= 0)
        return false;
    mpz_mod(rank, rank, count);
    return true;
}

static int by_key(const void *a, const void *b)
{
    const Key one = ((const Forerunner *)a)->key, other = ((const Forerunner *)b)->key;
    return (one > other) - (one < other);
}

static Key key_in(const Run *run, uint32_t index)
{
    if (run->key_size == 0)
        return run->first + index;
    return run->key_size == sizeof(Key)
               ? run->first + ((const Key *)listed_keys(run))[index]
               : run->first + array_get(listed_keys(run), run->key_size, index);
}

/* The states of a source that become `key`, in order. Returns how many, or -1 for lack of memory.
 */
static int find_forerunners(Tracer *tracer, const Source *source, Key key,
                            Forerunner found[2 * MAX_PAIRS])
{
    Splicer *splicer = tracer->splicer;
    int count = 0;
    for (const Run *run = source->list; run; run = run->next) {
        if (run->count > tracer->key_room) {
            free(tracer->keys);
            tracer->keys = malloc(2 * (size_t)run->count * sizeof(Key));
            tracer->key_room = tracer->keys ? 2 * run->count : 0;
        }
        Key *keys = tracer->keys;
        if (!keys)
            return -1;
        const NarrowKey *table = source->spliced ? splice_table(splicer, source->splice) : NULL;
        ktour_run_keys(run, table, keys);
        if (source->spliced && !table)
            ktour_splice(splicer, source->splice, keys, run->count);
        for (uint32_t i = 0; i < run->count; i++)
            if (keys[i] == key)
                found[count++] = (Forerunner){key_in(run, i), run, i};
    }
    qsort(found, (size_t)count, sizeof *found, by_key);
    return count;
}

/* Returns the choice that leads to the trace's state; NULL for lack of memory. */
static const Choice *step_back(Tracer *tracer, const StageView *view, Trace *trace)
{
    for (uint32_t choice = 0; choice < view->choice_count; choice++) {
        Source source;
        Pattern before;
        Forerunner found[2 * MAX_PAIRS];
        if (!ktour_source_of(view, choice, trace->pattern, trace->parity, &source, &before))
            continue;
        const int count = find_forerunners(tracer, &source, trace->key, found);
        if (count < 0)
            break;
        for (int i = 0; i < count; i++)
            if (holds_rank(found[i], source.weight, trace->rank, tracer->count)) {
                trace->pattern = before;
                trace->key = found[i].key;
                trace->parity ^= view->choices[choice].odd;
                return &view->choices[choice];
            }
    }
    return NULL;
}

static ktour_status step_all_back(Unranker *unranker, uint32_t stage, uint32_t count,
                                  ktour_error *error)
{
    History *history = &unranker->history;
    const Control *control = history->site.control;
    StageView view = {.stage = &unranker->graph.stages[stage],
                      .is_first = stage == 0,
                      .parities = parities_of(&unranker->graph),
                      .from = history->survey.filter.layers[stage]};
    TRY(ktour_history_recall(history, stage, &view.from_lists, error));
    ktour_list_choices(&view);
    atomic_bool failed = false;
#pragma omp parallel num_threads(history->threads) if (count >= LEAST_SHARED)
    {
        Tracer tracer = {.splicer = unranker->splicer};
        mpz_init(tracer.count);
#pragma omp for schedule(dynamic, 64)
        for (uint32_t i = 0; i < count; i++) {
            const Choice *choice =
                should_stop(control) ? NULL : step_back(&tracer, &view, &unranker->traces[i]);
            if (choice)
                unranker->links[(size_t)i * unranker->graph.size + stage] = choice->links;
            else
                failed = true;
        }
        mpz_clear(tracer.count);
        free(tracer.keys);
    }
    return !failed ? KTOUR_OK : should_stop(control) ? sweep_stopped(error) : OUT_OF_MEMORY(error);
}

/* A state in which a sweep ends, as ktour_pass_add_cycles adds them up: the terminals full; or
 * else, if twisted, untouched and odd. Puts the trace there. NULL if there is no such state. */
static const Run *final_state(const Unranker *unranker, const Run *const *lists, uint32_t which,
                              Trace *trace)
{
    const Multigraph *graph = &unranker->graph;
    const Diagram *diagram = unranker->history.survey.filter.layers[graph->size];
    const uint32_t degree = which < 2 ? 2 : 0;
    NodeId node = diagram->root;
    size_t rank = 0;
    trace->parity = which > 0;
    trace->key = FIRST_KEY;
    trace->pattern = 0;
    for (uint32_t level = 0; level < graph->terminals; level++) {
        rank += diagram->nodes[node].before[degree];
        node = diagram->nodes[node].child[degree];
        trace->pattern = trace->pattern << 2 | degree;
    }
    return node == EMPTY_SET || trace->parity >= parities_of(graph)
               ? NULL
               : lists[rank * parities_of(graph) + trace->parity];
}

ktour_status ktour_unrank(Unranker *unranker, uint32_t count, ktour_error *error)
{
    const Run *const *lists;
    TRY(ktour_history_recall(&unranker->history, unranker->graph.size, &lists, error));
    mpz_t ranks;
    mpz_init(ranks);
    for (Trace *trace = unranker->traces; trace < unranker->traces + count; trace++)
        for (uint32_t which = 0; which < FINAL_STATES; which++) {
            const Run *list = final_state(unranker, lists, which, trace);
            if (list && holds_rank((Forerunner){FIRST_KEY, list, 0}, 1, trace->rank, ranks))
                break;
        }
    mpz_clear(ranks);
    for (uint32_t stage = unranker->graph.size; stage-- > 0;)
        TRY(step_all_back(unranker, stage, count, error));
    return KTOUR_OK;
}

uint32_t ktour_traced_moves(const Unranker *unranker, uint32_t trace, uint32_t stage,
                            Vertex targets[2])
{
    const Multigraph *graph = &unranker->graph;
    const Stage *own = &graph->stages[stage];
    LaterEdge later[MAX_DEGREE];
    const uint32_t later_count = ktour_later_edges(graph, stage, later);
    uint32_t count = 0;
    for (uint32_t links = unranker->links[(size_t)trace * graph->size + stage]; links;
         links &= links - 1) {
        const uint32_t link = (uint32_t)__builtin_ctz(links);
        targets[count] =
            link < later_count
                ? later[link].neighbour
                : past_terminal(graph, own->links[link].level + graph->terminals - own->width,
                                graph->vertices[stage].first);
        count += targets[count] != NO_VERTEX;
    }
    return count;
}

static ktour_status make_room(Unranker *unranker, uint64_t wanted, ktour_error *error)
{
    const size_t stages = unranker->graph.size;
    /* A rank takes under a byte for each stage. */
    const uint64_t each = sizeof(Trace) + stages * (sizeof(uint32_t) + 1) + 32;
    const uint64_t fitting = budget_left(&unranker->budget) / TRACES_SHARE / each;
    const uint64_t useful = wanted < MOST_ROOM ? wanted : MOST_ROOM;
    uint64_t room = fitting < useful ? fitting : useful;
    if (room == 0)
        room = 1;
    unranker->budget.used += room * each;
    unranker->traces = malloc(room * sizeof(Trace));
    unranker->links = malloc((room * stages + 1) * sizeof(uint32_t));
    if (!unranker->traces || !unranker->links)
        return OUT_OF_MEMORY(error);
    for (; unranker->room < room; unranker->room++)
        mpz_init(unranker->traces[unranker->room].rank);
    /* Its tables come later, when the layers have taken all that is left. */
    unranker->tables.limit =
        sizeof(Splicer) +
        (unranker->graph.stages->allows_loops ? 0 : unranker->budget.limit / TABLES_SHARE);
    unranker->budget.used += unranker->tables.limit;
    unranker->splicer = ktour_splicer_new(&unranker->tables, unranker->tables.limit);
    return unranker->splicer ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static ktour_status find_total(Unranker *unranker, ktour_error *error)
{
    const Run *const *lists;
    TRY(ktour_history_recall(&unranker->history, unranker->graph.size, &lists, error));
    mpz_t count;
    mpz_init(count);
    for (uint32_t which = 0; which < FINAL_STATES; which++) {
        const Run *list = final_state(unranker, lists, which, unranker->traces);
        if (!list)
            continue;
        ktour_count_export(list->counts, count_size(list->bits), count);
        mpz_add(unranker->total, unranker->total, count);
    }
    mpz_clear(count);
    return KTOUR_OK;
}

ktour_status ktour_unranker_init(Unranker *unranker, const Term *term, bool allows_loops,
                                 const Resources *resources, uint64_t wanted, ktour_error *error)
{
    Multigraph *graph = &unranker->graph;
    *unranker = (Unranker){.budget = {.limit = resources->memory}};
    mpz_init(unranker->total);
    TRY(ktour_multigraph_init(graph, term, USUAL_WAY, error));
    if (graph->size <= 2)
        return FAIL(error, KTOUR_BAD_INPUT, "a sweep has no ranks for so few squares");
    TRY(ktour_multigraph_add_stages(graph, resources->memory, error));
    for (uint32_t stage = 0; stage < graph->size; stage++)
        graph->stages[stage].allows_loops = allows_loops;
    unranker->budget.used = graph->bytes + term->graph->bytes;
    TRY(make_room(unranker, wanted, error));
    const Site site = {graph, &unranker->budget, resources->control, HUGE_VAL};
    TRY(ktour_history_init(&unranker->history, &site, resources->threads, error));
    return find_total(unranker, error);
}

void ktour_unranker_free(Unranker *unranker)
{
    for (uint32_t i = 0; i < unranker->room; i++)
        mpz_clear(unranker->traces[i].rank);
    free(unranker->traces);
    free(unranker->links);
    mpz_clear(unranker->total);
    ktour_splicer_free(unranker->splicer);
    ktour_history_free(&unranker->history);
    ktour_multigraph_free(&unranker->graph);
}
