/* Gathering a pattern with many pairs one block of keys at a time, so that its sums and the tables
 * stay in the cache, and its keys take two bytes. A block has six pairs, as five are 1.4 times as
 * slow.
 *
 * A splice that leaves the first pairs first takes a whole block into one block. In a half nearly
 * all do, since the first ends are finished ones. So the sources' runs are listed by the block that
 * they *feed*. The states of a run that goes to several are *strays*, and are sorted one by one. */
#include "states/gather.h"

#include <string.h>

#include "states/scatter.h"

enum {
    MOST_PAIRS = 10, /* whose keys are narrow */
    LEAST_STATES = 400,
    STATES_FOR_A_BLOCK = 2,
    LEAST_COPIED = 32, /* states in a feed; shorter ones are merged into one run */
    /* In a block with fewer, the slots are noted as they are met. */
    FEW_STATES = BLOCK_KEYS / SLOTS_FOR_A_KEY,
    CACHE_LINE = 64
};

/* States that go to one block. Each has a number, listed or going up by one from `first`, and its
 * slot is `offset` more than that or than its entry in the table. */
typedef struct {
    const void *counts;
    const Slot *numbers;
    const Slot *table;
    uint32_t next; /* of the same block; 0 for none */
    uint32_t count;
    int32_t first; /* is added to listed numbers too */
    Slot offset;
    uint8_t bits;
} Feed;

typedef struct {
    NarrowKey key;
    uint32_t count;
} Stray;

typedef struct {
    uint32_t feed, strays;
} Intake;

typedef struct {
    uint32_t sums[BLOCK_KEYS + LOOP_SLOT + LOOP_SLOTS]; /* zero between blocks, but for loops' */
    uint32_t packed[BLOCK_KEYS + 2 * SQUEEZE_SLACK];
    Slot slots[BLOCK_KEYS + 2 * SQUEEZE_SLACK];
} BlockSums;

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

FOR_EACH_VARIANT void add_feed_sized(uint32_t *restrict all_sums, const Feed *feed, size_t size)
{
    const Array terms = {feed->counts, size}, in_turn = {NULL, 0};
    const Array numbers = {feed->numbers, sizeof(Slot)}, table = {feed->table, sizeof(Slot)};
    uint32_t *const sums = all_sums + feed->offset;
    const size_t first = (size_t)feed->first; /* may wrap round, until a number is added */
    if (feed->table && feed->numbers)
        add_terms(sums, sizeof *sums, terms, feed->count, numbers, first, table);
    else if (feed->table)
        add_terms(sums, sizeof *sums, terms, feed->count, in_turn, first, table);
    else if (feed->numbers)
        add_terms(sums, sizeof *sums, terms, feed->count, numbers, first, in_turn);
    else
        add_terms(sums, sizeof *sums, terms, feed->count, in_turn, first, in_turn);
}

/* Apart, so that it has all the registers. */
__attribute__((noinline)) static void add_to_sums(uint32_t *restrict sums, const Feed *feed)
{
    if (count_size(feed->bits) == SHORT_COUNT)
        add_feed_sized(sums, feed, SHORT_COUNT);
    else
        add_feed_sized(sums, feed, MEDIUM_COUNT);
}

/* The slots of `count` of a feed's states, from `done` on. */
static void list_slots(const Feed *feed, size_t done, size_t count, Slot *restrict slots)
{
    const Slot *const table = feed->table, *const numbers = feed->numbers;
    const size_t first = (size_t)feed->first, offset = feed->offset;
    if (table && numbers) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++) {
            slots[i] = (Slot)(offset + table[first + numbers[done + i]]);
            __asm__("" : : "r"(i)); /* vectors, filled one by one, are slower here */
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t number = first + (numbers ? numbers[done + i] : done + i);
        slots[i] = (Slot)(offset + (table ? table[number] : number));
    }
}

