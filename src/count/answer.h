/* The answers that a tally holds: one, or one for each board of a range. */
#ifndef KTOUR_COUNT_ANSWER_H
#define KTOUR_COUNT_ANSWER_H

#include "count/tally.h"
#include "count/totals.h"

typedef struct {
    Plan plan;
    Tally tally;
    Totals totals;      /* of one board, once all units are in */
    const char *engine; /* as ktour_plan_engine_name says it */
    bool is_whole;      /* false for a shard, whose totals stay unknown */
    Standing standing;
    double core_seconds; /* of all units, those of earlier runs included */
    char *verification;  /* how it was checked; NULL if it was not */
} Answer;

void ktour_answer_init(Answer *answer);
void ktour_answer_free(Answer *answer);

/* Takes the answer for one board, whose terms' values are `sums`. All is borrowed. Any other status
 * than KTOUR_OK ends the range. */
typedef ktour_status (*RowReceiver)(Answer *row, mpz_t *sums, void *context, ktour_error *error);

/* How far the rows of a range have been passed on. Set the first three fields. */
typedef struct {
    Answer *whole;
    RowReceiver receive;
    void *context;
    uint32_t section, index; /* of the next row, and its place in that */
    uint64_t rows;           /* before it */
    uint64_t first_unfinished;
} Rows;

/* Passes on the next rows, as far as their units are finished, and frees their sums. */
ktour_status ktour_pass_on_rows(Rows *rows, ktour_error *error);

#endif
