#include <stdlib.h>
#include <string.h>

#include "../support/problems.h"
#include "../support/unit.h"
#include "board/square_name.h"
#include "text/spell.h"
#include "write/write.h"

static char *written(const Board *board, const Square *path, uint32_t length, TourStyle style)
{
    Error error;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(ktour_write_tour(stream, board, path, length, &style, &error));
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void assert_ring_written(uint32_t length, TourStyle style, const char *expected)
{
    static const Square ring[] = {0, 5, 6, 1, 8, 3, 2, 7};
    Problem problem = make_problem("3x3", TOUR_OPEN, "b2", NULL, NULL);
    char *text = written(&problem.board, ring, length, style);
    assert_string_equal(text, expected);
    free(text);
    ktour_problem_free(&problem);
}

TEST(each_format_is_as_documented)
{
    assert_ring_written(8, (TourStyle){.first = 1}, "1 4 7\n6 # 2\n3 8 5\n");
    assert_ring_written(3, (TourStyle){.labels = true},
                        "3 | 0 . .\n2 | . # 1\n1 | 2 . .\n    a b c\n");
    assert_ring_written(8, (TourStyle){.format = FORMAT_MOVES}, "a3 c2 a1 b3 c1 a2 c3 b1\n");
    assert_ring_written(3, (TourStyle){.format = FORMAT_COORDS}, "0,0\n1,2\n2,0\n");
    assert_ring_written(8, (TourStyle){.format = FORMAT_JSON},
                        "{\"rows\":3,\"cols\":3,\"leaper\":[1,2],\"holes\":[[1,1]],\"closed\":true,"
                        "\"path\":[[0,0],[1,2],[2,0],[0,1],[2,2],[1,0],[0,2],[2,1]]}\n");
    assert_ring_written(8, (TourStyle){.format = FORMAT_NONE}, "");
}

TEST(numbers_and_names_are_spelt_as_printf_would)
{
    const Board board = {.rows = 1000, .cols = 2000000};
    for (uint64_t power = 1; power <= 1000000000; power *= 10) {
        for (uint32_t number = (uint32_t)power - 1; number <= power + 1; number++) {
            char ours[MAX_SPELLING] = "", theirs[MAX_SPELLING], name[MAX_SPELLING] = "";
            spell_number(ours, number);
            snprintf(theirs, sizeof theirs, "%u", number);
            assert_string_equal(ours, theirs);
            spell_name(name, &board, number);
            assert_string_equal(name, ktour_square_name(&board, number).text);
        }
    }
}

static void assert_batch_agrees(const Board *board, const Square *path, TourStyle style)
{
    Error error;
    Batch *batch;
    assert_ok(ktour_batch_new(board, &style, &batch, &error));
    char *expected = written(board, path, board_squares(board), style);
    char *text = test_malloc(ktour_batch_tour_bytes(batch));
    const size_t length = (size_t)(ktour_batch_write(batch, path, text) - text);
    const bool parted = style.format == FORMAT_GRID || style.format == FORMAT_COORDS;
    assert_int_equal(length, strlen(expected) + parted);
    assert_memory_equal(text, expected, strlen(expected));
    assert_int_equal(text[length - 1], '\n');
    test_free(text);
    free(expected);
    ktour_batch_free(batch);
}

TEST(a_batch_writes_what_the_stream_does)
{
    Error error;
    Random random = {1};
    for (uint32_t trial = 0; trial < 400; trial++) {
        Board board;
        assert_ok(ktour_board_init(&board, 1 + random_below(&random, 12),
                                   2 + random_below(&random, trial % 2 ? 4 : 30), KNIGHT, &error));
        Square path[12 * 31] = {0};
        uint32_t length = 1;
        for (Square square = 1; square < board_area(&board); square++) {
            const uint32_t place = random_below(&random, length + 1);
            if (random_below(&random, 10) == 0) {
                assert_ok(ktour_board_remove(&board, square, &error));
            } else {
                path[length++] = path[place];
                path[place] = square;
            }
        }
        for (TourFormat format = FORMAT_GRID; format <= FORMAT_JSON; format++)
            assert_batch_agrees(&board, path,
                                (TourStyle){.format = format, .first = trial / 2 % 2});
        ktour_board_free(&board);
    }
}

TEST(a_caption_stays_text)
{
    const Board board = {.rows = 3, .cols = 3, .movement.leapers = {KNIGHT}};
    const Flaw flaw = {1, {0, NO_SQUARE}, {.message = "<b>&\xef\xbf\xbf"}};
    char *text =
        written(&board, (Square[]){0}, 1, (TourStyle){.format = FORMAT_SVG, .flaw = &flaw});
    assert_non_null(strstr(text, ">&#60;b&#62;&#38;</text>"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_is_as_documented),
        cmocka_unit_test(numbers_and_names_are_spelt_as_printf_would),
        cmocka_unit_test(a_batch_writes_what_the_stream_does),
        cmocka_unit_test(a_caption_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
