/* The methods among which find.c chooses, each in the file that is named. */
#ifndef KTOUR_FIND_METHODS_H
#define KTOUR_FIND_METHODS_H

#include "find/rule.h"
#include "solver/subproblem.h"

/* walk.c */
enum {
    WALK_BYTES_PER_SQUARE = ADJACENCY_BYTES_PER_SQUARE + CHOOSER_BYTES_PER_SQUARE
};

/* Walks by the search's rule from the problem's start, or else from each square in turn. A greedy
 * walk that sticks is KTOUR_UNDECIDED, and is left in `found`. */
ktour_status ktour_walk(const Problem *problem, FindContext *search, Found *found, Error *error);

/* construct.c: the problem must have passed ktour_rule_out, and have a start if it has an end.
 * KTOUR_UNDECIDED if the construction does not suit it: this never proves that there is no tour.
 * Takes a byte for each square. */
ktour_status ktour_construct(const Problem *problem, FindContext *search, Square *tour,
                             Error *error);

/* The effort for a question that has another way to its answer: a few tenths of a second. */
#define MODEST_EFFORT (UINT64_C(1) << 24)

/* solve.c: the problem must be a normalised one that has passed ktour_rule_out, and unless it is
 * selective have a start if it has an end. KTOUR_UNDECIDED after about `effort`, though each method
 * gets one turn. */
ktour_status ktour_solve(const Problem *problem, FindContext *search, uint64_t effort, Square *tour,
                         Error *error);

/* Refuses a job that needs more memory than there is. */
ktour_status ktour_require_memory(const Board *board, uint64_t bytes, Error *error);

/* repair.c */
enum {
    REPAIR_BYTES_PER_SQUARE = 42
};

/* Makes a cover and joins its pieces into `tour`. KTOUR_UNDECIDED if it finds no cover, or the
 * joining takes more than `effort`; KTOUR_NO if there is no cover, or the board falls apart. */
ktour_status ktour_walk_and_repair(const Subproblem *rest, FindContext *search, uint64_t effort,
                                   bool by_lot, Square *tour, Error *error);

/* orbits.c: refuses a board with more orbits than a graph may have vertices. */
ktour_status ktour_check_orbit_count(const Problem *problem, Error *error);

/* One attempt, of about `effort`, for a problem with a symmetry, by ktour_solve on its orbits. Its
 * choices are made by lot, and a failure is only ever KTOUR_UNDECIDED. */
ktour_status ktour_lift_from_orbits(const Problem *problem, FindContext *search, uint64_t effort,
                                    Square *tour, Error *error);

/* by_sweep.c: KTOUR_UNDECIDED if a sweep does not suit the problem, or its share of the time. */
ktour_status ktour_settle_by_sweep(const Problem *problem, FindContext *search, Square *tour,
                                   Error *reason);

#endif
