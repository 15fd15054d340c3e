/* Counting as a proof. On a narrow board, search can take for ever to learn what a sweep finds at
 * once: that the number of tours is 0. */
#ifndef KTOUR_FIND_REFUTE_H
#define KTOUR_FIND_REFUTE_H

#include "find/search.h"

/* KTOUR_NO, or KTOUR_UNDECIDED if there are tours or counting them would not suit the time left. */
ktour_status ktour_refute_by_counting(const Problem *problem, const FindContext *search,
                                      ktour_error *reason);

#endif
