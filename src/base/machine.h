/* How much memory and how many threads this process can have. */
#ifndef KTOUR_BASE_MACHINE_H
#define KTOUR_BASE_MACHINE_H

#include <stdint.h>

#include "base/error.h"

enum {
    MAX_THREADS = 4096,
    LEAST_STACK = 256 << 10 /* for any thread */
};

/* OMP_NUM_THREADS, else the cores that this process may use; 1 without OpenMP. */
uint32_t ktour_default_threads(void);

/* As many of the wanted threads as this build can run. */
uint32_t ktour_usable_threads(uint32_t wanted);

/* The memory for the work of one of `processes` that share the machine: `wanted` as far as there is
 * that much; or, for 0, three quarters of what there is. That is the least which the machine, the
 * control groups, Slurm and the resource limits leave, once the threads have their stacks.
 * KTOUR_FAILURE if those do not fit. */
ktour_status ktour_memory_for(uint64_t wanted, uint32_t processes, uint32_t threads,
                              uint64_t *memory, Error *error);

/* All that a lone thread may have. */
uint64_t ktour_memory_available(void);

/* What the control groups leave, going by the files of /proc and /sys under `root`. */
uint64_t ktour_control_group_room(const char *root);

/* That an environment variable begins with, up to UINT32_MAX; 0 if there is none. */
uint64_t ktour_number_in(const char *variable);

/* Bytes that this process holds now, and the most that it has held. */
uint64_t ktour_memory_resident(void);
uint64_t ktour_memory_peak(void);

/* Starts so many threads and ends them. OpenMP would end the process if it could not. */
ktour_status ktour_try_threads(uint32_t threads, Error *error);

#endif
