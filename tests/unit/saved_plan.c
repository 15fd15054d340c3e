/* Plans that have been through JSON, as a ledger's and another rank's have. */
#include "plan/saved_plan.h"
#include "plan/terms.h"

#include <stdlib.h>
#include <string.h>

#include "../support/counting.h"
#include "../support/problems.h"
#include "../support/unit.h"

static json_t *saved_plan_for(const Question *question, const Settings *settings)
{
    Settings shared = *settings;
    shared.assumes_ledger = true;
    shared.shard.count = 3;
    Plan plan;
    assert_int_equal(make_plan(question, &shared, &plan), KTOUR_OK);
    json_t *saved = ktour_plan_save(&plan);
    assert_non_null(saved);
    ktour_plan_free(&plan);
    return saved;
}

static uint64_t count_in_shards(const json_t *saved, const Settings *settings,
                                Convention convention)
{
    Error error;
    Plan plan;
    Tally tally;
    Totals totals;
    assert_ok(ktour_plan_load(&plan, saved, UINT64_MAX, &error));
    assert_ok(ktour_tally_init(&tally, &plan, &error));
    for (uint32_t index = 0; index < 3; index++) {
        Settings own = *settings;
        own.shard = (Shard){index, 3};
        assert_ok(ktour_run(&(CountRun){&tally, .settings = &own}, &error));
    }
    const Section *section = plan.sections[0];
    assert_ok(
        ktour_totals_compute(&totals, &section->question, &section->parts, tally.sums, &error));
    const uint64_t count =
        mpz_get_ui(total_of(&totals, section->question.problem.kind, convention));
    ktour_totals_free(&totals);
    ktour_tally_free(&tally);
    ktour_plan_free(&plan);
    return count;
}

TEST(the_shards_of_a_loaded_plan_agree_with_the_reference)
{
    Random random = {41};
    uint32_t with_tours = 0;
    for (int i = 0; i < 300; i++) {
        Question question = {.problem = random_problem(&random), .by_start = i % 3 == 0};
        question.classes = i % 5 < 2 && !has_fixed_squares(&question.problem);
        const Convention convention = question.classes ? CLASSES : NUMBERED;
        const Settings settings = plain_settings(i % 2 ? ENGINE_SWEEP : ENGINE_BACKTRACK, 1);
        json_t *saved = saved_plan_for(&question, &settings);
        const uint64_t expected = reference_total(&question.problem, convention);
        if (count_in_shards(saved, &settings, convention) != expected)
            fail_msg("%s", problem_text(&question.problem).text);
        with_tours += expected > 0;
        json_decref(saved);
        ktour_problem_free(&question.problem);
    }
    assert_in_range(with_tours, 80, 300);
}

TEST(a_plan_that_makes_no_sense_is_refused)
{
    static const char *const edits[][2] = {{"\"rows\":5", "\"rows\":0"},
                                           {"\"rows\":5", "\"rows\":5,\"layers\":2"},
                                           {"\"holes\":[0]", "\"holes\":[25]"},
                                           {"\"prefix\":[20]", "\"prefix\":[20,21]"},
                                           {"\"prefix\":[20]", "\"prefix\":[0]"},
                                           {"\"end\":null", "\"end\":-1"},
                                           {"\"kind\":\"open\"", "\"kind\":\"ajar\""},
                                           {"\"classes\":false", "\"classes\":true"},
                                           {"\"unit_count\":", "\"unit_count\":1"},
                                           {"\"terms\"", "\"parts\""},
                                           {"\"name\":\"open\"", "\"name\":\"closed\""},
                                           {"\"symmetry\":0", "\"symmetry\":6"},
                                           {"\"backtrack\"", "\"oracle\""},
                                           {"prefixes-1", "prefixes-2"},
                                           {"\"depth\":", "\"depth\":-"},
                                           {"\"opening\":[20", "\"opening\":[20,20"},
                                           {"\"opening\":[20", "\"opening\":[21,20"},
                                           {"\"weight\":", "\"weight\":9"}};
    Question question = {.problem = make_problem("5x5", TOUR_OPEN, "a5", "a1", NULL)};
    const Settings settings = plain_settings(ENGINE_BACKTRACK, 1);
    json_t *saved = saved_plan_for(&question, &settings);
    char *text = json_dumps(saved, JSON_COMPACT);
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        const char *at = strstr(text, edits[i][0]);
        assert_non_null(at);
        char edited[4000];
        snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - text), text, edits[i][1],
                 at + strlen(edits[i][0]));
        json_t *json = json_loads(edited, 0, NULL);
        assert_non_null(json);
        Plan plan;
        if (ktour_plan_load(&plan, json, UINT64_MAX, &(Error){0}) != KTOUR_BAD_INPUT)
            fail_msg("%s is accepted", edits[i][1]);
        ktour_plan_free(&plan);
        json_decref(json);
    }
    free(text);
    json_decref(saved);
    ktour_problem_free(&question.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shards_of_a_loaded_plan_agree_with_the_reference),
        cmocka_unit_test(a_plan_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
