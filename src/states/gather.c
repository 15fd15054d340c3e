#include "states/gather.h"

#include <string.h>

#include "states/scatter.h"

enum {
    SLACK = 2, /* slots: that of loops, and one that is written before it is known to be needed */
    LEAST_SQUEEZED = 200, /* fewer are quicker to keep without keys, zeros and all */
    /* Missing the cache among so many slots costs about what hashing one key does. */
    SLOTS_FOR_A_HASH = 128
};

/* How the sum of a key is found. */
typedef enum {
    EVERY_KEY, /* the key is its slot, and all slots are read in the end */
    KEYS_MET,  /* or only those that were met are read */
    LOOKED_UP, /* slots are given out as keys are met, and noted in an entry for every key */
    HASHED     /* or in a hash table */
} Addressing;

/* The sums for one pattern. Slot LOOP is thrown away. */
typedef struct {
    Addressing addressing;
    uint32_t pairs;
    Sums sums;
    Key *keys; /* for each slot from 1, as they were met */
    uint32_t key_count;
    uint32_t *slots; /* entries are one more than the slot */
    uint32_t hash_shift;
    ListWriter writer;
} SumTable;

static const Key *spliced_keys(Gatherer *gatherer, const Source *source, const Run *run)
{
    splice_keys(gatherer->splicer, source, run, gatherer->spliced.data);
    return gatherer->spliced.data;
}

static void look_up_slots(SumTable *table, const Key *keys, uint32_t count, uint32_t *found)
{
    uint32_t *restrict slots = table->slots;
    Key *restrict key_of = table->keys;
    uint32_t next = table->key_count + 1;
    for (uint32_t i = 0; i < count; i++) {
        const Key key = keys[i];
        const uint32_t entry = slots[key], is_new = entry == 0;
        key_of[next] = key;
        slots[key] = entry + (-is_new & (next + 1));
        found[i] = slots[key] - 1;
        next += is_new;
    }
    table->key_count = next - 1;
}

static void hash_to_slots(SumTable *table, const Key *keys, uint32_t count, uint32_t *found)
{
    uint32_t *restrict slots = table->slots;
    Key *restrict key_of = table->keys;
    const uint64_t shift = table->hash_shift, mask = UINT64_MAX >> shift;
    uint32_t last = table->key_count;
    for (uint32_t i = 0; i < count; i++) {
        const Key key = key_of[last + 1] = keys[i];
        uint64_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> shift;
        /* A free entry is looked at as if it held the key, so that the loop is seldom entered. */
        uint32_t entry = slots[at] ? slots[at] : last + 2;
        while (key_of[entry - 1] != key) {
            at = (at + 1) & mask;
            entry = slots[at] ? slots[at] : last + 2;
        }
        slots[at] = entry;
        found[i] = entry - 1;
        last += entry == last + 2;
    }
    table->key_count = last;
}

static void scatter_run(Gatherer *gatherer, SumTable *table, const Source *source, const Run *run)
{
    Scatter scatter = {
        run->counts, count_size(run->bits), run->count, listed_keys(run), run->key_size, run->first,
        NULL};
    if (source->spliced && !(scatter.table = splice_table(gatherer->splicer, source->splice))) {
        scatter.keys = spliced_keys(gatherer, source, run);
        scatter.key_size = sizeof(Key);
        scatter.first = 0;
    }
    NarrowKey *met = table->addressing == KEYS_MET
                         ? (NarrowKey *)gatherer->keys.data + 1 + table->key_count
                         : NULL;
    table->key_count += (uint32_t)(ktour_scatter(&table->sums, &scatter, met) - met);
}

static void add_run(Gatherer *gatherer, SumTable *table, const Source *source, const Run *run)
{
    if (table->addressing <= KEYS_MET && table->sums.size <= sizeof(Word) && source->weight == 1) {
        scatter_run(gatherer, table, source, run);
        return;
    }
    const Key *keys = spliced_keys(gatherer, source, run);
    uint32_t *slots = gatherer->slots.data;
    const uint32_t count = run->count;
    if (table->addressing == HASHED)
        hash_to_slots(table, keys, count, slots);
    else if (table->addressing == LOOKED_UP)
        look_up_slots(table, keys, count, slots);
    else
        for (uint32_t i = 0; i < count; i++)
            slots[i] = (uint32_t)keys[i];
    ktour_sums_add(&table->sums, slots, run->counts, count_size(run->bits), count, source->weight);
}

static Addressing choose_addressing(Key pairings, uint64_t incoming, size_t size, bool is_weighted,
                                    uint64_t memory)
{
    const bool can_scatter = size <= sizeof(Word) && !is_weighted;
    if (pairings > UINT32_MAX)
        return HASHED;
    if (pairings < LEAST_SQUEEZED && pairings <= 4 * incoming)
        return EVERY_KEY;
    if (pairings <= (can_scatter ? 1 : 3) * incoming)
        return EVERY_KEY;
    if ((pairings <= pairing_count(7) && pairings < memory / 1024) ||
        pairings / SLOTS_FOR_A_HASH <= incoming)
        return can_scatter ? KEYS_MET : LOOKED_UP;
    return HASHED;
}

