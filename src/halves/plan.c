#include "halves/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "halves/order.h"
#include "halves/separator.h"
#include "sweep/survey.h"

/* A ledger's units are not cut below these. */
static const double SHORT_UNIT = 15, BRIEF_UNIT = 0.5;
/* A unit repeats the work before its last degree. A cut may multiply a unit's work by the first
 * figure if it is more than a worker's share, by the second for the sake of evenness, and by the
 * third for that of a ledger, which any number of ranks may take up. */
static const double PRICES[] = {2.2, 1.4, 1.1};
/* A unit gains by an order of its own, unless it has few pins or is too brief to look for one. */
static const double GAIN_OF_A_PIN = 0.14, IDLE_PINS = 5;
/* A lack of memory may multiply the whole by this. */
static const double HIGHEST_PRICE = 40;

enum {
    LEDGER_UNITS = 1000, /* the longest has at most that share of the work */
    UNITS_FOR_A_WORKER = 2,
    TABLE_BYTES_FOR_A_SECOND = 16 * MEBIBYTE,
    USUAL_TABLE_BYTES = 70 * MEBIBYTE,
    FIXED_BYTES = 3 * MEBIBYTE / 2
};

typedef struct {
    HalvesPlan *plan;
    double longest[LENGTH_OF(PRICES)]; /* seconds for a unit, unless a cut has that price */
    const Control *control;
    ktour_error *error;
} Cutter;

ktour_status ktour_halves_begin(const Term *term, HalvesPlan **plan, ktour_error *error)
{
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return OUT_OF_MEMORY(error);
    (*plan)->memory = HUGE_VAL;
    return ktour_network_init(&(*plan)->network, term, error);
}

void ktour_halves_free(void *untyped)
{
    HalvesPlan *plan = untyped;
    if (plan)
        free(plan->units);
    free(plan);
}

ktour_status ktour_halves_add_unit(HalvesPlan *plan, const HalvesUnit *unit, ktour_error *error)
{
    if (plan->unit_count == plan->unit_capacity) {
        HalvesUnit *units = realloc(plan->units, (2 * plan->unit_count + 1) * sizeof *units);
        if (!units)
            return OUT_OF_MEMORY(error);
        plan->units = units;
        plan->unit_capacity = 2 * plan->unit_count + 1;
    }
    plan->units[plan->unit_count++] = *unit;
    return KTOUR_OK;
}

bool ktour_halves_could_count(const Bisection *bisection, const Degrees *degrees)
{
    Rules rules;
    ktour_rules_init(&rules, bisection);
    const Bisection pinned = ktour_pinned(bisection, degrees);
    return ktour_could_count(bisection, &rules, &pinned.pins);
}

static Forecast forecast_unit(const HalvesPlan *plan, const Degrees *degrees)
{
    Rules rules;
    ktour_rules_init(&rules, &plan->bisection);
    const Bisection pinned = ktour_pinned(&plan->bisection, degrees);
    return ktour_forecast(&pinned, &rules);
}

static double fixed_bytes(const Forecast *forecast)
{
    return forecast->table_bytes + FIXED_BYTES;
}

static ktour_status refuse_for_memory(const HalvesPlan *plan, ktour_error *error)
{
    return REFUSE(error, CAUSE_MEMORY,
                  "the sweep needs about %s of memory, and cannot be split to fit in %s",
                  ktour_bytes_text(fixed_bytes(&plan->whole) + plan->whole.bytes).text,
                  ktour_bytes_text(plan->memory).text);
}

HalvesUnit ktour_halves_unit(const HalvesPlan *plan, const Degrees *degrees)
{
    const Forecast forecast = forecast_unit(plan, degrees);
    const double room = plan->memory - fixed_bytes(&forecast);
    const double gain = 1 + GAIN_OF_A_PIN * fmax(degrees->length - IDLE_PINS, 0) *
                                forecast.seconds / (forecast.seconds + BRIEF_UNIT);
    return (HalvesUnit){*degrees,
                        forecast.table_seconds +
                            forecast.seconds / gain * ktour_crowding(&forecast, room),
                        fixed_bytes(&forecast) + fmin(forecast.bytes, room)};
}

/* Returns how many parts there are, the one with degree 1 first. */
static uint32_t list_parts(const HalvesPlan *plan, const HalvesUnit *unit, HalvesUnit parts[3])
{
    uint8_t separator[MAX_SEPARATOR];
    uint32_t count = 0;
    if (unit->degrees.length == ktour_separator_of(&plan->bisection, separator))
        return 0;
    for (uint32_t turn = 1; turn <= 3; turn++) {
        Degrees degrees = unit->degrees;
        degrees.degrees[degrees.length++] = (uint8_t)(turn % 3);
        if (!ktour_halves_could_count(&plan->bisection, &degrees))
            continue;
        parts[count++] = ktour_halves_unit(plan, &degrees);
    }
    return count;
}

