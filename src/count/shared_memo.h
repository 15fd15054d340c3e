/* How a plan's terms divide the memory that the processes of a node share. */
#ifndef KTOUR_COUNT_SHARED_MEMO_H
#define KTOUR_COUNT_SHARED_MEMO_H

#include "count/plan.h"

typedef struct {
    char *base; /* zeroed and aligned; NULL for none */
    uint64_t bytes;
} SharedMemory;

/* As much as the plan can put to use. */
uint64_t ktour_shared_bytes(const Plan *plan);

/* Gives the part's stretch to its resources. */
void ktour_take_shared(SharedMemory shared, const Plan *plan, const Part *part,
                       Resources *resources);

#endif