static bool start_slots(Gatherer *gatherer, SumTable *table, Key pairings, uint64_t incoming)
{
    if (table->addressing == LOOKED_UP) {
        if (!scratch_reserve(&gatherer->slot_of_key, (FIRST_KEY + pairings) * sizeof(uint32_t),
                             budget_of(gatherer)))
            return false;
        table->slots = gatherer->slot_of_key.data;
    } else {
        const uint32_t bits = bit_length(incoming) + 2;
        if (!scratch_reserve(&gatherer->hashed_slots, sizeof(uint32_t) << bits,
                             budget_of(gatherer)))
            return false;
        table->slots = memset(gatherer->hashed_slots.data, 0, sizeof(uint32_t) << bits);
        table->hash_shift = 64 - bits;
    }
    table->keys[LOOP] = LOOP;
    table->slots[LOOP] = LOOP + 1; /* its hash too is 0 */
    return true;
}

/* A sum has at most `most_merged` terms from each source, each below 2^bits before its weight. Its
 * size is set by that bound, so it cannot overflow. */
static Inflow measure_inflow(const Source *sources, uint32_t source_count)
{
    Inflow inflow = {sources, source_count, .states = 0};
    uint64_t terms = 0;
    for (const Source *source = sources; source < sources + source_count; source++) {
        const uint32_t bits = list_bits(source->list);
        inflow.states += source->list->total;
        terms += source->weight * most_merged(source);
        inflow.is_weighted |= source->weight > 1;
        inflow.bits = bits > inflow.bits ? bits : inflow.bits;
    }
    inflow.bits += bit_length(terms - 1);
    return inflow;
}

static bool is_zero(const void *bytes, size_t size)
{
    return size == 0 ||
           (*(const char *)bytes == 0 && memcmp(bytes, (const char *)bytes + 1, size - 1) == 0);
}

/* The sums are all zero between patterns, and so is `slot_of_key`. */
static bool start_sums(Gatherer *gatherer, SumTable *table, const Inflow *inflow, uint32_t pairs)
{
    const uint64_t incoming = inflow->states;
    Budget *budget = budget_of(gatherer);
    const Key pairings = pairing_count(pairs);
    const size_t size = count_size(inflow->bits);
    *table =
        (SumTable){choose_addressing(pairings, incoming, size, inflow->is_weighted, budget->limit),
                   pairs, .sums.size = size < MEDIUM_COUNT ? MEDIUM_COUNT : size,
                   .writer = {&gatherer->pages, &gatherer->cache}};
    const size_t slots = table->addressing <= KEYS_MET ? pairings : incoming;
    const size_t keys = table->addressing == EVERY_KEY ? pairings : incoming;
    /* Slots are numbered in 32 bits; so many states of one pattern would not fit anyway. */
    if (incoming > INT32_MAX ||
        !scratch_reserve(&gatherer->sums, (slots + SLACK) * table->sums.size, budget) ||
        !scratch_reserve(&gatherer->keys, (keys + SLACK) * sizeof(Key), budget) ||
        (table->addressing == KEYS_MET &&
         !scratch_reserve(&gatherer->packed, (keys + SLACK) * table->sums.size, budget)))
        return false;
    /* Looking at more slots than that would outweigh the gathering; the rest are seen in the end.
     */
    INVARIANT(slots > SLOTS_FOR_A_HASH * incoming ||
              is_zero(gatherer->sums.data, (slots + 1) * table->sums.size));
    table->sums.slots = gatherer->sums.data;
    table->sums.count = (uint32_t)slots;
    table->keys = gatherer->keys.data;
    return table->addressing <= KEYS_MET || start_slots(gatherer, table, pairings, incoming);
}

/* `keys` is NULL if each is its slot. */
static bool write_list(SumTable *table, const Sums *sums, const void *keys, size_t key_size,
                       uint32_t bits)
{
    return ktour_list_add_sums(&table->writer, sums, bits, 0, keys, key_size,
                               key_size_for(table->pairs));
}

static bool finish_sparse(Gatherer *gatherer, SumTable *table)
{
    Sums packed = {gatherer->packed.data, table->sums.size, table->key_count};
    NarrowKey *keys = gatherer->keys.data;
    const uint32_t bits = ktour_collect(&table->sums, keys, &packed);
    return write_list(table, &packed, keys, sizeof *keys, bits);
}

