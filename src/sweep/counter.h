/* Counting the units of a plain sweep: the engine's `open`, `count` and `close`. */
#ifndef KTOUR_SWEEP_COUNTER_H
#define KTOUR_SWEEP_COUNTER_H

#include "sweep/plan.h"

ktour_status ktour_sweep_open(void *untyped, const Resources *resources, void **made,
                              ktour_error *error);

/* A unit that needs more than the resources' memory is done in pieces. */
ktour_status ktour_sweep_count(void *untyped, uint64_t unit, mpz_t count, ktour_error *error);
void ktour_sweep_close(void *untyped);

#endif
