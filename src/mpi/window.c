#include "mpi/window.h"

#include <string.h>
#include <sys/statvfs.h>

#include "base/memory.h"

enum {
    ALIGNMENT = 4096,
    LEAST_WINDOW = MEBIBYTE
};

/* MPI libraries keep a window in a file there, and end the job if it does not fit. */
static uint64_t room_to_share(void)
{
    struct statvfs about;
    return statvfs("/dev/shm", &about) == 0 ? (uint64_t)about.f_bavail * about.f_frsize / 2 : 0;
}

MPI_Win open_window(MPI_Comm node, uint64_t wanted, uint64_t afford, PoolSetup *setup)
{
    int rank, ranks, unit;
    MPI_Comm_rank(node, &rank);
    MPI_Comm_size(node, &ranks);
    if (ranks == 1 || wanted == 0)
        return MPI_WIN_NULL;
    uint64_t limits[] = {wanted, afford, room_to_share()}, bytes = UINT64_MAX;
    MPI_Allreduce(MPI_IN_PLACE, limits, LENGTH_OF(limits), MPI_UINT64_T, MPI_MIN, node);
    for (size_t i = 0; i < LENGTH_OF(limits); i++)
        bytes = limits[i] < bytes ? limits[i] : bytes;
    if (bytes < LEAST_WINDOW || bytes < wanted / 16)
        return MPI_WIN_NULL;
    MPI_Win window;
    MPI_Aint size = rank == 0 ? (MPI_Aint)bytes + ALIGNMENT : 0;
    char *base;
    MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, node, (void *)&base, &window);
    MPI_Win_shared_query(window, 0, &size, &unit, (void *)&base);
    /* Every rank maps whole pages, so all skip the same bytes. MPI does not promise zeros. */
    setup->shared_memory = base + -(uintptr_t)base % ALIGNMENT;
    setup->shared_bytes = bytes;
    const uint64_t first = bytes * (uint64_t)rank / (uint64_t)ranks;
    memset(setup->shared_memory + first, 0, bytes * ((uint64_t)rank + 1) / (uint64_t)ranks - first);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Barrier(node); /* which a first fence need not be */
    return window;
}

void close_window(MPI_Win *window)
{
    if (*window != MPI_WIN_NULL)
        MPI_Win_free(window);
}
