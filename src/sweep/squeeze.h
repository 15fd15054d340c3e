/* Squeezing the zeros out of 32-bit sums, eight at a time. Only for VARIANT_AVX2. */
#ifndef KTOUR_SWEEP_SQUEEZE_H
#define KTOUR_SWEEP_SQUEEZE_H

#include "sweep/counts.h"
#include "sweep/pairing.h"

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
