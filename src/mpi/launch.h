/* How the job was launched, and the two parts that a rank can play in it. */
#ifndef KTOUR_MPI_LAUNCH_H
#define KTOUR_MPI_LAUNCH_H

#include "mpi/wire.h"
#include "run/run.h"

typedef struct {
    uint32_t default_threads;
    uint32_t cores;         /* that the rank may use */
    uint32_t offered_cores; /* that its launcher may use, if that is mpirun; else 0 */
    uint32_t neighbours;    /* the ranks on its node, itself included */
    uint32_t sharers;       /* those of them that have the same cores */
    uint32_t is_pinned;     /* by OpenMP, each thread to a core */
} Placement;

typedef struct {
    uint32_t rank, ranks;
    MPI_Comm node;
    Placement placement;
    Placement *placements; /* of all ranks, on the leader alone */
} Launch;

/* All ranks call this together. */
void survey_launch(Launch *launch);

/* Whether this is one of several copies that each think they are alone. The first says so. */
bool has_wrong_launcher(const Launch *launch);

/* For the leader. `threads` is what the user stated, or 0. */
uint32_t workers_threads(const Launch *launch, uint32_t threads);
void warn_of_binding(const Launch *launch, uint32_t threads);

/* worker.c: until dismissed. */
void work(const Launch *launch);

/* leader.c */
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
Ranks ranks_of(Leader *leader, uint32_t their_threads);

/* Lets the workers go. */
void dismiss(Leader *leader);

#endif
