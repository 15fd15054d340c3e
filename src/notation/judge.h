/* The verdict on a path that was read. */
#ifndef KTOUR_NOTATION_JUDGE_H
#define KTOUR_NOTATION_JUDGE_H

#include "board/problem.h"
#include "notation/read.h"

/* KTOUR_OK for a tour that the problem asks for; the problem's rectangle is the reading's.
 * KTOUR_NO leaves the first fault in `reading->flaw`. A closed tour that names its first square
 * again loses the repeat. KTOUR_BAD_INPUT if the fault may lie in a line that was passed over. */
ktour_status ktour_judge(Reading *reading, const Problem *problem, ktour_error *error);

/* The other way in which a tour that is flawed on `board` could have been meant, if any. */
bool ktour_hint(const Reading *reading, const Board *board, ktour_error *hint);

#endif
