/* Rank 0: runs the count like a lone process, and hands units to the other ranks too. */
#include "mpi/launch.h"

#include <stdlib.h>

#include "plan/saved_plan.h"

enum {
    /* Then the leader's own threads, the ledger and the progress bar get a turn. */
    REPORTS_AT_A_TIME = 64
};

/* Ranks need not start in the leader's directory. Checkpoints go beside a link, not its target. */
static int write_order(char **text, const Plan *plan, const char *ledger)
{
    json_t *saved = ktour_plan_save(plan);
    char *json = saved ? json_dumps(saved, JSON_COMPACT) : NULL;
    const bool is_relative = ledger && *ledger != '/';
    char *directory = is_relative ? realpath(".", NULL) : NULL;
    const int length = json && (directory || !is_relative)
                           ? asprintf(text, "%s%c%s%s%s", json, 0, directory ? directory : "",
                                      directory ? "/" : "", ledger ? ledger : "")
                           : -1;
    json_decref(saved);
    free(json);
    free(directory);
    return length;
}

static ktour_status begin(void *context, const Plan *plan, PoolSetup *setup, uint64_t memory,
                          Error *error)
{
    Leader *leader = context;
    Order *order = &leader->order;
    char *text;
    const int length = write_order(&text, plan, setup->ledger);
    if (length < 0)
        return OUT_OF_MEMORY(error);
    *order = (Order){(uint64_t)length + 1,     order->threads,   order->memory,
                     ktour_shared_bytes(plan), setup->ledger_id, setup->statistics != NULL};
    broadcast(order, sizeof *order);
    broadcast(text, order->text_bytes);
    free(text);
    leader->shared = setup->shared = share_memory(leader->node, order->shared_bytes, memory);
    leader->working = leader->ranks - 1;
    leader->has_ended = false;
    return KTOUR_OK;
}

/* The worker waits for an answer, so it gets one whatever this returns. */
static ktour_status send_units(CountRun *run, int worker, uint32_t wanted, Error *error)
{
    Assignment answer;
    const ktour_status status =
        ktour_run_give(run, MIN(wanted, UNITS_IN_A_MESSAGE), answer.subunits, &answer.count, error);
    answer.others_lack_work = run->lacks_work;
    MPI_Send(&answer, (int)(offsetof(Assignment, subunits) + answer.count * sizeof(Subunit)),
             MPI_BYTE, worker, TAG_UNITS, MPI_COMM_WORLD);
    return status;
}

static ktour_status record_results(Parcel *report, uint32_t count, CountRun *run, Error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        const UnitResult result = parcel_take_result(report);
        if (result.unit >= run->tally->plan->unit_count)
            abandon_job(GARBLED_REPORT);
        TRY(ktour_run_record(&result, run, error));
    }
    return KTOUR_OK;
}

static ktour_status record_statistics(Parcel *report, uint32_t threads, Statistics *statistics,
                                      Error *error)
{
    if (threads > 0)
        ktour_statistics_add_effort(statistics,
                                    *(const Effort *)parcel_take(report, sizeof(Effort)));
    for (uint32_t i = 0; i < threads; i++)
        TRY(ktour_statistics_add_thread(statistics, parcel_take(report, sizeof(ThreadStatistics)),
                                        error));
    return KTOUR_OK;
}

static ktour_status take_report(Leader *leader, const MPI_Status *envelope, CountRun *run,
                                Error *error)
{
    Parcel *report = &leader->report;
    int size;
    MPI_Get_count(envelope, MPI_BYTE, &size);
    report->size = report->read = 0;
    parcel_reserve(report, (size_t)size);
    MPI_Recv(report->bytes, size, MPI_BYTE, envelope->MPI_SOURCE, TAG_REPORT, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    report->size = (size_t)size;

    const ReportHead head = *(const ReportHead *)parcel_take(report, sizeof head);
    leader->working -= head.is_last;
    if (head.status != KTOUR_OK)
        atomic_store(&run->settings->resources.control->stop, true);
    const ktour_status status = record_results(report, head.results, run, error);
    if (head.asks)
        TRY(send_units(run, envelope->MPI_SOURCE, status == KTOUR_OK ? head.wanted : 0, error));
    TRY(status);
    TRY(record_statistics(report, head.threads, run->settings->statistics, error));
    if (head.status == KTOUR_OK || head.status == KTOUR_INCOMPLETE)
        return KTOUR_OK;
    const Error *cause = parcel_take(report, sizeof *cause);
    return FAIL(error, head.status, "rank %d: %.500s", envelope->MPI_SOURCE, cause->message);
}

static void send_end(Leader *leader)
{
    for (uint32_t worker = 1; worker < leader->ranks; worker++)
        MPI_Send(NULL, 0, MPI_BYTE, (int)worker, TAG_END, MPI_COMM_WORLD);
    leader->has_ended = true;
}

/* A probe that finds nothing may yet have brought a message in, so it takes two to be sure. */
static bool has_report(MPI_Status *envelope)
{
    int is_there = false;
    for (int tries = 0; tries < 2 && !is_there; tries++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_REPORT, MPI_COMM_WORLD, &is_there, envelope);
    return is_there;
}

static ktour_status serve(void *context, CountRun *run, bool *heard, bool *busy, Error *error)
{
    Leader *leader = context;
    ktour_status status = KTOUR_OK;
    MPI_Status envelope;
    for (int i = 0; i < REPORTS_AT_A_TIME && status == KTOUR_OK && has_report(&envelope); i++) {
        status = take_report(leader, &envelope, run, error);
        *heard = true;
    }
    if (!leader->has_ended && (should_stop(run->settings->resources.control) ||
                               run->completion.units_done == run->completion.units))
        send_end(leader);
    *busy = leader->working > 0;
    return status;
}

static void end(void *context)
{
    Leader *leader = context;
    unshare_memory(&leader->shared);
}

Ranks ranks_of(Leader *leader, uint32_t their_threads)
{
    return (Ranks){leader->ranks - 1, their_threads, begin, serve, end, leader};
}

void dismiss(Leader *leader)
{
    broadcast(&(Order){0}, sizeof(Order));
    free(leader->report.bytes);
}
