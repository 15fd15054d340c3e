#include "sweep/pass.h"

#include "base/memory.h"
#include "sweep/walk.h"

enum {
    MOST_TASKS = 4096,
    PAGES_PER_TASK = 4,
    BYTES_PER_THREAD = MEBIBYTE,
    MOST_RESERVE = 4 * MEBIBYTE
};

/* A shorter stage is left to one thread: on a busy machine, waiting for the others costs more. */
static const double LEAST_SHARED_SECONDS = 0.5e-3;

/* A range of patterns, whose lists are made by one thread. */
typedef struct {
    Block block;
    bool finished;
} Task;

typedef struct {
    Scratch lists, tasks;
    uint32_t task_count, span; /* `span` patterns to a task */
    uint64_t page_count;
} Layer;

typedef struct {
    const Pass *pass;
    uint32_t threads;
    PagePool pool;
    pthread_mutex_t lock; /* for settling tasks */
    Splicer *splicer;
    Walker *walkers;
    Tails from_tails, to_tails;
    Layer layers[2]; /* by the parity of the layer's number */
} Sweeper;

/* A stage under way. */
typedef struct {
    Sweeper *sweeper;
    uint32_t layer; /* that it leads to */
    Passage passage;
    Layer *from, *to;
    _Atomic uint32_t next_walker, next_task;
    atomic_bool failed;
    uint32_t settled;           /* all earlier tasks are finished */
    uint32_t released[DEGREES]; /* the next source task to give back, in each range of sources */
} Advance;

static uint32_t parities_of(const Multigraph *graph)
{
    return graph->twisted ? 2 : 1;
}

static Task *task_of(const Layer *layer, uint32_t index)
{
    return (Task *)layer->tasks.data + index;
}

static bool start_layer(Sweeper *sweeper, uint32_t number, uint64_t wanted_tasks)
{
    const Pass *pass = sweeper->pass;
    Layer *layer = &sweeper->layers[number % 2];
    const uint32_t patterns = pattern_count(pass->filter->layers[number]);
    layer->span = 1 + patterns / (uint32_t)(wanted_tasks < MOST_TASKS ? wanted_tasks : MOST_TASKS);
    layer->task_count = (patterns + layer->span - 1) / layer->span;
    layer->page_count = 0;
    if (!scratch_reserve(&layer->lists, sizeof(Run *) * patterns * parities_of(pass->graph),
                         pass->budget) ||
        !scratch_reserve(&layer->tasks, sizeof(Task) * layer->task_count, pass->budget))
        return false;
    for (uint32_t i = 0; i < layer->task_count; i++)
        *task_of(layer, i) = (Task){0};
    return true;
}

static void report_progress(const Advance *advance)
{
    const Pass *pass = advance->sweeper->pass;
    const double *until = pass->seconds_until + advance->layer;
    const double seconds =
        until[-1] + (until[0] - until[-1]) * advance->settled / advance->to->task_count;
    const double done = pass->done_before + (pass->done_after - pass->done_before) * seconds /
                                                pass->seconds_until[pass->graph->size];
    if (done > pass->control->done)
        pass->control->done = done;
}

/* Gives back the pages that the unfinished tasks cannot need, so that two layers take little more
 * room than one. */
static void release_spent(Advance *advance, Stock *stock)
{
    const uint32_t span = advance->from->span;
    for (uint32_t degree = 0; degree < DEGREES; degree++) {
        uint32_t begin, end, *next = &advance->released[degree];
        ktour_spent_sources(&advance->passage, advance->settled * advance->to->span, degree, &begin,
                            &end);
        if (*next * span < begin)
            *next = (begin + span - 1) / span;
        for (; *next < end / span; ++*next)
            ktour_block_release(&task_of(advance->from, *next)->block, stock);
    }
}

static void settle(Advance *advance, uint32_t index, Task task, Stock *stock)
{
    Layer *to = advance->to;
    *task_of(to, index) = task;
    to->page_count += task.block.page_count;
    if (index != advance->settled || !task.finished)
        return;
    while (advance->settled < to->task_count && task_of(to, advance->settled)->finished)
        advance->settled++;
    report_progress(advance);
    if (advance->settled < to->task_count)
        release_spent(advance, stock);
}

