/* What is left to do of a unit, and the total of the rest. That is all there is to a checkpoint. */
#ifndef KTOUR_HALVES_AGENDA_H
#define KTOUR_HALVES_AGENDA_H

#include "base/checkpoint.h"
#include "halves/slice.h"

/* Degree 1 has the most states. It goes last, when the others' source is no longer needed. */
static const uint8_t DEGREE_IN_TURN[DEGREES] = {0, 2, 1}, TURN_OF_DEGREE[DEGREES] = {0, 2, 1};

/* The tours with some pins and slices whose degrees, in turns, do not come before the cursor. */
typedef struct {
    Pins pins;
    uint8_t order[MAX_NETWORK];
    bool has_own_order; /* or only that of the errand which it came from */
    Slices slices;      /* only if no vertex is free */
    Degrees cursor;
    double share; /* of the unit's work, with what is before the cursor */
} Errand;

/* An errand that does not fit leaves up to two more for one more pin, or one for one more slice. */
typedef struct {
    uint32_t count;
    Errand errands[1 + 2 * MAX_SEPARATOR + MAX_SLICES]; /* the last is under way */
    mpz_t total;
    uint32_t fingerprint;
    uint32_t saved; /* a checksum of the errands as they began or were last saved */
} Agenda;

/* From the unit's checkpoint, if there is one. Its total must be initialised. */
void ktour_agenda_begin(Agenda *agenda, const Bisection *unit, Checkpoint *checkpoint);
/* Unless there is no checkpoint, or it has come no further. */
void ktour_agenda_save(Agenda *agenda, Checkpoint *checkpoint);

/* The share of the unit that is left in the first `count` errands. */
double ktour_agenda_left(const Agenda *agenda, uint32_t count);

/* Negative if all tours that begin so are before the cursor, 0 if some are, positive if none. */
int32_t ktour_compare_with_cursor(const Errand *errand, const Degrees *degrees);

/* Three ways to divide the last errand. The first makes one of the branch at its cursor, which is
 * then counted without the states of its siblings. The others are for an errand that has not begun;
 * the last returns false if it has too many slices. */
void ktour_agenda_set_apart(Agenda *agenda, const uint8_t *free_vertices);
void ktour_agenda_pin(Agenda *agenda, uint32_t vertex);
bool ktour_agenda_slice(Agenda *agenda, Slice lower, uint32_t pattern_count);

#endif
