/* find --explain: a walk, told step by step. */
#ifndef KTOUR_CLI_FIND_EXPLAIN_H
#define KTOUR_CLI_FIND_EXPLAIN_H

#include <stdio.h>

#include "board/symmetry.h"
#include "find/rule.h"

typedef struct {
    FILE *out;
    uint32_t first; /* the number of the first step */
    SymmetryGroup symmetries;
} Narrator;

/* Set the narrator's `out` and `first`, and keep it for as long as the observer. */
StepObserver narrating_observer(Narrator *narrator);

#endif
