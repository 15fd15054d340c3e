/* Questions and plans as JSON, for ledgers and for other ranks. docs/ledger.md describes it.
 *
 * Saving yields NULL if memory runs out. Loading distrusts its input, and what it makes may be
 * freed whatever it returns. */
#ifndef KTOUR_PLAN_SAVED_PLAN_H
#define KTOUR_PLAN_SAVED_PLAN_H

#include "plan/plan.h"

json_t *ktour_question_save(const Question *question);
ktour_status ktour_question_load(Question *question, json_t *saved, Error *error);

/* A square is named from the top or from the bottom, so the first and the last board tell all.
 * Unless the sizes are a range, this is just the first question. */
json_t *ktour_range_save(const Question *first, const Question *last, const Sizes *sizes);
bool ktour_sizes_load(Sizes *sizes, const json_t *problem);

/* A square that is no hole, or null for NO_SQUARE. */
json_t *ktour_square_save(Square square);
bool ktour_square_load(const Board *board, const json_t *saved, Square *square);

bool ktour_kind_load(const char *name, TourKind *kind);

/* {"problem": the question, "plan": its terms and their units}. A plan must have each term of its
 * question once, unless a proof rules it out. Its estimates are for counting within `memory`. */
json_t *ktour_plan_save(const Plan *plan);
ktour_status ktour_plan_load(Plan *plan, const json_t *saved, uint64_t memory, Error *error);

#endif
