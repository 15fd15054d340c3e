#include "halves/layer.h"

enum {
    /* With fewer states than this, waking the other threads costs more than it saves. */
    STATES_FOR_A_THREAD = 20000,
    CHUNKS_FOR_A_THREAD = 64,
    LINKS_AHEAD = 8 /* whose lists are fetched early */
};

typedef struct {
    Transition transition;
    const Run *list;
    Entry *source;
} SourceLink;

typedef struct {
    const StageRequest *request;
    const SourceLink *links;
    HalfLayer *to;
    Stepper *const *steppers;
    uint32_t span; /* patterns to a chunk */
    _Atomic uint32_t next_stepper, next_pattern;
    _Atomic uint64_t states;
    atomic_bool failed;
} Gathering;

/* Follows the transitions from the patterns that have states, and counts each target's sources.
 * Returns how many were followed. */
static uint32_t follow_transitions(const StageRequest *request, const HalfLayer *from,
                                   Stepper *stepper, SourceLink *links)
{
    const Table *table = request->table;
    Entry *const first = from->entries.data, *const past = first + from->count;
    uint32_t count = 0;
    for (Entry *entry = first; entry < past; entry++) {
        const uint32_t before = count;
        const uint32_t end = entry->list ? table->first[entry->pattern + 1] : 0;
        for (uint32_t i = table->first[entry->pattern]; i < end; i++) {
            links[count] = (SourceLink){table->transitions[i], entry->list, entry};
            count += links[count].transition.degree == request->degree &&
                     (!request->is_live || request->is_live[links[count].transition.target]);
        }
        if (request->fate == CONSUMED)
            entry->uses = count - before;
    }
    uint32_t *sources = stepper->sources_of_pattern.data;
    uint64_t *has_sources = stepper->has_sources.data;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t target = links[i].transition.target;
        sources[target]++;
        has_sources[target / 64] |= UINT64_C(1) << target % 64;
    }
    return count;
}

/* Makes an entry for each target, in the order of their numbers, and sorts the links to match. */
static void sort_links(Stepper *stepper, const SourceLink *links, uint32_t count,
                       SourceLink *sorted, HalfLayer *to)
{
    uint32_t *sources = stepper->sources_of_pattern.data;
    uint64_t *has_sources = stepper->has_sources.data;
    Entry *const entries = to->entries.data, *entry = entries;
    for (uint32_t word = 0, placed = 0; placed < count; word++)
        for (; has_sources[word]; has_sources[word] &= has_sources[word] - 1) {
            const uint32_t pattern = 64 * word + (uint32_t)__builtin_ctzll(has_sources[word]);
            *entry++ = (Entry){pattern, .first_source = placed};
            placed += sources[pattern];
            sources[pattern] = placed;
        }
    to->count = (uint32_t)(entry - entries);
    entry->first_source = count;
    for (uint32_t i = 0; i < count; i++)
        sorted[--sources[links[i].transition.target]] = links[i];
    for (uint32_t i = 0; i < to->count; i++)
        sources[entries[i].pattern] = 0;
}

/* Returns the links of the new layer's entries; NULL if memory runs out. */
static const SourceLink *find_sources(const StageRequest *request, const HalfLayer *from,
                                      HalfLayer *to, Stepper *stepper)
{
    const Table *table = request->table;
    const Entry *const first = from->entries.data, *const past = first + from->count;
    Budget *budget = stepper->gatherer.stock.pool->budget;
    size_t most = 1;
    for (const Entry *entry = first; entry < past; entry++)
        most += table->first[entry->pattern + 1] - table->first[entry->pattern];
    const size_t targets = table->target_count;
    if (!scratch_reserve(&stepper->links, (2 * most + LINKS_AHEAD) * sizeof(SourceLink), budget) ||
        !scratch_reserve(&stepper->sources_of_pattern, targets * sizeof(uint32_t), budget) ||
        !scratch_reserve(&stepper->has_sources, (targets / 64 + 1) * sizeof(uint64_t), budget) ||
        !scratch_reserve(&to->entries, ((most < targets ? most : targets) + 1) * sizeof(Entry),
                         budget))
        return NULL;
    SourceLink *links = stepper->links.data;
    const uint32_t count = follow_transitions(request, from, stepper, links);
    sort_links(stepper, links, count, links + count, to);
    return links + count;
}

static bool gather_pattern(const Gathering *gathering, Gatherer *gatherer, Entry *entry)
{
    const uint32_t finished = gathering->request->finished_ends;
    Source sources[MAX_CHOICES];
    uint32_t count = 0;
    do {
        const SourceLink *link = &gathering->links[entry->first_source + count];
        __builtin_prefetch(link[LINKS_AHEAD].list);
        const Transition transition = link->transition;
        sources[count++] = (Source){link->list,
                                    1,
                                    transition.low != NO_PLACE,
                                    {(uint8_t)((finished + transition.ends) / 2),
                                     (uint8_t)(transition.low + 2 * finished),
                                     (uint8_t)(transition.high + 2 * finished)}};
    } while (entry->first_source + count < entry[1].first_source);
    const Source *first = sources;
    if (count == 1 && !first->spliced && gathering->request->fate == BORROWED) {
        entry->list = first->list;
        return true;
    }
    const uint32_t pairs = first->spliced ? pairs_after(first->splice) : first->splice.pairs;
    if (pairs > MAX_PAIRS) {
        *gathering->request->is_too_wide = true;
        return false;
    }
    return ktour_gather(gatherer, sources, count, pairs, &entry->list);
}

