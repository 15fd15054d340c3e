/* The states of one pattern, added up from those of the patterns that lead to it. */
#ifndef KTOUR_SWEEP_GATHER_H
#define KTOUR_SWEEP_GATHER_H

#include "sweep/store.h"

typedef struct {
    const Run *list;
    uint32_t weight;
    bool spliced; /* otherwise the keys stay as they are */
    Splice splice;
} Source;

/* One thread's working space. */
typedef struct {
    Stock stock;
    Splicer *splicer;
    Block block; /* where the lists go */
    Scratch spliced, slots, sums, keys, packed, slot_of_key, hashed_slots;
} Gatherer;

/* Sets `list`, to NULL if the pattern has no states. False if memory runs out. */
bool ktour_gather(Gatherer *gatherer, const Source *sources, uint32_t source_count, uint32_t pairs,
                  const Run **list);
void ktour_gatherer_free(Gatherer *gatherer);

#endif