/* The parts' own estimates are too rough to show that a cut repeats next to nothing. */
static bool repays_cut(const Cutter *cutter, const HalvesUnit *unit, const HalvesUnit *parts,
                       uint32_t count, double price)
{
    const Forecast forecast = forecast_unit(cutter->plan, &unit->degrees);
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
        return sweep_stopped(cutter->error);
    HalvesUnit parts[3];
    size_t need = 0;
    while (need < LENGTH_OF(PRICES) && unit->seconds <= cutter->longest[need])
        need++;
    const uint32_t count = need < LENGTH_OF(PRICES) ? list_parts(plan, unit, parts) : 0;
    if (count > 0 && repays_cut(cutter, unit, parts, count, PRICES[need])) {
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

static ktour_status cut_whole(Cutter *cutter, uint32_t shards)
{
    HalvesPlan *plan = cutter->plan;
    plan->unit_count = 0;
    const HalvesUnit whole = ktour_halves_unit(plan, &(Degrees){0});
    TRY(add_in_parts(cutter, &whole));
    number_units(plan, shards);
    return KTOUR_OK;
}

ktour_status ktour_halves_cut(void *untyped, const Sharing *sharing, Control *control,
                              ktour_error *error)
{
    HalvesPlan *plan = untyped;
    const uint32_t workers = sharing->for_ledger ? sharing->shards : sharing->ranks;
    if (!sharing->for_ledger && workers == 1)
        return KTOUR_OK;
    const double seconds = ktour_halves_cost(plan).seconds;
    const double in_all = seconds / fmax(sharing->share, 1e-9);
    const double share = workers > 1 ? in_all / workers : HUGE_VAL;
    const double for_ledger =
        fmax(in_all / LEDGER_UNITS, fmin(SHORT_UNIT, fmax(in_all / 16, BRIEF_UNIT)));
    /* Units that would be too many are made longer. */
    for (double least = seconds / MAX_HALVES_UNITS * 8;; least *= 2) {
        Cutter cutter = {plan,
                         {fmax(share, least), fmax(share / UNITS_FOR_A_WORKER, least),
                          sharing->for_ledger ? fmax(for_ledger, least) : HUGE_VAL},
                         control,
                         error};
        const ktour_status status = cut_whole(&cutter, sharing->shards);
        if (status != KTOUR_BAD_INPUT || least > seconds)
            return status;
    }
}

static ktour_status make_plan(HalvesPlan *plan, const PlanLimits *limits, Control *control,
                              ktour_error *error)
{
    const HalvesPlan *checked = limits->check;
    TRY(ktour_choose_bisection(&plan->network, limits, checked ? &checked->bisection : NULL,
                               control, &plan->bisection, error));
    plan->has_new_separator =
        checked && !ktour_have_like_separators(&plan->bisection, &checked->bisection);
    plan->memory = (double)limits->memory;
    plan->whole = ktour_forecast(&plan->bisection, NULL);
    if (plan->whole.seconds > limits->patience)
        return REFUSE(error, CAUSE_TOO_SLOW,
                      "the sweep would take about %.3g core-seconds, over %.3g",
                      plan->whole.seconds, limits->patience);
    const HalvesUnit whole = ktour_halves_unit(plan, &(Degrees){0});
    if (fixed_bytes(&plan->whole) > plan->memory ||
        whole.seconds > HIGHEST_PRICE * plan->whole.seconds)
        return refuse_for_memory(plan, error);
    if (is_too_wide(&plan->whole))
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "the board is too wide to sweep: a frontier may have %d path ends",
                      2 * MAX_PAIRS);
    return ktour_halves_add_unit(plan, &whole, error);
}

ktour_status ktour_halves_plan(const Term *term, const PlanLimits *limits, Control *control,
                               void **untyped, ktour_error *error)
{
    HalvesPlan *plan;
    ktour_status status = ktour_halves_begin(term, &plan, error);
    if (status == KTOUR_OK)
        status = make_plan(plan, limits, control, error);
    if (status != KTOUR_OK)
        ktour_halves_free(plan);
    *untyped = status == KTOUR_OK ? plan : NULL;
    return status;
}

ktour_status ktour_halves_twin(const void *untyped, const Term *term, void **made,
                               ktour_error *error)
{
    const HalvesPlan *plan = untyped;
    HalvesPlan *twin;
    ktour_status status = ktour_halves_begin(term, &twin, error);
    if (status == KTOUR_OK) {
        twin->bisection = plan->bisection;
        twin->bisection.network = &twin->network;
        twin->whole = plan->whole;
        twin->is_twin = true;
    }
    for (uint32_t i = 0; status == KTOUR_OK && i < plan->unit_count; i++)
        status = ktour_halves_add_unit(twin, &plan->units[i], error);
    if (status != KTOUR_OK)
        ktour_halves_free(twin);
    *made = status == KTOUR_OK ? twin : NULL;
    return status;
}

/* The memory may be one for which no plan would be made, and where the model has no meaning. */
void ktour_halves_allow_for_memory(void *untyped, uint64_t memory)
{
    HalvesPlan *plan = untyped;
    plan->memory = (double)memory;
    for (HalvesUnit *unit = plan->units; unit < plan->units + plan->unit_count; unit++)
        if (unit->bytes > plan->memory)
            unit->seconds = fmin(ktour_halves_unit(plan, &unit->degrees).seconds,
                                 HIGHEST_PRICE * unit->seconds);
}

Cost ktour_halves_cost(const void *untyped)
{
    const HalvesPlan *plan = untyped;
    Cost cost = {.units = plan->unit_count,
                 .plan_bytes = sizeof *plan + plan->unit_capacity * sizeof(HalvesUnit)};
    for (const HalvesUnit *unit = plan->units; unit < plan->units + plan->unit_count; unit++) {
        cost.seconds += unit->seconds;
        cost.counter_bytes = fmax(cost.counter_bytes, unit->bytes);
    }
    /* As far as there is room, the tables for splices and the join grow with the work, and a
     * stage's working space with its table. */
    cost.counter_bytes += plan->whole.table_bytes / 2 +
                          fmin(TABLE_BYTES_FOR_A_SECOND * cost.seconds, USUAL_TABLE_BYTES);
    return cost;
}
