#include "mpi/worker.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli/count_options.h"
#include "cli/message.h"
#include "cli/stop.h"
#include "count/saved_range.h"
#include "mpi/shared_memory.h"
#include "mpi/wire.h"

/* How often to look for an END while busy, and while idle. */
static const double BUSY_TICK = 0.05, IDLE_TICK = 0.003;
/* How long a result may wait for a report that is due anyway. */
static const double LONGEST_HOLD = 0.5;

typedef struct {
    Plan plan;
    Pool *pool;
    Statistics statistics;
    Parcel report; /* room for its head, then the results so far */
    uint32_t results;
    double reported_at;
    bool holds_sweep; /* its result must not wait, lest a checkpoint get ahead of the ledger */
    bool expects_units;
    MPI_Request end;
    ktour_status status; /* why this rank stops */
    bool has_told_status;
    ktour_error error;
} Shift;

static ktour_status keep_result(const UnitResult *result, void *context, ktour_error *error)
{
    Shift *shift = context;
    if (!parcel_put_result(&shift->report, result))
        return OUT_OF_MEMORY(error);
    shift->results++;
    shift->holds_sweep |= takes_all_threads(part_of_unit(&shift->plan, result->unit));
    return KTOUR_OK;
}

static void send_report(Shift *shift, uint32_t wanted, bool is_last)
{
    const Statistics *statistics = &shift->statistics;
    const ReportHead head = {wanted, shift->status, shift->results, is_last,
                             statistics->thread_count};
    Parcel *report = &shift->report;
    if ((head.threads > 0 &&
         (!parcel_put(report, &statistics->effort, sizeof(Effort)) ||
          !parcel_put(report, statistics->threads, head.threads * sizeof(ThreadStatistics)))) ||
        (shift->status != KTOUR_OK && !parcel_put(report, &shift->error, sizeof shift->error)))
        abandon_job("out of memory");
    memcpy(report->bytes, &head, sizeof head);
    MPI_Request request;
    MPI_Isend(report->bytes, (int)report->size, MPI_BYTE, LEADER, TAG_REPORT, MPI_COMM_WORLD,
              &request);
    await(&request);
    report->size = sizeof head;
    shift->results = 0;
    shift->holds_sweep = false;
    shift->reported_at = clock_seconds();
    shift->has_told_status = shift->status != KTOUR_OK;
}

/* The pool asks while it still has a reserve, so its threads work on through the round trip. */
static void fetch_units(Shift *shift, uint32_t wanted)
{
    uint32_t numbers[UNITS_IN_A_MESSAGE];
    uint64_t units[UNITS_IN_A_MESSAGE];
    MPI_Request request;
    MPI_Irecv(numbers, UNITS_IN_A_MESSAGE, MPI_UINT32_T, LEADER, TAG_UNITS, MPI_COMM_WORLD,
              &request);
    send_report(shift, wanted, false);
    const MPI_Status envelope = await(&request);
    int count;
    MPI_Get_count(&envelope, MPI_UINT32_T, &count);
    for (int i = 0; i < count; i++)
        units[i] = numbers[i];
    ktour_pool_feed(shift->pool, units, (uint32_t)count);
    shift->expects_units = count > 0;
}

static void collect(Shift *shift)
{
    ktour_error error = {""};
    ktour_status status = ktour_pool_collect(shift->pool, keep_result, shift, &error);
    if (status == KTOUR_OK && should_stop(process_control()))
        status = KTOUR_INCOMPLETE;
    if (status != KTOUR_OK && shift->status == KTOUR_OK) {
        shift->status = status;
        shift->error = error;
    }
}

static bool has_ended(Shift *shift)
{
    int is_there;
    MPI_Test(&shift->end, &is_there, MPI_STATUS_IGNORE);
    return is_there;
}

static void count_units(Shift *shift)
{
    while (!has_ended(shift)) {
        collect(shift);
        const bool is_idle = ktour_pool_is_idle(shift->pool);
        const uint32_t wanted = shift->expects_units ? ktour_pool_appetite(shift->pool) : 0;
        const bool is_due =
            is_idle || shift->holds_sweep || clock_seconds() > shift->reported_at + LONGEST_HOLD;
        if (wanted > 0 && shift->status == KTOUR_OK)
            fetch_units(shift, wanted);
        else if ((shift->results > 0 && is_due) ||
                 (shift->status != KTOUR_OK && !shift->has_told_status))
            send_report(shift, 0, false);
        else
            ktour_pool_wait(shift->pool, is_idle ? IDLE_TICK : BUSY_TICK);
    }
    collect(shift);
}

static ktour_status load_plan(const char *text, Plan *plan, ktour_error *error)
{
    json_t *saved = json_loads(text, 0, NULL);
    const ktour_status status =
        saved ? ktour_whole_plan_load(plan, saved, error) : OUT_OF_MEMORY(error);
    json_decref(saved);
    return status;
}

static void pass_on_warning(const char *message, void *context)
{
    (void)context;
    say("%s", message);
}

static void do_shift(const char *text, const Order *order, const Launch *launch,
                     const Resources *resources, Shift *shift)
{
    const char *ledger = text + strlen(text) + 1;
    const Observer observer = {.notice = pass_on_warning};
    PoolSetup setup = {launch->rank, *ledger ? ledger : NULL, order->ledger_id,
                       .observer = &observer,
                       .statistics = order->wants_statistics ? &shift->statistics : NULL};
    setup.shared = share_memory(launch->node, order->shared_bytes, resources->memory);
    if (!parcel_put(&shift->report, &(ReportHead){0}, sizeof(ReportHead)))
        abandon_job("out of memory");
    MPI_Irecv(NULL, 0, MPI_BYTE, LEADER, TAG_END, MPI_COMM_WORLD, &shift->end);
    if (shift->status == KTOUR_OK)
        shift->status = load_plan(text, &shift->plan, &shift->error);
    if (shift->status == KTOUR_OK)
        shift->status =
            ktour_pool_start(&shift->plan, resources, &setup, &shift->pool, &shift->error);
    if (shift->status == KTOUR_OK) {
        count_units(shift);
        if (ktour_pool_end(shift->pool, NULL) != KTOUR_OK)
            abandon_job("out of memory");
    } else {
        send_report(shift, 0, false);
        await(&shift->end);
    }
    send_report(shift, 0, true);
    unshare_memory(&setup.shared);
    free(shift->statistics.threads);
    free(shift->report.bytes);
    ktour_plan_free(&shift->plan);
}

void work(const Launch *launch)
{
    const Seating seating = {launch->seat.neighbours, launch->seat.default_threads};
    Resources resources = {0};
    ktour_status status = KTOUR_OK;
    ktour_error error = {""};
    Order order;
    for (broadcast(&order, sizeof order); order.text_bytes > 0; broadcast(&order, sizeof order)) {
        char *text = malloc(order.text_bytes);
        if (!text)
            abandon_job("out of memory");
        broadcast(text, order.text_bytes);
        if (!resources.control)
            status = share_of_machine(order.threads, order.memory, seating, &resources, &error);
        do_shift(text, &order, launch, &resources,
                 &(Shift){.expects_units = true, .status = status, .error = error});
        free(text);
    }
}
