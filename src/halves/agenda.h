/* What is left to do of a unit, and the total of the rest. That is all there is to a checkpoint. */
#ifndef KTOUR_HALVES_AGENDA_H
#define KTOUR_HALVES_AGENDA_H

#include "base/checkpoint.h"
#include "halves/piece.h"

/* Degree 1 has the most states. It goes last, when the others' source is no longer needed. */
static const uint8_t DEGREE_IN_TURN[DEGREES] = {0, 2, 1}, TURN_OF_DEGREE[DEGREES] = {0, 2, 1};

/* The tours of a piece whose degrees, in turns, do not come before the cursor. */
typedef struct {
    HalvesPiece piece;
    Degrees cursor;
    double share; /* of the unit's work, for the whole piece */
} Errand;

/* Each errand that fails leaves one more: with more degrees, or with one more slice. */
typedef struct {
    uint32_t count;
    Errand errands[1 + MAX_SEPARATOR + MAX_SLICES]; /* the last is under way */
    mpz_t total;
    uint32_t saved; /* a checksum of the errands as they began or were last saved */
} Agenda;

/* From the unit's checkpoint, if there is one. Its total must be initialised. */
void ktour_agenda_begin(Agenda *agenda, const Degrees *unit, const HalfTables tables[HALVES],
                        Checkpoint *checkpoint);
/* Unless it has come no further. */
void ktour_agenda_save(Agenda *agenda, const HalfTables tables[HALVES], Checkpoint *checkpoint);

/* The share of the unit that is left in the first `count` errands. */
double ktour_agenda_left(const Agenda *agenda, uint32_t count);

/* Negative if all tours that begin so are before the cursor, 0 if some are, positive if none. */
int32_t ktour_compare_with_cursor(const Errand *errand, const Degrees *degrees);

/* For the last errand, which did not fit at its cursor. The branch there is counted apart, without
 * the states of its siblings; or, if it is alone already, in the slices `lower` and `upper`. False
 * if neither is possible. */
bool ktour_agenda_divide(Agenda *agenda, Slice lower, Slice upper);

#endif
