/* A complete search, which decides for each move whether the tour uses it. */
#ifndef KTOUR_FIND_EXHAUST_H
#define KTOUR_FIND_EXHAUST_H

#include "find/search.h"
#include "find/subproblem.h"

/* The most that it takes: it touches memory only as it goes deeper. */
uint64_t ktour_exhaust_bytes(const Subproblem *rest);

/* KTOUR_UNDECIDED after `effort`. `blame` has a count for each square, zero at first, of the dead
 * ends met there; the search starts where it is highest, so keep it for the next call. */
ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           uint32_t *blame, Square *tour, ktour_error *error);

#endif
