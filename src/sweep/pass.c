#include "sweep/pass.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "sweep/sources.h"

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
    PageList pages;
    bool finished;
} Task;

typedef struct {
    Scratch lists, tasks;
    uint32_t task_count, span; /* `span` patterns to a task */
    uint64_t page_count;
} Layer;

struct Pass {
    const Multigraph *graph;
    const Survey *survey;
    Budget *budget;
    Control *control;
    uint32_t threads, layer;
    PagePool pool;
    pthread_mutex_t lock; /* for settling tasks */
    Splicer *splicer;
    Walker *walkers;
    Tails from_tails, to_tails;
    Layer layers[2]; /* by the parity of the layer's number */
};

/* A stage under way. */
typedef struct {
    Pass *pass;
    StageView view;
    Layer *from, *to;

    atomic_bool failed;
    uint32_t settled;           /* all earlier tasks are finished */
    uint32_t released[DEGREES]; /* the next source task to give back, in each range of sources */
} Advance;

static Task *task_of(const Layer *layer, uint32_t index)
{
    return (Task *)layer->tasks.data + index;
}

static bool start_layer(Pass *pass, uint32_t number, uint64_t wanted_tasks)
{
    Layer *layer = &pass->layers[number % 2];
    const uint32_t patterns = pattern_count(pass->survey->filter.layers[number]);
    layer->span = 1 + patterns / (uint32_t)MIN(wanted_tasks, MOST_TASKS);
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

/* Gives back the pages that the unfinished tasks cannot need, so that two layers take little more
 * room than one. */
static void release_spent(Advance *advance, PageCache *cache)
{
    const uint32_t span = advance->from->span;
    for (uint32_t degree = 0; degree < DEGREES; degree++) {
        uint32_t begin, end, *next = &advance->released[degree];
        ktour_spent_sources(&advance->view, advance->settled * advance->to->span, degree, &begin,
                            &end);
        if (*next * span < begin)
            *next = (begin + span - 1) / span;
        for (; *next < end / span; ++*next)
            ktour_pages_release(&task_of(advance->from, *next)->pages, cache);
    }
}

static void settle(Advance *advance, uint32_t index, Task task, PageCache *cache)
{
    Layer *to = advance->to;
    *task_of(to, index) = task;
    to->page_count += task.pages.page_count;
    if (index != advance->settled || !task.finished)
        return;
    while (advance->settled < to->task_count && task_of(to, advance->settled)->finished)
        advance->settled++;
    if (advance->settled < to->task_count)
        release_spent(advance, cache);
}

static void do_task(void *context, size_t index, uint32_t thread)
{
    Advance *advance = context;
    if (advance->failed)
        return;
    Walker *walker = &advance->pass->walkers[thread];
    const uint32_t span = advance->to->span, i = (uint32_t)index;
    walker->gatherer.pages = (PageList){0};
    const bool finished = ktour_walk_patterns(&advance->view, i * span, (i + 1) * span, walker);
    if (!finished)
        advance->failed = true;
    pthread_mutex_lock(&advance->pass->lock);
    settle(advance, i, (Task){walker->gatherer.pages, finished}, &walker->gatherer.cache);
    pthread_mutex_unlock(&advance->pass->lock);
}

static void do_tasks_alone(Advance *advance)
{
    for (uint32_t i = advance->settled; i < advance->to->task_count; i++)
        do_task(advance, i, 0);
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
    Pass *pass = advance->pass;
    for (uint32_t i = advance->settled; i < advance->to->task_count; i++) {
        Task *task = task_of(advance->to, i);
        advance->to->page_count -= task->pages.page_count;
        ktour_pages_release(&task->pages, &pass->walkers->gatherer.cache);
        task->finished = false;
    }
    for (uint32_t i = 1; i < pass->threads; i++)
        free_walker(&pass->walkers[i], pass->budget);

    advance->failed = false;
}

/* The pool keeps what it takes, so threads that run ahead must not leave the tables without room.
 */
static void do_tasks_together(Advance *advance)
{
    PagePool *pool = &advance->pass->pool;
    const uint64_t share = pool->budget->limit / 4;
    const bool is_alone = advance->pass->threads == 1;
    pool->reserve = is_alone ? 0 : MIN(share, MOST_RESERVE);
    ktour_share_tasks(advance->pass->threads, advance->to->task_count, do_task, advance);
    pool->reserve = 0;
    if (advance->failed && !is_alone && !should_stop(advance->view.control)) {
        fall_back(advance);
        do_tasks_alone(advance);
    }
}

static bool advance_to(Pass *pass, uint32_t layer, const Control *control)
{
    Layer *from = &pass->layers[(layer - 1) % 2], *to = &pass->layers[layer % 2];
    if (!start_layer(pass, layer, 1 + from->page_count / PAGES_PER_TASK))
        return false;
    Advance advance = {.pass = pass, .from = from, .to = to};
    advance.view = (StageView){.stage = &pass->graph->stages[layer - 1],
                               .is_first = layer == 1,
                               .parities = parities_of(pass->graph),
                               .from = pass->survey->filter.layers[layer - 1],
                               .to = pass->survey->filter.layers[layer],
                               .from_tails = &pass->from_tails,
                               .to_tails = &pass->to_tails,
                               .from_lists = from->lists.data,
                               .to_lists = to->lists.data,
                               .control = control};
    ktour_list_choices(&advance.view);
    if (!ktour_tails_list(&pass->from_tails, advance.view.from, advance.view.stage, true,
                          pass->budget) ||
        !ktour_tails_list(&pass->to_tails, advance.view.to, advance.view.stage, false,
                          pass->budget))
        return false;
    const double seconds =
        pass->survey->seconds_until[layer] - pass->survey->seconds_until[layer - 1];
    if (to->task_count > 1 && seconds >= LEAST_SHARED_SECONDS)
        do_tasks_together(&advance);
    else
        do_tasks_alone(&advance);
    for (uint32_t i = 0; i < from->task_count; i++)
        ktour_pages_release(&task_of(from, i)->pages, &pass->walkers->gatherer.cache);
    return !advance.failed;
}

/* The one state before any edge is chosen, if it is live. */
static bool set_out(Pass *pass)
{
    Layer *layer = &pass->layers[0];
    if (!start_layer(pass, 0, 1))
        return false;
    if (layer->task_count == 0)
        return true;
    const Run **list = layer->lists.data;
    *list = ktour_first_list(&task_of(layer, 0)->pages, &pass->walkers->gatherer.cache);
    return *list != NULL;
}

/* No square of the frontier has an edge, and the terminals are full; or else untouched, if the
 * cycle is odd. */
uint32_t ktour_pass_final_states(const Pass *pass, FinalState states[MAX_FINAL_STATES])
{
    const Multigraph *graph = pass->graph;
    const Diagram *diagram = pass->survey->filter.layers[pass->layer];
    uint32_t count = 0;
    for (uint32_t which = 0; which < (graph->tracks_parity ? MAX_FINAL_STATES : 1); which++) {
        FinalState state = {.parity = which > 0};
        NodeId node = diagram->root;
        size_t rank = 0;
        for (uint32_t left = layer_width(graph, pass->layer); left > 0; left--) {
            const uint32_t degree = left <= graph->terminals && which < 2 ? 2 : 0;
            rank += diagram->nodes[node].before[degree];
            node = diagram->nodes[node].child[degree];
            state.pattern = state.pattern << 2 | degree;
        }
        if (node != EMPTY_SET &&
            (state.list = ktour_pass_lists(pass)[rank * parities_of(graph) + state.parity]))
            states[count++] = state;
    }
    return count;
}

void ktour_pass_add_cycles(const Pass *pass, uint32_t factor, mpz_t total)
{
    FinalState states[MAX_FINAL_STATES];
    mpz_t count;
    mpz_init(count);
    for (uint32_t i = ktour_pass_final_states(pass, states); i-- > 0;) {
        ktour_count_export(states[i].list->counts, count_size(states[i].list->bits), count);
        mpz_addmul_ui(total, count, factor);
    }
    mpz_clear(count);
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

Pass *ktour_pass_new(const SweepContext *context, const Survey *survey, uint32_t threads)
{
    Pass *pass = malloc(sizeof *pass);
    if (!pass)
        return NULL;
    const uint64_t room = budget_left(context->budget), most_threads = room / BYTES_PER_THREAD;
    *pass = (Pass){context->graph,
                   survey,
                   context->budget,
                   context->control,
                   .threads = threads < most_threads ? threads
                              : most_threads         ? (uint32_t)most_threads
                                                     : 1,
                   .splicer = ktour_splicer_new(context->budget, room / TABLES_SHARE)};
    ktour_page_pool_init(&pass->pool, pass->budget, most_bits(pass->graph));
    pthread_mutex_init(&pass->lock, NULL);
    pass->walkers = ktour_budget_take(pass->budget, pass->threads * sizeof(Walker));
    for (uint32_t i = 0; pass->walkers && i < pass->threads; i++)
        pass->walkers[i].gatherer =
            (Gatherer){{.pool = &pass->pool}, pass->splicer, .variant = ktour_best_variant()};
    if (pass->splicer && pass->walkers && set_out(pass))
        return pass;
    ktour_pass_free(pass);
    return NULL;
}

void ktour_pass_free(Pass *pass)
{
    if (!pass)
        return;
    Budget *budget = pass->budget;
    for (uint32_t i = 0; pass->walkers && i < pass->threads; i++)
        free_walker(&pass->walkers[i], budget);
    ktour_tails_free(&pass->from_tails, budget);
    ktour_tails_free(&pass->to_tails, budget);
    ktour_budget_give(budget, pass->walkers, pass->threads * sizeof(Walker));
    for (uint32_t i = 0; i < 2; i++) {
        ktour_scratch_free(&pass->layers[i].lists, budget);
        ktour_scratch_free(&pass->layers[i].tasks, budget);
    }
    ktour_splicer_free(pass->splicer);
    ktour_page_pool_free(&pass->pool);
    pthread_mutex_destroy(&pass->lock);
    free(pass);
}

uint32_t ktour_pass_layer(const Pass *pass)
{
    return pass->layer;
}

const Run *const *ktour_pass_lists(const Pass *pass)
{
    return pass->layers[pass->layer % 2].lists.data;
}

Outcome ktour_pass_advance(Pass *pass, bool must_finish)
{
    static const Control never_stopped;
    const Control *control = must_finish ? &never_stopped : pass->control;
    const bool is_done = advance_to(pass, ++pass->layer, control);
    for (Walker *walker = pass->walkers; walker < pass->walkers + pass->threads; walker++) {
        add_states(pass->control, walker->gatherer.states);
        walker->gatherer.states = 0;
    }
    return is_done ? DONE : should_stop(control) ? STOPPED : NO_ROOM;
}

/* What the lists of a layer are numbered by. */
typedef struct {
    uint64_t layer, lists, order;
} LayerLabel;

static LayerLabel label_of(const Pass *pass, uint32_t layer)
{
    LayerLabel label = {
        layer,
        (uint64_t)pattern_count(pass->survey->filter.layers[layer]) * parities_of(pass->graph), 0};
    for (uint32_t i = layer; i < pass->graph->size && i < layer + 4 * MAX_LEVELS; i++)
        label.order = 31 * label.order + pass->graph->vertices[i].first;
    return label;
}

static const size_t LINK = offsetof(Run, count);

/* Each run is its size and its bytes, less the link. A size of 0 ends the list. */
static void save_list(const Run *list, Checkpoint *checkpoint)
{
    for (const Run *run = list; run; run = run->next) {
        const uint32_t size = (uint32_t)(run_bytes(run) - LINK);
        ktour_checkpoint_put(checkpoint, &size, sizeof size);
        ktour_checkpoint_put(checkpoint, (const char *)run + LINK, size);
    }
    ktour_checkpoint_put(checkpoint, &(uint32_t){0}, sizeof(uint32_t));
}

/* False if the checkpoint ends, or memory does. The pages may have another size than before. */
static bool restore_list(ListWriter *writer, Checkpoint *checkpoint, Scratch *scratch)
{
    for (uint32_t size; ktour_checkpoint_get(checkpoint, &size, sizeof size);) {
        if (size == 0)
            return true;
        if (!scratch_reserve(scratch, sizeof(Run) + size, writer->cache->pool->budget) ||
            !ktour_checkpoint_get(checkpoint, (char *)scratch->data + LINK, size) ||
            run_bytes(scratch->data) != LINK + size ||
            !ktour_list_add_copy(writer, scratch->data, NULL, 0))
            break;
    }
    return false;
}

void ktour_pass_save(const Pass *pass, Checkpoint *checkpoint)
{
    const Layer *layer = &pass->layers[pass->layer % 2];
    const LayerLabel label = label_of(pass, pass->layer);
    ktour_checkpoint_put(checkpoint, &label, sizeof label);
    ktour_checkpoint_put(checkpoint, &layer->task_count, sizeof layer->task_count);
    for (size_t i = 0; i < label.lists; i++)
        save_list(ktour_pass_lists(pass)[i], checkpoint);
}

/* Each task gets pages of its own, as if it had made the lists. */
static bool restore_lists(Pass *pass, size_t count, Checkpoint *checkpoint)
{
    Layer *layer = &pass->layers[pass->layer % 2];
    const size_t each = (size_t)layer->span * parities_of(pass->graph);
    Gatherer *gatherer = &pass->walkers->gatherer;
    for (size_t i = 0; i < count; i++) {
        ListWriter writer = {&task_of(layer, (uint32_t)(i / each))->pages, &gatherer->cache,
                             .head = NULL};
        if (!restore_list(&writer, checkpoint, &gatherer->packed))
            return false;
        ((const Run **)layer->lists.data)[i] = writer.head;
    }
    for (uint32_t i = 0; i < layer->task_count; i++)
        layer->page_count += task_of(layer, i)->pages.page_count;
    return true;
}

bool ktour_pass_find_layer(const Pass *pass, Checkpoint *checkpoint, uint32_t *layer)
{
    LayerLabel saved;
    if (!ktour_checkpoint_get(checkpoint, &saved, sizeof saved) || saved.layer > pass->graph->size)
        return false;
    *layer = (uint32_t)saved.layer;
    const LayerLabel own = label_of(pass, *layer);
    return memcmp(&own, &saved, sizeof own) == 0;
}

bool ktour_pass_restore(Pass *pass, Checkpoint *checkpoint, uint32_t layer)
{
    uint32_t tasks;
    pass->layer = layer;
    return ktour_checkpoint_get(checkpoint, &tasks, sizeof tasks) &&
           start_layer(pass, layer, tasks + UINT64_C(1)) &&
           restore_lists(pass, label_of(pass, layer).lists, checkpoint);
}
