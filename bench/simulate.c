/* simulate LEDGER MEBIBYTES RANKS...: the sweeps of a ledger's plan on so many ranks of one thread.
 *
 * The parts are those that rank 0 would hand out. Each is really counted, once, and its processor
 * time goes to the simulated rank that is free first. Nothing is ceded, and messages take no time.
 * Prints a line of JSON for each number of ranks. The process ends soon, so little is freed. */
#include <stdlib.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/machine.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "ledger/ledger.h"
#include "run/queue.h"

typedef struct {
    Subunit subunit;
    double seconds;
    mpz_t count;
} Measured;

typedef struct {
    const Part *part;
    void *state;
} Counter;

typedef struct {
    Plan plan;
    uint64_t memory;
    Counter counters[MAX_THREADS];
    Measured *measured;
    size_t count, capacity, first_new;
} Bench;

static void add_count(void *sum, PinCode pins, mpz_srcptr count)
{
    (void)pins;
    mpz_add(sum, sum, count);
}

static ktour_status count_part(const Bench *bench, Counter *counter, Measured *one, Error *error)
{
    static Control control;
    const Part *part = ktour_part_of_unit(&bench->plan, one->subunit.unit);
    const Subunit own = {one->subunit.unit - part->first_unit, one->subunit.pins};
    if (counter->part != part) {
        if (counter->part)
            counter->part->engine->close(counter->state);
        counter->part = part;
        TRY(part->engine->open(part->plan, &(Resources){1, bench->memory, .control = &control},
                               &counter->state, error));
    }
    if (!is_divisible(part))
        return part->engine->count(counter->state, own.unit, one->count, error);
    return part->engine->count_parts(counter->state, own,
                                     &(PartSink){.take = add_count, .context = one->count}, error);
}

static void measure(void *context, size_t index, uint32_t thread)
{
    Bench *bench = context;
    Measured *one = &bench->measured[bench->first_new + index];
    Error error;
    const double began = thread_seconds();
    if (count_part(bench, &bench->counters[thread], one, &error) != KTOUR_OK) {
        fprintf(stderr, "simulate: %s\n", error.message);
        _Exit(KTOUR_FAILURE);
    }
    one->seconds = thread_seconds() - began;
}

/* Its place among those that are measured, or are to be. */
static ktour_status place_of(Bench *bench, Subunit subunit, size_t *place, Error *error)
{
    for (*place = 0; *place < bench->count; ++*place)
        if (bench->measured[*place].subunit.unit == subunit.unit &&
            bench->measured[*place].subunit.pins == subunit.pins)
            return KTOUR_OK;
    RESERVE(bench->measured, bench->capacity, bench->count + 1, error);
    bench->measured[bench->count].subunit = subunit;
    mpz_init(bench->measured[bench->count++].count);
    return KTOUR_OK;
}

/* The first round finds the parts, and the second gives out their times. */
static ktour_status hand_out(Bench *bench, uint32_t ranks, double *free_at, mpz_t total,
                             Error *error)
{
    Queue queue = ktour_queue_for(&bench->plan, ranks, ktour_seconds_of(&bench->plan.parts));
    for (uint64_t unit = 0; unit < bench->plan.unit_count; unit++) {
        if (ktour_part_of_unit(&bench->plan, unit)->threading != ONE_UNIT)
            return FAIL(error, KTOUR_BAD_INPUT, "the plan is not all sweeps of single boards");
        TRY(ktour_queue_add(&queue, (Subunit){unit, 0}, error));
    }
    while (queue.count > 0) {
        Waiting next;
        size_t place;
        uint32_t first = 0;
        TRY(ktour_queue_take(&queue, &next, error));
        TRY(place_of(bench, next.subunit, &place, error));
        if (!free_at)
            continue;
        for (uint32_t rank = 1; rank < ranks; rank++)
            first = free_at[rank] < free_at[first] ? rank : first;
        free_at[first] += bench->measured[place].seconds;
        mpz_add(total, total, bench->measured[place].count);
    }
    free(queue.at);
    return KTOUR_OK;
}

static ktour_status simulate(Bench *bench, uint32_t ranks, Error *error)
{
    static double free_at[MAX_SHARDS];
    if (ranks < 1 || ranks > MAX_SHARDS)
        return FAIL(error, KTOUR_BAD_INPUT, "ranks go from 1 to %d", MAX_SHARDS);
    mpz_t total;
    mpz_init(total);
    bench->first_new = bench->count;
    TRY(hand_out(bench, ranks, NULL, total, error));
    ktour_share_tasks(ktour_default_threads(), bench->count - bench->first_new, measure, bench);
    TRY(hand_out(bench, ranks, free_at, total, error));
    double work = 0, last = 0;
    for (uint32_t rank = 0; rank < ranks; free_at[rank++] = 0) {
        work += free_at[rank];
        last = free_at[rank] > last ? free_at[rank] : last;
    }
    gmp_printf("{\"workers\":%u,\"time\":%f,\"work\":%f,\"tallies\":\"%Zd\"}\n", ranks, last, work,
               total);
    return fflush(stdout) == 0 ? KTOUR_OK : FAIL(error, KTOUR_FAILURE, "cannot write");
}

static ktour_status simulate_all(int argc, char **argv, Error *error)
{
    static Bench bench;
    LedgerReader reader;
    FILE *file = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return FAIL(error, KTOUR_BAD_INPUT, "usage: simulate LEDGER MEBIBYTES RANKS...");
    bench.memory = strtoull(argv[2], NULL, 10) * MEBIBYTE;
    TRY(ktour_ledger_reader_init(&reader, file, argv[1], error));
    TRY(ktour_ledger_read_plan(&reader, bench.memory, &bench.plan, error));
    for (int i = 3; i < argc; i++)
        TRY(simulate(&bench, (uint32_t)strtoul(argv[i], NULL, 10), error));
    return KTOUR_OK;
}

int main(int argc, char **argv)
{
    Error error;
    const ktour_status status = simulate_all(argc, argv, &error);
    if (status != KTOUR_OK)
        fprintf(stderr, "simulate: %s\n", error.message);
    return (int)status;
}
