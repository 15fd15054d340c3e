#include "mpi/wire.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "cli/message.h"

enum {
    FIRST_NAP_NANOSECONDS = 50000,
    LONGEST_NAP_NANOSECONDS = 2000000
};

typedef struct {
    uint64_t unit, pins, is_ceded;
    double seconds;
    uint32_t rank, thread;
    uint64_t count_bytes;
} ResultHead;

bool parcel_reserve(Parcel *parcel, size_t more)
{
    const size_t size = parcel->size + more;
    char *bytes = size < INT_MAX ? ktour_reserve(parcel->bytes, &parcel->room, size, 1) : NULL;
    parcel->bytes = bytes ? bytes : parcel->bytes;
    return bytes != NULL;
}

bool parcel_put(Parcel *parcel, const void *bytes, size_t size)
{
    if (!parcel_reserve(parcel, size))
        return false;
    memcpy(parcel->bytes + parcel->size, bytes, size);
    parcel->size += size;
    return true;
}

bool parcel_get(Parcel *parcel, void *bytes, size_t size)
{
    if (size > parcel->size - parcel->read)
        return false;
    memcpy(bytes, parcel->bytes + parcel->read, size);
    parcel->read += size;
    return true;
}

bool parcel_put_result(Parcel *parcel, const UnitResult *result)
{
    const size_t bytes = mpz_sgn(result->count) ? mpz_sizeinbase(result->count, 256) : 0;
    const ResultHead head = {
        result->unit,   result->pins, result->is_ceded, result->seconds, result->rank,
        result->thread, bytes};
    if (!parcel_reserve(parcel, sizeof head + bytes) || !parcel_put(parcel, &head, sizeof head))
        return false;
    mpz_export(parcel->bytes + parcel->size, NULL, 1, 1, 0, 0, result->count);
    parcel->size += bytes;
    return true;
}

bool parcel_get_result(Parcel *parcel, UnitResult *result)
{
    ResultHead head;
    if (!parcel_get(parcel, &head, sizeof head) || head.count_bytes > parcel->size - parcel->read)
        return false;
    result->unit = head.unit;
    result->pins = head.pins;
    result->is_ceded = head.is_ceded;
    result->seconds = head.seconds;
    result->rank = head.rank;
    result->thread = head.thread;
    mpz_import(result->count, head.count_bytes, 1, 1, 0, 0, parcel->bytes + parcel->read);
    parcel->read += head.count_bytes;
    return true;
}

MPI_Status await(MPI_Request *request)
{
    struct timespec nap = {0, FIRST_NAP_NANOSECONDS};
    for (;;) {
        int is_done;
        MPI_Status envelope;
        MPI_Test(request, &is_done, &envelope);
        if (is_done)
            return envelope;
        nanosleep(&nap, NULL);
        nap.tv_nsec += nap.tv_nsec < LONGEST_NAP_NANOSECONDS ? nap.tv_nsec / 2 : 0;
    }
}

void broadcast(void *bytes, size_t size)
{
    MPI_Request request;
    MPI_Ibcast(bytes, (int)size, MPI_BYTE, LEADER, MPI_COMM_WORLD, &request);
    await(&request);
}

void abandon_job(const char *cause)
{
    say("%s", cause);
    MPI_Abort(MPI_COMM_WORLD, KTOUR_FAILURE);
    _Exit(KTOUR_FAILURE);
}
