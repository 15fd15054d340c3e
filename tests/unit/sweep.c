/* Sweeps of long boards and of ranges of lengths. */
#include "sweep/plan.h"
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
    uint32_t stop_at;
    Control control;
} Range;

static void check_length(Range *range, const mpz_t count)
{
    Error error;
    Problem problem;
    Number number;
    assert_ok(ktour_problem_init(&problem, range->width, range->next, range->leaper, &error));
    problem.kind = range->kind;
    Task *task = task_for(problem);
    gmp_snprintf(number.digits, sizeof number, "%Zd", count);
    assert_string_equal(number.digits, count_of(&task->term, false, 1).digits);
    free_task(task);
    range->control.stop = range->next == range->stop_at;
    range->next += range->stride;
}

static ktour_status sweep_range(Range *range, uint32_t last)
{
    Error error;
    const Engine *engine = &ktour_plain_sweep;
    const uint32_t first = range->next;
    Problem longest;
    TRY(ktour_problem_init(&longest, last - (last - first) % range->stride, range->width,
                           range->leaper, &error));
    longest.kind = range->kind;
    Task *task = task_for(longest);
    void *plan, *counter;
    assert_ok(ktour_sweep_plan_lengths(&task->term, first * range->width,
                                       range->stride * range->width, AMPLE.memory, &range->control,
                                       &plan, &error));
    assert_ok(engine->open(plan, &(Resources){2, AMPLE.memory, .control = &range->control},
                           &counter, &error));
    ktour_status status = KTOUR_OK;
    mpz_t count;
    mpz_init(count);
    for (uint32_t unit = 0; status == KTOUR_OK && unit < engine->summary(plan).units; unit++)
        if ((status = count_whole_unit(engine, counter, unit, count, &error)) == KTOUR_OK)
            check_length(range, count);
    mpz_clear(count);
    engine->close(counter);
    engine->free(plan);
    free_task(task);
    return status;
}

TEST(one_sweep_gives_every_length)
{
    for (uint32_t i = 0; i < 5 * 2 * 2; i++) {
        const uint32_t width = 1 + i % 5, last = width == 5 ? 8 : 40;
        Range range = {.leaper = i < 10 ? KNIGHT : (Leaper){0, 1},
                       .kind = i % 2 ? TOUR_CLOSED : TOUR_OPEN,
                       .width = width,
                       .next = width + i % 4 / 3,
                       .stride = 1 + i % 3};
        assert_int_equal(sweep_range(&range, last), KTOUR_OK);
        assert_in_range(range.next, last + 1, last + range.stride);
    }
}

TEST(a_sweep_ends_when_told)
{
    Error error;
    Range range = {.leaper = KNIGHT, .width = 3, .next = 4, .stride = 1, .stop_at = 9};
    assert_int_equal(sweep_range(&range, 30), KTOUR_INCOMPLETE);
    assert_int_equal(range.next, 10);

    Task *task = task_of("5x6", TOUR_OPEN);
    Control stopped = {0};
    mpz_t count;
    mpz_init(count);
    for (uint32_t i = 0; i < 2; i++) {
        const Engine *engine = i ? &ktour_halves : &ktour_plain_sweep;
        void *plan = plan_of(engine, &task->term, AMPLE), *other, *counter;
        stopped.stop = false;
        assert_ok(engine->open(plan, &(Resources){1, AMPLE.memory, .control = &stopped}, &counter,
                               &error));
        stopped.stop = true;
        assert_int_equal(count_whole_unit(engine, counter, 0, count, &error), KTOUR_INCOMPLETE);
        engine->close(counter);
        assert_int_equal(engine->plan(&task->term, &AMPLE, &stopped, &other, &error),
                         KTOUR_INCOMPLETE);
        engine->free(other);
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
