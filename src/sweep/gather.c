#include "sweep/gather.h"

#include <string.h>

enum {
    /* With more pairings than this many to each incoming state, sums are kept only for those met.
     */
    SPARSENESS = 3,
    /* At most this many states of one source become the same state. */
    MOST_MERGED = 2 * MAX_PAIRS
};

/* The sums for one pattern, and the slot that each key has among them. Slot LOOP is thrown away. */
typedef struct {
    Sums sums;
    Key *keys; /* for each slot; NULL while every key is its own slot */
    uint32_t *slots;
    uint32_t hash_shift; /* 0 if `slots` has an entry for every key */
} Table;

/* The keys that the states of a run come to have. */
static inline const Key *new_keys(Gatherer *gatherer, const Source *source, const Run *run)
{
    Key *restrict keys = gatherer->spliced.data;
    const uint32_t count = run->count;
    const Key *results = source->spliced ? splice_table(gatherer->splicer, source->splice) : NULL;
    if (run->first != KEYS_LISTED) {
        if (results)
            return results + run->first;
        for (uint32_t i = 0, first = run->first; i < count; i++)
            keys[i] = first + i;
    } else if (results) {
        const Key *listed = listed_keys(run);
        for (uint32_t i = 0; i < count; i++)
            keys[i] = results[listed[i]];
        return keys;
    } else if (source->spliced) {
        memcpy(keys, listed_keys(run), count * sizeof(Key));
    } else {
        return listed_keys(run);
    }
    if (source->spliced)
        ktour_splice(gatherer->splicer, source->splice, keys, count);
    return keys;
}

/* Gives each key a slot when it is first met. Entries of `slots` are one more than the slot. */
static void look_up_slots(Table *table, const Key *keys, uint32_t count, uint32_t *found)
{
    uint32_t *restrict slots = table->slots;
    Key *restrict key_of = table->keys;
    uint32_t next = table->sums.count + 1;
    for (uint32_t i = 0; i < count; i++) {
        const Key key = keys[i];
        const uint32_t entry = slots[key], is_new = entry == 0;
        key_of[next] = key;
        slots[key] = entry + (-is_new & (next + 1));
        found[i] = slots[key] - 1;
        next += is_new;
    }
    table->sums.count = next - 1;
}

static void hash_to_slots(Table *table, const Key *keys, uint32_t count, uint32_t *found)
{
    const uint32_t mask = UINT32_MAX >> table->hash_shift;
    for (uint32_t i = 0; i < count; i++) {
        const Key key = keys[i];
        uint32_t at = key * UINT32_C(0x9e3779b1) >> table->hash_shift;
        while (table->slots[at] && table->keys[table->slots[at] - 1] != key)
            at = (at + 1) & mask;
        if (!table->slots[at]) {
            table->keys[++table->sums.count] = key;
            table->slots[at] = table->sums.count + 1;
        }
        found[i] = table->slots[at] - 1;
    }
}

static void add_source(Gatherer *gatherer, Table *table, const Source *source)
{
    for (const Run *run = source->list; run; run = run->next) {
        const uint32_t *slots = new_keys(gatherer, source, run);
        if (table->keys) {
            if (table->hash_shift)
                hash_to_slots(table, slots, run->count, gatherer->spliced.data);
            else
                look_up_slots(table, slots, run->count, gatherer->spliced.data);
            slots = gatherer->spliced.data;
        }
        ktour_sums_add(&table->sums, slots, run->counts, count_size(run->bits), run->count,
                       source->weight);
    }
}

static bool start_slots(Gatherer *gatherer, Table *table, uint32_t pairings, uint32_t most)
{
    Budget *budget = gatherer->pool->budget;
    const size_t every_key = (FIRST_KEY + (size_t)pairings) * sizeof(uint32_t);
    table->keys = gatherer->keys.data;
    table->keys[LOOP] = LOOP;
    table->sums.count = 0;
    if (pairings / 16 <= most ||
        (pairings <= pairing_count(MAX_TABLE_PAIRS) && every_key < budget->limit / 256)) {
        if (!scratch_reserve(&gatherer->slot_of_key, every_key, budget))
            return false;
        table->slots = gatherer->slot_of_key.data;
    } else {
        const uint32_t bits = bit_length(most) + 2;
        if (!scratch_reserve(&gatherer->hashed_slots, sizeof(uint32_t) << bits, budget))
            return false;
        table->slots = memset(gatherer->hashed_slots.data, 0, sizeof(uint32_t) << bits);
        table->hash_shift = 32 - bits;
    }
    table->slots[LOOP] = LOOP + 1; /* its hash too is 0 */
    return true;
}

