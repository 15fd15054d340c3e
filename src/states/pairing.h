/* How the ends of the paths so far pair up, as a number.
 *
 * The ends are the levels of degree 1, in order. A key is 1 plus a mixed-radix number, whose top
 * digit tells the mate of the first end, and whose rest is the pairing of the other ends. Of six
 * ends, {03 15 24} has the digits 2 (0 passes over 1 and 2), 2 (1 passes over 2 and 4) and 0, worth
 * 3, 1 and 1: its key is 1 + 2 * 3 + 2 = 9. */
#ifndef KTOUR_STATES_PAIRING_H
#define KTOUR_STATES_PAIRING_H

#include <pthread.h>

#include "states/budget.h"

typedef uint64_t Key;
typedef uint32_t NarrowKey; /* enough for 10 pairs */

enum {
    LOOP = 0, /* no pairing: a path was joined to itself */
    FIRST_KEY = 1,
    MAX_PAIRS = 15,
    MAX_TABLE_PAIRS = 8,
    TABLE_PLACES = 4 * MAX_TABLE_PAIRS + 1,
    TABLES_SHARE = 16 /* they may take one part in so many of the memory */
};

static inline Key pairing_count(uint32_t pairs)
{
    static const Key counts[MAX_PAIRS + 1] = {1,
                                              1,
                                              3,
                                              15,
                                              105,
                                              945,
                                              10395,
                                              135135,
                                              2027025,
                                              34459425,
                                              654729075,
                                              13749310575,
                                              316234143225,
                                              7905853580625,
                                              213458046676875,
                                              6190283353629375};
    return counts[pairs];
}

/* A *block* is the keys that differ only in their last six pairs. A key's *slot* is its place in
 * its block, from 1. Loops go to slots past those, which are never read. */
typedef uint16_t Slot;

enum {
    BLOCK_PAIRS = 6,
    BLOCK_KEYS = 10395,
    LOOP_SLOT = 10496,
    LOOP_SLOTS = 16 /* so that additions to them need not wait for each other */
};

/* Of two-bit degrees, all masked to their lower bits. The portable build has no instruction for it.
 */
static inline uint32_t count_ends(uint64_t ends)
{
    ends = (ends + (ends >> 2)) & UINT64_C(0x3333333333333333);
    ends = (ends + (ends >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (uint32_t)(ends * UINT64_C(0x0101010101010101) >> 56);
}

/* A new path between two places, where there were `pairs` paths. Place 2i + 1 is end i, which the
 * path extends; place 2i is a new end just before that one. */
typedef struct {
    uint8_t pairs, low, high;
} Splice;

static inline bool is_end(uint32_t place)
{
    return place % 2 == 1;
}

/* Each place that is an end uses one up, and each other place makes one. */
static inline uint32_t pairs_after(Splice splice)
{
    return splice.pairs + 1U - is_end(splice.low) - is_end(splice.high);
}

typedef struct SpliceTable {
    struct SpliceTable *older;
    size_t bytes;
    NarrowKey entries[];
} SpliceTable;

/* Tables for the splices that are used enough to repay them. Threads share it. */
typedef struct {
    Budget *budget;
    pthread_mutex_t lock; /* for making tables */
    uint64_t allowance;   /* bytes that further ones may take */
    SpliceTable *newest;
    struct {
        const NarrowKey *_Atomic keys;
        const Slot *_Atomic slots;
        _Atomic uint32_t uses;
    } of[MAX_TABLE_PAIRS + 1][TABLE_PLACES * (TABLE_PLACES + 1) / 2];
} Splicer;

/* NULL if the budget has no room. */
Splicer *ktour_splicer_new(Budget *budget, uint64_t allowance);
void ktour_splicer_free(Splicer *splicer);

/* Replaces each key by what the splice makes of it. */
void ktour_splice(Splicer *splicer, Splice splice, Key *keys, size_t count);

static inline size_t splice_index(Splice splice)
{
    return splice.high * (splice.high + (size_t)1) / 2 + splice.low;
}

/* What the splice makes of each key; NULL until there is such a table. */
static inline const NarrowKey *splice_table(Splicer *splicer, Splice splice)
{
    if (splice.pairs > MAX_TABLE_PAIRS)
        return NULL;
    return atomic_load_explicit(&splicer->of[splice.pairs][splice_index(splice)].keys,
                                memory_order_acquire);
}

/* NULL until ktour_slot_table has made it. */
static inline const Slot *known_slot_table(Splicer *splicer, Splice splice)
{
    return atomic_load_explicit(&splicer->of[splice.pairs][splice_index(splice)].slots,
                                memory_order_acquire);
}

/* A new first pair is a new top digit. */
static inline bool adds_top_digit(Splice splice)
{
    return splice.low == 0 && !is_end(splice.high);
}

/* Any other splice at the first end, or before it, may give another pair the top digit. */
static inline bool keeps_first_pair(Splice splice)
{
    return splice.low > 1 || adds_top_digit(splice);
}

/* What a splice does to keys with the same top digits: a key, less `base`, goes through `inner`
 * unless it `stays`, and then gains `offset`. */
typedef struct {
    NarrowKey base, offset;
    bool stays;
    Splice inner;
} Peeled;

/* The steps to the last key's result. The next key is likely to begin like it. The first step
 * has just the splice, as its `inner`. */
typedef struct {
    uint32_t depth;
    Peeled steps[MAX_PAIRS];
} Peeler;

/* For the keys that begin like `key`, down to their last `pairs` pairs or until the first pair does
 * not stay first. */
Peeled ktour_peel(Peeler *peeler, NarrowKey key, uint32_t pairs);

/* What a splice within a block makes of each slot. NULL if there is no room for the table. */
const Slot *ktour_slot_table(Splicer *splicer, Splice splice);

#endif
