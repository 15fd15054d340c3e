/* One question on boards of many lengths, answered by one sweep. */
#ifndef KTOUR_COUNT_LENGTHS_H
#define KTOUR_COUNT_LENGTHS_H

#include "count/count.h"

/* The question's board, then `count - 1` more, each `stride` longer. */
typedef struct {
    bool rows_vary;
    uint32_t count, stride;
} Lengths;

/* Whether the question's board can be the first of such a run. */
bool ktour_lengths_share_a_sweep(const Question *question, const Lengths *lengths,
                                 const Settings *settings);

/* Any other status than KTOUR_OK ends the run. */
typedef ktour_status (*AnswerReceiver)(const Answer *answer, void *context, ktour_error *error);

/* If one sweep cannot serve the remaining boards, as CAUSE_MEMORY or CAUSE_TOO_WIDE, each alone may
 * yet be counted. */
ktour_status ktour_answer_lengths(const Question *question, const Lengths *lengths,
                                  const Settings *settings, AnswerReceiver receive, void *context,
                                  ktour_error *error);

#endif
