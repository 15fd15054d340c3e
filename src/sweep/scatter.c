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
        const Key key = first + (key_size ? array_get(keys, key_size, i) : i);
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

FOR_EACH_VARIANT void look_up(const Scatter *scatter, size_t key_size, size_t done, size_t count,
                              NarrowKey *restrict found)
{
    const NarrowKey *const table = scatter->table + scatter->first;
    const void *const keys = scatter->keys;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        found[i] = table[array_get(keys, key_size, done + i)];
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
    if (scatter->key_size == 0) {
        batch.keys = scatter->table + scatter->first;
        return scatter_as_listed(sums, &batch, met);
    }
    for (uint32_t done = 0; done < scatter->count; done += BATCH) {
        batch.counts = (const char *)scatter->counts + done * scatter->count_size;
        batch.count = scatter->count - done < BATCH ? scatter->count - done : BATCH;
        if (scatter->key_size == sizeof(uint16_t))
            look_up(scatter, sizeof(uint16_t), done, batch.count, found);
        else
            look_up(scatter, sizeof(NarrowKey), done, batch.count, found);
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