static void consume_sources(const Gathering *gathering, Gatherer *gatherer, const Entry *entry)
{
    for (uint32_t i = entry->first_source; i < entry[1].first_source; i++) {
        Entry *source = gathering->links[i].source;
        if (__atomic_sub_fetch(&source->uses, 1, __ATOMIC_ACQ_REL) == 0) {
            ktour_list_release(source->list, &gatherer->stock);
            source->list = NULL;
        }
    }
}

/* Of a layer that is consumed: the lists that lead nowhere, or all that are left. */
static void release_lists(HalfLayer *layer, Stepper *stepper, bool all)
{
    Entry *const first = layer->entries.data;
    layer->pages = (PageList){0};
    for (Entry *entry = first; entry < first + layer->count; entry++)
        if (all || entry->uses == 0) {
            ktour_list_release(entry->list, &stepper->gatherer.stock);
            entry->list = NULL;
        }
}

static bool gather_patterns(const Gathering *gathering, Gatherer *gatherer, uint32_t first,
                            uint32_t count, uint64_t *states)
{
    Entry *entry = (Entry *)gathering->to->entries.data + first;
    for (; count > 0; count--, entry++) {
        if (!gather_pattern(gathering, gatherer, entry) || should_stop(gathering->request->control))
            return false;
        *states += entry->list ? entry->list->total : 0;
        if (gathering->request->fate == CONSUMED)
            consume_sources(gathering, gatherer, entry);
    }
    return true;
}

static void gather_chunks(Gathering *gathering)
{
    Gatherer *gatherer = &gathering->steppers[gathering->next_stepper++]->gatherer;
    const uint32_t span = gathering->span, count = gathering->to->count;
    uint64_t states = 0;
    for (uint32_t first;
         !gathering->failed && (first = atomic_fetch_add(&gathering->next_pattern, span)) < count;)
        if (!gather_patterns(gathering, gatherer, first,
                             span < count - first ? span : count - first, &states))
            gathering->failed = true;
    gathering->states += states;
}

static bool gather_layer(Gathering *gathering, uint32_t threads)
{
    HalfLayer *to = gathering->to;
    if (threads == 1) {
        gathering->failed = !gather_patterns(gathering, &gathering->steppers[0]->gatherer, 0,
                                             to->count, &to->states);
    } else {
        gathering->span += to->count / (CHUNKS_FOR_A_THREAD * threads);
#pragma omp parallel num_threads(threads)
        gather_chunks(gathering);
        to->states = gathering->states;
    }
    for (uint32_t i = 0; i < threads; i++)
        pages_take_over(&to->pages, &gathering->steppers[i]->gatherer.pages);
    return !gathering->failed;
}

bool ktour_step(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                Stepper *const *steppers, uint32_t threads)
{
    const SourceLink *links = find_sources(request, from, to, steppers[0]);
    if (!links)
        return false;
    if (request->fate == CONSUMED)
        release_lists(from, steppers[0], false);
    const bool is_whole =
        gather_layer(&(Gathering){request, links, to, steppers, .span = 1},
                     from->states < (uint64_t)STATES_FOR_A_THREAD * threads ? 1 : threads);
    if (request->fate == CONSUMED && !is_whole)
        release_lists(from, steppers[0], true);
    return is_whole;
}

uint32_t ktour_middle_pattern(const HalfLayer *layer)
{
    const Entry *entries = layer->entries.data;
    uint64_t before = 0;
    for (uint32_t i = 0; i < layer->count; i++) {
        const uint32_t states = entries[i].list ? entries[i].list->total : 0;
        if (before > 0 && states > 0 && 2 * (before + states) > layer->states)
            return entries[i].pattern;
        before += states;
    }
    return 0;
}

bool ktour_layer_begin(HalfLayer *layer, Stepper *stepper)
{
    const Run *list = ktour_first_list(&layer->pages, &stepper->gatherer.stock);
    if (!list ||
        !scratch_reserve(&layer->entries, sizeof(Entry), stepper->gatherer.stock.pool->budget))
        return false;
    *(Entry *)layer->entries.data = (Entry){.list = list};
    layer->states = layer->count = 1;
    return true;
}

void ktour_layer_empty(HalfLayer *layer, Stepper *stepper)
{
    ktour_pages_release(&layer->pages, &stepper->gatherer.stock);
    layer->states = layer->count = 0;
}

void ktour_layer_free(HalfLayer *layer, Stepper *stepper)
{
    ktour_layer_empty(layer, stepper);
    ktour_scratch_free(&layer->entries, stepper->gatherer.stock.pool->budget);
}

void ktour_stepper_trim(Stepper *stepper)
{
    Budget *budget = stepper->gatherer.stock.pool->budget;
    ktour_gatherer_free(&stepper->gatherer);
    ktour_scratch_free(&stepper->sources_of_pattern, budget);
    ktour_scratch_free(&stepper->has_sources, budget);
    ktour_scratch_free(&stepper->links, budget);
}
