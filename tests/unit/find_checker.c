/* The checker on long paths, and the quick proofs where they are most intricate. */
#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "board/checker.h"
#include "board/proof.h"
#include "find/find.h"

static void expect_fault(const Problem *problem, const Square *path, uint32_t length, Fault fault,
                         uint32_t at)
{
    Verdict verdict;
    assert_int_equal(ktour_check_path(problem, path, length, &verdict, NULL), KTOUR_NO);
    assert_int_equal(verdict.fault, fault);
    assert_int_equal(verdict.at, at);
}

TEST(a_fault_is_found_at_any_step_of_a_long_tour)
{
    Error error;
    Problem problem = make_problem("31x29", TOUR_OPEN, "p16", NULL, NULL);
    const FindOptions options = DEFAULT_FIND_OPTIONS;
    Found found;
    assert_ok(ktour_find_tour(&problem, &options, &found, &error));
    Square *path = found.path;
    for (uint32_t at = 2; at + 1 < found.length; at++) {
        const Square right = path[at];
        const struct {
            Square square;
            Fault fault;
        } wrongs[] = {{31 * 29, FAULT_OFF_BOARD},
                      {NO_SQUARE, FAULT_OFF_BOARD},
                      {problem.board.holes[0], FAULT_HOLE},
                      {path[at - 2], FAULT_REPEAT},
                      {path[at + 1], FAULT_NOT_A_MOVE}};
        for (size_t i = 0; i < LENGTH_OF(wrongs); i++) {
            path[at] = wrongs[i].square;
            expect_fault(&problem, path, found.length, wrongs[i].fault, at);
        }
        path[at] = right;
    }
    ktour_found_free(&found);
    ktour_problem_free(&problem);
}

/* The wazir runs along a row, up to the highest numbers there are, and then on into the next. */
TEST(a_step_does_not_wrap_round_the_edge)
{
    static const uint32_t widths[] = {600, 1023, 1024, 1025, 44721, 65537, 999999999};
    for (size_t i = 0; i < LENGTH_OF(widths); i++) {
        Error error;
        Problem problem;
        const uint32_t cols = widths[i], rows = MAX_AREA / cols;
        assert_ok(ktour_problem_init(&problem, rows, cols, (Leaper){0, 1}, &error));
        Square path[1000];
        for (uint32_t j = 0; j < LENGTH_OF(path); j++)
            path[j] = (rows - 1) * cols - 500 + j;
        expect_fault(&problem, path, LENGTH_OF(path), FAULT_NOT_A_MOVE, 500);
        ktour_problem_free(&problem);
    }
}

static void add_random_prefix(Random *random, Problem *problem, uint32_t most)
{
    const Board *board = &problem->board;
    Square path[8] = {random_below(random, board_area(board))};
    for (uint32_t length = 1; length <= most; length++) {
        if (ktour_problem_set_prefix(problem, path, length, NULL) != KTOUR_OK)
            return;
        path[length] = random_neighbour(random, board, path[length - 1]);
    }
}

TEST(the_layers_never_rule_out_a_tour)
{
    Random random = {1};
    uint32_t ruled_out = 0, with_tours = 0;
    for (uint32_t i = 0; i < 15000; i++) {
        Error error;
        Problem problem;
        const uint32_t length = 3 + random_below(&random, 3);
        assert_ok(
            ktour_problem_init(&problem, i % 2 ? 4 : length, i % 2 ? length : 4, KNIGHT, &error));
        problem.kind = (TourKind)(i % 3);
        for (uint32_t holes = random_below(&random, 9); holes > 0; holes--)
            assert_ok(
                ktour_board_remove(&problem.board, random_below(&random, 4 * length), &error));
        add_random_prefix(&random, &problem, random_below(&random, 6));
        const Square end = random_below(&random, 16 * length);
        if (end < 4 * length && !is_hole(&problem.board, end))
            problem.end = end;
        const bool refused = ktour_rule_out_by_layers(&problem, NULL) == KTOUR_NO;
        const bool exists = reference_count(&problem, NULL, NULL) > 0;
        if (refused && exists)
            fail_msg("%s has a tour", problem_text(&problem).text);
        ruled_out += refused;
        with_tours += exists;
        ktour_problem_free(&problem);
    }
    assert_true(ruled_out > 1000 && with_tours > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_found_at_any_step_of_a_long_tour),
        cmocka_unit_test(a_step_does_not_wrap_round_the_edge),
        cmocka_unit_test(the_layers_never_rule_out_a_tour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
