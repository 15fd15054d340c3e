/* Quick proofs that a problem has no tour. */
#ifndef KTOUR_BOARD_PROOF_H
#define KTOUR_BOARD_PROOF_H

#include "board/problem.h"

/* KTOUR_NO, with the reason in plain words, if one of the arguments applies. KTOUR_OK proves
 * nothing. Without clues or a symmetry, the time grows with the holes and the prefix, and hardly
 * with the board. */
ktour_status ktour_rule_out(const Problem *stated, Error *reason);

/* The first of those: a move that the normalised problem both needs and forbids. */
ktour_status ktour_rule_out_by_marks(const Problem *problem, Error *reason);

/* four_lines.c: 0 or 1. The board has four rows or four columns. */
uint32_t ktour_layer(const Board *board, Square square);

/* KTOUR_NO if the layers leave no room for a tour; KTOUR_OK proves nothing. */
ktour_status ktour_rule_out_by_layers(const Problem *problem, Error *reason);

/* symmetry_proof.c: for tours that also have the `second` symmetry, as in a Subgroup. Looks at each
 * square, unless there are several million. */
ktour_status ktour_rule_out_by_symmetry(const Problem *problem, Symmetry second, Error *reason);

/* clue_proof.c: KTOUR_NO, naming the two steps that clash. */
ktour_status ktour_rule_out_by_clues(const Problem *problem, Error *reason);

#endif
