/* The published counts that each engine is estimated to reach in a moment. `make check-long` gives
 * each row minutes, through KTOUR_SECONDS. */
#include <stdlib.h>
#include <string.h>

#include "../support/counting.h"
#include "../support/unit.h"
#include "base/clock.h"
#include "cli/command.h"
#include "cli/count/count.h"
#include "plan/planner.h"
#include "plan/terms.h"

typedef struct {
    char *board, *options, *count;
    Question question;
    Convention convention;
} Row;

static void read_question(Row *row)
{
    Error error;
    char words[200], *argv[16] = {"count"}, *rest = words;
    int argc = 1;
    snprintf(words, sizeof words, "%s %s", row->board, row->options);
    while (rest && *rest)
        argv[argc++] = strsep(&rest, " ");
    CountArguments arguments = {0};
    Operands operands;
    Problem *problem = &row->question.problem;
    assert_ok(
        parse_options(count_command.groups, argc, argv, &arguments, &operands, &(bool){0}, &error));
    assert_ok(read_problem(&arguments.problem, operands, problem, &error));
    assert_ok(read_convention(&arguments.convention, usual_convention(problem), &row->convention,
                              &error));
    row->question.classes = row->convention == CLASSES;
    row->question.open_only = problem->kind == TOUR_OPEN;
    free_arguments(count_command.groups, &arguments);
}

static bool is_within(const Row *row, const Settings *settings, double seconds)
{
    Settings hurried = *settings;
    hurried.most_seconds = seconds;
    Error error;
    Section *section;
    assert_ok(ktour_section_new(&row->question, &section, &error));
    assert_ok(ktour_add_terms(section, UINT64_MAX, NULL, &error));
    const ktour_status status = ktour_choose_engines(section, &hurried, &error);
    assert_true(status == KTOUR_OK || status == KTOUR_BAD_INPUT);
    ktour_section_free(section);
    return status == KTOUR_OK;
}

static void expect_count(const Row *row, const Settings *settings)
{
    Result answer;
    answer_or_fail(&row->question, settings, &answer);
    char count[400];
    gmp_snprintf(count, sizeof count, "%Zd",
                 total_of(&answer.totals, row->question.problem.kind, row->convention));
    if (strcmp(count, row->count) != 0)
        fail_msg("%s %s: %s instead of %s", row->board, row->options, count, row->count);
    ktour_totals_free(&answer.totals);
}

/* Returns how many rows it checked. Boards above `widest` on their short side are not even planned.
 */
static uint32_t check_rows(const char *table, const Settings *settings, double seconds,
                           uint32_t widest, bool is_long)
{
    char line[1000];
    assert_non_null(getenv("KTOUR_SOURCE"));
    snprintf(line, sizeof line, "%s/tests/data/%s", getenv("KTOUR_SOURCE"), table);
    FILE *file = fopen(line, "r");
    assert_non_null(file);
    uint32_t rows = 0, checked = 0;
    while (fgets(line, sizeof line, file)) {
        if (line[0] < '0' || line[0] > '9')
            continue;
        char *rest = line;
        Row row = {0};
        row.board = strsep(&rest, "\t");
        row.options = strsep(&rest, "\t");
        row.count = strsep(&rest, "\t");
        read_question(&row);
        const Board *board = &row.question.problem.board;
        const double began = clock_seconds();
        const bool fits =
            (board->rows <= widest || (is_plain_board(board) && !is_knights_board(board))) &&
            is_within(&row, settings, seconds);
        if (fits)
            expect_count(&row, settings);
        if (is_long)
            print_message("%-9s %5s %-22s %7.2f s\n", fits ? "agrees" : "LEFT OUT", row.board,
                          row.options, clock_seconds() - began);
        checked += fits;
        rows++;
        ktour_problem_free(&row.question.problem);
    }
    fclose(file);
    print_message("%u of %u rows are within %g s, and agree\n", checked, rows, seconds);
    return checked;
}

TEST(backtracking_gives_the_published_counts)
{
    const Settings settings = plain_settings(ENGINE_BACKTRACK, 2);
    assert_true(check_rows("published-counts.tsv", &settings, 0.3, 6, false) >= 100);
}

TEST(the_sweep_gives_the_published_counts)
{
    const char *seconds = getenv("KTOUR_SECONDS");
    Settings settings = plain_settings(ENGINE_SWEEP, ktour_default_threads());
    if (!seconds) {
        assert_true(check_rows("published-counts.tsv", &settings, 0.15, 6, false) >= 190);
        return;
    }
    settings.resources.memory = ktour_memory_available() / 4 * 3;
    assert_true(check_rows("published-counts.tsv", &settings, strtod(seconds, NULL), UINT32_MAX,
                           true) >= 190);
}

TEST(both_engines_give_the_counts_of_kings_cylinders_and_tori)
{
    const char *seconds = getenv("KTOUR_SECONDS");
    Settings settings = plain_settings(ENGINE_BACKTRACK, 2);
    assert_true(check_rows("more-counts.tsv", &settings, 0.3, 7, false) >= 15);
    settings = plain_settings(ENGINE_SWEEP, ktour_default_threads());
    settings.resources.memory =
        seconds ? ktour_memory_available() / 4 * 3 : settings.resources.memory;
    assert_true(check_rows("more-counts.tsv", &settings, seconds ? strtod(seconds, NULL) : 0.15,
                           seconds ? UINT32_MAX : 9, seconds) >= 28);
}

TEST(the_sweep_gives_the_closed_tours_of_the_chessboard)
{
    Row row = {.board = "8x8", .options = "--closed", .count = "13267364410532"}; /* OEIS A001230 */
    const Settings settings = plain_settings(ENGINE_SWEEP, 2);
    read_question(&row);
    expect_count(&row, &settings);
    ktour_problem_free(&row.question.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backtracking_gives_the_published_counts),
        cmocka_unit_test(the_sweep_gives_the_published_counts),
        cmocka_unit_test(both_engines_give_the_counts_of_kings_cylinders_and_tori),
        cmocka_unit_test(the_sweep_gives_the_closed_tours_of_the_chessboard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