/* The sums are all zero between patterns, and so is `slot_of_key`. */
static bool start_sums(Gatherer *gatherer, Table *table, const Source *sources,
                       uint32_t source_count, uint32_t pairs)
{
    uint64_t incoming = 0, weight = 0;
    uint32_t bits = 0;
    for (const Source *source = sources; source < sources + source_count; source++) {
        incoming += source->list->left;
        weight += source->weight;
        bits = source->list->bits > bits ? source->list->bits : bits;
    }
    const uint32_t pairings = pairing_count(pairs);
    const size_t size = count_size(bits + bit_length(weight * MOST_MERGED));
    const bool sparse = SPARSENESS * incoming < pairings;
    const size_t most = sparse ? incoming : pairings;
    *table = (Table){
        .sums = {.size = size < sizeof(uint32_t) ? sizeof(uint32_t) : size, .count = pairings}};

    Budget *budget = gatherer->pool->budget;
    if (!scratch_reserve(&gatherer->sums, (most + 1) * table->sums.size, budget) ||
        !scratch_reserve(&gatherer->keys, (most + 2) * sizeof(Key), budget))
        return false;
    table->sums.slots = gatherer->sums.data;
    return !sparse || start_slots(gatherer, table, pairings, (uint32_t)most);
}

static void write_keys(Run *run, const Key *keys)
{
    memcpy((char *)run->counts + keys_offset(run), keys, run->count * sizeof(Key));
}

static bool write_list(Gatherer *gatherer, const Table *table, uint32_t bits, const Run **link)
{
    for (uint32_t slot = 1; slot <= table->sums.count;) {
        const uint32_t left = table->sums.count + 1 - slot;
        const Run wanted = {NULL, left, left, table->keys ? KEYS_LISTED : slot, bits};
        Run *run = block_add_run(&gatherer->block, gatherer->pool, &wanted);
        if (!run)
            return false;
        ktour_sums_copy(&table->sums, slot, run->count, run->counts, count_size(bits));
        if (table->keys)
            write_keys(run, table->keys + slot);
        slot += run->count;
        *link = run;
        link = &run->next;
    }
    return true;
}

static bool finish_sums(Gatherer *gatherer, Table *table, const Run **list)
{
    const size_t count = table->sums.count;
    if (table->keys && !table->hash_shift)
        for (uint32_t slot = 1; slot <= count; slot++)
            table->slots[table->keys[slot]] = 0;
    uint32_t bits;
    const size_t used = ktour_sums_measure(&table->sums, &bits);
    if (!table->keys && used * (count_size(bits) + sizeof(Key)) < count * count_size(bits)) {
        table->keys = gatherer->keys.data; /* listing them takes less room */
        for (size_t slot = 1; slot <= count; slot++)
            table->keys[slot] = (Key)slot;
    }
    if (table->keys && used < count)
        ktour_sums_close_ranks(&table->sums, table->keys);
    const bool written = used == 0 || write_list(gatherer, table, bits, list);
    memset(table->sums.slots, 0, (count + 1) * table->sums.size);
    return written;
}

/* Unless it joins two paths, a splice makes different keys of different keys. */
static bool needs_no_sums(const Source *source)
{
    return source->weight == 1 &&
           (!source->spliced || (source->list->first == KEYS_LISTED &&
                                 !(is_end(source->splice.low) && is_end(source->splice.high))));
}

static bool copy_list(Gatherer *gatherer, const Source *source, const Run **link)
{
    const size_t size = count_size(source->list->bits);
    for (const Run *from = source->list; from; from = from->next) {
        const Key *keys = from->first == KEYS_LISTED ? new_keys(gatherer, source, from) : NULL;
        for (uint32_t done = 0; done < from->count;) {
            const Run wanted = {NULL, from->count - done, from->left - done,
                                keys ? KEYS_LISTED : from->first + done, from->bits};
            Run *run = block_add_run(&gatherer->block, gatherer->pool, &wanted);
            if (!run)
                return false;
            if (keys)
                write_keys(run, keys + done);
            memcpy(run->counts, (const char *)from->counts + done * size, run->count * size);
            done += run->count;
            *link = run;
            link = &run->next;
        }
    }
    return true;
}

bool ktour_gather(Gatherer *gatherer, const Source *sources, uint32_t source_count, uint32_t pairs,
                  const Run **list)
{
    *list = NULL;
    if (source_count == 0)
        return true;
    const size_t longest_run = gatherer->pool->page_bytes / count_size(1);
    if (!scratch_reserve(&gatherer->spliced, longest_run * sizeof(Key), gatherer->pool->budget))
        return false;
    if (source_count == 1 && needs_no_sums(sources))
        return copy_list(gatherer, sources, list);
    Table table;
    if (!start_sums(gatherer, &table, sources, source_count, pairs))
        return false;
    for (uint32_t i = 0; i < source_count; i++)
        add_source(gatherer, &table, &sources[i]);
    return finish_sums(gatherer, &table, list);
}

void ktour_gatherer_free(Gatherer *gatherer)
{
    Budget *budget = gatherer->pool->budget;
    ktour_scratch_free(&gatherer->spliced, budget);
    ktour_scratch_free(&gatherer->sums, budget);
    ktour_scratch_free(&gatherer->keys, budget);
    ktour_scratch_free(&gatherer->slot_of_key, budget);
    ktour_scratch_free(&gatherer->hashed_slots, budget);
}
