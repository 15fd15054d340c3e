/* find --all-starts. */
#ifndef KTOUR_CLI_FIND_STARTS_H
#define KTOUR_CLI_FIND_STARTS_H

#include "find/find.h"
#include "notation/write.h"

/* Tries every start and writes the grid, also when the status is KTOUR_UNDECIDED. */
ktour_status survey_starts(FILE *out, const Problem *problem, const FindOptions *options,
                           const TourStyle *style, FindStats *stats, ktour_error *error);

#endif
