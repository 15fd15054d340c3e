/* Gathering a pattern one block of keys at a time, so that its sums and the tables stay in the
 * cache, and its keys take two bytes. A block has six pairs, as five are 1.4 times as slow.
 *
 * A splice that leaves the first pairs first takes a whole block into one block. In a half nearly
 * all do, since the first ends are finished ones. So the sources' runs are listed by the block that
 * they *feed*. The states of a run that goes to several are *strays*, and are sorted one by one. */
#include "states/gather.h"

#include <string.h>

#include "states/block_sums.h"
#include "states/scatter.h"

enum {
    MOST_PAIRS = 10, /* whose keys are narrow */
    LEAST_STATES = 400,
    STATES_FOR_A_BLOCK = 2,
    LEAST_COPIED = 32, /* states in a feed; shorter ones are merged into one run */
    MOST_FEEDS = 64,
    LEAST_MEMORY = 4 << 20 /* with less, the sums of a whole block are too dear for a few keys */
};

typedef struct {
    NarrowKey key;
    uint32_t count;
} Stray;

typedef struct {
    uint32_t feed, strays;
} Intake;

typedef struct {
    Gatherer *gatherer;
    Budget *budget;
    Intake *intakes; /* for each block */
    uint32_t feed_count, stray_count;
    ListWriter writer;
} Sorter;

static uint32_t blocks_of(uint32_t pairs)
{
    return (uint32_t)(pairing_count(pairs) / BLOCK_KEYS);
}

bool ktour_suits_blocks(const Inflow *inflow, uint32_t pairs)
{
    if (pairs > MOST_PAIRS || inflow->is_weighted || count_size(inflow->bits) > MEDIUM_COUNT ||
        inflow->states < LEAST_STATES + STATES_FOR_A_BLOCK * blocks_of(pairs) ||
        inflow->states > INT32_MAX)
        return false;
    for (const Source *source = inflow->sources; source < inflow->sources + inflow->source_count;
         source++)
        if (source->spliced && source->splice.pairs > BLOCK_PAIRS &&
            !keeps_first_pair(source->splice))
            return false;
    return true;
}

static bool add_feed(Sorter *sorter, uint32_t block, const Feed *feed)
{
    Scratch *feeds = &sorter->gatherer->feeds;
    if (!scratch_extend(feeds, (++sorter->feed_count + (size_t)1) * sizeof(Feed), sorter->budget))
        return false;
    Feed *added = (Feed *)feeds->data + sorter->feed_count;
    *added = *feed;
    added->next = sorter->intakes[block].feed;
    sorter->intakes[block].feed = sorter->feed_count;
    return true;
}

static bool add_strays(Sorter *sorter, const Run *run, uint32_t from, uint32_t to, Peeled peeled)
{
    Gatherer *gatherer = sorter->gatherer;
    const size_t count = to - from, size = count_size(run->bits);
    if (!scratch_extend(&gatherer->strays, (sorter->stray_count + count) * sizeof(Stray),
                        sorter->budget))
        return false;
    Key *restrict keys = gatherer->spliced.data;
    const Array listed = {listed_keys(run), run->key_size};
    const Key first = (Key)run->first - peeled.base;
    for (size_t i = 0; i < count; i++)
        keys[i] = first + element(listed, from + i);
    if (!peeled.stays)
        ktour_splice(gatherer->splicer, peeled.inner, keys, count);
    Stray *const strays = gatherer->strays.data, *stray = strays + sorter->stray_count;
    for (size_t i = 0; i < count; i++) {
        const Key key = keys[i];
        const uint32_t term = (uint32_t)array_get(run->counts, size, from + i);
        *stray = (Stray){(NarrowKey)key + peeled.offset, term};
        stray += (key != LOOP) & (term != 0);
    }
    sorter->stray_count = (uint32_t)(stray - strays);
    return true;
}

/* The end of the states from `from` on whose keys differ only in their last `pairs` pairs. */
static uint32_t end_of_stretch(const Run *run, uint32_t from, uint32_t pairs)
{
    if (run->key_size && pairs == BLOCK_PAIRS)
        return run->count;
    const uint32_t span = (uint32_t)pairing_count(pairs);
    const uint32_t place = (uint32_t)(key_at(run, from) - FIRST_KEY) % span;
    if (run->key_size == 0)
        return span - place < run->count - from ? from + span - place : run->count;
    const Slot *slots = listed_keys(run);
    uint32_t to = from + 1;
    while (to < run->count && slots[to] - (slots[from] - place) < span)
        to++;
    return to;
}

