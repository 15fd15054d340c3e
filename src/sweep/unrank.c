#include "sweep/unrank.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

enum {
    LEAST_SHARED = 1000, /* traces, for threads to be worth waking */
    MOST_ROOM = 1 << 18,
    TRACES_SHARE = 8 /* they may take one part in so many of the memory */
};

/* A state that leads to another. */
typedef struct {
    Key key;
    const Run *run;
    uint32_t index;
} Predecessor;

/* One thread's working space. */
typedef struct {
    Splicer *splicer;
    Key *keys;
    size_t key_room;
    mpz_t count;
} Tracer;

/* Whether the state's ranks hold this one; if not, they are taken off it. */
static bool holds_rank(Predecessor state, uint32_t weight, mpz_t rank, mpz_t count)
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
    const Key one = ((const Predecessor *)a)->key, other = ((const Predecessor *)b)->key;
    return (one > other) - (one < other);
}

/* The states of a source that become `key`, in order. Returns how many, or -1 for lack of memory.
 */
static int find_predecessors(Tracer *tracer, const Source *source, Key key,
                             Predecessor found[2 * MAX_PAIRS])
{
    int count = 0;
    for (const Run *run = source->list; run; run = run->next) {
        Key *keys = ktour_reserve(tracer->keys, &tracer->key_room, run->count, sizeof *keys);
        if (!keys)
            return -1;
        tracer->keys = keys;
        splice_keys(tracer->splicer, source, run, keys);
        for (uint32_t i = 0; i < run->count; i++)
            if (keys[i] == key)
                found[count++] = (Predecessor){key_at(run, i), run, i};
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
        Predecessor found[2 * MAX_PAIRS];
        if (!ktour_source_of(view, choice, trace->pattern, trace->parity, &source, &before))
            continue;
        const int count = find_predecessors(tracer, &source, trace->key, found);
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

static ktour_status step_all_back(Unranker *unranker, uint32_t stage, uint32_t count, Error *error)
{
    History *history = &unranker->history;
    const Control *control = history->context.control;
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
    return !failed ? KTOUR_OK : should_stop(control) ? was_stopped(error) : OUT_OF_MEMORY(error);
}

ktour_status ktour_unrank(Unranker *unranker, uint32_t count, Error *error)
{
    FinalState finals[MAX_FINAL_STATES];
    TRY(ktour_history_recall(&unranker->history, unranker->graph.size, &(const Run *const *){NULL},
                             error));
    const uint32_t final_count = ktour_pass_final_states(unranker->history.pass, finals);
    mpz_t ranks;
    mpz_init(ranks);
    for (Trace *trace = unranker->traces; trace < unranker->traces + count; trace++)
        for (const FinalState *final = finals; final < finals + final_count; final++) {
            trace->pattern = final->pattern;
            trace->parity = final->parity;
            trace->key = FIRST_KEY;
            if (holds_rank((Predecessor){FIRST_KEY, final->list, 0}, 1, trace->rank, ranks))
                break;
        }
    mpz_clear(ranks);
    for (uint32_t stage = unranker->graph.size; stage-- > 0;)
        TRY(step_all_back(unranker, stage, count, error));
    return KTOUR_OK;
}

/* The moves that a trace chose at a stage, from the first vertex of its orbit. Returns how many. */
static uint32_t traced_moves(const Unranker *unranker, uint32_t trace, uint32_t stage,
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

static void link_with_images(const Term *term, Links *links, Vertex from, Vertex to)
{
    while (!is_linked(links[from], to)) {
        link_squares(links, from, to);
        from = image_of(term->graph, term->symmetry, from);
        to = image_of(term->graph, term->symmetry, to);
    }
}

/* The traced moves, their images and the moves of a prefix make the tour. */
static void link_trace(const Unranker *unranker, uint32_t trace, Links *links)
{
    const Term *term = unranker->term;
    memset(links, 0xff, term->graph->size * sizeof *links);
    for (uint32_t step = 1; step < term->prefix_length; step++)
        link_squares(links, prefix_vertex(term, step - 1), prefix_vertex(term, step));
    for (uint32_t stage = 0; stage < unranker->graph.size; stage++) {
        Vertex targets[2];
        for (uint32_t i = traced_moves(unranker, trace, stage, targets); i-- > 0;)
            link_with_images(term, links, unranker->graph.vertices[stage].first, targets[i]);
    }
}

bool ktour_traced_tour(const Unranker *unranker, uint32_t trace, Symmetry turn, Square *tour)
{
    const Graph *graph = unranker->term->graph;
    const Links *links = unranker->tour;
    link_trace(unranker, trace, unranker->tour);
    Vertex at = graph->size - 1;
    while (at > 0 && link_count(links[at]) == 2)
        at--;
    const Vertex first = at;
    Vertex before = links[at].to[1];
    uint32_t length = 0;
    do {
        tour[length++] = graph->names[image_of(graph, turn, at)];
        const Vertex next = other_link(links[at], before);
        before = at;
        at = next;
    } while (at != first && at != NO_VERTEX);
    return length == graph->size;
}

static ktour_status make_room(Unranker *unranker, uint64_t wanted, Error *error)
{
    const size_t stages = unranker->graph.size;
    /* A rank takes under a byte for each stage. */
    const uint64_t each = sizeof(Trace) + stages * (sizeof(uint32_t) + 1) + 32;
    const uint64_t fitting = budget_left(&unranker->budget) / TRACES_SHARE / each;
    const uint64_t useful = MIN(wanted, MOST_ROOM);
    uint64_t room = MIN(fitting, useful);
    if (room == 0)
        room = 1;
    unranker->budget.used += room * each;
    unranker->traces = malloc(room * sizeof(Trace));
    unranker->links = malloc((room * stages + 1) * sizeof(uint32_t));
    unranker->tour = malloc(unranker->term->graph->size * sizeof(Links));
    if (!unranker->traces || !unranker->links || !unranker->tour)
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

ktour_status ktour_unranker_init(Unranker *unranker, const Term *term, bool allows_loops,
                                 const Resources *resources, double most_seconds, uint64_t wanted,
                                 Error *error)
{
    Multigraph *graph = &unranker->graph;
    *unranker = (Unranker){term, .budget = {.limit = resources->memory}};
    mpz_init(unranker->total);
    TRY(ktour_multigraph_init(graph, term, USUAL_WAY, error));
    if (graph->size <= 2)
        return FAIL(error, KTOUR_BAD_INPUT, "a sweep has no ranks for so few squares");
    TRY(ktour_multigraph_add_stages(graph, resources->memory, error));
    for (uint32_t stage = 0; stage < graph->size; stage++)
        graph->stages[stage].allows_loops = allows_loops;
    unranker->budget.used = graph->bytes + term->graph->bytes;
    TRY(make_room(unranker, wanted, error));
    const SweepContext context = {graph, &unranker->budget, resources->control, most_seconds};
    TRY(ktour_history_init(&unranker->history, &context, resources->threads, error));
    unranker->history.is_unforeseen = term->problem->board.graph != NULL;
    TRY(ktour_history_recall(&unranker->history, graph->size, &(const Run *const *){NULL}, error));
    ktour_pass_add_cycles(unranker->history.pass, 1, unranker->total);
    return KTOUR_OK;
}

void ktour_unranker_free(Unranker *unranker)
{
    for (uint32_t i = 0; i < unranker->room; i++)
        mpz_clear(unranker->traces[i].rank);
    free(unranker->traces);
    free(unranker->links);
    free(unranker->tour);
    mpz_clear(unranker->total);
    ktour_splicer_free(unranker->splicer);
    ktour_history_free(&unranker->history);
    ktour_multigraph_free(&unranker->graph);
}
