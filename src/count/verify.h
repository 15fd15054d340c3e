/* Counting again by another route. */
#ifndef KTOUR_COUNT_VERIFY_H
#define KTOUR_COUNT_VERIFY_H

#include "count/count.h"

/* Recounts each term of a finished tally, and says in `verdict` which got which check. The caller
 * frees that.
 * KTOUR_FAILURE if one differs. */
ktour_status ktour_verify(const Tally *first, const Settings *settings, char **verdict,
                          ktour_error *error);

#endif
