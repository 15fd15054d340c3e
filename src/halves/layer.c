#include "halves/layer.h"

#include <string.h>

#include "base/parallel.h"

enum {
    /* With fewer patterns and states than these, waking the other threads costs more than it saves.
     */
    PATTERNS_FOR_A_CHUNK = 1024,
    STATES_FOR_A_BUCKET = 8192,
    LEAST_SHARED = 6 * STATES_FOR_A_BUCKET,
    MOST_CHUNKS = 256,
    MOST_BUCKET_BITS = 10,
    PIECES_OF_A_BUCKET = 32,
    LINKS_AHEAD = 8 /* whose lists are fetched early */
};

typedef struct {
    Transition transition;
    const Run *list;
    Entry *source;
} SourceLink;

/* The links to some targets in a row, and the entries that are yet to be made of them. */
typedef struct {
    const StageRequest *request;
    uint32_t first_target, target_count;
    SourceLink *links;
    uint32_t link_count;
    Entry *entries;
    uint32_t entry_count;
    uint64_t states;
} Bucket;

static inline bool is_followed(const StageRequest *request, Transition transition)
{
    return transition.degree == request->degree &&
           (!request->is_live || request->is_live[transition.target]);
}

/* Follows the transitions from the patterns that have states. Returns how many were followed. */
static uint32_t follow_transitions(const StageRequest *request, const HalfLayer *from,
                                   SourceLink *links)
{
    const Table *table = request->table;
    Entry *const first = from->entries.data, *const past = first + from->count;
    uint32_t count = 0;
    for (Entry *entry = first; entry < past; entry++) {
        const uint32_t before = count;
        const uint32_t end = entry->list ? table->first[entry->pattern + 1] : 0;
        for (uint32_t i = table->first[entry->pattern]; i < end; i++) {
            links[count] = (SourceLink){table->transitions[i], entry->list, entry};
            count += is_followed(request, links[count].transition);
        }
        if (request->ownership == CONSUMED)
            entry->uses = count - before;
    }
    return count;
}

/* Makes an entry for each target, in the order of their numbers, and sorts the links to match. */
static void sort_links(Bucket *bucket, Stepper *stepper, SourceLink *sorted)
{
    uint32_t *sources = stepper->sources_of_pattern.data;
    uint64_t *has_sources = stepper->has_sources.data;
    const SourceLink *links = bucket->links;
    const uint32_t count = bucket->link_count, base = bucket->first_target;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t target = links[i].transition.target - base;
        sources[target]++;
        has_sources[target / 64] |= UINT64_C(1) << target % 64;
    }
    Entry *entry = bucket->entries;
    for (uint32_t word = 0, placed = 0; placed < count; word++)
        for (; has_sources[word]; has_sources[word] &= has_sources[word] - 1) {
            const uint32_t target = 64 * word + (uint32_t)__builtin_ctzll(has_sources[word]);
            placed += sources[target];
            *entry++ = (Entry){base + target, .source_count = sources[target]};
            sources[target] = placed;
        }
    bucket->entry_count = (uint32_t)(entry - bucket->entries);
    for (uint32_t i = 0; i < count; i++)
        sorted[--sources[links[i].transition.target - base]] = links[i];
    while (entry-- > bucket->entries)
        sources[entry->pattern - base] = 0;
}

static bool gather_pattern(const StageRequest *request, const SourceLink *links, Gatherer *gatherer,
                           Entry *entry)
{
    const uint32_t finished = request->finished_ends;
    Source sources[MAX_CHOICES];
    uint32_t count = 0;
    do {
        const SourceLink *link = &links[count];
        __builtin_prefetch(link[LINKS_AHEAD].list);
        const Transition transition = link->transition;
        sources[count++] = (Source){link->list,
                                    1,
                                    transition.low != NO_PLACE,
                                    {(uint8_t)((finished + transition.ends) / 2),
                                     (uint8_t)(transition.low + 2 * finished),
                                     (uint8_t)(transition.high + 2 * finished)}};
    } while (count < entry->source_count);
    const Source *first = sources;
    if (count == 1 && !first->spliced && request->ownership == BORROWED) {
        entry->list = first->list;
        return true;
    }
    const uint32_t pairs = first->spliced ? pairs_after(first->splice) : first->splice.pairs;
    if (pairs > MAX_PAIRS) {
        *request->is_too_wide = true;
        return false;
    }
    return ktour_gather(gatherer, sources, count, pairs, &entry->list);
}

