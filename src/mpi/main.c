#include <stdlib.h>

#include "cli/command.h"
#include "cli/count/count.h"
#include "cli/stop.h"
#include "mpi/launch.h"

static Launch launch;
static Leader leader;

static ktour_status lead_count(const void *untyped, Operands operands, Error *error)
{
    const CountArguments *arguments = untyped;
    const uint32_t threads = (uint32_t)arguments->engine.threads.number;
    warn_of_binding(&launch, threads);
    leader = (Leader){{.threads = threads, .memory = arguments->engine.memory.number},
                      launch.ranks,
                      .node = launch.node};
    const Ranks others = ranks_of(&leader, workers_threads(&launch, threads));
    return run_count_with(
        arguments, operands, launch.ranks > 1 ? &others : NULL,
        (NodeShare){launch.placement.neighbours, launch.placement.default_threads}, error);
}

static ktour_status run_commands(int argc, char **argv)
{
    Command count = count_command;
    count.run = lead_count;
    count.summary = "ktour count, across MPI ranks";
    const Command *const commands[] = {&count, NULL};
    return run_program(&(Program){"ktour-mpi", "count knight's tours on a cluster", commands}, argc,
                       argv);
}

/* The leader alone reads the command line and prints, and its status is the job's. */
static ktour_status play_part(int argc, char **argv)
{
    if (has_wrong_launcher(&launch))
        return KTOUR_BAD_INPUT;
    if (launch.rank != LEADER) {
        work(&launch);
        return KTOUR_OK;
    }
    const ktour_status status = run_commands(argc, argv);
    dismiss(&leader);
    return status;
}

static int run_rank(int argc, char **argv)
{
    /* A warning signal may come while MPI is still starting. */
    stop_on_signals();
    start_stop_clock();
    int support;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
    if (support < MPI_THREAD_FUNNELED)
        abandon_job("this MPI library does not allow threads");
    stop_on_signals(); /* again: MPICH takes USR1 for itself */
    survey_launch(&launch);
    const ktour_status status = play_part(argc, argv);
    free(launch.placements);
    MPI_Comm_free(&launch.node);
    MPI_Finalize();
    return (int)status;
}

int main(int argc, char **argv)
{
    return run_guarded(run_rank, argc, argv);
}
