/* The plan of a whole count as JSON: of one board as saved_plan.h has it, or of a range. */
#ifndef KTOUR_COUNT_SAVED_RANGE_H
#define KTOUR_COUNT_SAVED_RANGE_H

#include "count/plan.h"

/* NULL if memory runs out. */
json_t *ktour_whole_plan_save(const Plan *plan);

/* Distrusts its input. The plan may be freed whatever this returns. */
ktour_status ktour_whole_plan_load(Plan *plan, const json_t *saved, ktour_error *error);

#endif
