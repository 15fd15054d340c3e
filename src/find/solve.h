/* Search for any problem: repair and complete search in turn, with ever more effort. */
#ifndef KTOUR_FIND_SOLVE_H
#define KTOUR_FIND_SOLVE_H

#include "find/search.h"

/* The effort for a question that has another way to its answer: a few tenths of a second. */
#define MODEST_EFFORT (UINT64_C(1) << 24)

/* The problem must be a plainest one that has passed ktour_rule_out, and unless it is selective
 * have a start if it has an end. KTOUR_UNDECIDED after about `effort`, though each method gets one
 * turn. */
ktour_status ktour_solve(const Problem *problem, FindContext *search, uint64_t effort, Square *tour,
                         ktour_error *error);

/* Refuses a job that needs more memory than there is. */
ktour_status ktour_require_memory(const Board *board, uint64_t bytes, ktour_error *error);

#endif
