/* Counting a unit: each remainder gets an order and tables, and is divided if it does not fit. */
#include "halves/descent.h"

#include <math.h>
#include <string.h>

#include "halves/order.h"

/* An order is not tried if it needs so many times its room. */
static const double HOPELESS = 1.15;

/* What a forecast may have for the states and the tables. */
static double room_of(const Descent *descent)
{
    return SAFE_SHARE * (double)descent->budget.limit *
           fmax(fmin(descent->overrating, descent->most_overrating), 1);
}

/* A needless pin adds half to the work, so forecasts are corrected by what remainders really took.
 * Working space only grows, so what is in use after a large one is at least its peak. */
static bool descend_and_compare(Descent *descent)
{
    const Remainder *remainder = under_way(&descent->stack);
    const bool is_whole = remainder->cursor.length == 0 && remainder->slices.count == 0;
    const double foreseen = descent->forecast.table_bytes + descent->forecast.bytes;
    const Budget *budget = &descent->budget;
    const bool fits = ktour_descend(descent);
    if (!fits)
        descent->most_overrating =
            fmin(descent->most_overrating, foreseen / (double)budget->limit / HOPELESS);
    else if (is_whole && under_way(&descent->stack)->end.length == 0 &&
             budget->used > budget->limit / 4)
        descent->overrating = fmax(descent->overrating, foreseen / (double)budget->used / HOPELESS);
    return fits;
}

/* Gives the tree the remainder's pins and order. */
static Outcome take_up(Descent *descent, Remainder *remainder)
{
    Tree *tree = &descent->tree;
    Bisection bisection = tree->bisection;
    bisection.pins = remainder->pins;
    memcpy(bisection.order, remainder->order, sizeof bisection.order);
    const Resources resources = {tree->threads, (uint64_t)room_of(descent),
                                 .control = tree->control};
    if (!remainder->has_own_order &&
        !ktour_reorder(&bisection, &tree->rules, &resources, descent->plan->is_twin)) {
        descent->budget.system_refused = true;
        return NO_ROOM;
    }
    if (should_stop(tree->control))
        return STOPPED;
    memcpy(remainder->order, bisection.order, sizeof bisection.order);
    remainder->has_own_order = true;
    descent->has_tables &= memcmp(&bisection.pins, &tree->bisection.pins, sizeof(Pins)) == 0 &&
                           memcmp(bisection.order, tree->bisection.order, MAX_NETWORK) == 0;
    tree->bisection = bisection;
    tree->depth = ktour_separator_of(&bisection, tree->separator);
    memcpy(remainder->free_vertices, tree->separator, sizeof tree->separator);
    return DONE;
}

/* The pool keeps its pages from one remainder to the next, unless the tables need their room. One
 * thread needs less of it than two. */
static Outcome make_tables(Descent *descent)
{
    Tree *tree = &descent->tree;
    Outcome outcome = descent->has_tables ? DONE : NO_ROOM;
    for (uint32_t attempt = 0; outcome == NO_ROOM && attempt < 2; attempt++) {
        if (attempt > 0)
            ktour_descent_trim(descent);
        descent->budget.system_refused = false;
        ktour_tables_free(tree->tables, &descent->budget);
        outcome = ktour_tables_build(tree->tables, &tree->bisection, &descent->budget,
                                     attempt ? 1 : tree->threads, tree->control);
    }
    descent->has_tables = outcome == DONE;
    return outcome;
}

/* Counts the remainder under way, unless it is foreseen not to fit before much of it is counted. */
static Outcome try_remainder(Descent *descent)
{
    Tree *tree = &descent->tree;
    Remainder *remainder = under_way(&descent->stack);
    /* Work that was in vain is no progress, so this may be less than it was. */
    tree->control->done = 1 - ktour_stack_left(&descent->stack, descent->stack.count);
    tree->most_done = 1 - ktour_stack_left(&descent->stack, descent->stack.count - 1);
    tree->largest_states = 0;
    if (!ktour_could_count(&descent->plan->bisection, &tree->rules, &remainder->pins)) {
        ktour_stack_finish(&descent->stack, &(Degrees){0}, NULL);
        return DONE;
    }
    Outcome outcome = take_up(descent, remainder);
    if (outcome != DONE)
        return outcome;
    const Forecast forecast = descent->forecast = ktour_forecast(&tree->bisection, &tree->rules);
    const double early_bytes = fmax(forecast.bytes_at[0], forecast.bytes_at[1]);
    if (tree->depth > 0 && forecast.table_bytes + early_bytes > HOPELESS * room_of(descent))
        return NO_ROOM;
    outcome = make_tables(descent);
    if (outcome != DONE || descend_and_compare(descent))
        return outcome;
    return tree->is_too_wide ? TOO_WIDE : NO_ROOM;
}

/* A pin makes all layers smaller and a slice only a few, so slices are the last resort. */
static bool divide_remainder(Descent *descent)
{
    const Tree *tree = &descent->tree;
    const Slice lower = tree->lower_slice;
    if (under_way(&descent->stack)->cursor.length > 0) {
        ktour_stack_set_apart(&descent->stack);
    } else if (tree->depth > 0) {
        ktour_stack_pin(&descent->stack,
                        ktour_choose_pin(&tree->bisection, &tree->rules, room_of(descent)));
    } else {
        return tree->largest_states > 0 &&
               ktour_stack_slice(&descent->stack, lower,
                                 tree->tables[lower.half].stages[lower.stage].target_count);
    }
    return true;
}

static Outcome run_remainders(Descent *descent)
{
    Outcome outcome = DONE;
    while (outcome == DONE && descent->stack.count > 0) {
        outcome = try_remainder(descent);
        if (outcome == DONE)
            descent->stack.count--;
        else if (should_stop(descent->tree.control))
            outcome = STOPPED;
        else if (outcome == NO_ROOM && !descent->budget.system_refused && divide_remainder(descent))
            outcome = DONE;
        if (outcome != DONE || descent->stack.count == 0 || descent->stack.sink->wants_counts)
            ktour_stack_hand_in(&descent->stack);
        if (outcome == DONE && descent->stack.count > 1 && descent->stack.sink->price > 0)
            ktour_stack_cede_waiting(&descent->stack);
    }
    return outcome;
}

ktour_status ktour_halves_count_parts(void *counter, Subunit subunit, PartSink *sink, Error *error)
{
    Descent *descent = counter;
    const HalvesPlan *plan = descent->plan;
    const Bisection unit = ktour_pinned(&plan->bisection, &plan->units[subunit.unit].degrees);
    ktour_stack_begin(&descent->stack, &unit, subunit.pins, sink);
    descent->job_bytes = (double)budget_left(&descent->budget) + (double)descent->pool.bytes;
    descent->job_bytes /= 8.0 * descent->tree.threads;
    const Outcome outcome = run_remainders(descent);
    if (outcome == TOO_WIDE)
        return REFUSE(error, CAUSE_TOO_WIDE, "the plan's order is too wide to sweep");
    if (outcome == NO_ROOM)
        return ktour_refuse_for_memory(&descent->budget, 0, error);
    return outcome == DONE ? KTOUR_OK : was_stopped(error);
}
