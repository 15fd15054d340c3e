/* The rotations and reflections that map a board, holes included, onto itself. Every leaper's moves
 * are symmetric under all eight, so each of them maps tours to tours. A cylinder cannot be
 * transposed, and of a graph only the identity is known. */
#ifndef KTOUR_BOARD_SYMMETRY_H
#define KTOUR_BOARD_SYMMETRY_H

#include "board/board.h"

/* Any sum of these, applied in this order. */
typedef enum {
    IDENTITY = 0,
    TRANSPOSE = 1,
    FLIP_ROWS = 2,
    FLIP_COLS = 4
} SymmetryPart;
typedef uint8_t Symmetry;

enum {
    MAX_SYMMETRIES = 8
};

typedef struct {
    /* The smallest rectangle around the squares: rows or columns of holes at the edge of a flat
     * board do not change its shape. */
    uint32_t top, left, rows, cols;
    uint32_t order;
    Symmetry members[MAX_SYMMETRIES]; /* the identity first; no two move the squares alike */
} SymmetryGroup;

/* Those of the squares' shape: all that a search can put to use. */
SymmetryGroup ktour_symmetries(const Board *board);

/* Those of them that also map the whole rectangle onto itself, by which tours fall into classes. */
SymmetryGroup ktour_class_symmetries(const Board *board);

/* Where a square that is no hole goes. */
Square ktour_image(const Board *board, const SymmetryGroup *group, Symmetry symmetry,
                   Square square);

/* The members of `group` that leave `square` where it is. */
SymmetryGroup ktour_stabiliser(const Board *board, const SymmetryGroup *group, Square square);

/* The lowest-numbered image of `square`: the same for all squares of an orbit. */
Square ktour_orbit_leader(const Board *board, const SymmetryGroup *group, Square square);

uint32_t ktour_orbit_size(const Board *board, const SymmetryGroup *group, Square square);

#endif