static void consume_sources(const SourceLink *links, uint32_t count, Gatherer *gatherer)
{
    for (const SourceLink *link = links; link < links + count; link++)
        if (__atomic_sub_fetch(&link->source->uses, 1, __ATOMIC_ACQ_REL) == 0) {
            ktour_list_release(link->list, &gatherer->cache);
            link->source->list = NULL;
        }
}

/* Of a layer that is consumed: the lists that lead nowhere, or all that are left. */
static void release_lists(Entry *first, const Entry *past, Stepper *stepper, bool all)
{
    for (Entry *entry = first; entry < past; entry++)
        if (all || entry->uses == 0) {
            ktour_list_release(entry->list, &stepper->gatherer.cache);
            entry->list = NULL;
        }
}

/* Its links are then the stepper's. */
static bool sort_bucket(Bucket *bucket, Stepper *stepper)
{
    Budget *budget = stepper->gatherer.cache.pool->budget;
    const size_t targets = bucket->target_count, links = bucket->link_count + LINKS_AHEAD;
    if (!scratch_reserve(&stepper->sorted_links, links * sizeof(SourceLink), budget) ||
        !scratch_reserve(&stepper->sources_of_pattern, targets * sizeof(uint32_t), budget) ||
        !scratch_reserve(&stepper->has_sources, (targets / 64 + 1) * sizeof(uint64_t), budget))
        return false;
    sort_links(bucket, stepper, stepper->sorted_links.data);
    bucket->links = stepper->sorted_links.data;
    return true;
}

/* Makes the lists of its entries, until it has made `most_states`. */
static bool gather_bucket(Bucket *bucket, Stepper *stepper, uint64_t most_states)
{
    const StageRequest *request = bucket->request;
    Entry *entry = bucket->entries, *const past = entry + bucket->entry_count;
    SourceLink *link = bucket->links;
    uint64_t states = 0;
    for (; entry < past && states < most_states; link += entry++->source_count) {
        if (!gather_pattern(request, link, &stepper->gatherer, entry) ||
            should_stop(request->control))
            return false;
        states += entry->list ? entry->list->total : 0;
        if (request->ownership == CONSUMED)
            consume_sources(link, entry->source_count, &stepper->gatherer);
    }
    *bucket = (Bucket){request,
                       .links = link,
                       bucket->link_count - (uint32_t)(link - bucket->links),
                       entry,
                       (uint32_t)(past - entry),
                       states};
    return true;
}

static bool make_room(Stepper *stepper, size_t links, HalfLayer *to, size_t entries)
{
    Budget *budget = stepper->gatherer.cache.pool->budget;
    return scratch_reserve(&stepper->links, (links + LINKS_AHEAD) * sizeof(SourceLink), budget) &&
           scratch_reserve(&to->entries, (entries + 1) * sizeof(Entry), budget);
}

/* From here on, the lists of a layer that is consumed give back its pages. */
static bool begin_consuming(const StageRequest *request, HalfLayer *from)
{
    if (request->ownership == CONSUMED)
        from->pages = (PageList){0};
    return request->ownership == CONSUMED;
}

static bool step_alone(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                       Stepper *stepper)
{
    const Table *table = request->table;
    Entry *const first = from->entries.data, *const past = first + from->count;
    size_t most = 0;
    for (const Entry *entry = first; entry < past; entry++)
        most += entry->list ? table->first[entry->pattern + 1] - table->first[entry->pattern] : 0;
    if (!make_room(stepper, most, to, most < table->target_count ? most : table->target_count))
        return false;
    Bucket all = {request,
                  0,
                  table->target_count,
                  stepper->links.data,
                  follow_transitions(request, from, stepper->links.data),
                  .entries = to->entries.data};
    if (begin_consuming(request, from))
        release_lists(first, past, stepper, false);
    bool is_whole = sort_bucket(&all, stepper);
    to->count = all.entry_count;
    is_whole = is_whole && gather_bucket(&all, stepper, UINT64_MAX);
    to->states = all.states;
    return is_whole;
}

/* A stage for all threads. They share out the old layer in chunks, to count its links and then to
 * deal them into buckets by their targets; then the buckets; and last the pieces of those that turn
 * out to have many states. */
