/* How a plan's units are best shared among some cores. */
#ifndef KTOUR_COUNT_SCHEDULE_H
#define KTOUR_COUNT_SCHEDULE_H

#include "count/plan.h"

typedef struct {
    uint32_t processes, threads;
    double seconds; /* of wall time, on nominal cores */
} Schedule;

/* Uses no more of the cores than pay. `threads` for a process may be 0, to have them chosen. */
ktour_status ktour_schedule(const Plan *plan, uint32_t cores, uint32_t threads, Schedule *schedule,
                            ktour_error *error);

#endif
