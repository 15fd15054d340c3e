/* Memory that the ranks of a node share, so that they search with one memo. An MPI window would do,
 * but it has small pages, in which a search is a sixth slower. */
#include "mpi/wire.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

#if defined __linux__ && !defined MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* from Linux 6.1; the C library knows it only from 2.37 */
#endif

enum {
    HUGE_PAGE = 2 * MEBIBYTE
};

static uint64_t least_of_all(MPI_Comm node, uint64_t own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_MIN, node);
    return own;
}

/* One file for all; its name is gone again once they have it open. Negative on failure. */
static int open_together(MPI_Comm node, int rank)
{
    char name[64];
    snprintf(name, sizeof name, "/ktour-%ld-%.6f", (long)getpid(), clock_seconds());
    int file = rank == 0 ? shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600) : -1;
    const bool is_maker = file >= 0;
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, node);
    if (least_of_all(node, rank > 0 || is_maker) && rank > 0)
        file = shm_open(name, O_RDWR, 0);
    MPI_Barrier(node);
    if (is_maker)
        shm_unlink(name);
    return file;
}

/* Others need the file system too. */
static uint64_t room_for(int file)
{
    struct statvfs about;
    return file >= 0 && fstatvfs(file, &about) == 0 ? (uint64_t)about.f_bavail * about.f_frsize / 2
                                                    : 0;
}

/* Huge pages need an address that is a multiple of their size. NULL on failure. */
static char *map_aligned(int file, size_t bytes)
{
    char *const room = ktour_map(bytes + HUGE_PAGE);
    if (!room)
        return NULL;
    const size_t skipped = -(uintptr_t)room % HUGE_PAGE;
    if (mmap(room + skipped, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) ==
        MAP_FAILED) {
        ktour_unmap(room, bytes + HUGE_PAGE);
        return NULL;
    }
    ktour_unmap(room, skipped);
    ktour_unmap(room + skipped + bytes, HUGE_PAGE - skipped);
    return room + skipped;
}

static void ask_for_huge_pages(const SharedMemory *shared)
{
    for (uint64_t at = 0; shared->base && at < shared->bytes; at += HUGE_PAGE) {
        (void)*(volatile const char *)(shared->base + at); /* an untouched range is passed over */
#ifdef MADV_COLLAPSE
        (void)madvise(shared->base + at, HUGE_PAGE, MADV_COLLAPSE); /* only advice */
#endif
    }
}

SharedMemory share_memory(MPI_Comm node, uint64_t wanted, uint64_t afford)
{
    int rank, ranks;
    MPI_Comm_rank(node, &rank);
    MPI_Comm_size(node, &ranks);
    SharedMemory shared = {NULL, 0};
    if (ranks == 1 || wanted == 0)
        return shared;
    const int file = open_together(node, rank);
    const uint64_t room = room_for(file), most = MIN(afford, room);
    shared.bytes = least_of_all(node, MIN(wanted, most)) / HUGE_PAGE * HUGE_PAGE;
    /* With its room set aside, no later write can fail. */
    if (least_of_all(node, shared.bytes > 0 && shared.bytes >= wanted / 16 &&
                               (rank > 0 || posix_fallocate(file, 0, (off_t)shared.bytes) == 0)))
        shared.base = map_aligned(file, shared.bytes);
    if (file >= 0)
        close(file);
    if (least_of_all(node, shared.base != NULL))
        ask_for_huge_pages(&shared);
    else
        unshare_memory(&shared);
    return shared;
}

void unshare_memory(SharedMemory *shared)
{
    ktour_unmap(shared->base, shared->bytes);
    *shared = (SharedMemory){NULL, 0};
}
