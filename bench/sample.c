/* sample LEDGER NODE HERE SECONDS COUNT SEED: random parts of a ledger's sweeps in halves.
 *
 * A unit is drawn by its estimated time. While it is too large for NODE mebibytes, one more square
 * is pinned, as a count would, and one of the three parts is drawn likewise. That part's modelled
 * time, over its chance, estimates the whole count. It is then divided further, to SECONDS at most,
 * and really counted in HERE mebibytes. Each draw is a line of JSON for bench/price and bench/fit.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "halves/order.h"
#include "halves/plan.h"
#include "ledger/ledger.h"

/* A count divides a part in smaller steps than this program does, which the model allows for. */
static const double MOST_SLOWDOWN = 3;

enum {
    TRIES = 2000 /* to find a part that is short enough */
};

typedef struct {
    HalvesPlan *plan;
    uint64_t unit;
    Bisection part;
    double chance;
} Draw;

static Random random_numbers;
static Control control;

static double uniform(void)
{
    return (double)(random_next(&random_numbers) >> 11) * 0x1p-53;
}

/* By their times, or else evenly. */
static bool draw_unit(const Plan *plan, bool by_time, Draw *draw)
{
    const double all = ktour_seconds_of(&plan->parts);
    uint64_t unit = by_time ? 0 : (uint64_t)(uniform() * (double)plan->unit_count);
    for (double left = all * uniform(); by_time && unit + 1 < plan->unit_count; unit++)
        if ((left -= ktour_unit_seconds(plan, unit)) < 0)
            break;
    const Part *term = ktour_part_of_unit(plan, unit);
    if (term->engine != &ktour_halves)
        return false;
    *draw =
        (Draw){term->plan, unit - term->first_unit, .chance = ktour_unit_seconds(plan, unit) / all};
    draw->part = ktour_pinned(&draw->plan->bisection, &draw->plan->units[draw->unit].degrees);
    return true;
}

static double slowdown_of(const Draw *draw, double room)
{
    const Forecast forecast = ktour_forecast(&draw->part, &draw->plan->rules);
    return ktour_low_memory_slowdown(&forecast, room - forecast.table_bytes);
}

static double seconds_of(const Draw *draw, double room)
{
    const Forecast forecast = ktour_forecast(&draw->part, &draw->plan->rules);
    return ktour_could_count(&draw->part, &draw->plan->rules, &draw->part.pins)
               ? forecast.table_seconds + forecast.seconds * slowdown_of(draw, room)
               : 0;
}

/* Draws one of three parts, by their times or else evenly. False if no square is free. */
static bool divide(Draw *draw, double room, bool by_time)
{
    uint8_t free[MAX_SEPARATOR];
    if (ktour_separator_of(&draw->part, free) == 0)
        return false;
    uint8_t *degree =
        &draw->part.pins
             .at[by_time ? ktour_choose_pin(&draw->part, &draw->plan->rules, room) : free[0]];
    double weights[DEGREES], all = 0;
    for (*degree = 0; *degree < DEGREES; ++*degree)
        all += weights[*degree] = by_time ? seconds_of(draw, room) : share_of_degree(*degree);
    *degree = 0;
    for (double left = all * uniform(); *degree + 1 < DEGREES && (left -= weights[*degree]) >= 0;)
        ++*degree;
    draw->chance *= all > 0 ? weights[*degree] / all : 1;
    return true;
}

static void reorder(Draw *draw, double room)
{
    if (!ktour_reorder(&draw->part, &draw->plan->rules,
                       &(Resources){1, (uint64_t)room, .control = &control}, false))
        abort();
}

static uint32_t pins_of(const Draw *draw)
{
    uint8_t free[MAX_SEPARATOR];
    return draw->part.separator_size - ktour_separator_of(&draw->part, free);
}

/* The counter starts from the plan's order, so this does too. */
static void print_work(Draw *draw, double room)
{
    memcpy(draw->part.order, draw->plan->bisection.order, MAX_NETWORK);
    const double began = thread_seconds();
    reorder(draw, room);
    printf(",\"pins\":%u,\"ordering\":%g,\"model\":%g", pins_of(draw), thread_seconds() - began,
           seconds_of(draw, room));
    Outline outline;
    ktour_outline(&outline, &draw->part);
    for (Cost cost = STATE_COST; cost < COSTS; cost++) {
        double rates[COSTS] = {0};
        rates[cost] = 1;
        outline.rates = rates;
        const Forecast forecast =
            ktour_forecast_order(&draw->part, &draw->plan->rules, &outline, HUGE_VAL, NULL);
        printf("%s[%g,%g]", cost == STATE_COST ? ",\"work\":[" : ",", ktour_rates[cost],
               cost == BYTE_COST ? forecast.bytes : forecast.seconds + forecast.table_seconds);
    }
}

