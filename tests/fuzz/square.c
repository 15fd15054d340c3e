/* Any text as the words of a command line: a square, a list of squares, a size and a leaper. */
#include "board/square_name.h"
#include "fuzz.h"
#include "text/words.h"

static void require_named(const Board *board, Square square)
{
    Error error;
    Square again;
    REQUIRE(square < board_area(board));
    REQUIRE(ktour_parse_square(board, ktour_square_name(board, square).text, &again, &error) ==
            KTOUR_OK);
    REQUIRE(again == square);
}

static void parse_squares(const char *text, uint64_t rows, uint64_t cols)
{
    Error error = {0};
    Board board;
    REQUIRE(ktour_board_init(&board, rows, cols, KNIGHT, &error) == KTOUR_OK);
    Square one, *squares = NULL;
    uint32_t count;
    const bool is_one = is_taken(ktour_parse_square(&board, text, &one, &error), &error);
    const bool is_list =
        is_taken(ktour_parse_squares(&board, text, SQUARE_PATH, &squares, &count, &error), &error);
    REQUIRE(!is_one || (is_list && count == 1 && squares[0] == one));
    for (uint32_t i = 0; is_list && i < count; i++)
        require_named(&board, squares[i]);
    free(squares);
}

static void parse_sizes(const char *text)
{
    Error error = {0};
    Sizes sizes;
    if (!is_taken(ktour_parse_sizes(text, &sizes, &error), &error))
        return;
    const uint64_t count = ktour_sizes_count(&sizes);
    REQUIRE(count == 1 || (count > 1 && sizes.is_range));
    uint64_t rows, cols;
    ktour_size_at(&sizes, count - 1, &rows, &cols);
    REQUIRE(rows >= 1 && rows <= sizes.rows.last && cols >= 1 && cols <= sizes.cols.last);
    REQUIRE(rows * cols <= MAX_AREA);
}

static void parse_leaper(const char *text)
{
    Error error = {0};
    Movement movement;
    if (!is_taken(ktour_parse_piece(text, &movement, &error), &error))
        return;
    REQUIRE(movement.leapers[0].longer >= 1 && movement.leapers[MAX_LEAPERS].longer == 0);
    for (const Leaper *leaper = movement.leapers; leaper->longer; leaper++)
        REQUIRE(leaper->shorter <= leaper->longer && leaper->longer <= MAX_LEAP);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    parse_squares(text, 8, 8);
    parse_squares(text, 1, MAX_AREA);
    parse_squares(text, MAX_AREA, 1);
    parse_squares(text, 40000, 50000);
    parse_sizes(text);
    parse_leaper(text);
    free(text);
    return 0;
}
