/* The sweep in halves as an engine: its plans, and what they cost. */
#include "halves/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "halves/order.h"

/* A ledger's units are not cut below these. */
static const double SHORT_UNIT = 15, BRIEF_UNIT = 0.5;
/* A unit repeats the work before its last degree, so a cut multiplies its work. How much may it? */
static const double PRICES[] = {
    2.2, /* if the unit is more than a shard's share */
    1.4, /* to even out the shards' shares */
    1.1, /* for a ledger, whose units are checked one by one */
};
/* A unit gains by an order of its own, unless it has few pins or is too brief to look for one. */
static const double GAIN_OF_A_PIN = 0.14, IDLE_PINS = 5;
/* A unit's span, fitted to what --stats measures; docs/performance.md has the figures. */
static const double SPAN_SHARE = 0.033, SPAN_OF_A_ROOT = 0.4;

enum {
    LEDGER_UNITS = 1000, /* the longest has at most that share of the work */
    UNITS_FOR_A_SHARD = 2,
    TABLE_BYTES_FOR_A_SECOND = 16 * MEBIBYTE,
    USUAL_TABLE_BYTES = 70 * MEBIBYTE,
    FIXED_BYTES = 3 * MEBIBYTE / 2
};

typedef struct {
    HalvesPlan *plan;
    double longest[LENGTH_OF(PRICES)]; /* seconds for a unit, unless a cut has that price */
    const Control *control;
    Error *error;
} Cutter;

ktour_status ktour_halves_begin(const Term *term, void **made, Error *error)
{
    HalvesPlan *plan = *made = calloc(1, sizeof *plan);
    if (!plan)
        return OUT_OF_MEMORY(error);
    plan->memory = HUGE_VAL;
    return ktour_network_init(&plan->network, term, error);
}

static void free_plan(void *untyped)
{
    HalvesPlan *plan = untyped;
    if (plan)
        free(plan->units);
    free(plan);
}

ktour_status ktour_halves_add_unit(HalvesPlan *plan, const HalvesUnit *unit, Error *error)
{
    RESERVE(plan->units, plan->unit_capacity, plan->unit_count + 1, error);
    plan->units[plan->unit_count++] = *unit;
    return KTOUR_OK;
}

bool ktour_halves_could_count(const HalvesPlan *plan, const Degrees *degrees)
{
    const Bisection pinned = ktour_pinned(&plan->bisection, degrees);
    return ktour_could_count(&pinned, &plan->rules, &pinned.pins);
}

static double fixed_bytes(const Forecast *forecast)
{
    return forecast->table_bytes + FIXED_BYTES;
}

/* The memory may be one for which no plan would be made, and where the model has no meaning. */
static double seconds_of(const HalvesPlan *plan, const Forecast *forecast, uint32_t pins)
{
    const double gain = 1 + GAIN_OF_A_PIN * fmax(pins - IDLE_PINS, 0) * forecast->seconds /
                                (forecast->seconds + BRIEF_UNIT);
    const double slowdown =
        ktour_low_memory_slowdown(forecast, plan->memory - fixed_bytes(forecast));
    return forecast->table_seconds +
           forecast->seconds / gain * fmin(slowdown, highest_price(plan->memory));
}

HalvesUnit ktour_halves_unit(const HalvesPlan *plan, const Degrees *degrees)
{
    const Bisection pinned = ktour_pinned(&plan->bisection, degrees);
    const Forecast forecast = ktour_forecast(&pinned, &plan->rules);
    return (HalvesUnit){*degrees, seconds_of(plan, &forecast, degrees->length),
                        fmin(fixed_bytes(&forecast) + forecast.bytes, plan->memory)};
}

static uint32_t count_places(const void *untyped, uint64_t unit)
{
    const HalvesPlan *plan = untyped;
    return plan->bisection.separator_size - plan->units[unit].degrees.length;
}

static double part_seconds(const void *untyped, Subunit subunit)
{
    const HalvesPlan *plan = untyped;
    const Degrees *degrees = &plan->units[subunit.unit].degrees;
    const Bisection unit = ktour_pinned(&plan->bisection, degrees);
    const Bisection part = ktour_part_of(&unit, subunit.pins);
    if (!ktour_could_count(&part, &plan->rules, &part.pins))
        return 0;
    const Forecast forecast = ktour_forecast(&part, &plan->rules);
    const uint32_t pins = (uint32_t)__builtin_popcountll(pinned_places(subunit.pins)) / 2;
    return seconds_of(plan, &forecast, degrees->length + pins);
}

