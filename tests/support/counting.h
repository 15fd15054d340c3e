/* Whole counts, for tests. */
#ifndef KTOUR_TESTS_COUNTING_H
#define KTOUR_TESTS_COUNTING_H

#include "count/count.h"
#include "run/run.h"

/* No ledger, and a control that never stops. */
Settings plain_settings(EngineChoice engine, uint32_t threads);

/* What outlasts the call of a Receiver. */
typedef struct {
    Totals totals;
    Text verification;
    uint32_t terms;
} Result;

/* Fails the test unless the count succeeds, and a small board's plan survives saving. The caller
 * frees the totals. */
void answer_or_fail(const Question *question, const Settings *settings, Result *result);

/* The plan that a count would have. */
ktour_status make_plan(const Question *question, const Settings *settings, Plan *plan);

/* What the reference search finds, with classes told apart by brute force. */
uint64_t reference_total(const Problem *problem, Convention convention);

/* The rotations and reflections of the rectangle that take holes to holes; some may act alike. */
SymmetryGroup reference_symmetries(const Board *board);

/* Whether the convention can be asked of the problem. */
bool suits(const Problem *problem, Convention convention);

#endif
