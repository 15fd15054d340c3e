/* The answers that a tally holds, one for each board. */
#ifndef KTOUR_COUNT_ANSWER_H
#define KTOUR_COUNT_ANSWER_H

#include "count/totals.h"
#include "ledger/tally.h"
#include "write/write.h"

typedef struct {
    Heat *at;
    size_t count, capacity;
} MoveCounts;

/* All of it is borrowed. */
typedef struct {
    Question question;
    const Section *section;
    const Tally *tally; /* of the whole plan */
    mpz_t *sums;        /* a part's is at its `first_sum` */
    Totals totals;
    const char *verification;  /* how it was checked; NULL if it was not */
    const MoveCounts *by_move; /* may be NULL */
} Answer;

/* Any other status than KTOUR_OK ends the count. */
typedef ktour_status (*Receiver)(Answer *answer, void *context, Error *error);

/* How far the answers have been passed on. Set the first three fields. */
typedef struct {
    Tally *tally;
    Receiver receive;
    void *context;
    uint32_t section, index; /* of the next board, and its place in that */
    uint64_t first_unfinished;
    bool keeps_sums; /* for passing them on again */
} Answers;

/* Passes on the next of these Answers, as far as their units are finished, and frees their sums. */
ktour_status ktour_pass_on_answers(void *untyped, Error *error);

#endif
