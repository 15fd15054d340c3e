/* The time left, on runs whose course is known. */
#include "run/run.h"

#include "../support/unit.h"

/* Reports every second after `from`, gaining so much in each, and returns the last answer. */
static double go_on(Pace *pace, ProgressPoint *from, uint32_t seconds, double gain)
{
    double left = -1;
    for (uint32_t i = 0; i < seconds; i++) {
        *from = (ProgressPoint){from->seconds + 1, from->share + gain};
        left = ktour_seconds_left(pace, *from);
    }
    return left;
}

TEST(a_steady_run_is_foreseen_exactly)
{
    ProgressPoint now = {0, 0.5};
    Pace pace = pace_from(now.share);
    go_on(&pace, &now, 20, 0.001);
    for (uint32_t left = 479; left > 0; left--)
        assert_float_equal(go_on(&pace, &now, 1, 0.001), left, 0.01);
}

TEST(the_time_left_is_unknown_until_there_is_progress_to_speak_of)
{
    ProgressPoint now = {0, 0.5};
    Pace pace = pace_from(now.share);
    assert_true(go_on(&pace, &now, 100, 0) < 0);
    assert_true(go_on(&pace, &now, 100, 1e-9) < 0);
}

TEST(the_leap_to_a_checkpoint_is_no_pace)
{
    ProgressPoint now = {0, 0};
    Pace pace = pace_from(now.share);
    go_on(&pace, &now, 30, 0);
    assert_true(go_on(&pace, &now, 1, 0.4) < 0);
    assert_float_equal(go_on(&pace, &now, 10, 0.001), 590, 0.01);
}

TEST(a_slow_start_is_forgotten)
{
    ProgressPoint now = {0, 0};
    Pace pace = pace_from(now.share);
    assert_float_equal(go_on(&pace, &now, 100, 0.0001), 9900, 0.01);
    assert_float_equal(go_on(&pace, &now, 300, 0.001), 690, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_run_is_foreseen_exactly),
        cmocka_unit_test(the_time_left_is_unknown_until_there_is_progress_to_speak_of),
        cmocka_unit_test(the_leap_to_a_checkpoint_is_no_pace),
        cmocka_unit_test(a_slow_start_is_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
