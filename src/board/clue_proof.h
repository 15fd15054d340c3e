/* Proofs that clues contradict each other, or the other fixed squares. */
#ifndef KTOUR_BOARD_CLUE_PROOF_H
#define KTOUR_BOARD_CLUE_PROOF_H

#include "board/problem.h"

/* KTOUR_NO, naming the two steps that clash. */
ktour_status ktour_rule_out_by_clues(const Problem *problem, ktour_error *reason);

#endif
