#include "halves/branch.h"

/* The lower slice has about half the states, and neither is empty. */
static void note_largest(Tree *tree, uint32_t half, uint32_t stage, const HalfLayer *layer)
{
    const Entry *entries = layer->entries.data;
    uint64_t before = 0;
    for (uint32_t i = 0; i < layer->count && layer->states > tree->largest_states; i++) {
        const uint32_t states = entries[i].list ? entries[i].list->total : 0;
        if (before > 0 && states > 0 && 2 * (before + states) > layer->states) {
            tree->largest_states = layer->states;
            tree->lower_slice = (Slice){half, stage, 0, entries[i].pattern};
        }
        before += states;
    }
}

static bool take_stage(Worker *worker, bool together, uint32_t half, uint32_t stage,
                       StageRequest request, HalfLayer *from, HalfLayer *to)
{
    Tree *tree = worker->tree;
    request.is_too_wide = &tree->is_too_wide;
    request.table = &tree->tables[half].stages[stage];
    request.control = tree->control;
    request.is_shared = together;
    if (!together)
        return ktour_step(&request, from, to, &(Stepper *){&worker->stepper}, 1);
    const bool is_done = ktour_step(&request, from, to, tree->steppers, tree->threads);
    if (is_done && tree->depth == 0)
        note_largest(tree, half, stage, to);
    const double share = fmin((double)to->states * tree->share_of_a_state, tree->share_to_come);
    tree->share_to_come -= share;
    add_progress(tree, share);
    return is_done;
}

SourceOwnership ktour_last_use(const Worker *worker, const Branch *branch)
{
    const PagePool *pool = worker->stepper.gatherer.cache.pool;
    const uint64_t pages =
        branch->layers[FIRST_HALF].pages.page_count + branch->layers[SECOND_HALF].pages.page_count;
    return pages * pool->page_bytes > pool->budget->limit / 128 ? CONSUMED : KEPT;
}

void ktour_empty_branch(Branch *branch, Worker *worker)
{
    for (uint32_t half = 0; half < HALVES; half++)
        ktour_layer_empty(&branch->layers[half], &worker->stepper);
}

void ktour_free_branch(Branch *branch, Worker *worker)
{
    for (uint32_t half = 0; half < HALVES; half++)
        ktour_layer_free(&branch->layers[half], &worker->stepper);
}

bool ktour_advance(Worker *worker, bool together, Branch *branch)
{
    const uint32_t depth = branch->degrees.length;
    for (uint32_t half = 0; half < HALVES; half++) {
        const uint32_t *stage_of = worker->tree->tables[half].stage_of;
        HalfLayer *layer = &branch->layers[half];
        for (uint32_t stage = depth ? stage_of[depth - 1] + 1 : 0;
             stage < stage_of[depth] && !is_empty(branch); stage++) {
            const StageRequest request = {.degree = 2,
                                          .finished_ends = branch->ends,
                                          .ownership =
                                              together ? ktour_last_use(worker, branch) : KEPT};
            if (!take_stage(worker, together, half, stage, request, layer, &worker->spare)) {
                ktour_layer_empty(&worker->spare, &worker->stepper);
                return false;
            }
            ktour_layer_empty(layer, &worker->stepper);
            const HalfLayer emptied = *layer;
            *layer = worker->spare;
            worker->spare = emptied;
        }
    }
    return true;
}

bool ktour_name_child(const Tree *tree, const Branch *parent, uint32_t degree, Branch *child)
{
    child->degrees = parent->degrees;
    child->degrees.degrees[child->degrees.length++] = (uint8_t)degree;
    child->weight = parent->weight;
    if (is_open(&tree->rules, SWAP_RULE, parent->weight) ||
        is_open(&tree->rules, KEEP_RULE, parent->weight)) {
        const Pins known = pins_with(tree->bisection.pins, tree->separator, &child->degrees);
        child->weight = ktour_weigh(&tree->rules, &known, parent->weight);
    }
    child->ends = parent->ends + (degree == 1);
    return !child->weight.is_zero;
}

bool ktour_split_off(Worker *worker, SourceOwnership ownership, Branch *parent, Branch *child)
{
    const uint32_t depth = parent->degrees.length;
    for (uint32_t half = 0; half < HALVES; half++) {
        const StageRequest request = {.degree = degree_in_half(half, child->degrees.degrees[depth]),
                                      .finished_ends = parent->ends,
                                      .ownership = ownership};
        if (!take_stage(worker, ownership != BORROWED, half,
                        worker->tree->tables[half].stage_of[depth], request, &parent->layers[half],
                        &child->layers[half]))
            return false;
        if (child->layers[half].states == 0)
            break;
    }
    return true;
}

static bool join_halves(Worker *worker, const Branch *leaf)
{
    const Tree *tree = worker->tree;
    const HalfLayer *layers = leaf->layers;
    const Entry *firsts = layers[FIRST_HALF].entries.data;
    const Entry *seconds = layers[SECOND_HALF].entries.data;
    for (const Entry *first = firsts; first < firsts + layers[FIRST_HALF].count; first++)
        for (const Entry *second = seconds; second < seconds + layers[SECOND_HALF].count;
             second++) {
            const Ending ending = tree->tables[FIRST_HALF].endings[first->pattern];
            if (first->list && second->list &&
                endings_match(tree->bisection.network, ending,
                              tree->tables[SECOND_HALF].endings[second->pattern]) &&
                !ktour_join(&worker->joiner, first->list, second->list,
                            (tree->tables->pinned_ends + leaf->ends + (ending.hub_degree == 1)) / 2,
                            doublings(leaf->weight)))
                return false;
        }
    return true;
}

bool ktour_follow_alone(Worker *worker, Branch *branch)
{
    const Tree *tree = worker->tree;
    if (is_empty(branch))
        return true;
    if (branch->degrees.length == tree->depth)
        return join_halves(worker, branch);
    Branch *child = &worker->path[branch->degrees.length + 1];
    bool fits = true;
    for (uint32_t degree = 0; fits && degree < DEGREES; degree++)
        if (ktour_name_child(tree, branch, degree, child)) {
            fits = ktour_split_off(worker, BORROWED, branch, child) &&
                   ktour_advance(worker, false, child) && ktour_follow_alone(worker, child);
            ktour_empty_branch(child, worker);
        }
    return fits;
}

void ktour_worker_trim(Worker *worker)
{
    for (uint32_t depth = 0; depth <= MAX_SEPARATOR; depth++)
        ktour_free_branch(&worker->path[depth], worker);
    ktour_layer_free(&worker->spare, &worker->stepper);
    ktour_stepper_trim(&worker->stepper);
    ktour_joiner_trim(&worker->joiner);
}