static bool finish_every_key(SumTable *table)
{
    Sums sums = table->sums;
    uint32_t bits;
    const size_t used = ktour_sums_measure(&sums, &bits), size = count_size(bits);
    const bool lists_keys = sums.count < LEAST_SQUEEZED && size <= MEDIUM_COUNT
                                ? 3 * used < sums.count
                                : used * (size + key_size_for(table->pairs)) < sums.count * size;
    if (lists_keys)
        ktour_sums_pack(&sums, table->keys, true);
    const bool written =
        used == 0 || write_list(table, &sums, lists_keys ? table->keys : NULL, sizeof(Key), bits);
    memset(sums.slots, 0, (table->sums.count + (size_t)1) * sums.size);
    return written;
}

static bool finish_given_slots(SumTable *table)
{
    const size_t count = table->sums.count = table->key_count;
    for (uint32_t slot = 1; table->addressing == LOOKED_UP && slot <= count; slot++)
        table->slots[table->keys[slot]] = 0;
    uint32_t bits;
    if (ktour_sums_measure(&table->sums, &bits) < count)
        ktour_sums_pack(&table->sums, table->keys, false);
    const bool written = write_list(table, &table->sums, table->keys, sizeof(Key), bits);
    memset(table->sums.slots, 0, (count + 1) * table->sums.size);
    return written;
}

static bool copy_list(Gatherer *gatherer, const Source *source, uint32_t pairs, const Run **list)
{
    ListWriter writer = {&gatherer->pages, &gatherer->cache, .head = NULL};
    for (const Run *run = source->list; run; run = run->next)
        if (!ktour_list_add_copy(&writer, run,
                                 source->spliced ? spliced_keys(gatherer, source, run) : NULL,
                                 key_size_for(pairs)))
            return false;
    *list = writer.head;
    return true;
}

static bool needs_no_sums(const Source *source)
{
    for (const Run *run = source->list; source->spliced && run; run = run->next)
        if (run->key_size == 0)
            return false;
    return source->weight == 1 && most_merged(source) == 1;
}

/* Apart, so that the usual pattern is spared its set-up. */
__attribute__((noinline)) static bool gather(Gatherer *gatherer, const Source *sources,
                                             uint32_t source_count, uint32_t pairs,
                                             const Run **list)
{
    const size_t longest_run = gatherer->cache.pool->page_bytes / SHORT_COUNT;
    if (!scratch_reserve(&gatherer->spliced, longest_run * sizeof(Key), budget_of(gatherer)) ||
        !scratch_reserve(&gatherer->slots, longest_run * sizeof(uint32_t), budget_of(gatherer)))
        return false;
    if (source_count == 1 && !sources->spliced && sources->weight == 1)
        return copy_list(gatherer, sources, pairs, list);
    const Inflow inflow = measure_inflow(sources, source_count);
    if (pairs >= BLOCK_PAIRS && ktour_suits_blocks(&inflow, pairs))
        return ktour_gather_blocks(gatherer, &inflow, pairs, list);
    if (source_count == 1 && needs_no_sums(sources))
        return copy_list(gatherer, sources, pairs, list);
    SumTable table;
    if (!start_sums(gatherer, &table, &inflow, pairs))
        return false;
    for (const Source *source = sources; source < sources + source_count; source++)
        for (const Run *run = source->list; run; run = run->next)
            add_run(gatherer, &table, source, run);
    const bool is_written = table.addressing == KEYS_MET    ? finish_sparse(gatherer, &table)
                            : table.addressing == EVERY_KEY ? finish_every_key(&table)
                                                            : finish_given_slots(&table);
    *list = table.writer.head;
    INVARIANT(list_bits(*list) <= inflow.bits);
    return is_written;
}

bool ktour_gather(Gatherer *gatherer, const Source *sources, uint32_t source_count, uint32_t pairs,
                  const Run **list)
{
    *list = NULL;
    if (source_count == 0)
        return true;
    const Outcome outcome =
        pairs <= BLOCK_PAIRS && sources->list->bits < 32
            ? ktour_gather_one_block(gatherer, sources, source_count, pairs, list)
            : UNSUITED;
    const bool fits = outcome == UNSUITED ? gather(gatherer, sources, source_count, pairs, list)
                                          : outcome == DONE;
    gatherer->states += *list ? (*list)->total : 0;
    return fits;
}

void ktour_gatherer_free(Gatherer *gatherer)
{
    INVARIANT(is_zero(gatherer->sums.data, gatherer->sums.bytes));
    Scratch *const all[] = {
        &gatherer->spliced,      &gatherer->slots,      &gatherer->sums,
        &gatherer->keys,         &gatherer->packed,     &gatherer->slot_of_key,
        &gatherer->hashed_slots, &gatherer->block_sums, &gatherer->feeds,
        &gatherer->first_feeds,  &gatherer->strays,     &gatherer->sorted_strays};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        ktour_scratch_free(all[i], budget_of(gatherer));
    ktour_pages_return(&gatherer->cache.pages, gatherer->cache.pool);
}
