/* Choosing an engine for each term. All choices rest on nominal times, so that every machine makes
 * the same ones. */
#include "count/plan.h"

#include <math.h>

#include "backtrack/bits.h"
#include "base/duration.h"
#include "base/memory.h"
#include "sweep/multigraph.h"

/* A search this short is over before a sweep is planned, and a plain sweep before halves are. */
static const double BRIEF_SEARCH = 0.002, BRIEF_SWEEP = 0.5, BRIEF_LONG_SWEEP = 10;
/* What a look at the plain sweep may cost, before it is known to be needed. */
static const double GLANCE = 0.025;
/* What the halves' orders may take together, so that an estimate comes soon. Units improve on them.
 */
static const double PLANNING_SECONDS = 1.6;

/* The best engine so far for a part, which holds its plan. */
typedef struct {
    Part *part;
    const Part *first; /* that this one is to check, or NULL */
    const Strategy *strategy;
    Control *control;
    double patience;     /* a later engine must be faster than this */
    ktour_error refusal; /* the most telling of the sweeps' */
    bool may_search;
    double effort; /* for the halves */
} Contest;

static const Engine *search_for(const Term *term)
{
    return is_selective_term(term) ? &ktour_solver : &ktour_backtracker;
}

/* The symmetric tours that only classes need are swept, whatever the engine. */
static bool is_for_searching(const Term *term)
{
    return term->symmetry == IDENTITY || term->problem->symmetry != IDENTITY;
}

static uint32_t processes_of(const Strategy *strategy)
{
    return strategy->sharing.for_ledger ? strategy->sharing.shards : strategy->sharing.ranks;
}

/* How long the workers would take, which a unit that is too long makes worse. */
static double effective_seconds(const Strategy *strategy, Cost cost)
{
    return fmax(cost.seconds, processes_of(strategy) * cost.longest_seconds);
}

static void note_refusal(Contest *contest, const ktour_error *refusal)
{
    if (!contest->refusal.message[0] || cause_of(&contest->refusal) != CAUSE_MEMORY)
        if (!contest->refusal.message[0] || cause_of(refusal) != CAUSE_OTHER)
            contest->refusal = *refusal;
}

/* Gives the part to the engine if that is the fastest so far. A refusal is no failure. */
static ktour_status enter(Contest *contest, const Engine *engine, double effort, ktour_error *error)
{
    Part *part = contest->part;
    const Part *first = contest->first;
    const PlanLimits limits = {contest->strategy->memory, contest->patience, effort,
                               first && first->engine == engine ? first->plan : NULL,
                               processes_of(contest->strategy)};
    void *plan;
    const ktour_status status = engine->plan(&part->term, &limits, contest->control, &plan, error);
    if (status == KTOUR_BAD_INPUT && engine != search_for(&part->term))
        note_refusal(contest, error);
    if (status != KTOUR_OK)
        return status == KTOUR_BAD_INPUT ? KTOUR_OK : status;
    const double seconds = effective_seconds(contest->strategy, engine->cost(plan));
    if (part->engine && seconds >= contest->patience) {
        engine->free(plan);
        return KTOUR_OK;
    }
    if (part->engine)
        part->engine->free(part->plan);
    part->engine = engine;
    part->plan = plan;
    contest->patience = seconds;
    return KTOUR_OK;
}

/* With few moves, or many squares fixed, a search may beat a sweep on a board of any size. The
 * solver's probes are too rough to tell. */
static bool is_sparse(const Term *term)
{
    const Graph *graph = term->graph;
    return !is_selective_term(term) &&
           (graph->first_neighbour[graph->size] < 5 * graph->size || term->prefix_length > 2);
}

/* Whether the best so far leaves anything to gain from planning that takes some time. */
static bool is_open(const Contest *contest, double brief_seconds)
{
    return !contest->part->engine || contest->patience > brief_seconds;
}

