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

/* Adds term i to the sum at `slots[first + keys[i]]`. The sizes should be constants. A group's
 * slots are all found before its sums are written, so that no load waits to learn a store's
 * address. */
FOR_EACH_VARIANT void add_terms(void *restrict sums, size_t sum_size, Array terms, size_t count,
                                Array keys, size_t first, Array slots)
{
    size_t i = 0;
    for (; (keys.size || slots.size) && i + GROUP_OF_TERMS <= count; i += GROUP_OF_TERMS) {
        size_t found[GROUP_OF_TERMS];
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP_OF_TERMS; j++) {
            found[j] = element(slots, first + element(keys, i + j));
            __asm__ volatile("" : "+r"(found[j]) : : "memory");
        }
#pragma GCC unroll 8
        for (size_t j = 0; j < GROUP_OF_TERMS; j++)
            array_set(sums, sum_size, found[j],
                      array_get(sums, sum_size, found[j]) + element(terms, i + j));
    }
    for (; i < count; i++) {
        const size_t slot = element(slots, first + element(keys, i));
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

/* The commonest kinds of short run, for which a call would cost more than the work. False, with
 * nothing done, for any other. */
static inline bool scatter_short(const Sums *sums, const Scatter *scatter)
{
    const NarrowKey *table = scatter->table + scatter->first;
    if (sums->size != MEDIUM_COUNT || scatter->count_size != SHORT_COUNT ||
        scatter->key_size > sizeof(uint16_t))
        return false;
    uint32_t *restrict slots = sums->slots;
    const uint16_t *counts = scatter->counts, *keys = scatter->keys;
    const size_t count = scatter->count;
    if (scatter->key_size)
        for (size_t i = 0; i < count; i++)
            slots[table[keys[i]]] += counts[i];
    else
        for (size_t i = 0; i < count; i++)
            slots[table[i]] += counts[i];
    return true;
}

/* Moves the sums of these keys, in order, to the slots of `packed`, which has the same size.
 * Returns the bits of the largest. */
uint32_t ktour_collect(const Sums *sums, const NarrowKey *keys, const Sums *packed);

/* squeeze.c */
enum {
    /* All three arrays need so many more elements, and those of `sums` must be zero. */
    SQUEEZE_SLACK = 32
};

/* Moves the sums that are not zero, in order, to the slots of `packed`, and lists their slots in
 * `keys` from 1. Returns the bits of the largest. */
uint32_t ktour_squeeze(const Sums *sums, NarrowKey *keys, Sums *packed);

/* Likewise for the sums of a block. */
uint32_t ktour_squeeze_block(const Sums *sums, Slot *slots, Sums *packed);

#endif
