/* Whole counts, for tests. */
#ifndef KTOUR_TESTS_COUNTING_H
#define KTOUR_TESTS_COUNTING_H

#include "count/count.h"

/* No ledger, and a control that never stops. */
Settings plain_settings(EngineChoice engine, uint32_t threads);

/* Fails the test unless the count succeeds. The caller frees the answer. */
void answer_or_fail(const Question *question, const Settings *settings, Answer *answer);

/* What the reference search finds, with classes told apart by brute force. */
uint64_t reference_total(const Problem *problem, Convention convention);

/* The rotations and reflections of the rectangle that take holes to holes; some may act alike. */
SymmetryGroup reference_symmetries(const Board *board);

/* Whether the convention can be asked of the problem. */
bool suits(const Problem *problem, Convention convention);

#endif
