#include "halves/layer.h"

#include "base/parallel.h"
#include "halves/bucket.h"

enum {
    LEAST_SHARED = 50000 /* states; with fewer, waking the other threads costs more than it saves */
};

/* A stage without edges only picks out patterns, and gives them new numbers. */
static bool pick_entries(const StageRequest *request, const HalfLayer *from, HalfLayer *to,
                         Stepper *stepper)
{
    if (!reserve_entries(to, from->count, stepper))
        return false;
    const Entry *const old = from->entries.data;
    const Transition *const transitions = request->table->transitions;
    Entry *const first = to->entries.data, *entry = first;
    for (uint32_t i = 0, count = from->count, degree = request->degree; i < count; i++) {
        const Transition only = transitions[old[i].pattern];
        *entry = (Entry){only.target, .list = old[i].list};
        entry += (only.degree == degree) & (old[i].list != NULL);
    }
    to->count = (uint32_t)(entry - first);
    while (entry-- > first)
        to->states += entry->list->total;
    return true;
}

static bool step_alone(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                       Stepper *stepper)
{
    if (request->table->only_picks && request->ownership == BORROWED &&
        !request->table->is_live.data)
        return pick_entries(request, from, to, stepper);
    const uint32_t targets = request->table->target_count;
    Entry *const old = from->entries.data;
    EntryLinks links;
    if (!ktour_follow(request, old, 0, from->count, stepper, &links) ||
        !reserve_entries(to, links.count < targets ? links.count : targets, stepper))
        return false;
    if (begin_consuming(request, from))
        ktour_note_uses(old, old + from->count, old, links, stepper);
    Bucket all = {request, old, 0, targets, .entries = to->entries.data};
    bool is_whole = ktour_sort_bucket(&all, links, stepper);
    to->count = all.entry_count;
    is_whole = is_whole && ktour_gather_bucket(&all, stepper, UINT64_MAX);
    to->states = all.states;
    return is_whole;
}

bool ktour_step(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                Stepper *const *steppers, uint32_t threads)
{
    /* A lone thread goes the way of many only if it is to measure what they would gain. */
    const bool is_whole = !request->is_shared || from->states < LEAST_SHARED ||
                                  (threads == 1 && ktour_span_clock() == 0)
                              ? step_alone(request, from, to, steppers[0])
                              : ktour_step_together(request, from, to, steppers, threads);
    for (uint32_t i = 0; i < threads; i++)
        pages_take_over(&to->pages, &steppers[i]->gatherer.pages);
    const bool has_lists_left =
        !is_whole && request->ownership == CONSUMED && from->pages.page_count == 0;
    for (uint32_t i = 0; has_lists_left && i < from->count; i++)
        ktour_list_release(((Entry *)from->entries.data)[i].list, &steppers[0]->gatherer.cache);
    return is_whole;
}

bool ktour_layer_begin(HalfLayer *layer, Stepper *stepper)
{
    const Run *list = ktour_first_list(&layer->pages, &stepper->gatherer.cache);
    if (!list || !reserve_entries(layer, 1, stepper))
        return false;
    *(Entry *)layer->entries.data = (Entry){.list = list};
    layer->states = layer->count = 1;
    return true;
}

void ktour_layer_empty(HalfLayer *layer, Stepper *stepper)
{
    ktour_pages_release(&layer->pages, &stepper->gatherer.cache);
    layer->states = layer->count = 0;
}

void ktour_layer_free(HalfLayer *layer, Stepper *stepper)
{
    ktour_layer_empty(layer, stepper);
    ktour_scratch_free(&layer->entries, budget_of(&stepper->gatherer));
}

void ktour_stepper_trim(Stepper *stepper)
{
    Scratch *const all[] = {&stepper->sources_of_pattern,
                            &stepper->has_sources,
                            &stepper->links,
                            &stepper->sources,
                            &stepper->origins,
                            &stepper->dealt,
                            &stepper->places,
                            &stepper->pieces};
    for (size_t i = 0; i < LENGTH_OF(all); i++)
        ktour_scratch_free(all[i], budget_of(&stepper->gatherer));
    ktour_gatherer_free(&stepper->gatherer);
}
