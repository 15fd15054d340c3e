/* Each loop is written once, and compiled for each size by being inlined with it as a constant. */
#include "states/counts.h"

#include <string.h>

enum {
    WORD = sizeof(Word),
    TWO_WORDS = 2 * WORD,
    FEW_WORDS = 4 /* for which a call to GMP does not pay */
};

FOR_EACH_VARIANT void add_narrow(void *restrict sums, size_t sum_size, const uint32_t *slots,
                                 const void *counts, size_t size, size_t count, Word weight)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        array_set(sums, sum_size, slots[i],
                  array_get(sums, sum_size, slots[i]) + weight * array_get(counts, size, i));
}

/* Returns the carry. */
FOR_EACH_VARIANT Word add_words(Word *restrict sum, const Word *term, size_t words, Word weight)
{
    if (weight != 1)
        return mpn_addmul_1(sum, term, (mp_size_t)words, weight);
    if (words > FEW_WORDS)
        return mpn_add_n(sum, sum, term, (mp_size_t)words);
    Word carry = 0;
    for (size_t i = 0; i < words; i++) {
        const Word part = sum[i] + term[i];
        sum[i] = part + carry;
        carry = (part < term[i]) | (sum[i] < part);
    }
    return carry;
}

FOR_EACH_VARIANT void add_wide(Word *restrict sums, size_t sum_size, const uint32_t *slots,
                               const void *counts, size_t size, size_t count, Word weight)
{
    const size_t width = sum_size / WORD, words = size < WORD ? 1 : size / WORD;
    for (size_t i = 0; i < count; i++) {
        Word *sum = sums + slots[i] * width;
        const Word widened = size < WORD ? array_get(counts, size, i) : 0;
        Word carry = add_words(sum, size < WORD ? &widened : (const Word *)counts + i * words,
                               words, weight);
        for (size_t j = words; j < width; j++) {
            sum[j] += carry;
            carry = sum[j] < carry;
        }
    }
}

FOR_EACH_VARIANT void add(const Sums *sums, const uint32_t *slots, const void *counts, size_t size,
                          size_t count, Word weight)
{
    if (sums->size == MEDIUM_COUNT && size == SHORT_COUNT)
        add_narrow(sums->slots, MEDIUM_COUNT, slots, counts, SHORT_COUNT, count, weight);
    else if (sums->size == MEDIUM_COUNT)
        add_narrow(sums->slots, MEDIUM_COUNT, slots, counts, MEDIUM_COUNT, count, weight);
    else if (sums->size == WORD)
        add_narrow(sums->slots, WORD, slots, counts, size, count, weight);
    else if (sums->size == TWO_WORDS && size == TWO_WORDS)
        add_wide(sums->slots, TWO_WORDS, slots, counts, TWO_WORDS, count, weight);
    else if (sums->size == TWO_WORDS && size == WORD)
        add_wide(sums->slots, TWO_WORDS, slots, counts, WORD, count, weight);
    else
        add_wide(sums->slots, sums->size, slots, counts, size, count, weight);
}

void ktour_sums_add(const Sums *sums, const uint32_t *slots, const void *counts, size_t size,
                    uint32_t count, Word weight)
{
    if (weight == 1)
        add(sums, slots, counts, size, count, 1);
    else
        add(sums, slots, counts, size, count, weight);
}

/* Zero just if the sum is. */
FOR_EACH_VARIANT Word fold(const void *sums, size_t size, size_t slot)
{
    if (size <= WORD)
        return array_get(sums, size, slot);
    const Word *sum = (const Word *)sums + slot * (size / WORD);
    if (size > FEW_WORDS * WORD)
        return !mpn_zero_p(sum, (mp_size_t)(size / WORD));
    Word any = 0;
    for (size_t i = 0; i < size / WORD; i++)
        any |= sum[i];
    return any;
}

/* In a word of its own, the compiler would take half as many at a time. */
static uint32_t measure_medium(const uint32_t *sums, size_t count, uint32_t *bits)
{
    uint32_t all = 0, used = 0;
    for (size_t slot = 1; slot <= count; slot++) {
        all |= sums[slot];
        used += sums[slot] != 0;
    }
    *bits = bit_length(all);
    return used;
}

