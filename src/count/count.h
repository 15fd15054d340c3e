/* A count from question to answer. */
#ifndef KTOUR_COUNT_COUNT_H
#define KTOUR_COUNT_COUNT_H

#include "count/answer.h"
#include "count/range.h"

/* Fills a fresh answer. */
ktour_status ktour_answer(const Question *question, const Settings *settings, Answer *answer,
                          ktour_error *error);

/* Passes on the answer for each board as soon as it is known; a shard passes on none. After a
 * failure, `range->board` is the board that it came at. */
ktour_status ktour_answer_range(const Question *first, Range *range, const Settings *settings,
                                RowReceiver receive, void *context, ktour_error *error);

/* Fills a fresh answer from the ledgers of a count's pieces; for a range, all but the totals. If
 * units are lacking, that is KTOUR_INCOMPLETE, and the tally has the others. */
ktour_status ktour_merge(const char *const *paths, uint32_t count, const Observer *observer,
                         Answer *answer, ktour_error *error);

#endif