typedef struct {
    const StageRequest *request;
    HalfLayer *from, *to;
    Stepper *const *steppers;
    uint32_t chunks, buckets, shift; /* a target's bucket is its number, shifted */
    uint32_t *places; /* for each chunk and bucket: its links, then where the next one goes */
    uint32_t first_links[(1 << MOST_BUCKET_BITS) + 1], first_entries[(1 << MOST_BUCKET_BITS) + 1];
    Bucket *pieces;
    _Atomic uint32_t piece_count;
    _Atomic uint64_t states;
    atomic_bool failed;
} SharedStage;

static Entry *chunk_of(const SharedStage *stage, size_t index)
{
    return (Entry *)stage->from->entries.data + index * stage->from->count / stage->chunks;
}

/* Deals the links of a chunk; or without `links`, only counts them. */
static inline void deal_links(const SharedStage *stage, size_t chunk, SourceLink *links)
{
    const StageRequest request = *stage->request;
    const Table table = *request.table;
    uint32_t *places = stage->places + chunk * stage->buckets;
    const uint32_t shift = stage->shift;
    Entry *const past = chunk_of(stage, chunk + 1);
    for (Entry *entry = chunk_of(stage, chunk); entry < past; entry++) {
        const uint32_t end = entry->list ? table.first[entry->pattern + 1] : 0;
        uint32_t uses = 0;
        for (uint32_t i = table.first[entry->pattern]; i < end; i++) {
            const Transition transition = table.transitions[i];
            const bool is_wanted = is_followed(&request, transition);
            if (links && is_wanted)
                links[places[transition.target >> shift]] =
                    (SourceLink){transition, entry->list, entry};
            places[transition.target >> shift] += is_wanted;
            uses += is_wanted;
        }
        if (links)
            entry->uses = uses;
    }
}

static void count_chunk(void *context, size_t chunk, uint32_t thread)
{
    const SharedStage *stage = context;
    (void)thread;
    memset(stage->places + chunk * stage->buckets, 0, stage->buckets * sizeof *stage->places);
    deal_links(stage, chunk, NULL);
}

static void deal_chunk(void *context, size_t chunk, uint32_t thread)
{
    const SharedStage *stage = context;
    deal_links(stage, chunk, stage->steppers[0]->links.data);
    if (stage->request->ownership == CONSUMED)
        release_lists(chunk_of(stage, chunk), chunk_of(stage, chunk + 1), stage->steppers[thread],
                      false);
}

/* A bucket gets room for as many entries as it could have. Those that it leaves have no list. */
static void place_buckets(SharedStage *stage)
{
    uint32_t *links = stage->first_links + 1;
    uint32_t *const past = stage->places + (size_t)stage->chunks * stage->buckets;
    for (uint32_t *places = stage->places; places < past; places += stage->buckets)
        for (uint32_t i = 0; i < stage->buckets; i++) {
            const uint32_t own = places[i];
            places[i] = links[i];
            links[i] += own;
        }
    for (uint32_t i = 0; i < stage->buckets; i++) {
        const uint32_t targets = 1U << stage->shift;
        stage->first_entries[i + 1] =
            stage->first_entries[i] + (links[i] < targets ? links[i] : targets);
        links[i] += stage->first_links[i];
    }
    for (uint32_t *places = stage->places; places < past; places += stage->buckets)
        for (uint32_t i = 0; i < stage->buckets; i++)
            places[i] += stage->first_links[i];
}

/* Leaves what is left of a bucket to all threads, in pieces of `length` entries or more. Its links
 * go back to where they were dealt. */
static void leave_pieces(SharedStage *stage, Bucket rest, uint32_t length, SourceLink *links)
{
    memcpy(links, rest.links, rest.link_count * sizeof *links);
    length += rest.entry_count / PIECES_OF_A_BUCKET;
    for (Entry *entry = rest.entries, *const past = entry + rest.entry_count; entry < past;) {
        Bucket piece = {stage->request, .links = links, .entries = entry};
        for (; piece.entry_count < length && entry < past; piece.entry_count++)
            piece.link_count += entry++->source_count;
        links += piece.link_count;
        stage->pieces[stage->piece_count++] = piece;
    }
}