FOR_EACH_VARIANT uint32_t measure_words(const Word *sums, size_t size, size_t count, uint32_t *bits)
{
    const size_t width = size / WORD;
    size_t top = width;
    Word all = 0;
    while (all == 0 && top > 0) {
        top--;
        for (size_t slot = 1; slot <= count; slot++)
            all |= sums[slot * width + top];
    }
    *bits = (uint32_t)top * WORD_BITS + bit_length(all);
    uint32_t used = 0;
    for (size_t slot = 1; slot <= count; slot++)
        used += fold(sums, size, slot) != 0;
    return used;
}

uint32_t ktour_sums_measure(const Sums *sums, uint32_t *bits)
{
    if (sums->size == MEDIUM_COUNT)
        return measure_medium(sums->slots, sums->count, bits);
    if (sums->size == WORD)
        return measure_words(sums->slots, WORD, sums->count, bits);
    if (sums->size == TWO_WORDS)
        return measure_words(sums->slots, TWO_WORDS, sums->count, bits);
    return measure_words(sums->slots, sums->size, sums->count, bits);
}

FOR_EACH_VARIANT uint32_t pack(void *restrict sums, size_t size, uint32_t count,
                               uint64_t *restrict labels, bool by_slot)
{
    uint32_t next = 1;
    for (uint32_t slot = 1; slot <= count; slot++) {
        const Word any = fold(sums, size, slot);
        if (size <= TWO_WORDS || any) /* moving a short zero is cheaper than a branch */
            memmove((char *)sums + next * size, (char *)sums + slot * size, size);
        labels[next] = by_slot ? slot : labels[slot];
        next += any != 0;
    }
    return next - 1;
}

void ktour_sums_pack(Sums *sums, uint64_t *labels, bool by_slot)
{
    if (sums->size == MEDIUM_COUNT)
        sums->count = pack(sums->slots, MEDIUM_COUNT, sums->count, labels, by_slot);
    else if (sums->size == WORD)
        sums->count = pack(sums->slots, WORD, sums->count, labels, by_slot);
    else if (sums->size == TWO_WORDS)
        sums->count = pack(sums->slots, TWO_WORDS, sums->count, labels, by_slot);
    else
        sums->count = pack(sums->slots, sums->size, sums->count, labels, by_slot);
}

FOR_EACH_VARIANT void narrow(void *restrict to, size_t size, const void *from, size_t from_size,
                             size_t count)
{
    if (from_size == MEDIUM_COUNT)
        for (size_t i = 0; i < count; i++)
            array_set(to, SHORT_COUNT, i, array_get(from, MEDIUM_COUNT, i));
    else if (size == SHORT_COUNT)
        for (size_t i = 0; i < count; i++)
            array_set(to, SHORT_COUNT, i, array_get(from, WORD, i));
    else
        for (size_t i = 0; i < count; i++)
            array_set(to, MEDIUM_COUNT, i, array_get(from, WORD, i));
}

AVX2_FUNCTION static void narrow_avx2(void *to, size_t size, const void *from, size_t from_size,
                                      size_t count)
{
    narrow(to, size, from, from_size, count);
}

void ktour_narrow(void *to, size_t size, const void *from, size_t from_size, size_t count)
{
    if (size == from_size)
        memcpy(to, from, count * size);
    else if (count > 64 && ktour_best_variant() >= VARIANT_AVX2)
        narrow_avx2(to, size, from, from_size, count);
    else
        narrow(to, size, from, from_size, count);
}

void ktour_sums_copy(const Sums *sums, uint32_t first, uint32_t count, void *restrict counts,
                     size_t size)
{
    const void *from = (const char *)sums->slots + first * sums->size;
    const size_t width = sums->size / WORD;
    if (size == sums->size || sums->size <= WORD)
        ktour_narrow(counts, size, from, sums->size, count);
    else if (size <= WORD)
        for (size_t i = 0; i < count; i++)
            array_set(counts, size, i, array_get(from, WORD, i * width));
    else
        for (size_t i = 0; i < count; i++)
            memcpy((char *)counts + i * size, (const Word *)from + i * width, size);
}

void ktour_count_export(const void *count, size_t size, mpz_t value)
{
    const size_t part = size < WORD ? size : WORD;
    mpz_import(value, size / part, -1, part, 0, 0, count);
}
