/* The states of one pattern, added up from those of the patterns that lead to it. */
#ifndef KTOUR_STATES_GATHER_H
#define KTOUR_STATES_GATHER_H

#include "states/store.h"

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

/* Writes the keys that the states of one of its runs come to have. */
static inline void splice_keys(Splicer *splicer, const Source *source, const Run *run, Key *keys)
{
    const NarrowKey *table = source->spliced ? splice_table(splicer, source->splice) : NULL;
    ktour_run_keys(run, table, keys);
    if (source->spliced && !table)
        ktour_splice(splicer, source->splice, keys, run->count);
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
    PageCache cache;
    Splicer *splicer;
    Variant variant;
    PageList pages;  /* where the lists go */
    uint64_t states; /* in all of them, until someone takes the number */
    Scratch spliced, slots, sums, keys, packed, slot_of_key, hashed_slots;
    Scratch block_sums, feeds, first_feeds, strays, sorted_strays; /* for key_blocks.c */
} Gatherer;

static inline Budget *budget_of(const Gatherer *gatherer)
{
    return gatherer->cache.pool->budget;
}

/* Sets `list`, to NULL if the pattern has no states. False if memory runs out. */
bool ktour_gather(Gatherer *gatherer, const Source *sources, uint32_t source_count, uint32_t pairs,
                  const Run **list);
void ktour_gatherer_free(Gatherer *gatherer);

/* key_blocks.c: like ktour_gather, for up to six pairs. UNSUITED unless each splice has a table and
 * the sums fit in 32 bits. */
Outcome ktour_gather_one_block(Gatherer *gatherer, const Source *sources, uint32_t source_count,
                               uint32_t pairs, const Run **list);

/* For six pairs or more. */
bool ktour_suits_blocks(const Inflow *inflow, uint32_t pairs);

/* Like ktour_gather, for an inflow that suits. */
bool ktour_gather_blocks(Gatherer *gatherer, const Inflow *inflow, uint32_t pairs,
                         const Run **list);

#endif
