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

/* The limbs of the count follow the result, whose pointer to them means nothing on arrival. */
bool parcel_put_result(Parcel *parcel, const UnitResult *result)
{
    const size_t bytes = mpz_size(result->count) * sizeof(mp_limb_t);
    return parcel_reserve(parcel, sizeof *result + bytes) &&
           parcel_put(parcel, result, sizeof *result) &&
           parcel_put(parcel, mpz_limbs_read(result->count), bytes);
}

bool parcel_get_result(Parcel *parcel, UnitResult *result)
{
    if (!parcel_get(parcel, result, sizeof *result))
        return false;
    const size_t limbs = mpz_size(result->count);
    if (limbs * sizeof(mp_limb_t) > parcel->size - parcel->read)
        return false;
    mpz_roinit_n(result->count, (const void *)(parcel->bytes + parcel->read), (mp_size_t)limbs);
    parcel->read += limbs * sizeof(mp_limb_t);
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
