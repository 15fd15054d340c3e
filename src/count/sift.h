/* Draws from a list by going through it: once to count it, and once more for each batch. */
#ifndef KTOUR_COUNT_SIFT_H
#define KTOUR_COUNT_SIFT_H

#include "count/expand.h"
#include "count/list.h"

typedef struct {
    const Problem *problem;
    Convention convention;
    const Resources *resources;
    uint64_t count;
    gmp_randstate_t *random;
    TourTaker take; /* each draw */
    void *context;
} Sifting;

/* Whether probes foresee a list of at `most` so many tours. */
bool ktour_can_sift(const Problem *problem, double most);

/* KTOUR_NO, with no message, if the list is empty. */
ktour_status ktour_sift(const Sifting *sifting, ktour_error *error);

#endif
