/* The parts of the find command, each in the file that is named. */
#ifndef KTOUR_CLI_FIND_FIND_H
#define KTOUR_CLI_FIND_FIND_H

#include "board/symmetry.h"
#include "find/find.h"
#include "find/rule.h"
#include "text/style.h"
#include "write/write.h"

/* starts.c: tries every start and writes the grid, also when the status is KTOUR_UNDECIDED. */
ktour_status survey_starts(FILE *out, const Problem *problem, const FindOptions *options,
                           const TourStyle *style, FindStats *stats, Error *error);

/* explain.c */
typedef struct {
    FILE *out;
    uint32_t first; /* the number of the first step */
    SymmetryGroup symmetries;
} Narrator;

/* Set the narrator's `out` and `first`, and keep it for as long as the observer. */
StepObserver narrating_observer(Narrator *narrator);

#endif
