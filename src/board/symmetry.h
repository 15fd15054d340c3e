/* The rotations and reflections that map a board, with its holes and marks, onto itself. Every
 * leaper's moves are symmetric under all eight, so each of them maps tours to tours. A cylinder
 * cannot be transposed, and of a graph only the identity is known. */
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
    HALF_TURN = FLIP_ROWS | FLIP_COLS,
    QUARTER_TURN = TRANSPOSE | FLIP_COLS, /* clockwise */
    ANTIDIAGONAL = TRANSPOSE | HALF_TURN,
    MAX_SYMMETRIES = 8,
    SUBGROUP_COUNT = 10
};

/* A bit for each Symmetry in a group. */
typedef uint32_t SymmetrySet;

static inline bool has_symmetry(SymmetrySet group, uint32_t symmetry)
{
    return group >> symmetry & 1;
}

static inline bool is_quarter_turn(Symmetry symmetry)
{
    return symmetry == QUARTER_TURN || symmetry == (QUARTER_TURN ^ HALF_TURN);
}

/* All the symmetries that a tour can have. */
typedef struct {
    const char *name;
    Symmetry first, second; /* that generate it; the second is the IDENTITY if one is enough */
    SymmetrySet members;
} Subgroup;

/* None comes before one that it contains. Those with one generator come first, in the order of
 * ktour_symmetry. */
extern const Subgroup ktour_subgroups[SUBGROUP_COUNT];

/* The one that they generate; NULL unless they are its own two, or one alone. */
const Subgroup *ktour_subgroup_of(Symmetry first, Symmetry second);

typedef struct {
    /* The smallest rectangle around the squares: rows or columns of holes at the edge of a flat
     * board do not change its shape. */
    uint32_t top, left, rows, cols;
    uint32_t order;
    Symmetry members[MAX_SYMMETRIES]; /* the identity first; no two move the squares alike */
} SymmetryGroup;

/* That rectangle alone, with no members: enough for ktour_image. */
SymmetryGroup ktour_bounding_box(const Board *board);

/* Those of the squares' shape: all that a search can put to use. */
SymmetryGroup ktour_symmetries(const Board *board);

/* Those of them that also map the whole rectangle onto itself, by which tours fall into classes. */
SymmetryGroup ktour_class_symmetries(const Board *board);

SymmetrySet ktour_members_of(const SymmetryGroup *group);

/* Whether it maps the whole rectangle onto itself, holes onto holes, and marks onto like marks. */
bool ktour_keeps_board(const Board *board, Symmetry symmetry);

/* The member of ktour_symmetries that moves the squares as one that keeps the board does. It is
 * another only if the squares lie on one line. */
Symmetry ktour_acting_symmetry(const Board *board, Symmetry symmetry);

/* Where a square that is no hole goes. */
Square ktour_image(const Board *board, const SymmetryGroup *group, Symmetry symmetry,
                   Square square);

/* The members of `group` that leave `square` where it is. */
SymmetryGroup ktour_stabiliser(const Board *board, const SymmetryGroup *group, Square square);

/* The lowest-numbered image of `square`: the same for all squares of an orbit. */
Square ktour_orbit_leader(const Board *board, const SymmetryGroup *group, Square square);

#endif