/* A new pair spreads a block over several, and keeps together only the keys of one pair fewer. */
static bool sort_run(Sorter *sorter, const Source *source, Peeler *peeler, const Run *run)
{
    const Peeled whole = {.stays = !source->spliced, .inner = source->splice};
    if (run->key_size > sizeof(Slot))
        return add_strays(sorter, run, 0, run->count, whole);
    const bool grows = source->spliced && pairs_after(source->splice) > source->splice.pairs;
    const uint32_t pairs = BLOCK_PAIRS - grows;
    for (uint32_t from = 0, to; from < run->count; from = to) {
        to = end_of_stretch(run, from, pairs);
        const NarrowKey key = (NarrowKey)key_at(run, from);
        Peeled peeled = whole.stays ? whole : ktour_peel(peeler, key, pairs);
        if (peeled.stays) {
            const NarrowKey below = (key - FIRST_KEY - peeled.base) / BLOCK_KEYS * BLOCK_KEYS;
            peeled.base += below;
            peeled.offset += below;
        }
        const Feed feed = {(const char *)run->counts + from * count_size(run->bits),
                           run->key_size ? (const Slot *)listed_keys(run) + from : NULL,
                           peeled.stays || peeled.inner.pairs > pairs
                               ? NULL
                               : ktour_slot_table(sorter->gatherer->splicer, peeled.inner),
                           .count = to - from,
                           .first = (int32_t)((run->key_size ? run->first : key) - peeled.base),
                           .offset = (Slot)(peeled.offset % BLOCK_KEYS),
                           .bits = (uint8_t)run->bits};
        if (!(peeled.stays || feed.table ? add_feed(sorter, peeled.offset / BLOCK_KEYS, &feed)
                                         : add_strays(sorter, run, from, to, peeled)))
            return false;
    }
    return true;
}

/* Makes one more feed for each block that has strays. */
static bool sort_strays(Sorter *sorter, uint32_t blocks)
{
    const Stray *strays = sorter->gatherer->strays.data;
    const size_t count = sorter->stray_count;
    Scratch *sorted = &sorter->gatherer->sorted_strays;
    if (!scratch_reserve(sorted, count * (sizeof(uint32_t) + sizeof(Slot)), sorter->budget))
        return false;
    uint32_t *counts = sorted->data;
    Slot *slots = (Slot *)(counts + count);
    Intake *intakes = sorter->intakes;
    for (size_t i = 0; i < count; i++)
        intakes[(strays[i].key - FIRST_KEY) / BLOCK_KEYS].strays++;
    for (uint32_t block = 0, placed = 0; block < blocks; block++) {
        const Feed feed = {counts + placed, slots + placed, .count = intakes[block].strays,
                           .bits = 32};
        if (feed.count > 0 && !add_feed(sorter, block, &feed))
            return false;
        intakes[block].strays = placed;
        placed += feed.count;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t block = (strays[i].key - FIRST_KEY) / BLOCK_KEYS;
        const uint32_t place = intakes[block].strays++;
        counts[place] = strays[i].count;
        slots[place] = (Slot)(strays[i].key - block * BLOCK_KEYS);
    }
    return true;
}

/* Runs are too short for the processor to learn that they are read in order. */
static void fetch_start(const Feed *feed)
{
    for (size_t at = 0; at < 4 * CACHE_LINE && at < feed->count * sizeof(Slot); at += CACHE_LINE) {
        __builtin_prefetch((const char *)feed->counts + at);
        if (feed->numbers)
            __builtin_prefetch((const char *)feed->numbers + at);
    }
}

static bool gather_block(Sorter *sorter, Block block)
{
    uint32_t count = 0;
    for (uint32_t at = block.first_feed; at; at = block.feeds[at].next, count++) {
        const Feed *feed = &block.feeds[at];
        fetch_start(feed);
        block.states += feed->count;
        block.is_copied &= feed->numbers && feed->bits < 32;
        block.is_short &= feed->bits <= 16;
    }
    block.is_copied &= block.states >= LEAST_COPIED * count;
    return ktour_gather_block(sorter->gatherer->variant, &block, sorter->gatherer->block_sums.data,
                              &sorter->writer);
}

