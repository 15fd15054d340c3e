/* Counting again by another route. */
#ifndef KTOUR_COUNT_VERIFY_H
#define KTOUR_COUNT_VERIFY_H

#include "count/count.h"

/* Recounts each term of a finished tally, and says in `verdict` which got which check.
 * KTOUR_FAILURE if one differs. */
ktour_status ktour_verify(const Tally *first, const Settings *settings, ktour_error *verdict,
                          ktour_error *error);

#endif
