/* One tour, or the reason that there is none. docs/internals/find.md describes the methods. */
#ifndef KTOUR_FIND_FIND_H
#define KTOUR_FIND_FIND_H

#include "find/options.h"

/* KTOUR_OK: `found` holds a tour, which has passed the checker.
 * KTOUR_NO: it is proved that there is none, and `error` says how.
 * KTOUR_UNDECIDED: time ran out (the length is 0), or a greedy walk stuck (the path is the walk).
 * KTOUR_BAD_INPUT: the board will not fit in memory.
 * The same problem and options give the same tour. Free `found` whatever this returns. */
ktour_status ktour_find_tour(const Problem *problem, const FindOptions *options, Found *found,
                             Error *error);
void ktour_found_free(Found *found);

/* The memory that a construction or a rule takes. Other searches ask for more when they begin. */
uint64_t ktour_find_bytes(const Board *board, const FindOptions *options);

/* puzzle.c: one of the problem's tours, by the options' seed, and for each square its clue or 0. No
 * other tour of the board, kind and symmetry has those clues. None is spare, except to make up
 * `keep` of them, or if it is the problem's own. The statuses and `found` are as above. */
ktour_status ktour_make_puzzle(const Problem *problem, const FindOptions *options, uint32_t keep,
                               Found *found, uint32_t *steps, Error *error);

/* starts.c */
#define UNDECIDED_START UINT32_MAX

/* Sets `reached`, for each square, to the length of the tour or greedy walk from it; to 0 on a hole
 * or if no tour starts there; or to UNDECIDED_START. The starts share the time limit, and the
 * status is KTOUR_UNDECIDED if it was too short for any. The problem's own start is ignored. */
ktour_status ktour_try_all_starts(const Problem *problem, const FindOptions *options,
                                  uint32_t *reached, FindStats *stats, Error *error);

#endif