bool ktour_gather_blocks(Gatherer *gatherer, const Inflow *inflow, uint32_t pairs, const Run **list)
{
    const uint32_t blocks = blocks_of(pairs);
    Sorter sorter = {gatherer, budget_of(gatherer), .writer = {&gatherer->pages, &gatherer->cache}};
    if (!scratch_reserve(&gatherer->first_feeds, blocks * sizeof(Intake), sorter.budget) ||
        !scratch_reserve(&gatherer->block_sums, BLOCK_SUMS_BYTES, sorter.budget))
        return false;
    sorter.intakes = memset(gatherer->first_feeds.data, 0, blocks * sizeof(Intake));
    for (const Source *source = inflow->sources; source < inflow->sources + inflow->source_count;
         source++) {
        Peeler peeler = {0, {{.inner = source->splice}}};
        for (const Run *run = source->list; run; run = run->next)
            if (!sort_run(&sorter, source, &peeler, run))
                return false;
    }
    if (sorter.stray_count > 0 && !sort_strays(&sorter, blocks))
        return false;
    const bool are_distinct = inflow->source_count == 1 && most_merged(inflow->sources) == 1;
    for (uint32_t block = 0; block < blocks; block++)
        if (sorter.intakes[block].feed &&
            !gather_block(&sorter,
                          (Block){gatherer->feeds.data, sorter.intakes[block].feed, 0, BLOCK_KEYS,
                                  block * BLOCK_KEYS, inflow->bits <= 16, are_distinct}))
            return false;
    *list = sorter.writer.head;
    return true;
}

/* A splice has earned this table too, once it has that of its keys. */
static inline const Slot *earned_table(Splicer *splicer, Splice splice)
{
    const Slot *table = splice.pairs <= MAX_TABLE_PAIRS ? known_slot_table(splicer, splice) : NULL;
    return table || !splice_table(splicer, splice) ? table : ktour_slot_table(splicer, splice);
}

/* Each run is a feed. A sum has at most `most_merged` terms from each source, which bounds it. */
Outcome ktour_gather_one_block(Gatherer *gatherer, const Source *sources, uint32_t source_count,
                               uint32_t pairs, const Run **list)
{
    Feed feeds[1 + MOST_FEEDS];
    uint64_t bound = 0;
    uint32_t count = 0, states = 0;
    for (const Source *source = sources; source < sources + source_count; source++) {
        const Slot *table =
            source->spliced ? earned_table(gatherer->splicer, source->splice) : NULL;
        if ((source->spliced && !table) || source->weight > 1)
            return UNSUITED;
        uint32_t bits = 0;
        for (const Run *run = source->list; run; run = run->next, count++) {
            if (count == MOST_FEEDS || run->bits > 32 || run->key_size > sizeof(Slot))
                return UNSUITED;
            feeds[count + 1] = (Feed){run->counts, run->key_size ? listed_keys(run) : NULL,
                                      table,       count,
                                      run->count,  (int32_t)run->first,
                                      0,           (uint8_t)run->bits};
            bits = run->bits > bits ? run->bits : bits;
            states += run->count;
        }
        bound += most_merged(source) * ((UINT64_C(1) << bits) - 1);
    }
    Budget *budget = budget_of(gatherer);
    if (bound > UINT32_MAX || budget->limit < LEAST_MEMORY)
        return UNSUITED;
    const Block block = {feeds,
                         count,
                         states,
                         (uint32_t)pairing_count(pairs),
                         0,
                         bound <= UINT16_MAX,
                         count == 1 && feeds[1].numbers && most_merged(sources) == 1};
    ListWriter writer = {&gatherer->pages, &gatherer->cache, .head = NULL};
    const bool fits =
        scratch_reserve(&gatherer->block_sums, BLOCK_SUMS_BYTES, budget) &&
        ktour_gather_block(gatherer->variant, &block, gatherer->block_sums.data, &writer);
    *list = writer.head;
    return fits ? DONE : NO_ROOM;
}
