/* Sweeps of long boards and of ranges of lengths. */
#include "sweep/lengths.h"
#include "sweep_helpers.h"

/* The counts are those of tests/data/published-counts.tsv. */
TEST(long_counts_are_exact_on_any_threads_and_either_way)
{
    static const struct {
        const char *size;
        TourKind kind;
        const char *count;
    } rows[] = {
        {"6x7", TOUR_OPEN, "779938932"},
        {"46x3", TOUR_CLOSED, "10145938076107491328"},
        {"5x16", TOUR_OPEN, "1300913780682552676"},
        {"5x38", TOUR_CLOSED, "2352622444655438705806553391345493395131580"},
    };
    for (uint32_t i = 0; i < LENGTH_OF(rows); i++) {
        Task *task = task_of(rows[i].size, rows[i].kind);
        assert_string_equal(count_of(&task->term, false, 1 + i % 2).digits, rows[i].count);
        assert_string_equal(count_of(&task->term, true, 3).digits, rows[i].count);
        free_task(task);
    }
}

typedef struct {
    Leaper leaper;
    TourKind kind;
    uint32_t width, next, stride;
    uint32_t stop_at, fail_at;
    Control control;
} Range;

static ktour_status check_length(uint32_t size, const mpz_t count, void *context,
                                 ktour_error *error)
{
    Range *range = context;
    const uint32_t length = size / range->width;
    Problem problem;
    Number number;
    assert_int_equal(length, range->next);
    range->next += range->stride;
    TRY(ktour_problem_init(&problem, range->width, length, range->leaper, error));
    problem.kind = range->kind;
    Task *task = task_for(problem);
    gmp_snprintf(number.digits, sizeof number, "%Zd", count);
    assert_string_equal(number.digits, count_of(&task->term, false, 1).digits);
    free_task(task);
    range->control.stop = length == range->stop_at;
    return length == range->fail_at ? FAIL(error, KTOUR_FAILURE, "enough") : KTOUR_OK;
}

static ktour_status sweep_range(Range *range, uint32_t last, ktour_error *error)
{
    Problem longest;
    TRY(ktour_problem_init(&longest, last - (last - range->next) % range->stride, range->width,
                           range->leaper, error));
    Task *task = task_for(longest);
    const ktour_status status = ktour_sweep_lengths(
        &task->graph, range->kind, range->next * range->width, range->stride * range->width,
        &(Means){2, AMPLE.memory, &range->control}, check_length, range, error);
    free_task(task);
    return status;
}

TEST(one_sweep_gives_every_length)
{
    ktour_error error;
    for (uint32_t i = 0; i < 5 * 2 * 2; i++) {
        const uint32_t width = 1 + i % 5, last = width == 5 ? 8 : 40;
        Range range = {.leaper = i < 10 ? KNIGHT : (Leaper){0, 1},
                       .kind = i % 2 ? TOUR_CLOSED : TOUR_OPEN,
                       .width = width,
                       .next = width + i % 4 / 3,
                       .stride = 1 + i % 3};
        assert_ok(sweep_range(&range, last, &error));
        assert_in_range(range.next, last + 1, last + range.stride);
    }
}

TEST(a_sweep_ends_when_told)
{
    ktour_error error;
    Range range = {.leaper = KNIGHT, .width = 3, .next = 4, .stride = 1, .stop_at = 9};
    assert_int_equal(sweep_range(&range, 30, &error), KTOUR_INCOMPLETE);
    assert_int_equal(range.next, 10);
    assert_true(range.control.done > 0 && range.control.done < 0.5);
    range.control.stop = false;
    range.fail_at = 12;
    assert_int_equal(sweep_range(&range, 30, &error), KTOUR_FAILURE);
    assert_string_equal(error.message, "enough");

    Task *task = task_of("5x6", TOUR_OPEN);
    Control stopped = {0};
    mpz_t count;
    mpz_init(count);
    for (uint32_t i = 0; i < 2; i++) {
        const Engine *engine = i ? &ktour_halves : &ktour_plain_sweep;
        void *plan = plan_of(engine, &task->term, AMPLE), *other, *counter;
        stopped.stop = false;
        assert_ok(engine->open(plan, &(Means){1, AMPLE.memory, &stopped}, &counter, &error));
        stopped.stop = true;
        assert_int_equal(engine->count(counter, 0, count, &error), KTOUR_INCOMPLETE);
        engine->close(counter);
        assert_int_equal(engine->plan(&task->term, &AMPLE, &stopped, &other, &error),
                         KTOUR_INCOMPLETE);
        assert_string_equal(total_of_plan(engine, plan, 1, AMPLE.memory).digits, "37568");
    }
    mpz_clear(count);
    free_task(task);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_counts_are_exact_on_any_threads_and_either_way),
        cmocka_unit_test(one_sweep_gives_every_length),
        cmocka_unit_test(a_sweep_ends_when_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
