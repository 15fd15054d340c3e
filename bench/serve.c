/* mpirun -n 2 serve LEDGER NEW-LEDGER: how many units a second rank 0 can hand out and record.
 *
 * Rank 0 runs the real leader on the plan in LEDGER. Rank 1 stands in for many workers that need no
 * time at all, and take the worst batch there is: one unit in each message. Its counts are void. */
#include <stdlib.h>

#include "base/clock.h"
#include "ledger/ledger.h"
#include "mpi/launch.h"

enum {
    WORKERS = 32
};

static void report(const UnitResult *result, Parcel *parcel, ReportHead head)
{
    parcel->size = 0;
    parcel_put(parcel, &head, sizeof head);
    if (head.results)
        parcel_put_result(parcel, result);
    MPI_Send(parcel->bytes, (int)parcel->size, MPI_BYTE, LEADER, TAG_REPORT, MPI_COMM_WORLD);
}

static void pose_as_workers(void)
{
    Parcel parcel = {0};
    UnitResult result = {.seconds = 1};
    mpz_init_set_ui(result.count, 123456789);
    for (int i = 0; i < WORKERS; i++)
        report(&result, &parcel, (ReportHead){.asks = true, .wanted = 1});
    for (int asking = WORKERS; asking > 0;) {
        Assignment answer = {0};
        MPI_Recv(&answer, sizeof answer, MPI_BYTE, LEADER, TAG_UNITS, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        result.unit = answer.subunits->unit;
        if (answer.count == 0)
            asking--;
        else
            report(&result, &parcel, (ReportHead){.asks = true, .wanted = 1, .results = 1});
    }
    MPI_Recv(NULL, 0, MPI_BYTE, LEADER, TAG_END, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    report(&result, &parcel, (ReportHead){.is_last = true});
    mpz_clear(result.count);
    free(parcel.bytes);
}

static ktour_status serve_all(Tally *tally, Ledger *ledger, Error *error)
{
    static Control control;
    Leader leader = {.ranks = 2, .working = 1};
    const Ranks others = ranks_of(&leader, 1);
    Settings settings = DEFAULT_SETTINGS;
    settings.resources.control = &control;
    settings.other_ranks = 1;
    CountRun run = {tally, &settings, ledger, .completion = ktour_completion(tally, WHOLE_COUNT),
                    .units_to_give = tally->plan->unit_count};
    const double began = clock_seconds();
    for (bool heard, busy = true; busy;) {
        TRY(others.serve(&leader, &run, &heard, &busy, error));
        TRY(ktour_ledger_sync(ledger, !busy, error));
    }
    printf("%.0f\n", (double)tally->finished / (clock_seconds() - began));
    return KTOUR_OK;
}

/* The process ends soon after, so nothing is freed. */
static ktour_status lead(const char *model, const char *scratch, Error *error)
{
    static const Observer observer;
    LedgerReader reader;
    Plan plan;
    Tally tally;
    Ledger ledger;
    FILE *file = fopen(model, "r");
    if (!file)
        return FAIL(error, KTOUR_BAD_INPUT, "cannot open %s", model);
    TRY(ktour_ledger_reader_init(&reader, file, model, error));
    TRY(ktour_ledger_read_plan(&reader, UINT64_MAX, &plan, error));
    TRY(ktour_tally_init(&tally, &plan, error));
    TRY(ktour_ledger_open(&ledger, scratch, &observer, error));
    if (!ledger.is_blank)
        return FAIL(error, KTOUR_BAD_INPUT, "%s exists", scratch);
    TRY(ktour_ledger_begin(&ledger, &plan, WHOLE_COUNT, error));
    return serve_all(&tally, &ledger, error);
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    Error error = {.message = "usage: mpirun -n 2 serve LEDGER NEW-LEDGER"};
    if (argc != 3 || ranks != 2 || (rank == LEADER && lead(argv[1], argv[2], &error) != KTOUR_OK))
        abandon_job(error.message);
    if (rank != LEADER)
        pose_as_workers();
    MPI_Finalize();
    return 0;
}
