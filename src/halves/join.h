/* The join: of the pairs of a state from each half, those whose paths make one cycle together.
 *
 * Both halves have the same ends. Take the second half's pair with the first end, and splice it
 * into all the first half's pairings as if it were an edge; what is left is a join with one pair
 * fewer. With four ends, and keys 1, 2, 3 for {01 23}, {02 13}, {03 12}: the second half's 01
 * closes a loop in key 1, and turns keys 2 and 3 into the one pairing {23}. So b1 meets a2 + a3,
 * and the join is b1 (a2 + a3) + b2 (a1 + a3) + b3 (a1 + a2). */
#ifndef KTOUR_HALVES_JOIN_H
#define KTOUR_HALVES_JOIN_H

#include "base/control.h"
#include "states/gather.h"

enum {
    MAX_DENSE_PAIRS = 6,
    LANES = 16
};

/* For each number of pairs, mate of the first end, and pairing that is left: the pairings that
 * become it. Threads share them. */
typedef struct {
    uint32_t dense_pairs; /* lists with more pairs than this are spliced as lists */
    Scratch origins[MAX_DENSE_PAIRS + 1];
} JoinTables;

/* False if memory runs out. The tables may be freed whatever this returns. */
bool ktour_join_tables_init(JoinTables *tables, uint32_t dense_pairs, Splicer *splicer);
void ktour_join_tables_free(JoinTables *tables, Budget *budget);

/* Joins with the same number of pairs take the same steps, so they wait to go side by side. */
typedef struct {
    uint32_t filled;
    uint32_t shifts[LANES];
    Scratch firsts, seconds;
} JoinBatch;

/* One thread's working space. Set the first three fields, and initialise the total. */
typedef struct {
    const JoinTables *tables;
    Gatherer *gatherer;
    const Control *control;
    mpz_t total;
    JoinBatch batches[MAX_DENSE_PAIRS + 1];
    Scratch parts[MAX_PAIRS + 1]; /* of a second list, by its top digits */
} Joiner;

/* Adds the join of two lists, times 2 to the `shift`, to the total; perhaps only at the next flush.
 * False if stopped or out of memory, after which the total means nothing. */
bool ktour_join(Joiner *joiner, const Run *first, const Run *second, uint32_t pairs,
                uint32_t shift);
void ktour_join_flush(Joiner *joiner);

/* Frees the working space, which it will take again when it needs to. */
void ktour_joiner_trim(Joiner *joiner);

#endif
