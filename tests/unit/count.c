/* Whole counts: both engines against the reference search, and against each other. */
#include "count/count.h"
#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "plan/terms.h"

static void expect(const Problem *problem, const char *what, mpz_srcptr count, uint64_t expected)
{
    assert_non_null(count);
    if (mpz_cmp_ui(count, expected) != 0)
        fail_msg("%s: %s gives %lu instead of %lu", problem_text(problem).text, what,
                 mpz_get_ui(count), expected);
}

static Settings random_settings(Random *random, EngineChoice engine)
{
    Settings settings = plain_settings(engine, 1 + random_below(random, 3));
    settings.has_depth = engine == ENGINE_BACKTRACK && random_below(random, 4);
    settings.depth = random_below(random, 9);
    return settings;
}

static void expect_totals(const Problem *whole, const Result *answers, uint32_t count)
{
    for (TourKind kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++) {
        Problem problem = *whole;
        problem.kind = kind;
        for (Convention convention = DIRECTED; convention < CONVENTION_COUNT; convention++) {
            if (!suits(&problem, convention) || (whole->kind == TOUR_CLOSED && kind != TOUR_CLOSED))
                continue;
            const uint64_t expected = reference_total(&problem, convention);
            for (const Result *answer = answers; answer < answers + count; answer++)
                expect(&problem, convention_name(convention),
                       total_of(&answer->totals, kind, convention), expected);
        }
    }
}

TEST(both_engines_agree_with_the_reference_in_every_convention)
{
    Random random = {21};
    uint32_t with_tours = 0;
    for (int i = 0; i < 400; i++) {
        Question question = {.problem = random_problem(&random)};
        question.classes = !has_fixed_squares(&question.problem);
        Result answers[2];
        for (EngineChoice engine = ENGINE_BACKTRACK; engine <= ENGINE_SWEEP; engine++) {
            const Settings settings = random_settings(&random, engine);
            answer_or_fail(&question, &settings, &answers[engine - ENGINE_BACKTRACK]);
        }
        expect_totals(&question.problem, answers, 2);
        with_tours += mpz_sgn(total_of(&answers[0].totals, question.problem.kind, DIRECTED)) > 0;
        ktour_totals_free(&answers[0].totals);
        ktour_totals_free(&answers[1].totals);
        ktour_problem_free(&question.problem);
    }
    assert_in_range(with_tours, 100, 400);
}

static void tally_start(const Square *tour, uint32_t length, void *context)
{
    (void)length;
    ((uint64_t *)context)[tour[0]]++;
}

TEST(counts_by_start_agree_with_the_reference)
{
    Random random = {22};
    for (int i = 0; i < 300; i++) {
        Question question = {.problem = random_problem(&random), .by_start = true};
        uint64_t expected[REFERENCE_MAX_AREA] = {0};
        const uint64_t total = reference_count(&question.problem, tally_start, expected);
        const Settings settings = random_settings(&random, (EngineChoice)(i % 3));
        Result answer;
        answer_or_fail(&question, &settings, &answer);
        expect(&question.problem, "the total",
               total_of(&answer.totals, question.problem.kind, NUMBERED), total);
        for (Square square = 0; square < board_area(&question.problem.board); square++)
            expect(&question.problem, "a start", answer.totals.by_start[square], expected[square]);
        ktour_totals_free(&answer.totals);
        ktour_problem_free(&question.problem);
    }
}

TEST(the_engines_agree_on_larger_boards)
{
    Random random = {23};
    uint32_t recounted = 0;
    for (int i = 0; i < 200; i++) {
        Question question = {.problem = random_larger_problem(&random)};
        Settings settings = random_settings(&random, ENGINE_BACKTRACK);
        settings.depth %= 5;
        settings.verify = true;
        Result answer;
        answer_or_fail(&question, &settings, &answer);
        if (answer.terms > 0) {
            assert_string_equal(answer.verification.text, "recounted by the other engine, sweep");
            recounted++;
        }
        ktour_totals_free(&answer.totals);
        ktour_problem_free(&question.problem);
    }
    assert_in_range(recounted, 80, 200);
}

