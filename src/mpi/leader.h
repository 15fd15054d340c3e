/* Rank 0: runs the count like a lone process, with the other ranks as its crew. */
#ifndef KTOUR_MPI_LEADER_H
#define KTOUR_MPI_LEADER_H

#include "count/run.h"
#include "mpi/wire.h"

typedef struct {
    Order order;
    uint32_t ranks;
    MPI_Comm node;
    SharedMemory shared;
    uint32_t working; /* workers whose last report is still to come */
    bool has_ended;
    Parcel report;
} Leader;

/* `order`, `ranks` and `node` must be set. */
Crew crew_of(Leader *leader, uint32_t threads_in_all);

/* Lets the workers go. */
void dismiss(Leader *leader);

#endif
