/* Any bytes as a drawn board. A board that is read must read the same once drawn plainly. */
#include "fuzz.h"
#include "read/read.h"

static bool read_board(const void *bytes, size_t size, const char *holes, Board *board)
{
    FILE *stream = stream_of(bytes, size);
    Error error = {0};
    const bool taken = is_taken(ktour_read_drawing(stream, holes, board, &error), &error);
    fclose(stream);
    return taken;
}

static void require_read_back(const Board *board, const char signs[2])
{
    char *const text = malloc((size_t)board_area(board) + board->rows), *end = text;
    REQUIRE(text);
    for (Square square = 0; square < board_area(board); square++) {
        *end++ = signs[is_hole(board, square)];
        if (col_of(board, square) == board->cols - 1)
            *end++ = '\n';
    }
    Board again;
    REQUIRE(read_board(text, (size_t)(end - text), NULL, &again));
    REQUIRE(again.rows == board->rows && again.cols == board->cols);
    for (Square square = 0; square < board_area(board); square++)
        REQUIRE(is_hole(&again, square) == is_hole(board, square));
    ktour_board_free(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const named[] = {"x", ".", "0 ", "-⬛"};
    const char *const holes[] = {NULL, named[choice_for(data, size) % LENGTH_OF(named)]};
    for (size_t i = 0; i < LENGTH_OF(holes); i++) {
        Board board;
        if (read_board(data, size, holes[i], &board)) {
            REQUIRE(board_squares(&board) > 0 && board_area(&board) <= size);
            require_read_back(&board, size % 2 ? ".#" : "10");
        }
        ktour_board_free(&board);
    }
    return 0;
}
