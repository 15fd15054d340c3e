/* The loop is written once, and compiled for each size by being inlined with it as a constant. */
#include "sweep/scatter.h"

#include "base/cpu.h"

enum {
    BATCH = 256
};

FOR_EACH_VARIANT NarrowKey *scatter_sized(void *restrict sums, size_t sum_size,
                                          const Scatter *scatter, size_t count_size,
                                          size_t key_size, bool lists_keys, NarrowKey *restrict met)
{
    const void *const counts = scatter->counts, *const keys = scatter->keys;
    const size_t count = scatter->count, first = scatter->first;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const Key key = key_size ? array_get(keys, key_size, i) : first + i;
        const Word term = array_get(counts, count_size, i), sum = array_get(sums, sum_size, key);
        array_set(sums, sum_size, key, sum + term);
        if (lists_keys) {
            *met = (NarrowKey)key;
            met += (sum == 0) & (term != 0) & (key != LOOP);
        }
    }
    return met;
}

FOR_EACH_VARIANT NarrowKey *scatter_by_keys(void *sums, size_t sum_size, const Scatter *scatter,
                                            size_t count_size, bool lists_keys, NarrowKey *met)
{
#define SCATTER(key_size)                                                                          \
    scatter_sized(sums, sum_size, scatter, count_size, key_size, lists_keys, met)
    if (scatter->key_size == sizeof(NarrowKey))
        return SCATTER(sizeof(NarrowKey));
    if (scatter->key_size == sizeof(uint16_t))
        return SCATTER(sizeof(uint16_t));
    return scatter->key_size ? SCATTER(sizeof(Key)) : SCATTER(0);
#undef SCATTER
}

FOR_EACH_VARIANT NarrowKey *scatter_by_counts(const Sums *sums, const Scatter *scatter,
                                              bool lists_keys, NarrowKey *met)
{
#define SCATTER(sum_size, count_size)                                                              \
    scatter_by_keys(sums->slots, sum_size, scatter, count_size, lists_keys, met)
    if (sums->size == MEDIUM_COUNT)
        return scatter->count_size == SHORT_COUNT ? SCATTER(MEDIUM_COUNT, SHORT_COUNT)
                                                  : SCATTER(MEDIUM_COUNT, MEDIUM_COUNT);
    if (scatter->count_size == SHORT_COUNT)
        return SCATTER(sizeof(Word), SHORT_COUNT);
    return scatter->count_size == MEDIUM_COUNT ? SCATTER(sizeof(Word), MEDIUM_COUNT)
                                               : SCATTER(sizeof(Word), sizeof(Word));
#undef SCATTER
}

static NarrowKey *scatter_as_listed(const Sums *sums, const Scatter *scatter, NarrowKey *met)
{
    return met ? scatter_by_counts(sums, scatter, true, met)
               : scatter_by_counts(sums, scatter, false, NULL);
}

FOR_EACH_VARIANT Key key_at(const Scatter *scatter, size_t key_size, size_t i)
{
    return key_size ? array_get(scatter->keys, key_size, i) : scatter->first + i;
}

/* The sums of so many pairs leave no room in the cache for the tables. So all entries are asked for
 * before any is used, and their misses overlap. */
FOR_EACH_VARIANT void look_up_by_blocks(const Sums *sums, const Scatter *scatter, size_t key_size,
                                        size_t first, size_t count, NarrowKey *restrict found)
{
    const NarrowKey *entries[BATCH];
    for (size_t i = 0; i < count;) {
        const size_t number = (key_at(scatter, key_size, first + i) - FIRST_KEY) / BLOCK_KEYS;
        const SpliceBlock block = scatter->table->blocks[number];
        const size_t least = FIRST_KEY + number * BLOCK_KEYS;
        for (; i < count && key_at(scatter, key_size, first + i) - least < BLOCK_KEYS; i++) {
            entries[i] = block.keys + FIRST_KEY + (key_at(scatter, key_size, first + i) - least);
            __builtin_prefetch(entries[i]);
            found[i] = block.offset;
        }
    }
    for (size_t i = 0; i < count; i++) {
        found[i] = moved_by(*entries[i], found[i]);
        __builtin_prefetch((const char *)sums->slots + found[i] * sums->size, 1);
    }
}

FOR_EACH_VARIANT void look_up(const Sums *sums, const Scatter *scatter, size_t key_size,
                              size_t first, size_t count, NarrowKey *restrict found)
{
    const Scatter own = *scatter;
    if (!own.table->whole) {
        look_up_by_blocks(&(Sums){sums->slots, sums->size, 0}, &own, key_size, first, count, found);
        return;
    }
    const NarrowKey *const whole = own.table->whole;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        found[i] = whole[key_at(&own, key_size, first + i)];
        __asm__("" : : "r"(i)); /* vectors, filled one by one, are slower here */
    }
}

/* Keys are looked up in a loop of their own, so that the additions know their addresses early. */
NarrowKey *ktour_scatter(const Sums *sums, const Scatter *scatter, NarrowKey *met)
{
    if (!scatter->table)
        return scatter_as_listed(sums, scatter, met);
    NarrowKey found[BATCH];
    Scatter batch = {scatter->counts, scatter->count_size, scatter->count, found,
                     .key_size = sizeof(NarrowKey)};
    if (scatter->key_size == 0 && scatter->table->whole) {
        batch.keys = scatter->table->whole + scatter->first;
        return scatter_as_listed(sums, &batch, met);
    }
    for (uint32_t done = 0; done < scatter->count; done += BATCH) {
        batch.counts = (const char *)scatter->counts + done * scatter->count_size;
        batch.count = scatter->count - done < BATCH ? scatter->count - done : BATCH;
        if (scatter->key_size == sizeof(uint16_t))
            look_up(sums, scatter, sizeof(uint16_t), done, batch.count, found);
        else if (scatter->key_size == sizeof(NarrowKey))
            look_up(sums, scatter, sizeof(NarrowKey), done, batch.count, found);
        else
            look_up(sums, scatter, 0, done, batch.count, found);
        met = scatter_as_listed(sums, &batch, met);
    }
    return met;
}

FOR_EACH_VARIANT Word collect_sized(void *restrict sums, size_t size, const NarrowKey *keys,
                                    size_t count, void *restrict packed)
{
    Word all = 0;
#pragma GCC unroll 4
    for (size_t slot = 1; slot <= count; slot++) {
        const Word sum = array_get(sums, size, keys[slot]);
        array_set(sums, size, keys[slot], 0);
        array_set(packed, size, slot, sum);
        all |= sum;
    }
    array_set(sums, size, LOOP, 0);
    return all;
}

uint32_t ktour_collect(const Sums *sums, const NarrowKey *keys, const Sums *packed)
{
    return bit_length(
        sums->size == MEDIUM_COUNT
            ? collect_sized(sums->slots, MEDIUM_COUNT, keys, packed->count, packed->slots)
            : collect_sized(sums->slots, sizeof(Word), keys, packed->count, packed->slots));
}
