/* One pass over a graph, layer by layer, on all threads. */
#ifndef KTOUR_SWEEP_PASS_H
#define KTOUR_SWEEP_PASS_H

#include <gmp.h>

#include "sweep/filter.h"

typedef struct {
    const Multigraph *graph;
    const Filter *filter;
    uint32_t threads;
    Budget *budget;
    Control *control;

    /* The pass moves `control->done` from one to the other, in step with the time that the layers
     * are expected to take. */
    double done_before, done_after;
    const double *seconds_until; /* for each layer */

    /* Takes the answer at each finish, and says whether to go on. */
    bool (*finish)(uint32_t layer, const mpz_t count, void *context);
    void *context;
} Pass;

Outcome ktour_pass_run(const Pass *pass);

#endif
