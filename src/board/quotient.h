/* The orbits of one symmetry. A tour that it keeps is the lift of one path or cycle through them;
 * symmetry_proof.c says how such a tour turns or folds. The points are squares, or a graph's
 * vertices. */
#ifndef KTOUR_BOARD_QUOTIENT_H
#define KTOUR_BOARD_QUOTIENT_H

#include "board/board.h"

#define NO_ORBIT UINT32_MAX

typedef struct {
    const uint32_t *images; /* of each point; NO_SQUARE if it is a hole. NULL for the identity */
    uint32_t *orbit_of;     /* NO_ORBIT if it is in none, as is a point that stays in place */
    bool *is_odd;           /* an odd power of the symmetry takes its orbit's first point to it */
    uint32_t count;
    uint32_t fixed_count, fixed[2]; /* the points that stay in place; no tour has over two */
} Quotient;

/* With no orbits yet. It borrows the images, and may be freed whatever this returns. */
ktour_status ktour_quotient_init(Quotient *quotient, const uint32_t *images, uint32_t points,
                                 Error *error);
void ktour_quotient_free(Quotient *quotient);

/* Makes the point the first of the next orbit. False if it has an orbit, or can have none. */
bool ktour_quotient_add(Quotient *quotient, uint32_t point);

/* What comes after the point if a mirrored tour folds there, for the first or the second time. */
static inline uint32_t past_fold(const Quotient *quotient, uint32_t fold, uint32_t point)
{
    return fold < quotient->fixed_count ? quotient->fixed[fold] : quotient->images[point];
}

#endif
