/* Shared by the tests of the sweep. */
#ifndef KTOUR_TESTS_SWEEP_HELPERS_H
#define KTOUR_TESTS_SWEEP_HELPERS_H

#include <math.h>

#include "../support/problems.h"
#include "../support/unit.h"
#include "base/memory.h"
#include "sweep/sweep.h"

static const SweepWishes AMPLE = {
    .memory = 1024 * MEBIBYTE, .unit_seconds = INFINITY, .least_units = 1, .patience = INFINITY};

static inline Term term_of(const char *size, TourKind kind)
{
    return (Term){make_problem(size, kind, NULL, NULL, NULL), IDENTITY};
}

static inline SweepPlan *plan_of(const Term *term, SweepWishes wishes)
{
    ktour_error error;
    SweepPlan *plan;
    assert_ok(ktour_sweep_plan(term, &wishes, &(Control){0}, &plan, &error));
    return plan;
}

typedef struct {
    char digits[400];
} Number;

/* Frees the plan. */
static inline Number total_of(SweepPlan *plan, uint32_t threads, uint64_t memory)
{
    ktour_error error;
    Control control = {0};
    Number number;
    mpz_t total, count;
    mpz_inits(total, count, NULL);
    for (uint64_t unit = 0; unit < ktour_sweep_units(plan); unit++) {
        assert_ok(
            ktour_sweep_count(plan, unit, &(SweepMeans){threads, memory, &control}, count, &error));
        mpz_add(total, total, count);
    }
    assert_in_range(gmp_snprintf(number.digits, sizeof number, "%Zd", total), 1, sizeof number - 1);
    mpz_clears(total, count, NULL);
    ktour_sweep_plan_free(plan);
    return number;
}

static inline Number count_of(const Term *term, bool other_way, uint32_t threads)
{
    SweepWishes wishes = AMPLE;
    wishes.other_way = other_way;
    return total_of(plan_of(term, wishes), threads, AMPLE.memory);
}

#endif
