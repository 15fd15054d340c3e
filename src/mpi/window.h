/* Memory that the ranks of a node share, so that they search with one memo. */
#ifndef KTOUR_MPI_WINDOW_H
#define KTOUR_MPI_WINDOW_H

#include <mpi.h>

#include "count/pool.h"

/* The node's ranks call both together. Puts up to `wanted` bytes in the setup, but no more than any
 * of them can `afford`; and none on a node with one rank. */
MPI_Win open_window(MPI_Comm node, uint64_t wanted, uint64_t afford, PoolSetup *setup);
void close_window(MPI_Win *window);

#endif
