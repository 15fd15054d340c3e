/* Is this sequence of squares a tour? The judge of all that ktour finds or reads. */
#ifndef KTOUR_BOARD_CHECKER_H
#define KTOUR_BOARD_CHECKER_H

#include "board/path.h"
#include "board/problem.h"

/* KTOUR_OK for a tour that the problem asks for. Otherwise KTOUR_NO, with the first fault in
 * `verdict` and in words, counting steps from 1. Takes linear time and a bit for each square. */
ktour_status ktour_check_path(const Problem *problem, const Square *path, uint32_t length,
                              Verdict *verdict, ktour_error *error);

/* The same status and words, with the steps counted from `first_step`. */
ktour_status ktour_describe_verdict(const Problem *problem, const Square *path, Verdict verdict,
                                    uint32_t first_step, ktour_error *error);

#endif
