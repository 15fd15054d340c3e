/* Questions and plans as JSON, for ledgers and for other ranks. docs/ledger.md describes it. */
#ifndef KTOUR_COUNT_SAVED_PLAN_H
#define KTOUR_COUNT_SAVED_PLAN_H

#include "count/plan.h"

/* Each yields NULL if memory runs out. */
json_t *ktour_question_save(const Question *question);

/* {"problem": the question, "plan": its terms and their units} */
json_t *ktour_plan_save(const Plan *plan);

/* Both distrust their input. The problem or the plan may be freed whatever they return. */
ktour_status ktour_question_load(Question *question, json_t *saved, ktour_error *error);
ktour_status ktour_plan_load(Plan *plan, const json_t *saved, ktour_error *error);

#endif
