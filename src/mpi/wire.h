/* What the ranks say to each other.
 *
 * Rank 0, the leader, broadcasts an order with a plan. Each worker then sends reports, which hand
 * in results and may ask for units; the leader answers each that asks. A worker asks now and then
 * even if it wants none, to learn whether it should cede work. When all units are in, or the count
 * stops, the leader sends every worker one END, and each replies with a last report. An order
 * without a plan dismisses the workers.
 *
 * All ranks are taken to have the same byte order. An MPI error ends the job, as is MPI's default;
 * the ledger has what was finished. */
#ifndef KTOUR_MPI_WIRE_H
#define KTOUR_MPI_WIRE_H

#include <mpi.h>

#include "run/pool.h"

enum {
    LEADER = 0,
    /* So many fit the 4 KB that Open MPI sends without waiting for the receiver. */
    UNITS_IN_A_MESSAGE = 240
};

typedef enum {
    TAG_REPORT,
    TAG_UNITS,
    TAG_END
} Tag;

typedef struct {
    uint64_t text_bytes;      /* of the plan and the ledger's name, each with a final zero */
    uint64_t threads, memory; /* as the user stated them, or 0 */
    uint64_t shared_bytes;
    uint32_t ledger_id, wants_statistics;
} Order;

/* The start of a report. The results follow, and stay aligned; and in the last, if they are wanted,
 * an Effort and the ThreadStatistics. */
typedef struct {
    uint32_t asks, wanted;
    uint32_t status; /* any but KTOUR_OK stops the count; the report then ends with an Error */
    uint32_t results;
    uint32_t is_last, threads;
} ReportHead;

/* The answer to a report that asks. It is sent only as far as its count. */
typedef struct {
    uint32_t others_lack_work, count;
    Subunit subunits[UNITS_IN_A_MESSAGE];
} Assignment;

/* A message being written or read. */
typedef struct {
    char *bytes;
    size_t size, room;
    size_t read;
} Parcel;

#define GARBLED_REPORT "a rank's report is garbled: do all ranks run the same ktour-mpi?"

/* Each abandons the job if memory, or the parcel, runs out. What is taken stays in the parcel. */
void parcel_reserve(Parcel *parcel, size_t more);
void parcel_put(Parcel *parcel, const void *bytes, size_t size);
void parcel_put_result(Parcel *parcel, const UnitResult *result);
const void *parcel_take(Parcel *parcel, size_t size);
UnitResult parcel_take_result(Parcel *parcel);

/* Like MPI_Wait, which would keep a core busy. */
MPI_Status await(MPI_Request *request);

/* From the leader, without spinning. */
void broadcast(void *bytes, size_t size);

/* For a fault that leaves no way to tell the others. */
_Noreturn void abandon_job(const char *cause);

/* shared_memory.c: the node's ranks call this together. Gives up to `wanted` bytes, but no more
 * than any of them can `afford`; and none on a node with one rank, or if any of them is refused. */
SharedMemory share_memory(MPI_Comm node, uint64_t wanted, uint64_t afford);
void unshare_memory(SharedMemory *shared);

#endif
