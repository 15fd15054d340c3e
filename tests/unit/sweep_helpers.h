/* Shared by the tests of the sweeps. */
#ifndef KTOUR_TESTS_SWEEP_HELPERS_H
#define KTOUR_TESTS_SWEEP_HELPERS_H

#include <math.h>
#include <stdlib.h>

#include "../support/problems.h"
#include "../support/unit.h"
#include "../support/units.h"
#include "base/memory.h"
#include "graph/engine.h"
#include "graph/graph.h"

static const PlanLimits AMPLE = {1024 * MEBIBYTE, INFINITY, INFINITY, .processes = 1};

/* For the open tours of 5x5, as docs/ledger.md has it. */
#define FORMAT_1_PLAN                                                                              \
    "{\"version\": 1, \"way\": \"usual\", \"units\": 3,"                                           \
    " \"starts\": [[0, 4], [2, 4], [8, 4], [12, 1]],"                                              \
    " \"tree\": {\"square\": 16, \"among\": [7, 5], \"parts\": [1, 0,"                             \
    "            {\"square\": 12, \"among\": [3], \"parts\": [2, 1, 2]}]},"                        \
    " \"cost\": {\"ms\": 3, \"unit_ms\": 1, \"unit_bytes\": 500000}}"

/* A term with what it borrows from. */
typedef struct {
    Problem problem;
    Graph graph;
    Term term;
} Task;

/* Takes over the problem. */
static inline Task *task_for(Problem problem)
{
    Error error;
    Task *task = calloc(1, sizeof *task);
    if (!task)
        abort();
    task->problem = problem;
    assert_int_equal(ktour_graph_of_board(&task->graph, &problem.board, NULL, &error), KTOUR_OK);
    task->term = term_of_problem(&task->graph, &task->problem, IDENTITY);
    return task;
}

static inline Task *task_of(const char *size, TourKind kind)
{
    return task_for(make_problem(size, kind, NULL, NULL, NULL));
}

static inline void free_task(Task *task)
{
    ktour_plain_graph_free(&task->graph);
    ktour_problem_free(&task->problem);
    free(task);
}

static inline void *plan_of(const Engine *engine, const Term *term, PlanLimits limits)
{
    Error error;
    void *plan;
    assert_ok(engine->plan(term, &limits, &(Control){0}, &plan, &error));
    return plan;
}

/* Through text, as a ledger takes it. Frees the plan. */
static inline void *reloaded(const Engine *engine, const Term *term, void *plan)
{
    Error error;
    json_t *saved = engine->save(plan);
    char *text = json_dumps(saved, 0);
    json_t *read = json_loads(text, 0, NULL);
    engine->free(plan);
    assert_ok(engine->load(term, read, UINT64_MAX, &plan, &error));
    json_decref(saved);
    json_decref(read);
    free(text);
    return plan;
}

typedef struct {
    char digits[400];
} Number;

/* Also writes the count of each unit to `counts`, unless that is NULL. Frees the plan. */
static inline Number count_units(const Engine *engine, void *plan, uint32_t threads,
                                 uint64_t memory, uint64_t *counts)
{
    Error error;
    Control control = {0};
    Number number;
    void *counter;
    mpz_t total, count;
    mpz_inits(total, count, NULL);
    assert_ok(
        engine->open(plan, &(Resources){threads, memory, .control = &control}, &counter, &error));
    for (uint64_t unit = 0, units = engine->summary(plan).units; unit < units; unit++) {
        assert_ok(count_whole_unit(engine, counter, unit, count, &error));
        mpz_add(total, total, count);
        if (counts)
            counts[unit] = mpz_get_ui(count);
    }
    assert_in_range(gmp_snprintf(number.digits, sizeof number, "%Zd", total), 1, sizeof number - 1);
    mpz_clears(total, count, NULL);
    engine->close(counter);
    engine->free(plan);
    return number;
}

static inline Number total_of_plan(const Engine *engine, void *plan, uint32_t threads,
                                   uint64_t memory)
{
    return count_units(engine, plan, threads, memory, NULL);
}

static inline void *plain_plan_of(const Term *term, bool other_way)
{
    void *usual = plan_of(&ktour_plain_sweep, term, AMPLE);
    if (!other_way)
        return usual;
    PlanLimits limits = AMPLE;
    limits.check = usual;
    void *other = plan_of(&ktour_plain_sweep, term, limits);
    ktour_plain_sweep.free(usual);
    return other;
}

/* By the plain sweep. */
static inline Number count_of(const Term *term, bool other_way, uint32_t threads)
{
    return total_of_plan(&ktour_plain_sweep, plain_plan_of(term, other_way), threads, AMPLE.memory);
}

#endif