static void do_tasks(Advance *advance)
{
    Walker *walker = &advance->sweeper->walkers[advance->next_walker++];
    const uint32_t span = advance->to->span;
    for (uint32_t i; !advance->failed && (i = advance->next_task++) < advance->to->task_count;) {
        walker->gatherer.block = (Block){0};
        const bool finished =
            ktour_walk_patterns(&advance->passage, i * span, (i + 1) * span, walker);
        if (!finished)
            advance->failed = true;
        pthread_mutex_lock(&advance->sweeper->lock);
        settle(advance, i, (Task){walker->gatherer.block, finished}, &walker->gatherer.stock);
        pthread_mutex_unlock(&advance->sweeper->lock);
    }
}

static void free_walker(Walker *walker, Budget *budget)
{
    ktour_gatherer_free(&walker->gatherer);
    ktour_scratch_free(&walker->matches, budget);
}

/* While one thread is held up, the others fill pages and none can be given back. So that luck does
 * not decide what fits, their work past that point is dropped, for one thread to do again. */
static void fall_back(Advance *advance)
{
    Sweeper *sweeper = advance->sweeper;
    for (uint32_t i = advance->settled; i < advance->to->task_count; i++) {
        Task *task = task_of(advance->to, i);
        advance->to->page_count -= task->block.page_count;
        ktour_block_release(&task->block, &sweeper->walkers->gatherer.stock);
        task->finished = false;
    }
    for (uint32_t i = 1; i < sweeper->threads; i++)
        free_walker(&sweeper->walkers[i], sweeper->pass->budget);
    advance->next_task = advance->settled;
    advance->next_walker = 0;
    advance->failed = false;
}

/* The pool keeps what it takes, so threads that run ahead must not leave the tables without room.
 */
static void do_tasks_together(Advance *advance)
{
    PagePool *pool = &advance->sweeper->pool;
    const uint64_t share = pool->budget->limit / 4;
    pool->reserve = share < MOST_RESERVE ? share : MOST_RESERVE;
#pragma omp parallel num_threads(advance->sweeper->threads)
    do_tasks(advance);
    pool->reserve = 0;
    if (advance->failed && !should_stop(advance->passage.control)) {
        fall_back(advance);
        do_tasks(advance);
    }
}

static bool advance_to(Sweeper *sweeper, uint32_t layer)
{
    const Pass *pass = sweeper->pass;
    Layer *from = &sweeper->layers[(layer - 1) % 2], *to = &sweeper->layers[layer % 2];
    if (!start_layer(sweeper, layer, 1 + from->page_count / PAGES_PER_TASK))
        return false;
    Advance advance = {.sweeper = sweeper, .layer = layer, .from = from, .to = to};
    advance.passage = (Passage){.stage = &pass->graph->stages[layer - 1],
                                .is_first = layer == 1,
                                .parities = parities_of(pass->graph),
                                .from = pass->filter->layers[layer - 1],
                                .to = pass->filter->layers[layer],
                                .from_tails = &sweeper->from_tails,
                                .to_tails = &sweeper->to_tails,
                                .from_lists = from->lists.data,
                                .to_lists = to->lists.data,
                                .control = pass->control};
    ktour_list_choices(&advance.passage);
    if (!ktour_tails_list(&sweeper->from_tails, advance.passage.from, advance.passage.stage, true,
                          pass->budget) ||
        !ktour_tails_list(&sweeper->to_tails, advance.passage.to, advance.passage.stage, false,
                          pass->budget))
        return false;
    const double seconds = pass->seconds_until[layer] - pass->seconds_until[layer - 1];
    if (sweeper->threads > 1 && to->task_count > 1 && seconds >= LEAST_SHARED_SECONDS)
        do_tasks_together(&advance);
    else
        do_tasks(&advance);
    for (uint32_t i = 0; i < from->task_count; i++)
        ktour_block_release(&task_of(from, i)->block, &sweeper->walkers->gatherer.stock);
    return !advance.failed;
}

/* The one state before any edge is chosen, if it is live. */
static bool set_out(Sweeper *sweeper)
{
    Layer *layer = &sweeper->layers[0];
    if (!start_layer(sweeper, 0, 1))
        return false;
    if (layer->task_count == 0)
        return true;
    const Run **list = layer->lists.data;
    *list = ktour_first_list(&task_of(layer, 0)->block, &sweeper->walkers->gatherer.stock);
    return *list != NULL;
}

