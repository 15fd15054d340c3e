/* Quick proofs that a problem has no tour. */
#ifndef KTOUR_BOARD_PROOF_H
#define KTOUR_BOARD_PROOF_H

#include "board/problem.h"

/* KTOUR_NO, with the reason in plain words, if one of the arguments applies. KTOUR_OK proves
 * nothing. Without clues or a symmetry, the time grows with the holes and the prefix, and hardly
 * with the board. */
ktour_status ktour_rule_out(const Problem *stated, ktour_error *reason);

#endif
