#include <string.h>

#include "../support/problems.h"
#include "../support/reference.h"
#include "../support/unit.h"
#include "board/proof.h"
#include "board/square_name.h"
#include "board/symmetry.h"

TEST(every_move_changes_the_colour_and_the_count_is_right)
{
    Error error;
    for (uint32_t shape = 0; shape < 7 * 6 * 12; shape++) {
        Board board;
        const Leaper leaper = {shape % 7, 1 + shape / 7 % 6};
        assert_ok(ktour_board_init(&board, 2 + shape / 42, 11, leaper, &error));
        assert_ok(ktour_board_remove(&board, shape % 22, &error));
        uint32_t corner_coloured = 0;
        for (Square square = 0; square < board_area(&board); square++) {
            EACH_NEIGHBOUR (neighbour, &board, square)
                assert_int_not_equal(ktour_colour(&board, square), ktour_colour(&board, neighbour));
            corner_coloured += !is_hole(&board, square) && ktour_colour(&board, square) == 0;
        }
        assert_int_equal(ktour_corner_colour_count(&board), corner_coloured);
        ktour_board_free(&board);
    }
}

TEST(files_go_on_after_z)
{
    assert_string_equal(ktour_file_name(25).text, "z");
    assert_string_equal(ktour_file_name(26).text, "aa");
    assert_string_equal(ktour_file_name(701).text, "zz");
    assert_string_equal(ktour_file_name(702).text, "aaa");
}

TEST(symmetries_respect_the_shape)
{
    static const struct {
        const char *size, *holes;
        uint32_t order;
    } cases[] = {{"5x5", NULL, 8}, {"5x6", NULL, 4},    {"5x5", "a1", 2}, {"5x5", "b1", 1},
                 {"1x1", NULL, 1}, {"5x5", "a1 e5", 4}, {"1x4", NULL, 2}, {"3x4", "a1 a2 a3", 8}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        Problem problem = make_problem(cases[i].size, TOUR_OPEN, cases[i].holes, NULL, NULL);
        assert_int_equal(ktour_symmetries(&problem.board).order, cases[i].order);
        ktour_problem_free(&problem);
    }
}

TEST(no_proof_rules_out_a_tour_that_exists)
{
    Random random = {1};
    uint32_t proofs = 0;
    for (uint32_t i = 0; i < 600; i++) {
        Problem problem = random_problem(&random);
        Error reason;
        if (ktour_rule_out(&problem, &reason) == KTOUR_NO) {
            proofs++;
            if (reference_count(&problem, NULL, NULL) > 0)
                fail_msg("%s: %s", problem_text(&problem).text, reason.message);
        }
        ktour_problem_free(&problem);
    }
    assert_in_range(proofs, 50, 400);
}

TEST(proofs_name_their_reason_on_boards_of_any_size)
{
    static const struct {
        const char *size;
        TourKind kind;
        const char *holes, *start, *reason;
    } cases[] = {
        {"5x5", TOUR_OPEN, NULL, "b1", "13 squares of the corners' colour and 12 of the other"},
        {"40001", TOUR_CLOSED, NULL, NULL, "no closed tour can alternate"},
        {"4x100000000", TOUR_CLOSED, NULL, NULL, "four squares wide"},
        {"4x9", TOUR_OPEN, NULL, "c2", "outer lines"},
        {"3x3", TOUR_OPEN, NULL, NULL, "b2 is cut off"},
        {"2x100000000", TOUR_OPEN, NULL, NULL, "only one move"},
        {"40000", TOUR_OPEN, "b3 c2 e1 g1", NULL, "a1 is cut off"},
        {"8x8", TOUR_CLOSED, "b3 d4", NULL, "only one move reaches a1"},
        {"20000", TOUR_OPEN, "c2 a5 c5 d4 d2 c1 n1 p1 r1 t1", NULL, "no sequence of moves"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        Problem problem =
            make_problem(cases[i].size, cases[i].kind, cases[i].holes, cases[i].start, NULL);
        Error reason = {.message = "no proof"};
        if (ktour_rule_out(&problem, &reason) != KTOUR_NO ||
            !strstr(reason.message, cases[i].reason))
            fail_msg("%s: %s", problem_text(&problem).text, reason.message);
        ktour_problem_free(&problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_move_changes_the_colour_and_the_count_is_right),
        cmocka_unit_test(files_go_on_after_z),
        cmocka_unit_test(symmetries_respect_the_shape),
        cmocka_unit_test(no_proof_rules_out_a_tour_that_exists),
        cmocka_unit_test(proofs_name_their_reason_on_boards_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
