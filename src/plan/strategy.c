/* Choosing an engine for each term. All choices rest on nominal times, so that every machine makes
 * the same ones. */
#include "plan/planner.h"

#include <math.h>

#include "base/memory.h"
#include "graph/multigraph.h"
#include "plan/terms.h"

/* A search this short is over before a sweep is planned, and a plain sweep before halves are. */
static const double BRIEF_SEARCH = 0.002, BRIEF_SWEEP = 0.5, BRIEF_LONG_SWEEP = 10;
/* What a look at the plain sweep may cost, before it is known to be needed. */
static const double GLANCE = 0.025;
/* What the halves' orders may take together, so that an estimate comes soon. Units improve on them.
 */
static const double PLANNING_SECONDS = 1.6;
/* About what the program itself takes of a limit. */
static const uint64_t PROGRAM_BYTES = 21 * MEBIBYTE / 4;

/* The search for the best engine for a part, which holds the plan of the best so far. */
typedef struct {
    Part *part;
    const Part *first; /* that this one is to check, or NULL */
    const Settings *settings;
    PlanLimits limits; /* for the next engine, which must be faster than those before */
    bool may_search;
    Error refusal, search_refusal; /* the most telling of the sweeps', and the search's */
} Contest;

static const Engine *search_for(const Term *term)
{
    return term_needs_solver(term) ? &ktour_solver : &ktour_backtracker;
}

/* The symmetric tours that only classes need are swept, whatever the engine. */
static bool is_for_searching(const Term *term)
{
    return term->symmetry == IDENTITY || term->problem->symmetry != IDENTITY;
}

/* And these are searched, whatever the engine. */
static bool is_never_swept(const Term *term)
{
    return term->second != IDENTITY ||
           (term->symmetry != IDENTITY && !term->has_clues && !ktour_marks_join_orbits(term));
}

/* Nodes differ, and the plan in a ledger must not: it goes by the stated limit or a fixed one. A
 * rank with less does its units in pieces. */
uint64_t ktour_unit_memory(const Settings *settings, bool tight)
{
    if (!plans_for_ledger(settings))
        return settings->resources.memory;
    const uint64_t limit = settings->stated_memory ? settings->stated_memory : LEDGER_MEMORY;
    if (tight && limit > PROGRAM_BYTES)
        return limit - PROGRAM_BYTES;
    return limit > 12 * MEBIBYTE ? limit / 16 * 15 - 7 * MEBIBYTE : limit / 3;
}

/* `held` is what the plan takes so far. A count by start has a part for each start, and those add
 * up. */
static PlanLimits limits_of(const Settings *settings, uint64_t held)
{
    const uint64_t spare = settings->resources.memory / 8;
    return (PlanLimits){ktour_unit_memory(settings, false),
                        settings->most_seconds,
                        INFINITY,
                        .processes = plans_for_ledger(settings) ? settings->shard.count
                                                                : 1 + settings->other_ranks,
                        .most_plan_bytes = held < spare ? spare - held : 1,
                        .threads = settings->resources.threads};
}

static void drop_engine(Part *part)
{
    if (part->engine)
        part->engine->free(part->plan);
    part->engine = NULL;
}

static bool tells_more(const Error *refusal, const Error *earlier)
{
    return !earlier->message[0] ||
           (earlier->cause != CAUSE_MEMORY && refusal->cause != CAUSE_OTHER);
}

/* Gives the part to the engine if that is the fastest so far. A refusal is no failure. */
static ktour_status enter(Contest *contest, const Engine *engine, double plan_seconds, Error *error)
{
    Part *part = contest->part;
    const Part *first = contest->first;
    PlanLimits *limits = &contest->limits;
    limits->most_plan_seconds = plan_seconds;
    limits->check = first && first->engine == engine ? first->plan : NULL;
    void *plan;
    const ktour_status status =
        engine->plan(&part->term, limits, contest->settings->resources.control, &plan, error);
    if (status == KTOUR_BAD_INPUT && engine == search_for(&part->term))
        contest->search_refusal = *error;
    else if (status == KTOUR_BAD_INPUT && tells_more(error, &contest->refusal))
        contest->refusal = *error;
    /* A unit that is too long keeps the other processes waiting. */
    const Summary summary = status == KTOUR_OK ? engine->summary(plan) : (Summary){0};
    const double seconds = fmax(summary.seconds, limits->processes * summary.longest_seconds);
    if (status != KTOUR_OK || (part->engine && seconds >= limits->most_count_seconds)) {
        engine->free(plan);
        return status == KTOUR_BAD_INPUT ? KTOUR_OK : status;
    }
    drop_engine(part);
    part->engine = engine;
    part->plan = plan;
    limits->most_count_seconds = seconds;
    return KTOUR_OK;
}

