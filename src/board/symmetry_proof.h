/* Proofs that no tour has a symmetry.
 *
 * A symmetry that maps a tour onto itself either *mirrors* it, reversing its direction, or *turns*
 * a closed tour along itself. A mirrored path *folds* in its middle, and a mirrored cycle in two
 * places: each a square that stays where it is, or a move from a square to its own image. Every
 * other square and move changes place. */
#ifndef KTOUR_BOARD_SYMMETRY_PROOF_H
#define KTOUR_BOARD_SYMMETRY_PROOF_H

#include "board/problem.h"

/* For tours that also have the `second` symmetry, as in a Subgroup. Looks at each square, unless
 * there are several million. */
ktour_status ktour_rule_out_by_symmetry(const Problem *problem, Symmetry second,
                                        ktour_error *reason);

#endif
