/* The complete search as an engine, for the terms that only it takes. A unit is the tours that use
 * just some of a few moves: those whose bits are set in its number. */
#include "graph/engine.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "board/proof.h"
#include "solver/solver.h"

/* For each square, fitted to boards from 6x6 to 10x10. */
static const double SECONDS_PER_GUESS = 40e-9, SECONDS_PER_CLUED_GUESS = 300e-9;
/* Probes go on while they have taken less than this, and a twentieth of what they foresee. */
static const double MOST_PROBING_SECONDS = 0.3;

typedef struct {
    const Term *term;
    Problem problem;
    uint64_t seed;
    double seconds;
    SolverProbe cut; /* its moves make the units */
} SolverPlan;

typedef struct {
    const SolverPlan *plan;
    Solver *solver;
    Control *control;
} SolverCounter;

static ktour_status weigh(SolverPlan *plan, Solver *solver, Control *control, Error *error)
{
    const double squares = plan->term->graph->size;
    const double each =
        squares * (plan->term->has_clues ? SECONDS_PER_CLUED_GUESS : SECONDS_PER_GUESS);
    Random random = {1};
    double guesses = 0;
    for (uint32_t probes = 1;; probes++) {
        const SolverProbe probe = ktour_solver_probe(solver, &random);
        guesses += probe.guesses;
        plan->seconds = guesses / probes * each;
        if (probe.move_count > plan->cut.move_count)
            plan->cut = probe;
        const double spent = probes * squares * each;
        TRY(heed_stop(control, error));
        if (spent > MOST_PROBING_SECONDS || (probes >= 4 && spent > plan->seconds / 20))
            return KTOUR_OK;
    }
}

static ktour_status make_plan(const Term *term, const PlanLimits *limits, Control *control,
                              void **made, Error *error)
{
    enum {
        MOST_SQUARES = 4096
    };
    SolverPlan *plan = *made = calloc(1, sizeof *plan);
    if (!plan)
        return OUT_OF_MEMORY(error);
    plan->seed = limits->check != NULL;
    plan->term = term;
    plan->problem = problem_of_term(term);
    ktour_status status = ktour_rule_out(&plan->problem, error);
    if (status == KTOUR_NO || (status == KTOUR_OK && !term_needs_solver(term)))
        return FAIL(error, KTOUR_BAD_INPUT, "the solver has no use for such a term");
    TRY(status);
    TRY(ktour_check_puzzle_size(&plan->problem, error));
    if (term->graph->size > MOST_SQUARES)
        return REFUSE(error, CAUSE_TOO_WIDE, "a search for %s takes up to %d squares",
                      term->symmetry == IDENTITY ? "such tours" : "symmetric tours", MOST_SQUARES);
    Solver *solver;
    status = ktour_solver_new(&plan->problem, term->second, plan->seed, &solver, error);
    if (status == KTOUR_OK)
        status = weigh(plan, solver, control, error);
    ktour_solver_free(solver);
    return status;
}

/* Units differ much in size, so there are many for each worker; but few take under 10 ms. */
static ktour_status cut_plan(void *untyped, const Sharing *sharing, Control *control, Error *error)
{
    (void)control, (void)error;
    SolverPlan *plan = untyped;
    const double workers = sharing->for_ledger ? fmax(32, sharing->shards) : sharing->threads;
    const double units =
        fmax(plan->seconds / 2, workers > 1 ? fmin(128 * workers, plan->seconds / 0.01) : 1);
    uint32_t moves = 0;
    while (moves < plan->cut.move_count &&
           (sharing->has_depth ? moves < sharing->depth : (2U << moves) <= units))
        moves++;
    plan->cut.move_count = moves;
    return KTOUR_OK;
}

static Summary summarise(const void *untyped)
{
    const SolverPlan *plan = untyped;
    const double squares = plan->term->graph->size;
    return (Summary){.units = UINT64_C(1) << plan->cut.move_count,
                     .threading = COUNTER_FOR_EACH_THREAD,
                     .seconds = plan->seconds,
                     .counter_bytes = squares * (1024 + (plan->term->has_clues ? 16 * squares : 0)),
                     .plan_bytes = sizeof *plan,
                     .difference = "with the moves decided in another order"};
}

static double unit_seconds(const void *plan, uint64_t unit)
{
    (void)unit;
    return summarise(plan).seconds / (double)summarise(plan).units;
}

