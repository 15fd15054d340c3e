#include "mpi/launch.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "cli/message.h"
#include "mpi/wire.h"

/* 0 if the system does not tell. */
static uint32_t cores_of(pid_t process)
{
#ifdef CPU_COUNT
    cpu_set_t cores;
    if (sched_getaffinity(process, sizeof cores, &cores) == 0)
        return (uint32_t)CPU_COUNT(&cores);
#endif
    return 0;
}

/* Under OMP_PROC_BIND this thread is already bound to one core of the rank's. */
static uint32_t own_cores(void)
{
#ifdef _OPENMP
    return (uint32_t)omp_get_num_procs();
#else
    return cores_of(0);
#endif
}

static uint32_t ranks_on_this_node(void)
{
    MPI_Comm node;
    int size;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &size);
    MPI_Comm_free(&node);
    return (uint32_t)size;
}

void survey_launch(Launch *launch)
{
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool under_mpirun = getenv("OMPI_COMM_WORLD_SIZE") != NULL;
    *launch = (Launch){(uint32_t)rank,
                       (uint32_t)ranks,
                       {ktour_default_threads(), own_cores(),
                        under_mpirun ? cores_of(getppid()) : 0, ranks_on_this_node()},
                       rank == LEADER ? calloc((size_t)ranks, sizeof(Seat)) : NULL};
    if (rank == LEADER && !launch->seats)
        abandon_job("out of memory");
    MPI_Gather(&launch->seat, sizeof(Seat), MPI_BYTE, launch->seats, sizeof(Seat), MPI_BYTE, LEADER,
               MPI_COMM_WORLD);
}

static uint64_t number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : 0;
}

ktour_status check_launcher(const Launch *launch, ktour_error *error)
{
    /* The innermost launcher first: mpirun may itself have been started by srun. */
    static const struct {
        const char *name, *size, *rank;
    } launchers[] = {{"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                     {"a PMI launcher", "PMI_SIZE", "PMI_RANK"},
                     {"srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
#ifdef OPEN_MPI
    const char *cure = "Open MPI: use its mpirun, or srun --mpi=pmix";
#else
    const char *cure = "an MPI of the MPICH family: use its mpiexec, or srun --mpi=pmi2";
#endif
    size_t i = 0;
    while (i < LENGTH_OF(launchers) && number_in(launchers[i].size) == 0)
        i++;
    if (launch->ranks > 1 || i == LENGTH_OF(launchers) || number_in(launchers[i].size) == 1)
        return KTOUR_OK;
    if (number_in(launchers[i].rank) != 0)
        return KTOUR_BAD_INPUT;
    return FAIL(error, KTOUR_BAD_INPUT,
                "wrong launcher: %s started %" PRIu64 " copies that cannot see each other, and "
                "each would count everything; this ktour-mpi was built with %s",
                launchers[i].name, number_in(launchers[i].size), cure);
}

static uint32_t threads_of(const Seat *seat, uint32_t threads)
{
    return threads ? ktour_usable_threads(threads) : seat->default_threads;
}

uint32_t threads_in_all(const Launch *launch, uint32_t threads)
{
    uint32_t sum = 0;
    for (uint32_t rank = 0; rank < launch->ranks; rank++)
        sum += threads_of(&launch->seats[rank], threads);
    return sum;
}

void warn_of_binding(const Launch *launch, uint32_t threads)
{
    const bool is_stated = threads || getenv("OMP_NUM_THREADS") || ktour_usable_threads(2) == 1;
    for (uint32_t rank = 0; rank < launch->ranks; rank++) {
        const Seat *seat = &launch->seats[rank];
        const uint32_t running = threads_of(seat, threads);
        const uint32_t could_run = is_stated ? running : seat->offered_cores / seat->neighbours;
        if (seat->cores == 0 || seat->cores >= could_run)
            continue;
        say("warning: rank %" PRIu32 " is bound to %" PRIu32 " core%s, but %s %" PRIu32
            " threads; give mpirun --bind-to none, or srun --cpus-per-task=%" PRIu32,
            rank, seat->cores, seat->cores > 1 ? "s" : "",
            is_stated ? "runs" : "its node has room for", could_run, could_run);
        return;
    }
}
