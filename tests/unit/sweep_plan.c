/* Plans of plain sweeps: limits and refusals. */
#include <string.h>

#include "sweep_helpers.h"

TEST(a_unit_that_is_too_large_is_done_in_pieces)
{
    Task *task = task_of("6x7", TOUR_OPEN);
    for (uint64_t memory = 5 * MEBIBYTE; memory < 12 * MEBIBYTE; memory += 3 * MEBIBYTE)
        assert_string_equal(
            total_of_plan(&ktour_plain_sweep, plain_plan_of(&task->term, false), 2, memory).digits,
            "779938932");
    free_task(task);
}

/* It could not be cut on finding out, near its end, that it does not fit. */
TEST(a_long_board_fits_in_its_estimate)
{
    Task *task = task_of("5x120", TOUR_CLOSED);
    void *plan = plain_plan_of(&task->term, false);
    const uint64_t memory = (uint64_t)ktour_plain_sweep.summary(plan).counter_bytes;
    assert_true(memory < 8 * MEBIBYTE);
    assert_string_equal(total_of_plan(&ktour_plain_sweep, plan, 3, memory).digits,
                        count_of(&task->term, true, 1).digits);
    free_task(task);
}

static void assert_refused(const char *size, TourKind kind, PlanLimits limits, const char *cause)
{
    Error error;
    void *plan;
    Task *task = task_of(size, kind);
    assert_int_equal(ktour_plain_sweep.plan(&task->term, &limits, &(Control){0}, &plan, &error),
                     KTOUR_BAD_INPUT);
    ktour_plain_sweep.free(plan);
    if (!strstr(error.message, cause))
        fail_msg("%s: %s", size, error.message);
    free_task(task);
}

TEST(what_cannot_be_done_is_refused_with_its_cause)
{
    assert_refused("1000x1000", TOUR_CLOSED, AMPLE, "too wide");
    assert_refused("14x14", TOUR_CLOSED, AMPLE, "too wide");
    assert_refused("8x10", TOUR_OPEN, AMPLE, "cannot be split to fit in 1 GB");
    assert_refused("5x5", TOUR_STRICTLY_OPEN, AMPLE, "with such conditions");
    PlanLimits limits = AMPLE;
    limits.most_count_seconds = 0.01;
    assert_refused("8x8", TOUR_OPEN, limits, "over 0.01 core-seconds");
    limits.most_count_seconds = 1;
    assert_refused("6x200", TOUR_CLOSED, limits, "would take about");
    limits = AMPLE;
    limits.memory = 8 * MEBIBYTE;
    assert_refused("6x100", TOUR_CLOSED, limits, "cannot be split to fit in 8 MB");
    assert_refused("3x300000", TOUR_CLOSED, limits, "8 MB of memory for the board alone");
    limits.memory = 100000;
    assert_refused("6x6", TOUR_OPEN, limits, "tables alone");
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
    Error error;
    Task *task = task_of("5x5", TOUR_OPEN);
    void *loaded;
    for (uint32_t i = 0; i < LENGTH_OF(changes); i++) {
        json_t *saved = json_loads(FORMAT_1_PLAN, 0, NULL);
        assert_int_equal(json_object_update_new(saved, json_loads(changes[i], 0, NULL)), 0);
        if (ktour_plain_sweep.load(&task->term, saved, UINT64_MAX, &loaded, &error) !=
            KTOUR_BAD_INPUT)
            fail_msg("%s", changes[i]);
        ktour_plain_sweep.free(loaded);
        json_decref(saved);
    }
    assert_int_equal(ktour_plain_sweep.load(&task->term, NULL, UINT64_MAX, &loaded, &error),
                     KTOUR_BAD_INPUT);
    free_task(task);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unit_that_is_too_large_is_done_in_pieces),
        cmocka_unit_test(a_long_board_fits_in_its_estimate),
        cmocka_unit_test(what_cannot_be_done_is_refused_with_its_cause),
        cmocka_unit_test(a_damaged_plan_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
