/* A rank other than 0: counts the units that it is handed. It prints nothing. */
#ifndef KTOUR_MPI_WORKER_H
#define KTOUR_MPI_WORKER_H

#include <stdint.h>

/* Until dismissed. `processes` share this node's memory. */
void work(uint32_t processes);

#endif