static ktour_status make_twin(const void *plan, const Term *term, uint64_t memory, void **made,
                              Error *error)
{
    (void)memory;
    const SolverPlan *first = plan;
    SolverPlan *twin = *made = malloc(sizeof *twin);
    if (!twin)
        return OUT_OF_MEMORY(error);
    *twin = (SolverPlan){term, problem_of_term(term), first->seed + 1, first->seconds, first->cut};
    return KTOUR_OK;
}

static json_t *save_plan(const void *untyped)
{
    const SolverPlan *plan = untyped;
    json_t *moves = json_array();
    for (const SquarePair *move = plan->cut.moves; move < plan->cut.moves + plan->cut.move_count;
         move++)
        moves = json_append(moves, json_pack("[ii]", (int)move->ends[0], (int)move->ends[1]));
    return json_pack("{so sb}", "moves", moves, "other_way", plan->seed != 0);
}

static bool load_move(const Graph *graph, json_t *saved, SquarePair *move)
{
    if (!json_index_pair(saved, move->ends))
        return false;
    const Vertex vertex = ktour_vertex_named(graph, move->ends[0]);
    return vertex != NO_VERTEX &&
           ktour_is_edge(graph, vertex, ktour_vertex_named(graph, move->ends[1]));
}

static ktour_status load_plan(const Term *term, json_t *saved, uint64_t memory, void **made,
                              Error *error)
{
    const json_t *moves = json_object_get(saved, "moves");
    SolverProbe cut = {0};
    bool is_sound = json_is_array(moves) && json_array_size(moves) <= MOST_PROBED_MOVES;
    for (; is_sound && cut.move_count < json_array_size(moves); cut.move_count++)
        is_sound = load_move(term->graph, json_array_get(moves, cut.move_count),
                             &cut.moves[cut.move_count]);
    *made = NULL;
    if (!is_sound)
        return malformed("list of moves", error);
    TRY(make_plan(term, &(PlanLimits){.memory = memory}, &(Control){0}, made, error));
    SolverPlan *plan = *made;
    plan->cut = cut;
    plan->seed = json_is_true(json_object_get(saved, "other_way"));
    return KTOUR_OK;
}

static ktour_status open_counter(void *untyped, const Resources *resources, void **made,
                                 Error *error)
{
    const SolverPlan *plan = untyped;
    SolverCounter *counter = *made = malloc(sizeof *counter);
    if (!counter)
        return OUT_OF_MEMORY(error);
    *counter = (SolverCounter){plan, NULL, resources->control};
    return ktour_solver_new(&plan->problem, plan->term->second, plan->seed, &counter->solver,
                            error);
}

static ktour_status count_unit(void *untyped, uint64_t unit, mpz_t count, Error *error)
{
    const SolverCounter *counter = untyped;
    const SolverProbe *cut = &counter->plan->cut;
    const uint64_t guesses = ktour_solver_guesses(counter->solver);
    ktour_solver_begin(counter->solver, cut->moves, cut->move_count, unit, NULL);
    mpz_set_ui(count, 0);
    const Square *tour;
    ktour_status status;
    while ((status = ktour_solver_next(counter->solver, &tour)) != KTOUR_NO) {
        mpz_add_ui(count, count, status == KTOUR_OK);
        if (should_stop(counter->control))
            return was_stopped(error);
    }
    const Term *term = counter->plan->term;
    if (term->symmetry == IDENTITY && term->kind != TOUR_CLOSED && !has_fixed_vertices(term))
        mpz_mul_ui(count, count, 2); /* the term has each path in both directions */
    counter->control->nodes += ktour_solver_guesses(counter->solver) - guesses;
    return KTOUR_OK;
}

static void close_counter(void *untyped)
{
    SolverCounter *counter = untyped;
    if (counter)
        ktour_solver_free(counter->solver);
    free(counter);
}

const Engine ktour_solver = {.name = "backtrack",
                             .method = "move by move",
                             .field = "moves",
                             .plan = make_plan,
                             .cut = cut_plan,
                             .free = free,
                             .summary = summarise,
                             .unit_seconds = unit_seconds,
                             .twin = make_twin,
                             .save = save_plan,
                             .load = load_plan,
                             .open = open_counter,
                             .count = count_unit,
                             .close = close_counter};
