/* From a question to a plan that is fit to run. */
#ifndef KTOUR_COUNT_PLANNER_H
#define KTOUR_COUNT_PLANNER_H

#include "count/range.h"

/* Of one board if `range` is NULL. With a ledger it has all the boards of a range; and else the
 * next one, or all that one sweep serves. It may be freed whatever this returns. */
ktour_status ktour_make_plan(const Question *question, Range *range, const Settings *settings,
                             Plan *plan, ktour_error *error);

/* Refuses a plan that would take a thousand years, unless it is forced. */
ktour_status ktour_check_hope(const Plan *plan, const Settings *settings, ktour_error *error);

/* Tells the observer of options that the plan ignores, or suffers from. */
void ktour_warn_of_options(const Plan *plan, const Settings *settings, bool is_resumed);

#endif
