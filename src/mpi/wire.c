#include "mpi/wire.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "cli/streams.h"

enum {
    FIRST_NAP_NANOSECONDS = 50000,
    LONGEST_NAP_NANOSECONDS = 2000000
};

void parcel_reserve(Parcel *parcel, size_t more)
{
    const size_t size = parcel->size + more;
    parcel->bytes = size < INT_MAX ? ktour_reserve(parcel->bytes, &parcel->room, size, 1) : NULL;
    if (!parcel->bytes)
        abandon_job("out of memory");
}

void parcel_put(Parcel *parcel, const void *bytes, size_t size)
{
    parcel_reserve(parcel, size);
    memcpy(parcel->bytes + parcel->size, bytes, size);
    parcel->size += size;
}

const void *parcel_take(Parcel *parcel, size_t size)
{
    if (size > parcel->size - parcel->read)
        abandon_job(GARBLED_REPORT);
    parcel->read += size;
    return parcel->bytes + parcel->read - size;
}

/* The limbs of the count follow the result, whose pointer to them means nothing on arrival. */
void parcel_put_result(Parcel *parcel, const UnitResult *result)
{
    parcel_put(parcel, result, sizeof *result);
    parcel_put(parcel, mpz_limbs_read(result->count), mpz_size(result->count) * sizeof(mp_limb_t));
}

UnitResult parcel_take_result(Parcel *parcel)
{
    UnitResult result = *(const UnitResult *)parcel_take(parcel, sizeof result);
    const size_t limbs = mpz_size(result.count);
    mpz_roinit_n(result.count, parcel_take(parcel, limbs * sizeof(mp_limb_t)), (mp_size_t)limbs);
    return result;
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
