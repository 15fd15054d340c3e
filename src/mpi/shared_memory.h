/* Memory that the ranks of a node share, so that they search with one memo. */
#ifndef KTOUR_MPI_SHARED_MEMORY_H
#define KTOUR_MPI_SHARED_MEMORY_H

#include <mpi.h>

#include "count/shared_memo.h"

/* The node's ranks call this together. Gives up to `wanted` bytes, but no more than any of them can
 * `afford`; and none on a node with one rank, or if any of them is refused. */
SharedMemory share_memory(MPI_Comm node, uint64_t wanted, uint64_t afford);
void unshare_memory(SharedMemory *shared);

#endif
