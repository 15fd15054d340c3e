/* Sweeps of long boards and of ranges of lengths. */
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
        Term term = term_of(rows[i].size, rows[i].kind);
        assert_string_equal(count_of(&term, false, 1 + i % 2).digits, rows[i].count);
        assert_string_equal(count_of(&term, true, 3).digits, rows[i].count);
        ktour_problem_free(&term.problem);
    }
}

typedef struct {
    Leaper leaper;
    TourKind kind;
    uint32_t width, next, stride;
    uint32_t stop_at, fail_at;
    Control control;
} Range;

static ktour_status check_length(uint32_t length, const mpz_t count, void *context,
                                 ktour_error *error)
{
    Range *range = context;
    Term term = {0};
    Number number;
    assert_int_equal(length, range->next);
    range->next += range->stride;
    TRY(ktour_problem_init(&term.problem, range->width, length, range->leaper, error));
    term.problem.kind = range->kind;
    gmp_snprintf(number.digits, sizeof number, "%Zd", count);
    assert_string_equal(number.digits, count_of(&term, false, 1).digits);
    ktour_problem_free(&term.problem);
    range->control.stop = length == range->stop_at;
    return length == range->fail_at ? FAIL(error, KTOUR_FAILURE, "enough") : KTOUR_OK;
}

static ktour_status sweep_range(Range *range, uint32_t last, ktour_error *error)
{
    return ktour_sweep_lengths(range->leaper, range->kind, range->width, range->next, last,
                               range->stride, &(SweepMeans){2, AMPLE.memory, &range->control},
                               check_length, range, error);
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

    Term term = term_of("5x6", TOUR_OPEN);
    SweepPlan *plan = plan_of(&term, AMPLE), *other;
    Control stopped = {.stop = true};
    mpz_t count;
    mpz_init(count);
    assert_int_equal(
        ktour_sweep_count(plan, 0, &(SweepMeans){1, AMPLE.memory, &stopped}, count, &error),
        KTOUR_INCOMPLETE);
    assert_int_equal(ktour_sweep_plan(&term, &AMPLE, &stopped, &other, &error), KTOUR_INCOMPLETE);
    assert_string_equal(total_of(plan, 1, AMPLE.memory).digits, "37568");
    mpz_clear(count);
    ktour_problem_free(&term.problem);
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
