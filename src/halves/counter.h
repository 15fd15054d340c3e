/* Counting a unit: each errand gets an order and tables, and is divided if it does not fit. */
#ifndef KTOUR_HALVES_COUNTER_H
#define KTOUR_HALVES_COUNTER_H

#include "halves/plan.h"

/* The working space for the units of one plan. */
typedef struct HalvesCounter HalvesCounter;

/* A twin's counter avoids the usual orders. It must be closed whatever this returns. */
ktour_status ktour_halves_open(void *plan, const Resources *resources, void **counter,
                               ktour_error *error);
void ktour_halves_close(void *untyped);

/* The total weight of the plan's bisection with some pins, in any order. */
ktour_status ktour_halves_count_pinned(HalvesCounter *counter, const Bisection *pinned, mpz_t count,
                                       ktour_error *error);
ktour_status ktour_halves_count(void *untyped, uint64_t unit, mpz_t count, ktour_error *error);

#endif
