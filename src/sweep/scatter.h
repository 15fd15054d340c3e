/* The innermost loop of every sweep: adding a run's counts, of up to a word, to sums that have a
 * slot for every key. */
#ifndef KTOUR_SWEEP_SCATTER_H
#define KTOUR_SWEEP_SCATTER_H

#include "sweep/store.h"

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

#endif
