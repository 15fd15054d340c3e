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

/* For a tour that is known only by its moves: turns it round, if it is to be closed, to suit the
 * fixed squares. Then tells whether it has them all and is of the kind. */
bool ktour_fit_tour(const Problem *problem, Square *tour);

/* The same in either direction, the given one first. */
bool ktour_fit_either_way(const Problem *problem, Square *tour);

void ktour_reverse(Square *path, uint32_t length);

/* Whether a path through all squares has the problem's symmetry. */
bool ktour_is_symmetric(const Problem *problem, const Square *tour);

#endif
