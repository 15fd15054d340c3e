/* What the workers of a count did. */
#ifndef KTOUR_RUN_STATISTICS_H
#define KTOUR_RUN_STATISTICS_H

#include <stdint.h>

#include "base/error.h"

typedef struct {
    uint32_t rank, thread;
    uint64_t units;      /* one that takes all threads is thread 0's */
    double busy_seconds; /* of processor time, in counting */
} ThreadStatistics;

typedef struct {
    uint64_t nodes, states;
    uint64_t peak_bytes; /* of the largest process */
    double span_seconds; /* the longest of any process, in the run under way */
} Effort;

typedef struct Statistics {
    Effort effort;
    double span_seconds; /* of the planning and the runs so far */
    uint32_t thread_count;
    size_t capacity;
    ThreadStatistics *threads; /* by rank, then thread; the owner frees them */
} Statistics;

void ktour_statistics_add_effort(Statistics *statistics, Effort effort);
ktour_status ktour_statistics_add_thread(Statistics *statistics, const ThreadStatistics *thread,
                                         Error *error);

#endif