static ktour_status enter_search(Contest *contest, ktour_error *error)
{
    if (!contest->may_search)
        return KTOUR_OK;
    contest->may_search = false;
    return enter(contest, search_for(&contest->part->term), INFINITY, error);
}

/* Planning takes time, so the engines enter in the order in which they are likely to settle it. The
 * plain sweep suits small boards and long ones; on a large squat one it first gets only a glance.
 */
static ktour_status hold_contest(Contest *contest, ktour_error *error)
{
    const Part *part = contest->part;
    const Graph *graph = part->term.graph;
    if (graph->size <= (is_sparse(&part->term) ? 64 : 48))
        TRY(enter_search(contest, error));
    contest->patience = fmin(contest->patience, contest->strategy->patience);
    if (!is_open(contest, BRIEF_SEARCH))
        return KTOUR_OK;
    const bool is_squat = graph->size < 3 * graph->breadth * graph->breadth / 2;
    const bool gets_glance = is_squat && graph->breadth >= 8;
    TRY(enter(contest, &ktour_plain_sweep, gets_glance ? GLANCE : (double)INFINITY, error));
    const bool was_cut_short = gets_glance && cause_of(&contest->refusal) == CAUSE_TOO_SLOW;
    if (is_sparse(&part->term) && is_open(contest, BRIEF_SWEEP / 10))
        TRY(enter_search(contest, error));
    if (is_open(contest, is_squat ? BRIEF_SWEEP : BRIEF_LONG_SWEEP) ||
        (part->engine == &ktour_plain_sweep && processes_of(contest->strategy) > 1))
        TRY(enter(contest, &ktour_halves, contest->effort, error));
    if (was_cut_short && (part->engine != &ktour_halves || !is_open(contest, BRIEF_SWEEP)))
        TRY(enter(contest, &ktour_plain_sweep, INFINITY, error));
    return part->engine ? KTOUR_OK : enter_search(contest, error);
}

/* The terms with the same symmetry, which are about as much work. */
static uint32_t count_peers(const Plan *plan, const Term *term)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->part_count; i++)
        count += plan->parts[i]->term.symmetry == term->symmetry;
    return count;
}

static ktour_status choose_engine(Plan *plan, Part *part, const Strategy *strategy,
                                  Control *control, ktour_error *error)
{
    const Term *term = &part->term;
    const bool may_backtrack = is_for_searching(term) && strategy->engine != ENGINE_SWEEP;
    if (term->second != IDENTITY ||
        (may_backtrack && (strategy->engine == ENGINE_BACKTRACK || strategy->sharing.has_depth ||
                           !ktour_can_sweep(term)))) {
        part->engine = search_for(term);
        return part->engine->plan(&part->term, &(PlanLimits){0}, control, &part->plan, error);
    }
    Contest contest = {part,
                       NULL,
                       strategy,
                       control,
                       strategy->patience,
                       {""},
                       may_backtrack,
                       PLANNING_SECONDS / count_peers(plan, term)};
    TRY(hold_contest(&contest, error));
    if (part->engine == search_for(term) && ktour_part_seconds(part) > HOUR &&
        cause_of(&contest.refusal) == CAUSE_MEMORY)
        plan->why_no_sweep = contest.refusal;
    if (part->engine)
        return KTOUR_OK;
    *error = contest.refusal;
    if (!may_backtrack || is_selective_term(term))
        return KTOUR_BAD_INPUT;
    return REFUSE(
        error, cause_of(&contest.refusal) == CAUSE_MEMORY ? CAUSE_MEMORY : CAUSE_NO_ENGINE,
        "%s, and backtracking takes up to %d squares", contest.refusal.message, MAX_VERTICES);
}

static ktour_status stopped(ktour_error *error)
{
    return FAIL(error, KTOUR_INCOMPLETE, "stopped while planning");
}

