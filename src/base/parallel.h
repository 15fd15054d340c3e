/* Sharing tasks among threads, and measuring how much of a run that could shorten. */
#ifndef KTOUR_BASE_PARALLEL_H
#define KTOUR_BASE_PARALLEL_H

#include <stddef.h>
#include <stdint.h>

/* `thread` is below the number of threads, and no other task has it meanwhile. */
typedef void (*SharedTask)(void *context, size_t index, uint32_t thread);

/* Does the tasks from 0 to before `count`, beginning them in that order. */
void ktour_share_tasks(uint32_t threads, size_t count, SharedTask task, void *context);

/* The calling thread's number in its team. */
uint32_t ktour_own_thread(void);

/* The number of the memory that is nearest to the calling thread: its NUMA node. */
uint32_t ktour_own_socket(void);

/* Starts the calling thread's span clock, which else stays at 0. */
void ktour_measure_span(void);

/* The calling thread's processor time, in which tasks that it shared count as the longest of them.
 * That is the *span*: the time that it would have taken with a thread for each. */
double ktour_span_clock(void);

#endif
