/* Each way in which threads work together, large enough for them to. For ThreadSanitizer. */
#include "../support/counting.h"
#include "list/list.h"
#include "sweep_helpers.h"

static void expect_count(const char *size, TourKind kind, Settings settings, uint64_t expected)
{
    Question question = {.problem = make_problem(size, kind, NULL, NULL, NULL)};
    Result answer;
    answer_or_fail(&question, &settings, &answer);
    const Convention convention = usual_convention(&question.problem);
    assert_int_equal(mpz_get_ui(total_of(&answer.totals, kind, convention)), expected);
    ktour_totals_free(&answer.totals);
    ktour_problem_free(&question.problem);
}

TEST(threads_take_prefixes_from_a_pool)
{
    expect_count("6x6", TOUR_OPEN, plain_settings(ENGINE_BACKTRACK, 3), 6637920);
}

TEST(threads_share_the_stages_of_a_plain_sweep)
{
    expect_count("6x7", TOUR_OPEN, plain_settings(ENGINE_SWEEP, 3), 779938932);
    Settings cramped = plain_settings(ENGINE_SWEEP, 3);
    cramped.resources.memory = 7 * MEBIBYTE;
    expect_count("6x7", TOUR_OPEN, cramped, 779938932);
}

TEST(threads_share_the_stages_and_the_branches_of_halves)
{
    Task *task = task_of("7x7", TOUR_OPEN);
    void *plan = plan_of(&ktour_halves, &task->term, AMPLE);
    assert_string_equal(total_of_plan(&ktour_halves, plan, 3, AMPLE.memory).digits, "165575218320");
    free_task(task);
}

static char *encode(const Square *tour, char *bytes, void *context)
{
    (void)context;
    *bytes = (char)tour[0];
    return bytes + 1;
}

static bool deliver(const char *bytes, size_t size, void *context)
{
    (void)bytes;
    *(size_t *)context += size;
    return true;
}

TEST(threads_list_in_turn)
{
    Error error;
    Problem problem = make_problem("5x6", TOUR_OPEN, NULL, NULL, NULL);
    const Settings settings = plain_settings(ENGINE_BACKTRACK, 3);
    size_t tours = 0;
    assert_ok(ktour_list_tours(&problem, DIRECTED, NO_LIMIT, &settings.resources,
                               &(TourOutlet){1, encode, deliver, &tours}, &error));
    assert_int_equal(tours, 37568);
    ktour_problem_free(&problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_take_prefixes_from_a_pool),
        cmocka_unit_test(threads_share_the_stages_of_a_plain_sweep),
        cmocka_unit_test(threads_share_the_stages_and_the_branches_of_halves),
        cmocka_unit_test(threads_list_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
