/* The mistakes in a launch that would pass in silence. */
#include "mpi/launch.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "cli/stop.h"
#include "cli/streams.h"

typedef struct {
    uint32_t count, first;
} Cores;

/* That the process may use; none if the system does not tell. */
static Cores cores_of(pid_t process)
{
    Cores cores = {0};
#ifdef CPU_COUNT
    cpu_set_t set;
    if (sched_getaffinity(process, sizeof set, &set) == 0)
        cores.count = (uint32_t)CPU_COUNT(&set);
    while (cores.count > 0 && !CPU_ISSET(cores.first, &set))
        cores.first++;
#endif
    return cores;
}

static uint32_t size_of(MPI_Comm ranks)
{
    int size;
    MPI_Comm_size(ranks, &size);
    return (uint32_t)size;
}

/* Launchers give ranks the same cores or wholly different ones, so the first core tells. */
static Placement find_placement(MPI_Comm node)
{
    const Cores own = cores_of(0);
    MPI_Comm sharers;
    MPI_Comm_split(node, (int)own.first, 0, &sharers);
    Placement placement = {ktour_default_threads(), own.count,
                           getenv("OMPI_COMM_WORLD_SIZE") ? cores_of(getppid()).count : 0,
                           size_of(node), .sharers = size_of(sharers)};
    MPI_Comm_free(&sharers);
#ifdef _OPENMP
    /* Under OMP_PROC_BIND this thread is already bound to one core of the rank's. */
    placement.cores = (uint32_t)omp_get_num_procs();
    placement.is_pinned = omp_get_proc_bind() != omp_proc_bind_false;
#endif
    if (!getenv("OMP_NUM_THREADS"))
        placement.default_threads = placement.default_threads > placement.sharers
                                        ? placement.default_threads / placement.sharers
                                        : 1;
    return placement;
}

void survey_launch(Launch *launch)
{
    int rank;
    MPI_Comm node;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    const uint32_t ranks = size_of(MPI_COMM_WORLD);
    *launch = (Launch){(uint32_t)rank, ranks, node, find_placement(node),
                       rank == LEADER ? allocate_or_abandon(ranks * sizeof(Placement)) : NULL};
    MPI_Gather(&launch->placement, sizeof(Placement), MPI_BYTE, launch->placements,
               sizeof(Placement), MPI_BYTE, LEADER, MPI_COMM_WORLD);
}

bool has_wrong_launcher(const Launch *launch)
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
    while (i < LENGTH_OF(launchers) && ktour_number_in(launchers[i].size) == 0)
        i++;
    if (launch->ranks > 1 || i == LENGTH_OF(launchers) || ktour_number_in(launchers[i].size) == 1)
        return false;
    if (ktour_number_in(launchers[i].rank) == 0)
        say("wrong launcher: %s started %" PRIu64 " copies that cannot see each other, and "
            "each would count everything; this ktour-mpi was built with %s",
            launchers[i].name, ktour_number_in(launchers[i].size), cure);
    return true;
}

static uint32_t threads_of(const Placement *placement, uint32_t threads)
{
    return threads ? ktour_usable_threads(threads) : placement->default_threads;
}

uint32_t workers_threads(const Launch *launch, uint32_t threads)
{
    uint32_t sum = 0;
    for (uint32_t rank = LEADER + 1; rank < launch->ranks; rank++)
        sum += threads_of(&launch->placements[rank], threads);
    return sum;
}

void warn_of_binding(const Launch *launch, uint32_t threads)
{
    const bool is_stated = threads || getenv("OMP_NUM_THREADS") || ktour_usable_threads(2) == 1;
    for (uint32_t rank = 0; rank < launch->ranks; rank++) {
        const Placement *placement = &launch->placements[rank];
        const uint32_t running = threads_of(placement, threads);
        const uint32_t could_run =
            is_stated ? running : placement->offered_cores / placement->neighbours;
        if (placement->is_pinned && placement->sharers > 1 && placement->cores > running) {
            say("warning: OpenMP pins the threads of %" PRIu32
                " ranks to the same cores, as on rank %" PRIu32
                "; unset OMP_PROC_BIND and OMP_PLACES, or give mpirun --map-by slot:PE=%" PRIu32,
                placement->sharers, rank, running);
            return;
        }
        if (placement->cores == 0 || placement->cores >= could_run)
            continue;
        say("warning: rank %" PRIu32 " is bound to %" PRIu32 " core%s, but %s %" PRIu32
            " threads; give mpirun --bind-to none, or srun --cpus-per-task=%" PRIu32,
            rank, placement->cores, plural(placement->cores),
            is_stated ? "runs" : "its node has room for", could_run, could_run);
        return;
    }
}
