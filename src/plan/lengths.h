/* Boards of many lengths, answered by one sweep. */
#ifndef KTOUR_PLAN_LENGTHS_H
#define KTOUR_PLAN_LENGTHS_H

#include "plan/plan.h"

/* Whether the question's board, the next of the range, and all after it can. */
bool ktour_lengths_share_a_sweep(const Question *question, const Plan *plan);

/* Adds a section for so many of the next boards. */
ktour_status ktour_plan_some_lengths(Plan *plan, const Question *question, uint32_t count,
                                     uint64_t memory, Control *control, Error *error);

/* Adds all the boards that are left: in one section, unless rows are `wanted_early`. */
ktour_status ktour_plan_lengths(Plan *plan, const Question *question, uint64_t memory,
                                bool wanted_early, Control *control, Error *error);

/* Whether that failed in a way which need not stop each board alone. */
static inline bool ktour_boards_may_go_alone(ktour_status status, const Error *error)
{
    return status == KTOUR_BAD_INPUT &&
           (error->cause == CAUSE_MEMORY || error->cause == CAUSE_TOO_WIDE);
}

#endif
