/* How one thread watches and stops long work that others are doing. */
#ifndef KTOUR_BASE_CONTROL_H
#define KTOUR_BASE_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/error.h"

typedef struct Control {
    atomic_bool stop;               /* the work then ends within moments, as KTOUR_INCOMPLETE */
    _Atomic double done;            /* from 0 to 1, if the work can tell */
    _Atomic uint64_t nodes, states; /* so far: of searches, and of sweeps */
    atomic_bool is_only_reading;    /* it may be slow to stop, but nothing is lost by ending it */
    /* A sweep stops itself where it can be resumed, once past either of these that is not 0. */
    uint64_t most_states;
    double deadline;             /* by clock_seconds */
    const struct Control *outer; /* and once this is stopped, unless it is NULL */
} Control;

static inline bool should_stop(const Control *control)
{
    return atomic_load_explicit(&control->stop, memory_order_relaxed);
}

static inline void add_states(Control *control, uint64_t states)
{
    control->states += states;
    if ((control->most_states && control->states > control->most_states) ||
        (control->deadline > 0 && clock_seconds() > control->deadline) ||
        (control->outer && should_stop(control->outer)))
        control->stop = true;
}

static inline ktour_status was_stopped(Error *error)
{
    return FAIL(error, KTOUR_INCOMPLETE, "stopped");
}

/* For work that comes before any counting. `control` may be NULL. */
static inline ktour_status heed_stop(const Control *control, Error *error)
{
    return control && should_stop(control) ? FAIL(error, KTOUR_INCOMPLETE, "stopped while planning")
                                           : KTOUR_OK;
}

#endif
