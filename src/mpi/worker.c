/* A rank other than 0: counts the units that it is handed. It prints only warnings. */
#include "mpi/launch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli/count/options.h"
#include "cli/stop.h"
#include "plan/saved_plan.h"

/* How often to look for an END while busy, and while idle. */
static const double BUSY_TICK = 0.05, IDLE_TICK = 0.003;
/* How long a rank may go without asking, and so a result wait: a share of the run, within limits.
 */
static const double SHARE_OF_SILENCE = 0.02, SHORTEST_SILENCE = 0.05, LONGEST_SILENCE = 0.5;

typedef struct {
    Plan plan;
    Pool *pool;
    Statistics statistics;
    Parcel report; /* room for its head, then the results so far */
    uint32_t results;
    double began, ask_by; /* by the clock */
    bool holds_sweep;     /* its result must not wait, lest a checkpoint get ahead of the ledger */
    bool expects_units;
    MPI_Request end;
    ktour_status status; /* why this rank stops */
    bool has_told_status;
    Error error;
} Worker;

static ktour_status keep_result(const UnitResult *result, void *context, Error *error)
{
    (void)error;
    Worker *worker = context;
    parcel_put_result(&worker->report, result);
    worker->results++;
    worker->holds_sweep |= takes_all_threads(ktour_part_of_unit(&worker->plan, result->unit));
    return KTOUR_OK;
}

static void send_report(Worker *worker, ReportHead head)
{
    const Statistics *statistics = &worker->statistics;
    head.status = worker->status;
    head.results = worker->results;
    head.threads = statistics->thread_count;
    Parcel *report = &worker->report;
    if (head.threads > 0) {
        parcel_put(report, &statistics->effort, sizeof(Effort));
        parcel_put(report, statistics->threads, head.threads * sizeof(ThreadStatistics));
    }
    if (worker->status != KTOUR_OK)
        parcel_put(report, &worker->error, sizeof worker->error);
    memcpy(report->bytes, &head, sizeof head);
    MPI_Request request;
    MPI_Isend(report->bytes, (int)report->size, MPI_BYTE, LEADER, TAG_REPORT, MPI_COMM_WORLD,
              &request);
    await(&request);
    report->size = sizeof head;
    worker->results = 0;
    worker->holds_sweep = false;

    worker->has_told_status = worker->status != KTOUR_OK;
}

/* The pool asks while it still has a reserve, so its threads work on through the round trip. */
static void fetch_units(Worker *worker, uint32_t wanted)
{
    Assignment answer;
    MPI_Request request;
    MPI_Irecv(&answer, sizeof answer, MPI_BYTE, LEADER, TAG_UNITS, MPI_COMM_WORLD, &request);
    send_report(worker, (ReportHead){.asks = true, .wanted = wanted});
    await(&request);
    ktour_pool_feed(worker->pool, answer.subunits, answer.count, answer.others_lack_work);
    worker->expects_units = wanted > 0 ? answer.count > 0 : worker->expects_units;
    const double now = clock_seconds();
    worker->ask_by = now + fmin(fmax(SHARE_OF_SILENCE * (now - worker->began), SHORTEST_SILENCE),
                                LONGEST_SILENCE);
}

static void collect(Worker *worker)
{
    Error error = {0};
    ktour_status status = ktour_pool_collect(worker->pool, keep_result, worker, &error);
    if (status == KTOUR_OK && should_stop(process_control()))
        status = KTOUR_INCOMPLETE;
    if (status != KTOUR_OK && worker->status == KTOUR_OK) {
        worker->status = status;
        worker->error = error;
    }
}

static bool has_ended(Worker *worker)
{
    int is_there;
    MPI_Test(&worker->end, &is_there, MPI_STATUS_IGNORE);
    return is_there;
}

static void count_units(Worker *worker)
{
    while (!has_ended(worker)) {
        collect(worker);
        const bool is_idle = ktour_pool_is_idle(worker->pool);
        const uint32_t wanted = ktour_pool_units_wanted(worker->pool);
        if (worker->status == KTOUR_OK &&
            ((wanted > 0 && worker->expects_units) || clock_seconds() > worker->ask_by))
            fetch_units(worker, wanted);
        else if ((worker->results > 0 && (is_idle || worker->holds_sweep)) ||
                 (worker->status != KTOUR_OK && !worker->has_told_status))
            send_report(worker, (ReportHead){0});
        else
            ktour_pool_wait(worker->pool, is_idle ? IDLE_TICK : BUSY_TICK);
    }
    collect(worker);
}

static ktour_status load_plan(const char *text, uint64_t memory, Plan *plan, Error *error)
{
    json_t *saved = json_loads(text, 0, NULL);
    const ktour_status status =
        saved ? ktour_plan_load(plan, saved, memory, error) : OUT_OF_MEMORY(error);
    json_decref(saved);
    return status;
}

static void carry_out(const char *text, const Order *order, const Launch *launch,
                      const Resources *resources, Worker *worker)
{
    const char *ledger = text + strlen(text) + 1;
    PoolSetup setup = {launch->rank, *ledger ? ledger : NULL, order->ledger_id,
                       .observer = &WARNINGS_ALONE,
                       .statistics = order->wants_statistics ? &worker->statistics : NULL};
    setup.shared = share_memory(launch->node, order->shared_bytes, resources->memory);
    parcel_put(&worker->report, &(ReportHead){0}, sizeof(ReportHead));
    MPI_Irecv(NULL, 0, MPI_BYTE, LEADER, TAG_END, MPI_COMM_WORLD, &worker->end);
    if (worker->status == KTOUR_OK)
        worker->status = load_plan(text, resources->memory, &worker->plan, &worker->error);
    if (worker->status == KTOUR_OK)
        worker->status =
            ktour_pool_start(&worker->plan, resources, &setup, &worker->pool, &worker->error);
    if (worker->status == KTOUR_OK) {
        count_units(worker);
        if (ktour_pool_end(worker->pool, keep_result, worker, NULL) != KTOUR_OK)
            abandon_job("out of memory");
    } else {
        send_report(worker, (ReportHead){0});
        await(&worker->end);
    }
    send_report(worker, (ReportHead){.is_last = true});
    unshare_memory(&setup.shared);
    free(worker->statistics.threads);
    free(worker->report.bytes);
    ktour_plan_free(&worker->plan);
}

void work(const Launch *launch)
{
    const NodeShare share = {launch->placement.neighbours, launch->placement.default_threads};
    Resources resources = {0};
    ktour_status status = KTOUR_OK;
    Error error = {0};
    Order order;
    for (broadcast(&order, sizeof order); order.text_bytes > 0; broadcast(&order, sizeof order)) {
        char *text = allocate_or_abandon(order.text_bytes);
        broadcast(text, order.text_bytes);
        if (!resources.control)
            status = share_of_machine(order.threads, order.memory, share, &resources, &error);
        carry_out(
            text, &order, launch, &resources,
            &(Worker){
                .began = clock_seconds(), .expects_units = true, .status = status, .error = error});
        free(text);
    }
}