/* Returns how many parts there are, the one with degree 1 first. */
static uint32_t list_parts(const HalvesPlan *plan, const HalvesUnit *unit, HalvesUnit parts[3])
{
    uint32_t count = 0;
    if (unit->degrees.length == plan->bisection.separator_size)
        return 0;
    for (uint32_t turn = 1; turn <= 3; turn++) {
        Degrees degrees = unit->degrees;
        degrees.degrees[degrees.length++] = (uint8_t)(turn % 3);
        if (!ktour_halves_could_count(plan, &degrees))
            continue;
        parts[count++] = ktour_halves_unit(plan, &degrees);
    }
    return count;
}

/* The parts' own estimates are too rough to show that a cut repeats next to nothing. */
static bool repays_cut(const HalvesPlan *plan, const HalvesUnit *unit, const HalvesUnit *parts,
                       uint32_t count, double price)
{
    const Bisection pinned = ktour_pinned(&plan->bisection, &unit->degrees);
    const Forecast forecast = ktour_forecast(&pinned, &plan->rules);
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += parts[i].seconds;
    const double repeated = (count - 1) * (forecast.table_seconds / 2 + forecast.seconds_at[0]);
    return fmin(sum / unit->seconds, 1 + repeated / forecast.seconds) <= price;
}

static ktour_status add_in_parts(Cutter *cutter, const HalvesUnit *unit)
{
    HalvesPlan *plan = cutter->plan;
    if (should_stop(cutter->control))
        return was_stopped(cutter->error);
    HalvesUnit parts[3];
    size_t need = 0;
    while (need < LENGTH_OF(PRICES) && unit->seconds <= cutter->longest[need])
        need++;
    const uint32_t count = need < LENGTH_OF(PRICES) ? list_parts(plan, unit, parts) : 0;
    if (count > 0 && repays_cut(plan, unit, parts, count, PRICES[need])) {
        for (uint32_t i = 0; i < count; i++)
            TRY(add_in_parts(cutter, &parts[i]));
        return KTOUR_OK;
    }
    if (plan->unit_count == MAX_HALVES_UNITS)
        return FAIL(cutter->error, KTOUR_BAD_INPUT, "a sweep has at most %d units",
                    MAX_HALVES_UNITS);
    return ktour_halves_add_unit(plan, unit, cutter->error);
}

static int by_falling_time(const void *one, const void *other)
{
    const HalvesUnit *a = one, *b = other;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? 1 : -1;
    return memcmp(&a->degrees, &b->degrees, sizeof a->degrees);
}

/* The longest first, so that ranks finish together. Shards take units in turn, and the turns go
 * there and back so that the first shard does not have the longest of each. */
static void number_units(HalvesPlan *plan, uint32_t shards)
{
    qsort(plan->units, plan->unit_count, sizeof *plan->units, by_falling_time);
    for (uint32_t first = shards; first + shards <= plan->unit_count; first += 2 * shards)
        for (HalvesUnit *low = plan->units + first, *high = low + shards - 1; low < high;) {
            const HalvesUnit unit = *low;
            *low++ = *high;
            *high-- = unit;
        }
}

static Summary summarise(const void *untyped)
{
    const HalvesPlan *plan = untyped;
    Summary summary = {.units = plan->unit_count,
                       .threading = ONE_UNIT,
                       .plan_bytes = sizeof *plan + plan->unit_capacity * sizeof(HalvesUnit),
                       .difference = plan->has_new_separator
                                         ? "with another separator"
                                         : "with the same separator and another order of squares"};
    for (const HalvesUnit *unit = plan->units; unit < plan->units + plan->unit_count; unit++) {
        summary.seconds += unit->seconds;
        summary.span_seconds += SPAN_SHARE * unit->seconds + SPAN_OF_A_ROOT * sqrt(unit->seconds);
        summary.counter_bytes = fmax(summary.counter_bytes, unit->bytes);
    }
    /* As far as there is room, the tables for splices and the join grow with the work, and a
     * stage's working space with its table. */
    summary.counter_bytes += plan->whole.table_bytes / 2 +
                             fmin(TABLE_BYTES_FOR_A_SECOND * summary.seconds, USUAL_TABLE_BYTES);
    return summary;
}

