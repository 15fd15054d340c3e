/* The innermost loop of every sweep: adding a run's counts, of up to a word, to sums that have a
 * slot for every key. */
#ifndef KTOUR_STATES_SCATTER_H
#define KTOUR_STATES_SCATTER_H

#include "states/counts.h"
#include "states/pairing.h"
#include "states/store.h"

enum {
    GROUP_OF_TERMS = 8
};

/* An array whose elements have 2 or 4 bytes, or a word. A size of 0 stands for 0, 1, 2, ... */
typedef struct {
    const void *elements;
    size_t size;
} Array;

FOR_EACH_VARIANT Word element(Array array, size_t i)
{
    return array.size ? array_get(array.elements, array.size, i) : i;
}

/* Adds term i to the sum at `slots[keys[i]]`. The sizes should be constants. A group's
 * slots are all found before its sums are written, so that no load waits to learn a store's
 * address. */
FOR_EACH_VARIANT void add_terms(void *restrict sums, size_t sum_size, Array terms, size_t count,
                                Array keys, Array slots)
{
    size_t i = 0;
    for (; (keys.size || slots.size) && i + GROUP_OF_TERMS <= count; i += GROUP_OF_TERMS) {
        size_t found[GROUP_OF_TERMS];
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP_OF_TERMS; j++) {
            found[j] = element(slots, element(keys, i + j));
            __asm__ volatile("" : "+r"(found[j]) : : "memory");
        }
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP_OF_TERMS; j++)
            array_set(sums, sum_size, found[j],
                      array_get(sums, sum_size, found[j]) + element(terms, i + j));
    }
    for (; i < count; i++) {
        const size_t slot = element(slots, element(keys, i));
        array_set(sums, sum_size, slot, array_get(sums, sum_size, slot) + element(terms, i));
    }
}

typedef struct {
    const void *counts;
    size_t count_size;
    uint32_t count;
    const void *keys;
    size_t key_size; /* this and the next as in a run */
    NarrowKey first;
    const NarrowKey *table; /* of their splice; NULL if they stay */
} Scatter;

/* Unless `met` is NULL, appends to it the keys whose sums were zero and no longer are, LOOP aside,
 * and returns its new end. */
NarrowKey *ktour_scatter(const Sums *sums, const Scatter *scatter, NarrowKey *met);

/* Moves the sums of these keys, in order, to the slots of `packed`, which has the same size.
 * Returns the bits of the largest. */
uint32_t ktour_collect(const Sums *sums, const NarrowKey *keys, const Sums *packed);

#endif