/* Adds the count of the pattern with no edge to any square of the frontier. */
static void add_bare(const Sweeper *sweeper, uint32_t layer, uint32_t terminal_degree,
                     uint32_t parity, mpz_t total)
{
    const Multigraph *graph = sweeper->pass->graph;
    const Diagram *diagram = sweeper->pass->filter->layers[layer];
    NodeId node = diagram->root;
    size_t rank = 0;
    for (uint32_t left = layer_width(graph, layer); left > 0; left--) {
        const uint32_t degree = left > graph->terminals ? 0 : terminal_degree;
        rank += diagram->nodes[node].before[degree];
        node = diagram->nodes[node].child[degree];
    }
    const Run *const *lists = sweeper->layers[layer % 2].lists.data;
    const Run *run = node == EMPTY_SET ? NULL : lists[rank * parities_of(graph) + parity];
    if (!run)
        return;
    mpz_t count;
    mpz_init(count);
    ktour_count_export(run->counts, count_size(run->bits), count);
    mpz_addmul_ui(total, count, graph->factor);
    mpz_clear(count);
}

static bool deliver(const Sweeper *sweeper, uint32_t layer)
{
    const Pass *pass = sweeper->pass;
    mpz_t total;
    mpz_init_set_ui(total, pass->graph->extra);
    for (uint32_t parity = 0; parity < parities_of(pass->graph); parity++)
        add_bare(sweeper, layer, 2, parity, total);
    if (pass->graph->twisted)
        add_bare(sweeper, layer, 0, 1, total);
    const bool go_on = pass->finish(layer, total, pass->context);
    mpz_clear(total);
    return go_on;
}

/* No count passes the product of the stages' total weights. */
static uint64_t most_bits(const Multigraph *graph)
{
    uint64_t bits = 1;
    for (const Stage *stage = graph->stages; stage < graph->stages + graph->size; stage++) {
        uint32_t weight = 0;
        for (uint32_t i = 0; i < stage->link_count; i++)
            weight += stage->links[i].weight;
        for (uint32_t ways = weight * (weight + 1) / 2; ways > 0; ways /= 2)
            bits++;
    }
    return bits;
}

static bool start_sweeper(Sweeper *sweeper, const Pass *pass)
{
    const uint64_t room = budget_left(pass->budget), most_threads = room / BYTES_PER_THREAD;
    const uint64_t threads = pass->threads < most_threads ? pass->threads : most_threads;
    *sweeper = (Sweeper){.pass = pass,
                         .threads = threads ? (uint32_t)threads : 1,
                         .splicer = ktour_splicer_new(pass->budget, room / TABLES_SHARE)};
    ktour_page_pool_init(&sweeper->pool, pass->budget, most_bits(pass->graph));
    pthread_mutex_init(&sweeper->lock, NULL);
    sweeper->walkers = ktour_budget_take(pass->budget, sweeper->threads * sizeof(Walker));
    for (uint32_t i = 0; sweeper->walkers && i < sweeper->threads; i++)
        sweeper->walkers[i].gatherer =
            (Gatherer){{.pool = &sweeper->pool}, .splicer = sweeper->splicer};
    return sweeper->splicer && sweeper->walkers;
}

static void free_sweeper(Sweeper *sweeper)
{
    Budget *budget = sweeper->pass->budget;
    for (uint32_t i = 0; sweeper->walkers && i < sweeper->threads; i++)
        free_walker(&sweeper->walkers[i], budget);
    ktour_tails_free(&sweeper->from_tails, budget);
    ktour_tails_free(&sweeper->to_tails, budget);
    ktour_budget_give(budget, sweeper->walkers, sweeper->threads * sizeof(Walker));
    for (uint32_t i = 0; i < 2; i++) {
        ktour_scratch_free(&sweeper->layers[i].lists, budget);
        ktour_scratch_free(&sweeper->layers[i].tasks, budget);
    }
    ktour_splicer_free(sweeper->splicer);
    ktour_page_pool_free(&sweeper->pool);
    pthread_mutex_destroy(&sweeper->lock);
}

Outcome ktour_pass_run(const Pass *pass)
{
    Sweeper sweeper;
    Outcome outcome = start_sweeper(&sweeper, pass) && set_out(&sweeper) ? DONE : NO_ROOM;
    for (uint32_t layer = 1; outcome == DONE && layer <= pass->graph->size; layer++) {
        if (!advance_to(&sweeper, layer))
            outcome = should_stop(pass->control) ? STOPPED : NO_ROOM;
        else if (pass->graph->stages[layer - 1].finishes && !deliver(&sweeper, layer))
            outcome = STOPPED;
    }
    free_sweeper(&sweeper);
    return outcome;
}
