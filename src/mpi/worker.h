/* A rank other than 0: counts the units that it is handed. It prints only warnings. */
#ifndef KTOUR_MPI_WORKER_H
#define KTOUR_MPI_WORKER_H

#include "mpi/launch.h"

/* Until dismissed. */
void work(const Launch *launch);

#endif
