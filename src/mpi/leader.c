#include "mpi/leader.h"

#include <stdlib.h>
#include <string.h>

#include "count/saved_plan.h"

enum {
    /* Then the leader's own threads, the ledger and the progress bar get a turn. */
    REPORTS_AT_A_TIME = 64
};

static ktour_status begin(void *context, const Plan *plan, ktour_error *error)
{
    Leader *leader = context;
    json_t *saved = ktour_plan_save(plan);
    char *text = saved ? json_dumps(saved, JSON_COMPACT) : NULL;
    json_decref(saved);
    if (!text)
        return OUT_OF_MEMORY(error);
    leader->order.plan_bytes = strlen(text);
    broadcast(&leader->order, sizeof leader->order);
    broadcast(text, leader->order.plan_bytes);
    free(text);
    leader->working = leader->ranks - 1;
    leader->has_ended = false;
    return KTOUR_OK;
}

static void send_units(Run *run, int worker, uint32_t wanted)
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

static ktour_status record_results(Parcel *report, uint32_t count, Run *run, ktour_error *error)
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

static ktour_status take_report(Leader *leader, const MPI_Status *envelope, Run *run,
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
        atomic_store(&run->means.control->stop, true);
    if (head.wanted > 0)
        send_units(run, envelope->MPI_SOURCE, head.wanted);
    TRY(record_results(report, head.results, run, error));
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

static ktour_status serve(void *context, Run *run, bool *heard, bool *busy, ktour_error *error)
{
    Leader *leader = context;
    ktour_status status = KTOUR_OK;
    MPI_Status envelope;
    for (int i = 0; i < REPORTS_AT_A_TIME && status == KTOUR_OK && has_report(&envelope); i++) {
        status = take_report(leader, &envelope, run, error);
        *heard = true;
    }
    if (!leader->has_ended &&
        (should_stop(run->means.control) || run->standing.units_done == run->standing.units))
        send_end(leader);
    *busy = leader->working > 0;
    return status;
}

Crew crew_of(Leader *leader, uint32_t threads_in_all)
{
    return (Crew){leader->ranks, threads_in_all, begin, serve, leader};
}

void dismiss(Leader *leader)
{
    broadcast(&(Order){0}, sizeof(Order));
    free(leader->report.bytes);
}