static void ignore_count(void *context, PinCode pins, mpz_srcptr count)
{
    (void)context, (void)pins, (void)count;
}

static ktour_status measure(Draw *draw, uint64_t memory, Error *error)
{
    const Bisection unit =
        ktour_pinned(&draw->plan->bisection, &draw->plan->units[draw->unit].degrees);
    uint8_t places[MAX_SEPARATOR];
    Subunit subunit = {draw->unit, 0};
    for (uint32_t place = ktour_separator_of(&unit, places); place-- > 0;)
        if (is_pinned(&draw->part, places[place]))
            subunit.pins = with_pin(subunit.pins, place, draw->part.pins.at[places[place]]);
    print_work(draw, SAFE_SHARE * (double)memory);
    const double began = thread_seconds();
    void *counter;
    ktour_status status = ktour_halves.open(
        draw->plan, &(Resources){1, memory, .control = &control}, &counter, error);
    if (status == KTOUR_OK)
        status =
            ktour_halves.count_parts(counter, subunit, &(PartSink){.take = ignore_count}, error);
    ktour_halves.close(counter);
    printf("],\"seconds\":%g", thread_seconds() - began);
    return status;
}

/* If the whole has no part so short, one of any unit has to do. */
static ktour_status measure_within(const Plan *plan, const Draw *whole, uint64_t memory,
                                   double seconds, Error *error)
{
    const double room = SAFE_SHARE * (double)memory;
    for (uint32_t tries = 0; tries < TRIES; tries++) {
        Draw draw = *whole;
        if (tries >= TRIES / 2 && !draw_unit(plan, false, &draw))
            continue;
        while (seconds_of(&draw, room) > seconds && divide(&draw, room, false))
            continue;
        if (seconds_of(&draw, room) > 0 && seconds_of(&draw, room) <= seconds)
            return measure(&draw, memory, error);
    }
    return KTOUR_OK;
}

static ktour_status sample(int argc, char **argv, Error *error)
{
    static Plan plan;
    LedgerReader reader;
    FILE *file = argc == 7 ? fopen(argv[1], "r") : NULL;
    if (!file)
        return FAIL(error, KTOUR_BAD_INPUT, "usage: sample LEDGER NODE HERE SECONDS COUNT SEED");
    const uint64_t node = strtoull(argv[2], NULL, 10) * MEBIBYTE;
    const double room = SAFE_SHARE * (double)node;
    random_numbers = (Random){strtoull(argv[6], NULL, 10)};
    TRY(ktour_ledger_reader_init(&reader, file, argv[1], error));
    TRY(ktour_ledger_read_plan(&reader, node, &plan, error));
    for (uint64_t left = strtoull(argv[5], NULL, 10); left > 0; left--) {
        Draw draw;
        if (!draw_unit(&plan, true, &draw))
            return FAIL(error, KTOUR_BAD_INPUT, "the plan is not all sweeps in halves");
        do
            reorder(&draw, room);
        while (slowdown_of(&draw, room) > MOST_SLOWDOWN && divide(&draw, room, true));
        printf("{\"whole\":%g,\"node_pins\":%u,\"slowdown\":%g",
               seconds_of(&draw, room) / draw.chance, pins_of(&draw), slowdown_of(&draw, room));
        TRY(measure_within(&plan, &draw, strtoull(argv[3], NULL, 10) * MEBIBYTE,
                           strtod(argv[4], NULL), error));
        if (puts("}") < 0 || fflush(stdout) != 0)
            return FAIL(error, KTOUR_FAILURE, "cannot write");
    }
    return KTOUR_OK;
}

int main(int argc, char **argv)
{
    Error error;
    const ktour_status status = sample(argc, argv, &error);
    if (status != KTOUR_OK)
        fprintf(stderr, "sample: %s\n", error.message);
    return (int)status;
}
