/* How long a plan takes on some processes, by a simulation of the way in which they share it. */
#ifndef KTOUR_COUNT_SCHEDULE_H
#define KTOUR_COUNT_SCHEDULE_H

#include "plan/plan.h"

typedef struct {
    uint32_t processes, threads;
    double seconds;      /* of wall time, on nominal cores */
    double core_seconds; /* of work, with what dividing the units repeats */
} Schedule;

/* The most threads for a process that are worth having. */
uint32_t ktour_usual_threads(const Plan *plan);

/* Fills in the times for its processes and threads. */
ktour_status ktour_time_schedule(const Plan *plan, Schedule *schedule, Error *error);

/* Uses no more of the cores than pay. `threads` for a process may be 0, to have them chosen. */
ktour_status ktour_schedule(const Plan *plan, uint32_t cores, uint32_t threads, Schedule *schedule,
                            Error *error);

#endif
