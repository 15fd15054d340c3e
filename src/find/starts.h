/* The same search from every square. */
#ifndef KTOUR_FIND_STARTS_H
#define KTOUR_FIND_STARTS_H

#include "find/find.h"

#define UNDECIDED_START UINT32_MAX

/* Sets `reached`, for each square, to the length of the tour or greedy walk from it; to 0 on a hole
 * or if no tour starts there; or to UNDECIDED_START. The starts share the time limit, and the
 * status is KTOUR_UNDECIDED if it was too short for any. The problem's own start is ignored. */
ktour_status ktour_try_all_starts(const Problem *problem, const FindOptions *options,
                                  uint32_t *reached, FindStats *stats, ktour_error *error);

#endif
