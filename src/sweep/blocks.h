/* Gathering a pattern with many pairs one block of keys at a time, so that its sums and the tables
 * stay in the cache, and its keys take two bytes.
 *
 * A splice that leaves the first pairs first takes a whole block into one block. In a half nearly
 * all do, since the first ends are finished ones. So the sources' runs are listed by the block that
 * they *feed*. The states of a run that goes to several are *strays*, and are sorted one by one. */
#ifndef KTOUR_SWEEP_BLOCKS_H
#define KTOUR_SWEEP_BLOCKS_H

#include "sweep/gather.h"

/* For six pairs or more. */
bool ktour_suits_blocks(const Inflow *inflow, uint32_t pairs);

/* Like ktour_gather, for an inflow that suits. */
bool ktour_gather_blocks(Gatherer *gatherer, const Inflow *inflow, uint32_t pairs,
                         const Run **list);

#endif