/* With few moves, or many squares fixed, a search may beat a sweep on a board of any size. The
 * solver's probes are too rough to tell. */
static bool is_sparse(const Term *term)
{
    const Graph *graph = term->graph;
    return !term_needs_solver(term) &&
           (graph->first_neighbour[graph->size] < 5 * graph->size || term->prefix_length > 2);
}

/* Whether the best so far leaves anything to gain from planning that takes some time. */
static bool is_open(const Contest *contest, double brief_seconds)
{
    return !contest->part->engine || contest->limits.most_count_seconds > brief_seconds;
}

static ktour_status enter_search(Contest *contest, Error *error)
{
    if (!contest->may_search)
        return KTOUR_OK;
    contest->may_search = false;
    return enter(contest, search_for(&contest->part->term), INFINITY, error);
}

/* Planning takes time, so the engines enter in the order in which they are likely to settle it. The
 * plain sweep suits small boards and long ones; on a large squat one it first gets only a glance.
 */
static ktour_status hold_contest(Contest *contest, double seconds_for_halves, Error *error)
{
    const Part *part = contest->part;
    const Graph *graph = part->term.graph;
    if (graph->size <= (is_sparse(&part->term) ? 64 : 48))
        TRY(enter_search(contest, error));
    contest->limits.most_count_seconds =
        fmin(contest->limits.most_count_seconds, contest->settings->most_seconds);
    if (!is_open(contest, BRIEF_SEARCH))
        return KTOUR_OK;
    const bool is_squat = graph->size < 3 * graph->breadth * graph->breadth / 2;
    const bool gets_glance = is_squat && graph->breadth >= 8;
    TRY(enter(contest, &ktour_plain_sweep, gets_glance ? GLANCE : (double)INFINITY, error));
    const bool was_cut_short = gets_glance && contest->refusal.cause == CAUSE_TOO_SLOW;
    if (is_sparse(&part->term) && is_open(contest, BRIEF_SWEEP / 10))
        TRY(enter_search(contest, error));
    if (is_open(contest, is_squat ? BRIEF_SWEEP : BRIEF_LONG_SWEEP) ||
        (part->engine == &ktour_plain_sweep && contest->limits.processes > 1))
        TRY(enter(contest, &ktour_halves, seconds_for_halves, error));
    if (was_cut_short && (part->engine != &ktour_halves || !is_open(contest, BRIEF_SWEEP)))
        TRY(enter(contest, &ktour_plain_sweep, INFINITY, error));
    return part->engine ? KTOUR_OK : enter_search(contest, error);
}

/* The terms with the same symmetry, which are about as much work. */
static uint32_t count_peers(const Parts *parts, const Term *term)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts->count; i++)
        count += parts->at[i]->term.symmetry == term->symmetry;
    return count;
}

static ktour_status choose_engine(Section *section, Part *part, const Settings *settings,
                                  PlanLimits limits, Error *error)
{
    const Term *term = &part->term;
    const bool may_search = is_for_searching(term) && settings->engine != ENGINE_SWEEP;
    if (is_never_swept(term) || (may_search && (settings->engine == ENGINE_BACKTRACK ||
                                                settings->has_depth || !ktour_can_sweep(term)))) {
        part->engine = search_for(term);
        return part->engine->plan(term, &limits, settings->resources.control, &part->plan, error);
    }
    Contest contest = {part, NULL, settings, limits, .may_search = may_search};
    TRY(hold_contest(&contest, PLANNING_SECONDS / count_peers(&section->parts, term), error));
    const bool lacks_memory = (!part->engine || part->engine == search_for(term)) &&
                              contest.refusal.cause == CAUSE_MEMORY;
    if (lacks_memory && ktour_unit_memory(settings, true) > limits.memory) {
        limits.memory = ktour_unit_memory(settings, true);
        drop_engine(part);
        return choose_engine(section, part, settings, limits, error);
    }
    if (part->engine == search_for(term) && summary_of(part).seconds > HOUR &&
        contest.refusal.cause != CAUSE_TOO_SLOW)
        section->why_no_sweep = ktour_text("%s", contest.refusal.message);
    if (part->engine)
        return KTOUR_OK;
    *error = contest.refusal;
    if (!contest.search_refusal.message[0])
        return KTOUR_BAD_INPUT;
    return REFUSE(error, lacks_memory ? CAUSE_MEMORY : CAUSE_NO_ENGINE, "%s; and %s",
                  contest.refusal.message, contest.search_refusal.message);
}

