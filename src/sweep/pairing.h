/* How the ends of the paths so far pair up, as a number.
 *
 * The ends are the levels of degree 1, in order. A key is 1 plus a mixed-radix number, whose top
 * digit tells the mate of the first end, and whose rest is the pairing of the other ends. */
#ifndef KTOUR_SWEEP_PAIRING_H
#define KTOUR_SWEEP_PAIRING_H

#include "sweep/budget.h"

typedef uint32_t Key;

enum {
    LOOP = 0, /* no pairing: a path was joined to itself */
    FIRST_KEY = 1,
    MAX_PAIRS = 10, /* the keys of 11 would not fit */
    MAX_TABLE_PAIRS = 7,
    TABLE_PLACES = 4 * MAX_TABLE_PAIRS + 1,
    TABLES_SHARE = 16 /* they may take one part in so many of the memory */
};

static inline uint32_t pairing_count(uint32_t pairs)
{
    static const uint32_t counts[MAX_PAIRS + 1] = {1,     1,      3,       15,       105,      945,
                                                   10395, 135135, 2027025, 34459425, 654729075};
    return counts[pairs];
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

typedef struct {
    Key *_Atomic keys; /* the result for each key */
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
void ktour_splice(Splicer *splicer, Splice splice, Key *keys, uint32_t count);

/* NULL until there is one. */
static inline const Key *splice_table(Splicer *splicer, Splice splice)
{
    if (splice.pairs > MAX_TABLE_PAIRS)
        return NULL;
    return atomic_load_explicit(&splicer->tables[splice.pairs][splice.low][splice.high].keys,
                                memory_order_acquire);
}

#endif
