/* How one thread watches and stops long work that others are doing. */
#ifndef KTOUR_BASE_CONTROL_H
#define KTOUR_BASE_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    atomic_bool stop;               /* the work then ends within moments, as KTOUR_INCOMPLETE */
    _Atomic double done;            /* from 0 to 1, if the work can tell */
    _Atomic uint64_t nodes, states; /* so far: of searches, and of sweeps */
    atomic_bool is_only_reading;    /* it may be slow to stop, but nothing is lost by ending it */
} Control;

static inline bool should_stop(const Control *control)
{
    return atomic_load_explicit(&control->stop, memory_order_relaxed);
}

#endif
