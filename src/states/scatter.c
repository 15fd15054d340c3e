/* The loop is written once, and compiled for each size by being inlined with it as a constant. */
#include "states/scatter.h"

#include "base/cpu.h"

FOR_EACH_VARIANT NarrowKey *scatter_sized(void *restrict sums, size_t sum_size,
                                          const Scatter *scatter, size_t count_size,
                                          size_t key_size, size_t entry_size,
                                          NarrowKey *restrict met)
{
    const Array terms = {scatter->counts, count_size}, keys = {scatter->keys, key_size};
    const Array table = {entry_size ? scatter->table + scatter->first : NULL, entry_size};
    const size_t count = scatter->count, first = entry_size ? 0 : scatter->first;
    if (!met) {
        add_terms((char *)sums + first * sum_size, sum_size, terms, count, keys, table);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const Key key = first + element(table, element(keys, i));
        const Word term = element(terms, i), sum = array_get(sums, sum_size, key);
        array_set(sums, sum_size, key, sum + term);
        *met = (NarrowKey)key;
        met += (sum == 0) & (term != 0) & (key != LOOP);
    }
    return met;
}

FOR_EACH_VARIANT NarrowKey *scatter_by_keys(void *sums, size_t sum_size, const Scatter *scatter,
                                            size_t count_size, NarrowKey *met)
{
#define SCATTER(key_size)                                                                          \
    (scatter->table                                                                                \
         ? scatter_sized(sums, sum_size, scatter, count_size, key_size, sizeof(NarrowKey), met)    \
         : scatter_sized(sums, sum_size, scatter, count_size, key_size, 0, met))
    if (scatter->key_size == sizeof(NarrowKey))
        return SCATTER(sizeof(NarrowKey));
    if (scatter->key_size == sizeof(uint16_t))
        return SCATTER(sizeof(uint16_t));
    return scatter->key_size ? SCATTER(sizeof(Key)) : SCATTER(0);
#undef SCATTER
}

NarrowKey *ktour_scatter(const Sums *sums, const Scatter *scatter, NarrowKey *met)
{
#define SCATTER(sum_size, count_size)                                                              \
    scatter_by_keys(sums->slots, sum_size, scatter, count_size, met)
    if (sums->size == MEDIUM_COUNT)
        return scatter->count_size == SHORT_COUNT ? SCATTER(MEDIUM_COUNT, SHORT_COUNT)
                                                  : SCATTER(MEDIUM_COUNT, MEDIUM_COUNT);
    if (scatter->count_size == SHORT_COUNT)
        return SCATTER(sizeof(Word), SHORT_COUNT);
    return scatter->count_size == MEDIUM_COUNT ? SCATTER(sizeof(Word), MEDIUM_COUNT)
                                               : SCATTER(sizeof(Word), sizeof(Word));
#undef SCATTER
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
