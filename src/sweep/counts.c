/* Each loop is written once, and compiled for each size by being inlined with it as a constant. */
#include "sweep/counts.h"

#include <string.h>

#define FOR_EACH_SIZE static inline __attribute__((always_inline))

enum {
    SHORT = sizeof(uint16_t),
    MEDIUM = sizeof(uint32_t),
    WORD = sizeof(Word),
    TWO_WORDS = 2 * WORD,
    FEW_WORDS = 4 /* for which a call to GMP does not pay */
};

/* Of an array whose elements are at most a word. */
FOR_EACH_SIZE Word get(const void *array, size_t size, size_t i)
{
    if (size == SHORT)
        return ((const uint16_t *)array)[i];
    return size == MEDIUM ? ((const uint32_t *)array)[i] : ((const Word *)array)[i];
}

FOR_EACH_SIZE void set(void *array, size_t size, size_t i, Word value)
{
    if (size == SHORT)
        ((uint16_t *)array)[i] = (uint16_t)value;
    else if (size == MEDIUM)
        ((uint32_t *)array)[i] = (uint32_t)value;
    else
        ((Word *)array)[i] = value;
}

FOR_EACH_SIZE void add_narrow(void *restrict sums, size_t sum_size, const uint32_t *slots,
                              const void *counts, size_t size, size_t count, Word weight)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        set(sums, sum_size, slots[i],
            get(sums, sum_size, slots[i]) + weight * get(counts, size, i));
}

/* Returns the carry. */
FOR_EACH_SIZE Word add_words(Word *restrict sum, const Word *term, size_t words, Word weight)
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

FOR_EACH_SIZE void add_wide(Word *restrict sums, size_t sum_size, const uint32_t *slots,
                            const void *counts, size_t size, size_t count, Word weight)
{
    const size_t width = sum_size / WORD, words = size < WORD ? 1 : size / WORD;
    for (size_t i = 0; i < count; i++) {
        Word *sum = sums + slots[i] * width;
        const Word widened = size < WORD ? get(counts, size, i) : 0;
        Word carry = add_words(sum, size < WORD ? &widened : (const Word *)counts + i * words,
                               words, weight);
        for (size_t j = words; j < width; j++) {
            sum[j] += carry;
            carry = sum[j] < carry;
        }
    }
}

FOR_EACH_SIZE void add(const Sums *sums, const uint32_t *slots, const void *counts, size_t size,
                       size_t count, Word weight)
{
    if (sums->size == MEDIUM && size == SHORT)
        add_narrow(sums->slots, MEDIUM, slots, counts, SHORT, count, weight);
    else if (sums->size == MEDIUM)
        add_narrow(sums->slots, MEDIUM, slots, counts, MEDIUM, count, weight);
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
FOR_EACH_SIZE Word fold(const void *sums, size_t size, size_t slot)
{
    if (size <= WORD)
        return get(sums, size, slot);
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

FOR_EACH_SIZE uint32_t measure_words(const Word *sums, size_t size, size_t count, uint32_t *bits)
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
    if (sums->size == MEDIUM)
        return measure_medium(sums->slots, sums->count, bits);
    if (sums->size == WORD)
        return measure_words(sums->slots, WORD, sums->count, bits);
    if (sums->size == TWO_WORDS)
        return measure_words(sums->slots, TWO_WORDS, sums->count, bits);
    return measure_words(sums->slots, sums->size, sums->count, bits);
}

FOR_EACH_SIZE uint32_t close_ranks(void *restrict sums, size_t size, uint32_t count,
                                   uint32_t *restrict labels)
{
    uint32_t next = 1;
    for (uint32_t slot = 1; slot <= count; slot++) {
        const Word any = fold(sums, size, slot);
        if (size <= TWO_WORDS || any) /* moving a short zero is cheaper than a branch */
            memmove((char *)sums + next * size, (char *)sums + slot * size, size);
        labels[next] = labels[slot];
        next += any != 0;
    }
    return next - 1;
}

void ktour_sums_close_ranks(Sums *sums, uint32_t *labels)
{
    if (sums->size == MEDIUM)
        sums->count = close_ranks(sums->slots, MEDIUM, sums->count, labels);
    else if (sums->size == WORD)
        sums->count = close_ranks(sums->slots, WORD, sums->count, labels);
    else if (sums->size == TWO_WORDS)
        sums->count = close_ranks(sums->slots, TWO_WORDS, sums->count, labels);
    else
        sums->count = close_ranks(sums->slots, sums->size, sums->count, labels);
}

void ktour_sums_copy(const Sums *sums, uint32_t first, uint32_t count, void *restrict counts,
                     size_t size)
{
    const void *from = (const char *)sums->slots + first * sums->size;
    const size_t width = sums->size / WORD;
    if (size == sums->size)
        memcpy(counts, from, count * size);
    else if (sums->size == MEDIUM)
        for (size_t i = 0; i < count; i++)
            set(counts, SHORT, i, get(from, MEDIUM, i));
    else if (size <= WORD)
        for (size_t i = 0; i < count; i++)
            set(counts, size, i, get(from, WORD, i * width));
    else
        for (size_t i = 0; i < count; i++)
            memcpy((char *)counts + i * size, (const Word *)from + i * width, size);
}

void ktour_count_export(const void *count, size_t size, mpz_t value)
{
    const size_t part = size < WORD ? size : WORD;
    mpz_import(value, size / part, -1, part, 0, 0, count);
}