/* Ranks divide the units as they go, so only a ledger needs them cut. */
static ktour_status cut_plan(void *untyped, const Sharing *sharing, Control *control, Error *error)
{
    HalvesPlan *plan = untyped;
    if (!sharing->for_ledger)
        return KTOUR_OK;
    const double seconds = summarise(plan).seconds;
    const double in_all = seconds / fmax(sharing->share, 1e-9);
    const double share = sharing->shards > 1 ? in_all / sharing->shards : HUGE_VAL;
    const double for_ledger =
        fmax(in_all / LEDGER_UNITS, fmin(SHORT_UNIT, fmax(in_all / 16, BRIEF_UNIT)));
    const HalvesUnit whole = ktour_halves_unit(plan, &(Degrees){0});
    ktour_status status;
    /* Units that would be too many are made longer. */
    for (double least = seconds / MAX_HALVES_UNITS * 8;; least *= 2) {
        Cutter cutter = {
            plan,
            {fmax(share, least), fmax(share / UNITS_FOR_A_SHARD, least), fmax(for_ledger, least)},
            control,
            error};
        plan->unit_count = 0;
        status = add_in_parts(&cutter, &whole);
        if (status != KTOUR_BAD_INPUT || least > seconds)
            break;
    }
    TRY(status);
    number_units(plan, sharing->shards);
    INVARIANT(ktour_halves_check_cover(plan, NULL) != KTOUR_BAD_INPUT);
    return KTOUR_OK;
}

static ktour_status make_plan(const Term *term, const PlanLimits *limits, Control *control,
                              void **made, Error *error)
{
    TRY(ktour_halves_begin(term, made, error));
    HalvesPlan *plan = *made;
    const HalvesPlan *checked = limits->check;
    TRY(ktour_choose_bisection(&plan->network, limits, checked ? &checked->bisection : NULL,
                               control, &plan->bisection, error));
    plan->has_new_separator =
        checked && !ktour_have_like_separators(&plan->bisection, &checked->bisection);
    plan->memory = (double)limits->memory;
    ktour_rules_init(&plan->rules, &plan->bisection);
    plan->whole = ktour_forecast(&plan->bisection, &plan->rules);
    if (plan->whole.seconds > limits->most_count_seconds)
        return REFUSE(error, CAUSE_TOO_SLOW,
                      "the sweep would take about %.3g core-seconds, over %.3g",
                      plan->whole.seconds, limits->most_count_seconds);
    const HalvesUnit whole = ktour_halves_unit(plan, &(Degrees){0});
    if (fixed_bytes(&plan->whole) > plan->memory ||
        whole.seconds >= highest_price(plan->memory) * plan->whole.seconds)
        return ktour_refuse_for_memory(&(Budget){.limit = limits->memory},
                                       fixed_bytes(&plan->whole) + plan->whole.bytes, error);
    if (is_too_wide(&plan->whole))
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "the board is too wide to sweep: a frontier may have %d path ends",
                      2 * MAX_PAIRS);
    return ktour_halves_add_unit(plan, &whole, error);
}

void ktour_halves_allow_for_memory(HalvesPlan *plan, uint64_t memory)
{
    plan->memory = (double)memory;
    for (HalvesUnit *unit = plan->units; unit < plan->units + plan->unit_count; unit++)
        if (unit->bytes > plan->memory)
            unit->seconds = ktour_halves_unit(plan, &unit->degrees).seconds;
}

static ktour_status make_twin(const void *untyped, const Term *term, uint64_t memory, void **made,
                              Error *error)
{
    const HalvesPlan *plan = untyped;
    TRY(ktour_halves_begin(term, made, error));
    HalvesPlan *twin = *made;
    twin->bisection = plan->bisection;
    twin->bisection.network = &twin->network;
    twin->rules = plan->rules;
    twin->whole = plan->whole;
    twin->is_twin = true;
    for (uint32_t i = 0; i < plan->unit_count; i++)
        TRY(ktour_halves_add_unit(twin, &plan->units[i], error));
    ktour_halves_allow_for_memory(twin, memory);
    return KTOUR_OK;
}

static double unit_seconds(const void *plan, uint64_t unit)
{
    return ((const HalvesPlan *)plan)->units[unit].seconds;
}

const Engine ktour_halves = {.name = "sweep",
                             .method = "in halves",
                             .field = "separator",
                             .plan = make_plan,
                             .cut = cut_plan,
                             .free = free_plan,
                             .summary = summarise,
                             .unit_seconds = unit_seconds,
                             .twin = make_twin,
                             .save = ktour_halves_save,
                             .load = ktour_halves_load,
                             .open = ktour_halves_open,
                             .close = ktour_halves_close,
                             .places = count_places,
                             .part_seconds = part_seconds,
                             .count_parts = ktour_halves_count_parts};
