/* Counting again by another route. */
#ifndef KTOUR_COUNT_VERIFY_H
#define KTOUR_COUNT_VERIFY_H

#include "count/settings.h"

/* Both give KTOUR_FAILURE if a count differs, and else say in `verdict` what got which check. The
 * caller frees that. */

/* Recounts each term of one board, whose values were `sums`. */
ktour_status ktour_verify(const Plan *first, mpz_t *sums, const Settings *settings, char **verdict,
                          ktour_error *error);

/* Recounts `sample` of the finished units, drawn by the seed; or all, if there are no more. */
ktour_status ktour_verify_units(const Tally *first, uint64_t sample, uint64_t seed,
                                const Settings *settings, char **verdict, ktour_error *error);

#endif
