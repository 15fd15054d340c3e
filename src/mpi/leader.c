#include "mpi/leader.h"

#include <stdlib.h>
#include <string.h>

#include "count/saved_range.h"
#include "mpi/shared_memory.h"

enum {
    /* Then the leader's own threads, the ledger and the progress bar get a turn. */
    REPORTS_AT_A_TIME = 64
};

/* Ranks need not start in the leader's directory. */
static int write_order(char **text, const Plan *plan, const char *ledger)
{
    json_t *saved = ktour_whole_plan_save(plan);
    char *json = saved ? json_dumps(saved, JSON_COMPACT) : NULL;
    char *path = ledger ? realpath(ledger, NULL) : NULL;
    const int length = json ? asprintf(text, "%s%c%s", json, 0, path ? path : "") : -1;
    json_decref(saved);
    free(json);
    free(path);
    return length;
}

static ktour_status begin(void *context, const Plan *plan, PoolSetup *setup, uint64_t memory,
                          ktour_error *error)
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

static void send_units(CountRun *run, int worker, uint32_t wanted)
{
    uint64_t units[UNITS_IN_A_MESSAGE];
    uint32_t numbers[UNITS_IN_A_MESSAGE];
    const uint32_t count =
        ktour_run_give(run, wanted < UNITS_IN_A_MESSAGE ? wanted : UNITS_IN_A_MESSAGE, units);
    _Static_assert(MAX_UNITS <= UINT32_MAX, "a unit's number fits a message");
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)units[i];
    MPI_Send(numbers, (int)count, MPI_UINT32_T, worker, TAG_UNITS, MPI_COMM_WORLD);
}

static ktour_status record_results(Parcel *report, uint32_t count, CountRun *run,
                                   ktour_error *error)
{
    UnitResult result;
    mpz_init(result.count);
    ktour_status status = KTOUR_OK;
    for (uint32_t i = 0; i < count && status == KTOUR_OK; i++) {
        if (!parcel_get_result(report, &result) || result.unit >= run->tally->plan->unit_count)
            abandon_job("a rank's report is garbled: do all ranks run the same ktour-mpi?");
        status = ktour_run_record(&result, run, error);
    }
    mpz_clear(result.count);
    return status;
}

static ktour_status record_statistics(Parcel *report, uint32_t threads, Statistics *statistics,
                                      ktour_error *error)
{
    Effort effort;
    ThreadStatistics thread;
    if (threads > 0 && parcel_get(report, &effort, sizeof effort))
        ktour_statistics_add_effort(statistics, effort);
    for (uint32_t i = 0; i < threads && parcel_get(report, &thread, sizeof thread); i++)
        TRY(ktour_statistics_add_thread(statistics, &thread, error));
    return KTOUR_OK;
}

static ktour_status take_report(Leader *leader, const MPI_Status *envelope, CountRun *run,
                                ktour_error *error)
{
    Parcel *report = &leader->report;
    int size;
    MPI_Get_count(envelope, MPI_BYTE, &size);
    report->size = report->read = 0;
    if (!parcel_reserve(report, (size_t)size))
        abandon_job("out of memory");
    MPI_Recv(report->bytes, size, MPI_BYTE, envelope->MPI_SOURCE, TAG_REPORT, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    report->size = (size_t)size;

    ReportHead head = {0};
    parcel_get(report, &head, sizeof head);
    leader->working -= head.is_last;
    if (head.status != KTOUR_OK)
        atomic_store(&run->resources.control->stop, true);
    if (head.wanted > 0)
        send_units(run, envelope->MPI_SOURCE, head.wanted);
    TRY(record_results(report, head.results, run, error));
    TRY(record_statistics(report, head.threads, run->statistics, error));
    if (head.status == KTOUR_OK || head.status == KTOUR_INCOMPLETE)
        return KTOUR_OK;
    ktour_error cause = {""};
    parcel_get(report, &cause, sizeof cause);
    return FAIL(error, head.status, "rank %d: %.500s", envelope->MPI_SOURCE, cause.message);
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

static ktour_status serve(void *context, CountRun *run, bool *heard, bool *busy, ktour_error *error)
{
    Leader *leader = context;
    ktour_status status = KTOUR_OK;
    MPI_Status envelope;
    for (int i = 0; i < REPORTS_AT_A_TIME && status == KTOUR_OK && has_report(&envelope); i++) {
        status = take_report(leader, &envelope, run, error);
        *heard = true;
    }
    if (!leader->has_ended &&
        (should_stop(run->resources.control) || run->standing.units_done == run->standing.units))
        send_end(leader);
    *busy = leader->working > 0;
    return status;
}

static void end(void *context)
{
    Leader *leader = context;
    unshare_memory(&leader->shared);
}

Crew crew_of(Leader *leader, uint32_t threads_in_all)
{
    return (Crew){leader->ranks, threads_in_all, begin, serve, end, leader};
}

void dismiss(Leader *leader)
{
    broadcast(&(Order){0}, sizeof(Order));
    free(leader->report.bytes);
}
