/* How the ends of the paths so far pair up, as a number.
 *
 * The ends are the levels of degree 1, in order. A key is 1 plus a mixed-radix number, whose top
 * digit tells the mate of the first end, and whose rest is the pairing of the other ends. */
#ifndef KTOUR_SWEEP_PAIRING_H
#define KTOUR_SWEEP_PAIRING_H

#include "sweep/budget.h"

typedef uint64_t Key;
typedef uint32_t NarrowKey; /* enough for 10 pairs */

enum {
    LOOP = 0, /* no pairing: a path was joined to itself */
    FIRST_KEY = 1,
    MAX_PAIRS = 11,
    MAX_TABLE_PAIRS = 7,
    TABLE_PLACES = 4 * MAX_TABLE_PAIRS + 1,
    TABLES_SHARE = 16 /* they may take one part in so many of the memory */
};

static inline Key pairing_count(uint32_t pairs)
{
    static const Key counts[MAX_PAIRS + 1] = {1,     1,      3,       15,       105,      945,
                                                   10395, 135135, 2027025, 34459425, 654729075, 13749310575};
    return counts[pairs];
}

/* Of two-bit degrees, all masked to their lower bits. The portable build has no instruction for it. */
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

typedef struct {
    NarrowKey *_Atomic keys; /* the result for each key */
    _Atomic uint32_t uses;
} SpliceTable;

/* Tables for the splices that are used enough to repay them. Threads share it. */
typedef struct {
    Budget *budget;
    _Atomic int64_t allowance; /* bytes that further tables may take */
    SpliceTable tables[MAX_TABLE_PAIRS + 1][TABLE_PLACES][TABLE_PLACES];
} Splicer;

/* NULL if the budget has no room. */
Splicer *ktour_splicer_new(Budget *budget, uint64_t allowance);
void ktour_splicer_free(Splicer *splicer);

/* Replaces each key by what the splice makes of it. */
void ktour_splice(Splicer *splicer, Splice splice, Key *keys, size_t count);

/* NULL until there is one. */
static inline const NarrowKey *splice_table(Splicer *splicer, Splice splice)
{
    if (splice.pairs > MAX_TABLE_PAIRS)
        return NULL;
    return atomic_load_explicit(&splicer->tables[splice.pairs][splice.low][splice.high].keys,
                                memory_order_acquire);
}

#endif
