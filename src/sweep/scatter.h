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
    size_t key_size; /* 2, 4 or 8; or 0 if they go up by one from `first` */
    NarrowKey first;
    const SpliceTable *table; /* of their splice; NULL if they stay */
} Scatter;

/* Unless `met` is NULL, appends to it the keys whose sums were zero and no longer are, LOOP aside,
 * and returns its new end. */
NarrowKey *ktour_scatter(const Sums *sums, const Scatter *scatter, NarrowKey *met);

/* Moves the sums of these keys, in order, to the slots of `packed`, which has the same size.
 * Returns the bits of the largest. */
uint32_t ktour_collect(const Sums *sums, const NarrowKey *keys, const Sums *packed);

#endif