/* So small a memo that the threads keep overwriting each other's entries. */
TEST(threads_that_share_a_memo_count_exactly)
{
    Question question = {.problem = make_problem("5x8", TOUR_OPEN, NULL, NULL, NULL)};
    Settings settings = plain_settings(ENGINE_BACKTRACK, 3);
    settings.resources.memory = 1 << 20;
    Result answer;
    answer_or_fail(&question, &settings, &answer);
    expect(&question.problem, "a shared memo", total_of(&answer.totals, TOUR_OPEN, DIRECTED),
           36122108);
    ktour_totals_free(&answer.totals);
    ktour_problem_free(&question.problem);
}

TEST(backtracking_checks_itself_where_a_sweep_would_take_too_long)
{
    Question question = {.problem = make_problem("5x5", TOUR_OPEN, NULL, "c3", NULL)};
    Settings settings = plain_settings(ENGINE_BACKTRACK, 1);
    settings.verify = true;
    settings.recount_seconds = 0;
    Result answer;
    answer_or_fail(&question, &settings, &answer);
    assert_string_equal(
        answer.verification.text,
        "recounted by a different backtrack, from other squares and without symmetry");
    ktour_totals_free(&answer.totals);
    ktour_problem_free(&question.problem);
}

static void keep_first_progress(const Progress *progress, void *context)
{
    Progress *first = context;
    if (first->completion.units == 0)
        *first = *progress;
}

TEST(the_progress_of_a_spot_check_is_that_of_its_sample)
{
    Error error;
    Question question = {.problem = make_problem("5x6", TOUR_CLOSED, NULL, NULL, NULL)};
    Settings settings = plain_settings(ENGINE_BACKTRACK, 1);
    settings.has_depth = true;
    settings.depth = 6;
    Plan plan;
    Tally tally;
    assert_int_equal(make_plan(&question, &settings, &plan), KTOUR_OK);
    assert_true(plan.unit_count > 3);
    assert_ok(ktour_tally_init(&tally, &plan, &error));
    assert_ok(ktour_run(&(CountRun){&tally, .settings = &settings}, &error));
    Progress first = {0};
    char *verdict;
    settings.observer = (Observer){keep_first_progress, .context = &first};
    assert_ok(ktour_verify_units(&tally, 3, 1, &settings, &verdict, &error));
    assert_int_equal(first.completion.units, 3);
    assert_int_equal(first.completion.units_done, 0);
    free(verdict);
    ktour_tally_free(&tally);
    ktour_plan_free(&plan);
    ktour_problem_free(&question.problem);
}

TEST(terms_that_contradict_each_other_are_no_answer)
{
    Error error;
    Question question = {.problem = make_problem("6x6", TOUR_OPEN, NULL, NULL, NULL)};
    Plan plan;
    const Settings settings = plain_settings(ENGINE_AUTO, 1);
    assert_int_equal(make_plan(&question, &settings, &plan), KTOUR_OK);
    assert_int_equal(plan.parts.count, 2);
    /* An odd number of directed paths; and fewer paths than the cycles alone would give. */
    static const uint64_t cases[][2] = {{6637921, 9862}, {70, 1}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        mpz_t terms[2];
        mpz_init_set_ui(terms[0], cases[i][0]);
        mpz_init_set_ui(terms[1], cases[i][1]);
        Totals totals;
        assert_int_equal(ktour_totals_compute(&totals, &question, &plan.parts, terms, &error),
                         KTOUR_FAILURE);
        ktour_totals_free(&totals);
        mpz_clears(terms[0], terms[1], NULL);
    }
    ktour_plan_free(&plan);
    ktour_problem_free(&question.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_engines_agree_with_the_reference_in_every_convention),
        cmocka_unit_test(counts_by_start_agree_with_the_reference),
        cmocka_unit_test(the_engines_agree_on_larger_boards),
        cmocka_unit_test(threads_that_share_a_memo_count_exactly),
        cmocka_unit_test(backtracking_checks_itself_where_a_sweep_would_take_too_long),
        cmocka_unit_test(the_progress_of_a_spot_check_is_that_of_its_sample),
        cmocka_unit_test(terms_that_contradict_each_other_are_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
