/* Plans of sweeps: wishes, limits and refusals. */
#include <string.h>

#include "sweep_helpers.h"

TEST(a_plan_for_little_memory_has_units_that_fit)
{
    Term term = term_of("6x7", TOUR_OPEN);
    SweepWishes wishes = AMPLE;
    wishes.memory = 5 * MEBIBYTE;
    SweepPlan *plan = plan_of(&term, wishes);
    assert_true(ktour_sweep_units(plan) > 2);
    assert_true(ktour_sweep_cost(plan).unit_bytes <= (double)wishes.memory);
    assert_string_equal(total_of(plan, 2, wishes.memory).digits, "779938932");
    ktour_problem_free(&term.problem);
}

TEST(a_unit_that_is_too_large_is_done_in_pieces)
{
    Term term = term_of("6x7", TOUR_OPEN);
    for (uint64_t memory = 5 * MEBIBYTE; memory < 12 * MEBIBYTE; memory += 3 * MEBIBYTE)
        assert_string_equal(total_of(plan_of(&term, AMPLE), 2, memory).digits, "779938932");
    ktour_problem_free(&term.problem);
}

TEST(units_are_as_many_and_as_short_as_wished)
{
    Term term = term_of("6x8", TOUR_CLOSED);
    SweepPlan *whole = plan_of(&term, AMPLE);
    SweepWishes wishes = AMPLE;
    wishes.unit_seconds = ktour_sweep_cost(whole).seconds / 2;
    SweepPlan *short_units = plan_of(&term, wishes);
    assert_true(ktour_sweep_cost(short_units).unit_seconds <= wishes.unit_seconds);
    wishes = AMPLE;
    wishes.least_units = 20;
    SweepPlan *many_units = plan_of(&term, wishes);
    assert_in_range(ktour_sweep_units(many_units), 20, 22);
    assert_int_equal(ktour_sweep_units(whole), 1);
    assert_string_equal(total_of(whole, 1, AMPLE.memory).digits, "55488142");
    assert_string_equal(total_of(short_units, 2, AMPLE.memory).digits, "55488142");
    assert_string_equal(total_of(many_units, 2, AMPLE.memory).digits, "55488142");
    ktour_problem_free(&term.problem);
}

TEST(a_long_board_is_not_cut_at_a_loss)
{
    Term term = term_of("7x18", TOUR_CLOSED);
    SweepWishes wishes = AMPLE;
    wishes.least_units = 8;
    SweepPlan *plan = plan_of(&term, wishes);
    assert_int_equal(ktour_sweep_units(plan), 1);
    ktour_sweep_plan_free(plan);
    ktour_problem_free(&term.problem);
}

/* It could not be cut on finding out, near its end, that it does not fit. */
TEST(a_long_board_fits_in_its_estimate)
{
    Term term = term_of("5x120", TOUR_CLOSED);
    SweepPlan *plan = plan_of(&term, AMPLE);
    const uint64_t memory = (uint64_t)ktour_sweep_cost(plan).unit_bytes;
    assert_true(memory < 8 * MEBIBYTE);
    assert_string_equal(total_of(plan, 3, memory).digits, count_of(&term, true, 1).digits);
    ktour_problem_free(&term.problem);
}

static void assert_refused(const char *size, TourKind kind, SweepWishes wishes, const char *cause)
{
    ktour_error error;
    SweepPlan *plan;
    Term term = term_of(size, kind);
    assert_int_equal(ktour_sweep_plan(&term, &wishes, &(Control){0}, &plan, &error),
                     KTOUR_BAD_INPUT);
    assert_null(plan);
    if (!strstr(error.message, cause))
        fail_msg("%s: %s", size, error.message);
    ktour_problem_free(&term.problem);
}

TEST(what_cannot_be_done_is_refused_with_its_cause)
{
    assert_refused("3x400000", TOUR_CLOSED, AMPLE, "at most 1000000 squares");
    assert_refused("1000x1000", TOUR_CLOSED, AMPLE, "too wide");
    assert_refused("14x14", TOUR_CLOSED, AMPLE, "too wide");
    assert_refused("8x10", TOUR_OPEN, AMPLE, "cannot be split to fit in 1 GB");
    assert_refused("5x5", TOUR_STRICTLY_OPEN, AMPLE, "such a term");
    SweepWishes wishes = AMPLE;
    wishes.patience = 0.01;
    assert_refused("8x8", TOUR_OPEN, wishes, "over 0.01 core-seconds");
    wishes.patience = 1;
    assert_refused("6x200", TOUR_CLOSED, wishes, "would take about");
    wishes = AMPLE;
    wishes.memory = 8 * MEBIBYTE;
    assert_refused("6x100", TOUR_CLOSED, wishes, "cannot be split to fit in 8 MB");
    assert_refused("3x300000", TOUR_CLOSED, wishes, "8 MB of memory for the board alone");
    wishes.memory = 100000;
    assert_refused("6x6", TOUR_OPEN, wishes, "tables alone");
}

TEST(a_damaged_plan_is_refused)
{
    static const char *const changes[] = {
        "{\"version\": 2}",
        "{\"way\": \"sideways\"}",
        "{\"way\": \"other\"}",
        "{\"units\": 1}",
        "{\"units\": -1}",
        "{\"starts\": null}",
        "{\"starts\": [[0, 1]]}",
        "{\"cost\": {}}",
        "{\"more\": 1}",
        "{\"tree\": 99}",
        "{\"tree\": {\"square\": 99, \"among\": [1], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [1], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [3, 23], \"parts\": [0, 1, 2]}}",
        "{\"tree\": {\"square\": 12, \"among\": [3], \"parts\": [0, 1]}}",
    };
    ktour_error error;
    Term term = term_of("5x5", TOUR_OPEN);
    SweepWishes wishes = AMPLE;
    wishes.least_units = 3;
    SweepPlan *plan = plan_of(&term, wishes), *loaded;
    for (uint32_t i = 0; i < LENGTH_OF(changes); i++) {
        json_t *saved = ktour_sweep_plan_save(plan);
        assert_int_equal(json_object_update_new(saved, json_loads(changes[i], 0, NULL)), 0);
        if (ktour_sweep_plan_load(&term, saved, &loaded, &error) != KTOUR_BAD_INPUT)
            fail_msg("%s", changes[i]);
        json_decref(saved);
    }
    assert_int_equal(ktour_sweep_plan_load(&term, NULL, &loaded, &error), KTOUR_BAD_INPUT);
    ktour_sweep_plan_free(plan);
    ktour_problem_free(&term.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_for_little_memory_has_units_that_fit),
        cmocka_unit_test(a_unit_that_is_too_large_is_done_in_pieces),
        cmocka_unit_test(units_are_as_many_and_as_short_as_wished),
        cmocka_unit_test(a_long_board_is_not_cut_at_a_loss),
        cmocka_unit_test(a_long_board_fits_in_its_estimate),
        cmocka_unit_test(what_cannot_be_done_is_refused_with_its_cause),
        cmocka_unit_test(a_damaged_plan_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
