/* The size of a search, from random probes. */
#ifndef KTOUR_BACKTRACK_PROBE_H
#define KTOUR_BACKTRACK_PROBE_H

#include "backtrack/roots.h"
#include "base/random.h"

/* Plans must be the same on machines that can fuse a product and a sum. In C11, gcc never does. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

typedef struct {
    double forks; /* as if there were no memo */
    double tours; /* with all that they stand for; 0 if too many to tell */
} TreeSize;

/* One unbiased estimate, from `width` probes that go down together. Adds each root's forks to
 * `root_forks`, unless NULL. */
ktour_status ktour_probe(const Forest *forest, uint32_t width, Random *random, TreeSize *size,
                         double *root_forks, ktour_error *error);

/* What a nominal core needs for a search of so many forks. */
double ktour_search_seconds(const Forest *forest, double forks);

#endif
