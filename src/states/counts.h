/* Arrays of counts that all have one size: 2 or 4 bytes, or any number of words, the lowest first.
 * Most counts of a large sweep are small, and their size decides its memory and much of its time.
 */
#ifndef KTOUR_STATES_COUNTS_H
#define KTOUR_STATES_COUNTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

#include "base/cpu.h"

typedef mp_limb_t Word;

enum {
    WORD_BITS = 8 * sizeof(Word),
    SHORT_COUNT = sizeof(uint16_t),
    MEDIUM_COUNT = sizeof(uint32_t)
};

/* Of an array whose elements have 2 or 4 bytes, or a word. */
FOR_EACH_VARIANT Word array_get(const void *array, size_t size, size_t i)
{
    if (size == SHORT_COUNT)
        return ((const uint16_t *)array)[i];
    return size == MEDIUM_COUNT ? ((const uint32_t *)array)[i] : ((const Word *)array)[i];
}

FOR_EACH_VARIANT void array_set(void *array, size_t size, size_t i, Word value)
{
    if (size == SHORT_COUNT)
        ((uint16_t *)array)[i] = (uint16_t)value;
    else if (size == MEDIUM_COUNT)
        ((uint32_t *)array)[i] = (uint32_t)value;
    else
        ((Word *)array)[i] = value;
}

static inline uint32_t bit_length(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

static inline size_t count_size(uint32_t bits)
{
    if (bits <= 32)
        return bits <= 16 ? sizeof(uint16_t) : sizeof(uint32_t);
    return (bits + WORD_BITS - 1) / WORD_BITS * sizeof(Word);
}

/* Counts to add up, of 4 bytes or more, in slots from 1 to `count`. Slot 0 may overflow, and is
 * never read. */
typedef struct {
    void *slots;
    size_t size;
    uint32_t count;
} Sums;

/* Adds `weight` times each of some counts, which are no larger in size, to its slot. */
void ktour_sums_add(const Sums *sums, const uint32_t *slots, const void *counts, size_t size,
                    uint32_t count, Word weight);

/* Returns how many are not zero, and sets `bits` to those of the largest. */
uint32_t ktour_sums_measure(const Sums *sums, uint32_t *bits);

/* Moves those that are not zero to the first slots, and their labels with them. `by_slot`
 * labels each with the slot that it had. */
void ktour_sums_pack(Sums *sums, uint64_t *labels, bool by_slot);

/* Copies numbers of up to a word into an array of elements that hold them and are no larger. */
void ktour_narrow(void *to, size_t size, const void *from, size_t from_size, size_t count);

/* Copies some, from slot `first` on, into counts of a size that holds them and is no larger. */
void ktour_sums_copy(const Sums *sums, uint32_t first, uint32_t count, void *counts, size_t size);

void ktour_count_export(const void *count, size_t size, mpz_t value);

#endif
