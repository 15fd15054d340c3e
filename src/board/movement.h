/* How a piece moves: its leaps, and the edges of the board that they may cross. */
#ifndef KTOUR_BOARD_MOVEMENT_H
#define KTOUR_BOARD_MOVEMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum {
    MAX_LEAP = 1000000,
    MAX_LEAPERS = 16,
    MAX_MOVES = 8 * MAX_LEAPERS
};

/* Leaps `shorter` squares along one axis and `longer` along the other. */
typedef struct {
    uint32_t shorter, longer;
} Leaper;

#define KNIGHT ((Leaper){1, 2})

typedef enum {
    WRAP_NONE = 0,
    WRAP_COLS = 1, /* the left and right edges are joined */
    WRAP_ROWS = 2, /* the top and the bottom */
    WRAP_BOTH = 3
} Wrap;

/* In that order, then NULL. */
extern const char *const ktour_wrap_names[];

/* The piece moves as any of its leapers does. */
typedef struct {
    Leaper leapers[MAX_LEAPERS + 1]; /* distinct and sorted; zeros fill the rest */
    Wrap wrap;
} Movement;

/* Takes the two steps in either order. Adding a leaper twice is harmless. */
ktour_status ktour_movement_add(Movement *movement, uint64_t a, uint64_t b, Error *error);

/* The leapers of "knight", "king" and so on, ending with zeros; NULL if the first `length`
 * characters of `name` name no piece. */
const Leaper *ktour_piece_named(const char *name, size_t length);

/* "knight", "(2,5)-leaper" or "knight+camel". */
Text ktour_piece_name(const Movement *movement);

/* That name if it is a single word, and else NULL. */
const char *ktour_proper_name(const Movement *movement);

/* The most lines that one move crosses. */
uint32_t ktour_reach(const Movement *movement);

static inline bool is_compound(const Movement *movement)
{
    return movement->leapers[1].longer > 0;
}

#endif