/* Adds a short feed, and appends to `met` the slots whose sums were zero. Returns its new end. */
static Slot *add_and_note(uint32_t *restrict sums, const Feed *feed, Slot *met)
{
    Slot slots[FEW_STATES];
    list_slots(feed, 0, feed->count, slots);
    const size_t size = count_size(feed->bits);
    for (size_t i = 0, count = feed->count; i < count; i++) {
        const uint32_t term = (uint32_t)array_get(feed->counts, size, i), sum = sums[slots[i]];
        sums[slots[i]] = sum + term;
        *met = slots[i];
        met += (sum == 0) & (term != 0) & (slots[i] < LOOP_SLOT);
    }
    return met;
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

static bool copy_feed(Sorter *sorter, const Feed *feed, NarrowKey base)
{
    const size_t size = count_size(feed->bits);
    for (uint32_t done = 0; done < feed->count;) {
        const Run wanted = run_of(feed->count - done, base, feed->bits, sizeof(Slot));
        Run *run = list_add_run(&sorter->writer, &wanted);
        if (!run)
            return false;
        memcpy(run->counts, (const char *)feed->counts + done * size, run->count * size);
        list_slots(feed, done, run->count,
                   (Slot *)(void *)((char *)run->counts + keys_offset(run)));
        done += run->count;
    }
    return true;
}

/* Moves the sums of the slots that were met, or of all if `met` is 0, to `packed`. */
static uint32_t pack(BlockSums *own, uint32_t met, Sums *packed)
{
#ifdef HAVE_AVX2_VARIANT
    if (met == 0 && ktour_best_variant() == VARIANT_AVX2)
        return ktour_squeeze_block(&(Sums){own->sums, MEDIUM_COUNT, BLOCK_KEYS}, own->slots,
                                   packed);
#endif
    if (met == 0) {
        met = 1;
        for (uint32_t slot = 1; slot <= BLOCK_KEYS; slot++) {
            own->slots[met] = (Slot)slot;
            met += own->sums[slot] != 0;
        }
    }
    uint32_t all = 0;
    packed->count = met - 1;
    for (size_t i = 1, count = packed->count; i <= count; i++) {
        all |= own->packed[i] = own->sums[own->slots[i]];
        own->sums[own->slots[i]] = 0;
    }
    return bit_length(all);
}

static bool write_block(Sorter *sorter, BlockSums *own, NarrowKey base, uint32_t states,
                        uint32_t met)
{
    const Sums all = {own->sums, MEDIUM_COUNT, BLOCK_KEYS};
    uint32_t bits;
    if (states > BLOCK_KEYS && 2 * ktour_sums_measure(&all, &bits) > BLOCK_KEYS) {
        const bool is_written = ktour_list_add_sums(&sorter->writer, &all, bits, base, NULL, 0, 0);
        memset(own->sums, 0, (FIRST_KEY + BLOCK_KEYS) * sizeof *own->sums);
        return is_written;
    }
    Sums packed = {own->packed, MEDIUM_COUNT, 0};
    bits = pack(own, met, &packed);
    return ktour_list_add_sums(&sorter->writer, &packed, bits, base, own->slots, sizeof(Slot),
                               sizeof(Slot));
}

static bool gather_block(Sorter *sorter, uint32_t block, bool are_distinct)
{
    const Feed *const feeds = sorter->gatherer->feeds.data;
    const Feed *const first = feeds + sorter->intakes[block].feed;
    uint32_t states = 0, count = 0;
    for (const Feed *feed = first; feed != feeds; feed = feeds + feed->next, count++) {
        fetch_start(feed);
        states += feed->count;
        are_distinct &= feed->numbers && feed->bits < 32;
    }
    if (are_distinct && states >= LEAST_COPIED * count) {
        bool fits = true;
        for (const Feed *feed = first; fits && feed != feeds; feed = feeds + feed->next)
            fits = copy_feed(sorter, feed, block * BLOCK_KEYS);
        return fits;
    }
    BlockSums *own = sorter->gatherer->block_sums.data;
    Slot *met = own->slots + (states < FEW_STATES);
    for (const Feed *feed = first; feed != feeds; feed = feeds + feed->next)
        if (states < FEW_STATES)
            met = add_and_note(own->sums, feed, met);
        else
            add_to_sums(own->sums, feed);
    return write_block(sorter, own, block * BLOCK_KEYS, states, (uint32_t)(met - own->slots));
}

bool ktour_gather_blocks(Gatherer *gatherer, const Inflow *inflow, uint32_t pairs, const Run **list)
{
    const uint32_t blocks = blocks_of(pairs);
    Sorter sorter = {gatherer, gatherer->cache.pool->budget,
                     .writer = {&gatherer->pages, &gatherer->cache}};
    if (!scratch_reserve(&gatherer->first_feeds, blocks * sizeof(Intake), sorter.budget) ||
        !scratch_reserve(&gatherer->block_sums, sizeof(BlockSums), sorter.budget))
        return false;
    sorter.intakes = memset(gatherer->first_feeds.data, 0, blocks * sizeof(Intake));
    for (const Source *source = inflow->sources; source < inflow->sources + inflow->source_count;
         source++) {
        Peeler peeler = peeler_of(source->splice);
        for (const Run *run = source->list; run; run = run->next)
            if (!sort_run(&sorter, source, &peeler, run))
                return false;
    }
    if (sorter.stray_count > 0 && !sort_strays(&sorter, blocks))
        return false;
    const bool are_distinct = inflow->source_count == 1 && most_merged(inflow->sources) == 1;
    for (uint32_t block = 0; block < blocks; block++)
        if (sorter.intakes[block].feed && !gather_block(&sorter, block, are_distinct))
            return false;
    *list = sorter.writer.head;
    return true;
}