bool ktour_suits_choice(const Part *part, EngineChoice choice)
{
    return choice == ENGINE_AUTO || !is_for_searching(&part->term) || is_never_swept(&part->term) ||
           (part->engine == search_for(&part->term)) == (choice == ENGINE_BACKTRACK);
}

/* Gives the part a plan by the same engine that shares as little as it can with `first`. */
static ktour_status plan_other_way(Part *part, const void *first, PlanLimits limits,
                                   const Settings *settings, Error *error)
{
    limits.most_count_seconds = limits.most_plan_seconds = INFINITY;
    limits.check = first;
    return part->engine->plan(&part->term, &limits, settings->resources.control, &part->plan,
                              error);
}

ktour_status ktour_choose_engines(Section *section, const Settings *settings, Error *error)
{
    double seconds = 0;
    uint64_t held = section->graph.bytes;
    for (uint32_t i = 0; i < section->parts.count; i++) {
        Part *part = section->parts.at[i];
        TRY(heed_stop(settings->resources.control, error));
        TRY(choose_engine(section, part, settings, limits_of(settings, held), error));
        if (settings->sweeps_other_way && part->engine != search_for(&part->term)) {
            void *usual = part->plan;
            const ktour_status status =
                plan_other_way(part, usual, limits_of(settings, held), settings, error);
            part->engine->free(usual);
            TRY(status);
        }
        held += sizeof *part + summary_of(part).plan_bytes;
        TRY(ktour_check_room(held, settings->resources.memory, "the plan alone", error));
        seconds += summary_of(part).seconds;
        if (seconds > settings->most_seconds)
            return REFUSE(error, CAUSE_HOPELESS, "this count is hopeless");
    }
    return KTOUR_OK;
}

/* The most independent engine that takes at most ten times as long, or the time allowed; else the
 * same one, going another way. */
static ktour_status choose_check(Contest *contest, Error *error)
{
    Part *part = contest->part;
    const Part *first = contest->first;
    const Engine *const engines[] = {search_for(&part->term), &ktour_plain_sweep, &ktour_halves};
    const double affordable =
        fmax(10 * summary_of(first).seconds, contest->settings->recount_seconds);
    PlanLimits *limits = &contest->limits;
    for (size_t i = !is_for_searching(&part->term); i < LENGTH_OF(engines) && !part->engine; i++) {
        limits->most_count_seconds = affordable;
        if (engines[i] != first->engine)
            TRY(enter(contest, engines[i], affordable / 100 + GLANCE, error));
        if (summary_of(part).seconds > affordable)
            drop_engine(part);
    }
    if (part->engine)
        return KTOUR_OK;
    part->engine = first->engine;
    return plan_other_way(part, first->plan, *limits, contest->settings, error);
}

static ktour_status cut(Part *part, double share, const Settings *settings, Error *error)
{
    const Sharing sharing = {.share = share,
                             .for_ledger = plans_for_ledger(settings),
                             .shards = settings->shard.count,
                             .threads = threads_of_all_ranks(settings),
                             .has_depth = settings->has_depth,
                             .depth = settings->depth};
    Control *control = settings->resources.control;
    TRY(heed_stop(control, error));
    return part->engine->cut ? part->engine->cut(part->plan, &sharing, control, error) : KTOUR_OK;
}

ktour_status ktour_add_check(Section *section, const Part *first, bool keeps_units,
                             const Settings *settings, Error *error)
{
    const uint64_t room = settings->resources.memory;
    if (section->parts.count == 0)
        TRY(ktour_section_graph(section, &section->question.problem.board, room / 2,
                                settings->resources.control, error));
    /* The first plan is taken to hold as much as this one. */
    const uint64_t held =
        2 * (section->graph.bytes + ktour_bytes_of(&section->parts)) + summary_of(first).plan_bytes;
    const Term *term = &first->term;
    TRY(ktour_add_term(section, (TermKey){term->kind, first->start, term->symmetry, term->second},
                       error));
    Part *part = section->parts.at[section->parts.count - 1];
    if (keeps_units) {
        part->engine = first->engine;
        return part->engine->twin(first->plan, &part->term, room, &part->plan, error);
    }
    TRY(choose_check(&(Contest){part, first, settings, .limits = limits_of(settings, held)},
                     error));
    TRY(ktour_check_room(held + summary_of(part).plan_bytes, room, "the plan alone", error));
    return cut(part, 1, settings, error);
}

ktour_status ktour_plan_cut(Plan *plan, const Settings *settings, Error *error)
{
    const double seconds = ktour_seconds_of(&plan->parts) + 1e-12;
    for (Part **part = plan->parts.at; part < plan->parts.at + plan->parts.count; part++)
        TRY(cut(*part, summary_of(*part).seconds / seconds, settings, error));
    return ktour_plan_number_units(plan, error);
}
