#include "halves/counter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "halves/descent.h"
#include "halves/order.h"
#include "sweep/survey.h"

/* Of the memory, an order is chosen for the first share, and not tried if it needs the second times
 * that. */
static const double SAFE_SHARE = 0.9, HOPELESS = 1.15;

struct HalvesCounter {
    const HalvesPlan *plan;
    Descent descent;
    bool has_tables; /* for the tree's pins and order */
};

/* What the states and the tables may take, by a forecast that is often a little low. */
static double room_of(const Descent *descent)
{
    return SAFE_SHARE * (double)descent->budget.limit;
}

/* Gives the tree the errand's pins and order. */
static Outcome take_up(HalvesCounter *counter, Errand *errand)
{
    Descent *descent = &counter->descent;
    Tree *tree = &descent->tree;
    Bisection bisection = tree->bisection;
    bisection.pins = errand->pins;
    memcpy(bisection.order, errand->order, sizeof bisection.order);
    const Resources resources = {tree->threads, (uint64_t)room_of(descent),
                                 .control = tree->control};
    if (!errand->has_own_order &&
        !ktour_reorder(&bisection, &tree->rules, &resources, counter->plan->is_twin)) {
        descent->budget.system_refused = true;
        return NO_ROOM;
    }
    if (should_stop(tree->control))
        return STOPPED;
    memcpy(errand->order, bisection.order, sizeof bisection.order);
    errand->has_own_order = true;
    counter->has_tables &= memcmp(&bisection.pins, &tree->bisection.pins, sizeof(Pins)) == 0 &&
                           memcmp(bisection.order, tree->bisection.order, MAX_NETWORK) == 0;
    tree->bisection = bisection;
    tree->depth = ktour_separator_of(&bisection, tree->separator);
    return DONE;
}

/* The pool keeps its pages from errand to errand, unless the tables need their room. One
 * thread needs less of it than two. */
static Outcome make_tables(HalvesCounter *counter)
{
    Descent *descent = &counter->descent;
    Tree *tree = &descent->tree;
    Outcome outcome = counter->has_tables ? DONE : NO_ROOM;
    for (uint32_t attempt = 0; outcome == NO_ROOM && attempt < 2; attempt++) {
        if (attempt > 0)
            ktour_descent_trim(descent);
        descent->budget.system_refused = false;
        ktour_tables_free(tree->tables, &descent->budget);
        outcome = ktour_tables_build(tree->tables, &tree->bisection, &descent->budget,
                                     attempt ? 1 : tree->threads, tree->control);
    }
    counter->has_tables = outcome == DONE;
    return outcome;
}

/* Counts the last errand, unless it is foreseen not to fit before much of it is counted. */
static Outcome try_errand(HalvesCounter *counter)
{
    Descent *descent = &counter->descent;
    Tree *tree = &descent->tree;
    Errand *errand = descent->errand = &descent->agenda.errands[descent->agenda.count - 1];
    /* Work that was in vain is no progress, so this may be less than it was. */
    tree->control->done = 1 - ktour_agenda_left(&descent->agenda, descent->agenda.count);
    tree->most_done = 1 - ktour_agenda_left(&descent->agenda, descent->agenda.count - 1);
    tree->largest_states = 0;
    if (!ktour_could_count(&counter->plan->bisection, &tree->rules, &errand->pins))
        return DONE;
    Outcome outcome = take_up(counter, errand);
    if (outcome != DONE)
        return outcome;
    const Forecast forecast = ktour_forecast(&tree->bisection, &tree->rules);
    const double early_bytes = fmax(forecast.bytes_at[0], forecast.bytes_at[1]);
    if (tree->depth > 0 && forecast.table_bytes + early_bytes > HOPELESS * room_of(descent))
        return NO_ROOM;
    outcome = make_tables(counter);
    if (outcome != DONE || ktour_descend(descent, &forecast))
        return outcome;
    return tree->is_too_wide ? TOO_WIDE : NO_ROOM;
}

/* A pin makes all layers smaller and a slice only a few, so slices are the last resort. */
static bool divide_errand(Descent *descent)
{
    const Tree *tree = &descent->tree;
    const Slice lower = tree->lower_slice;
    if (descent->errand->cursor.length > 0) {
        ktour_agenda_set_apart(&descent->agenda, tree->separator);
    } else if (tree->depth > 0) {
        ktour_agenda_pin(&descent->agenda,
                         ktour_choose_pin(&tree->bisection, &tree->rules, room_of(descent)));
    } else {
        ktour_agenda_save(&descent->agenda, descent->checkpoint);
        return tree->largest_states > 0 &&
               ktour_agenda_slice(&descent->agenda, lower,
                                  tree->tables[lower.half].stages[lower.stage].target_count);
    }
    return true;
}

static Outcome run_errands(HalvesCounter *counter)
{
    Descent *descent = &counter->descent;
    Outcome outcome = DONE;
    while (outcome == DONE && descent->agenda.count > 0) {
        outcome = try_errand(counter);
        if (outcome == DONE)
            descent->agenda.count--;
        else if (should_stop(descent->tree.control))
            outcome = STOPPED;
        else if (outcome == NO_ROOM && !descent->budget.system_refused && divide_errand(descent))
            outcome = DONE;
        if (outcome == STOPPED || ktour_checkpoint_is_due(descent->checkpoint))
            ktour_agenda_save(&descent->agenda, descent->checkpoint);
    }
    return outcome;
}

static ktour_status explain_outcome(const Descent *descent, Outcome outcome, ktour_error *error)
{
    if (outcome == DONE)
        return KTOUR_OK;
    if (outcome == STOPPED)
        return sweep_stopped(error);
    if (outcome == TOO_WIDE)
        return REFUSE(error, CAUSE_TOO_WIDE, "the plan's order is too wide to sweep");
    if (descent->budget.system_refused)
        return OUT_OF_MEMORY(error);
    return REFUSE(error, CAUSE_MEMORY, "the sweep needs more than %s of memory",
                  ktour_bytes_text((double)descent->budget.limit).text);
}

ktour_status ktour_halves_count_pinned(HalvesCounter *counter, const Bisection *pinned, mpz_t count,
                                       ktour_error *error)
{
    Descent *descent = &counter->descent;
    ktour_descent_begin(descent, pinned);
    TRY(explain_outcome(descent, run_errands(counter), error));
    mpz_mul_ui(count, descent->agenda.total, pinned->network->factor);
    return KTOUR_OK;
}

ktour_status ktour_halves_count(void *untyped, uint64_t unit, mpz_t count, ktour_error *error)
{
    HalvesCounter *counter = untyped;
    const HalvesPlan *plan = counter->plan;
    const Bisection pinned = ktour_pinned(&plan->bisection, &plan->units[unit].degrees);
    return ktour_halves_count_pinned(counter, &pinned, count, error);
}

ktour_status ktour_halves_open(void *plan, const Resources *resources, void **counter,
                               ktour_error *error)
{
    HalvesCounter *made = *counter = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    made->plan = plan;
    const bool fits = ktour_descent_init(&made->descent, &made->plan->bisection,
                                         made->plan->whole.seconds, resources);
    return explain_outcome(&made->descent, fits ? DONE : NO_ROOM, error);
}

void ktour_halves_close(void *untyped)
{
    HalvesCounter *counter = untyped;
    if (counter)
        ktour_descent_free(&counter->descent);
    free(counter);
}
