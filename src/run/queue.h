/* The sweeps that wait for a rank. The longest goes first, so that the ranks finish together; and
 * one that is too long for that is divided. */
#ifndef KTOUR_RUN_QUEUE_H
#define KTOUR_RUN_QUEUE_H

#include "plan/plan.h"

typedef struct {
    Subunit subunit;
    double seconds;
} Waiting;

typedef struct {
    const Plan *plan;
    uint32_t ranks;
    double seconds; /* of all the work, with what dividing has added */
    double share;   /* of that, which a part may have */
    Waiting *at;    /* the next is last; the owner frees them */
    size_t count, capacity;
} Queue;

/* For so many ranks, which have `seconds` of work in all. */
Queue ktour_queue_for(const Plan *plan, uint32_t ranks, double seconds);

/* A GapSink, with the queue as its context. */
ktour_status ktour_queue_add(void *untyped, Subunit subunit, Error *error);

/* From a queue that is not empty. */
ktour_status ktour_queue_take(Queue *queue, Waiting *next, Error *error);

#endif