/* A count by start has a plan for each start, and those add up. */
static ktour_status make_room(const Part *part, const Strategy *strategy, uint64_t *held,
                              ktour_error *error)
{
    if (part->engine->shed && *held + ktour_part_bytes(part) > strategy->room / 8)
        part->engine->shed(part->plan);
    *held += ktour_part_bytes(part);
    if (*held > strategy->room)
        return REFUSE(error, CAUSE_MEMORY, "too little memory: the plan alone needs more than %s",
                      ktour_bytes_text((double)strategy->room).text);
    return KTOUR_OK;
}

ktour_status ktour_plan_engines(Plan *plan, const Strategy *strategy, Control *control,
                                ktour_error *error)
{
    double seconds = 0;
    uint64_t held = plan->graph.bytes;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        if (should_stop(control))
            return stopped(error);
        TRY(choose_engine(plan, plan->parts[i], strategy, control, error));
        TRY(make_room(plan->parts[i], strategy, &held, error));
        seconds += ktour_part_seconds(plan->parts[i]);
        if (seconds > strategy->patience)
            return REFUSE(error, CAUSE_HOPELESS, "this count is hopeless");
    }
    return KTOUR_OK;
}

/* The most independent engine that takes at most ten times as long, or the time allowed; else the
 * same one, going another way. */
static ktour_status choose_check(Part *part, const Part *first, const Strategy *strategy,
                                 Control *control, ktour_error *error)
{
    const Engine *const engines[] = {search_for(&part->term), &ktour_plain_sweep, &ktour_halves};
    const double affordable = fmax(10 * ktour_part_seconds(first), strategy->recount_seconds);
    Contest contest = {part, first, strategy, control, affordable, {""}, false, INFINITY};
    for (size_t i = !is_for_searching(&part->term); i < LENGTH_OF(engines) && !part->engine; i++) {
        contest.patience = affordable;
        if (engines[i] != first->engine)
            TRY(enter(&contest, engines[i], affordable / 100 + GLANCE, error));
        if (part->engine && ktour_part_seconds(part) > affordable) {
            part->engine->free(part->plan);
            part->engine = NULL;
        }
    }
    if (part->engine)
        return KTOUR_OK;
    part->engine = first->engine;
    const PlanLimits limits = {strategy->memory, INFINITY, INFINITY, first->plan,
                               processes_of(strategy)};
    return part->engine->plan(&part->term, &limits, control, &part->plan, error);
}

ktour_status ktour_plan_check(Plan *plan, const Part *first, bool keeps_units,
                              const Strategy *strategy, Control *control, ktour_error *error)
{
    if (plan->part_count == 0)
        TRY(ktour_plan_graph(plan, error));
    /* The first plan is taken to hold as much as this one. */
    uint64_t held = 2 * plan->graph.bytes + ktour_part_bytes(first);
    for (uint32_t i = 0; i < plan->part_count; i++)
        held += 2 * ktour_part_bytes(plan->parts[i]);
    TRY(ktour_plan_add(plan, first->term.kind, first->start, first->term.symmetry,
                       first->term.second, error));
    Part *part = plan->parts[plan->part_count - 1];
    if (keeps_units) {
        part->engine = first->engine;
        return part->engine->twin(first->plan, &part->term, &part->plan, error);
    }
    TRY(choose_check(part, first, strategy, control, error));
    TRY(make_room(part, strategy, &held, error));
    Sharing sharing = strategy->sharing;
    sharing.share = 1;
    return part->engine->cut(part->plan, &sharing, control, error);
}

ktour_status ktour_plan_cut(Plan *plan, const Strategy *strategy, Control *control,
                            ktour_error *error)
{
    const double seconds = ktour_plan_seconds(plan) + 1e-12;
    Sharing sharing = strategy->sharing;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        Part *part = plan->parts[i];
        sharing.share = ktour_part_seconds(part) / seconds;
        if (should_stop(control))
            return stopped(error);
        TRY(part->engine->cut(part->plan, &sharing, control, error));
    }
    return ktour_plan_number_units(plan, error);
}
