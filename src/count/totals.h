/* The answer to a question, in every convention that its terms give. */
#ifndef KTOUR_COUNT_TOTALS_H
#define KTOUR_COUNT_TOTALS_H

#include "plan/convention.h"
#include "plan/plan.h"

enum {
    KIND_COUNT = TOUR_STRICTLY_OPEN + 1
};

typedef struct {
    bool known[KIND_COUNT][CONVENTION_COUNT];
    mpz_t counts[KIND_COUNT][CONVENTION_COUNT];
    /* For a question by symmetry: the classes whose tours have just those of each Subgroup. */
    bool has_row[SUBGROUP_COUNT];
    mpz_t by_symmetry[KIND_COUNT][SUBGROUP_COUNT];
    uint32_t area;   /* 0 unless the question is by start */
    mpz_t *by_start; /* sequences of the problem's kind, for each square */
} Totals;

/* From the value of each part, which is at its `first_sum`. KTOUR_FAILURE if those contradict each
 * other. Free the totals whatever this returns. */
ktour_status ktour_totals_compute(Totals *totals, const Question *question, const Parts *parts,
                                  mpz_t *sums, Error *error);
void ktour_totals_free(Totals *totals);

/* On a board with all eight symmetries, the images of a tour with one mirror have that or the one
 * at right angles to it. Their classes are in the row of the first of the two. */
const Subgroup *ktour_fellow_subgroup(const Board *board, const Subgroup *group);

/* NULL if not known. */
static inline mpz_srcptr total_of(const Totals *totals, TourKind kind, Convention convention)
{
    return totals->known[kind][convention] ? totals->counts[kind][convention] : NULL;
}

#endif
