/* A symmetric tour of a large board, from a plain tour of the graph of its orbits. */
#ifndef KTOUR_FIND_ORBITS_H
#define KTOUR_FIND_ORBITS_H

#include "find/search.h"

/* Refuses a board with more orbits than a graph may have vertices. */
ktour_status ktour_check_orbit_count(const Problem *problem, ktour_error *error);

/* As ktour_solve, which both calls for an attempt and serves it. */
typedef ktour_status (*PlainSolver)(const Problem *problem, FindContext *search, uint64_t effort,
                                    Square *tour, ktour_error *error);

/* One attempt, of about `effort`, for a problem with a symmetry. Its choices are made by lot, and a
 * failure is only ever KTOUR_UNDECIDED. */
ktour_status ktour_lift_from_orbits(const Problem *problem, PlainSolver solve, FindContext *search,
                                    uint64_t effort, Square *tour, ktour_error *error);

#endif
