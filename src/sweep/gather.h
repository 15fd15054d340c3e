/* The states of one pattern, added up from those of the patterns that lead to it. */
#ifndef KTOUR_SWEEP_GATHER_H
#define KTOUR_SWEEP_GATHER_H

#include "sweep/store.h"

enum {
    SLOTS_FOR_A_KEY = 24 /* squeezing so many empty slots costs about what noting one key does */
};

typedef struct {
    const Run *list;
    uint32_t weight;
    bool spliced; /* otherwise the keys stay as they are */
    Splice splice;
} Source;

/* Unless it joins two paths, a splice makes different keys of different keys. If it does, it makes
 * a pair, which can be any of those left, either way round. */
static inline uint32_t most_merged(const Source *source)
{
    const bool joins = source->spliced & is_end(source->splice.low) & is_end(source->splice.high);
    return joins ? 2U * source->splice.pairs : 1;
}

/* All that leads to one pattern. */
typedef struct {
    const Source *sources;
    uint32_t source_count;
    uint64_t states;
    uint32_t bits; /* that a sum can have */
    bool is_weighted;
} Inflow;

/* One thread's working space. */
typedef struct {
    Stock stock;
    Splicer *splicer;
    PageList pages;  /* where the lists go */
    uint64_t states; /* in all of them, until someone takes the number */
    Scratch spliced, slots, sums, keys, packed, slot_of_key, hashed_slots;
    Scratch block_sums, feeds, first_feeds, strays, sorted_strays; /* for blocks.c */
} Gatherer;

/* Sets `list`, to NULL if the pattern has no states. False if memory runs out. */
bool ktour_gather(Gatherer *gatherer, const Source *sources, uint32_t source_count, uint32_t pairs,
                  const Run **list);
void ktour_gatherer_free(Gatherer *gatherer);

#endif
