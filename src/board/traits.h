/* What kind of tour this is. Each takes a path through all squares, whose closing move counts if
 * it is a `cycle`. docs/notation.md defines the traits. */
#ifndef KTOUR_BOARD_TRAITS_H
#define KTOUR_BOARD_TRAITS_H

#include <jansson.h>

#include "board/symmetry.h"

/* A bit for each of ktour_subgroups with one generator, other than the first, that keeps the tour's
 * moves. 0 unless the board is flat. */
uint32_t ktour_tour_symmetries(const Board *board, const Square *tour, bool cycle);

/* Fails only for lack of memory. */
ktour_status ktour_is_magic(const Board *board, const Square *tour, bool *is_magic, Error *error);

/* All of them, and whether it closes. Those that do not apply, as to a `tour` that is NULL, are
 * null or false. NULL if memory runs out. */
json_t *ktour_traits_json(const Board *board, const Square *tour, bool cycle);

#endif