static void begin_bucket(void *context, size_t index, uint32_t thread)
{
    SharedStage *stage = context;
    const uint32_t *links = stage->first_links + index, *entries = stage->first_entries + index;
    SourceLink *const dealt = (SourceLink *)stage->steppers[0]->links.data + links[0];
    Entry *const first = (Entry *)stage->to->entries.data + entries[0];
    Bucket bucket = {stage->request,      (uint32_t)index << stage->shift,
                     1U << stage->shift,  dealt,
                     links[1] - links[0], .entries = first};
    const bool is_sorted = !stage->failed && sort_bucket(&bucket, stage->steppers[thread]);
    memset(first + bucket.entry_count, 0,
           (entries[1] - entries[0] - bucket.entry_count) * sizeof(Entry));
    const uint64_t fair = 2 * STATES_FOR_A_BUCKET + (stage->from->states >> MOST_BUCKET_BITS);
    if (is_sorted && gather_bucket(&bucket, stage->steppers[thread], fair))
        leave_pieces(stage, bucket, (uint32_t)(bucket.entries - first), dealt);
    else
        stage->failed = true;
    stage->states += bucket.states;
}

static void gather_piece(void *context, size_t index, uint32_t thread)
{
    SharedStage *stage = context;
    Bucket piece = stage->pieces[index];
    if (stage->failed || !gather_bucket(&piece, stage->steppers[thread], UINT64_MAX))
        stage->failed = true;
    stage->states += piece.states;
}

static bool step_together(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                          Stepper *const *steppers, uint32_t threads)
{
    const uint32_t targets = request->table->target_count;
    const uint32_t chunks = 1 + from->count / PATTERNS_FOR_A_CHUNK;
    SharedStage stage = {request, from, to, steppers,
                         .chunks = chunks < MOST_CHUNKS ? chunks : MOST_CHUNKS};
    while (targets >> stage.shift >= 1U << MOST_BUCKET_BITS ||
           targets >> stage.shift > from->states / STATES_FOR_A_BUCKET)
        stage.shift++;
    stage.buckets = (targets >> stage.shift) + 1;
    Budget *budget = steppers[0]->gatherer.cache.pool->budget;
    if (!scratch_reserve(&steppers[0]->places, sizeof(uint32_t) * stage.chunks * stage.buckets,
                         budget) ||
        !scratch_reserve(&steppers[0]->pieces, sizeof(Bucket) * PIECES_OF_A_BUCKET * stage.buckets,
                         budget))
        return false;
    stage.places = steppers[0]->places.data;
    stage.pieces = steppers[0]->pieces.data;
    ktour_share_tasks(threads, stage.chunks, count_chunk, &stage);
    place_buckets(&stage);
    if (!make_room(steppers[0], stage.first_links[stage.buckets], to,
                   stage.first_entries[stage.buckets]))
        return false;
    begin_consuming(request, from);
    ktour_share_tasks(threads, stage.chunks, deal_chunk, &stage);
    ktour_share_tasks(threads, stage.buckets, begin_bucket, &stage);
    ktour_share_tasks(threads, stage.piece_count, gather_piece, &stage);
    to->count = stage.first_entries[stage.buckets];
    to->states = stage.states;
    return !stage.failed;
}

bool ktour_step(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                Stepper *const *steppers, uint32_t threads)
{
    /* A lone thread goes the way of many only if it is to measure what they would gain. */
    const bool is_whole = !request->is_shared || from->states < LEAST_SHARED ||
                                  (threads == 1 && ktour_span_clock() == 0)
                              ? step_alone(request, from, to, steppers[0])
                              : step_together(request, from, to, steppers, threads);
    for (uint32_t i = 0; i < threads; i++)
        pages_take_over(&to->pages, &steppers[i]->gatherer.pages);
    if (!is_whole && request->ownership == CONSUMED && from->pages.page_count == 0)
        release_lists(from->entries.data, (Entry *)from->entries.data + from->count, steppers[0],
                      true);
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
    const Run *list = ktour_first_list(&layer->pages, &stepper->gatherer.cache);
    if (!list ||
        !scratch_reserve(&layer->entries, sizeof(Entry), stepper->gatherer.cache.pool->budget))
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
    ktour_scratch_free(&layer->entries, stepper->gatherer.cache.pool->budget);
}

void ktour_stepper_trim(Stepper *stepper)
{
    Budget *budget = stepper->gatherer.cache.pool->budget;
    ktour_gatherer_free(&stepper->gatherer);
    ktour_scratch_free(&stepper->sources_of_pattern, budget);
    ktour_scratch_free(&stepper->has_sources, budget);
    ktour_scratch_free(&stepper->links, budget);
    ktour_scratch_free(&stepper->sorted_links, budget);
    ktour_scratch_free(&stepper->places, budget);
    ktour_scratch_free(&stepper->pieces, budget);
}
