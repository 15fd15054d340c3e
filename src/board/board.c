#include "board/board.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const struct {
    const char *name;
    Leaper leaper;
} named_leapers[] = {
    {"knight", {1, 2}},  {"camel", {1, 3}}, {"zebra", {2, 3}},
    {"giraffe", {1, 4}}, {"wazir", {0, 1}},
};

static void add_step(Board *board, Step step)
{
    for (uint32_t i = 0; i < board->step_count; i++)
        if (board->steps[i].rows == step.rows && board->steps[i].cols == step.cols)
            return;
    board->steps[board->step_count++] = step;
}

ktour_status ktour_board_init(Board *board, uint64_t rows, uint64_t cols, Leaper leaper,
                              ktour_error *error)
{
    *board = (Board){0};
    if (rows == 0 || cols == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "a board needs at least one row and one column");
    if (rows > MAX_AREA || cols > MAX_AREA || rows * cols > MAX_AREA)
        return FAIL(error, KTOUR_BAD_INPUT, "the board is too large: the limit is %d squares",
                    MAX_AREA);
    if (leaper.shorter > leaper.longer)
        leaper = (Leaper){leaper.longer, leaper.shorter};
    if (leaper.longer == 0 || leaper.longer > MAX_LEAP)
        return FAIL(error, KTOUR_BAD_INPUT, "a leaper's longer step must be from 1 to %d",
                    MAX_LEAP);

    *board = (Board){.rows = (uint32_t)rows, .cols = (uint32_t)cols, .leaper = leaper};
    const int32_t a = (int32_t)leaper.shorter, b = (int32_t)leaper.longer;
    const Step steps[] = {{b, a}, {a, b}, {-a, b}, {-b, a}, {-b, -a}, {-a, -b}, {a, -b}, {b, -a}};
    for (size_t i = 0; i < LENGTH_OF(steps); i++)
        add_step(board, steps[i]);
    return KTOUR_OK;
}

ktour_status ktour_board_copy(Board *copy, const Board *board, ktour_error *error)
{
    TRY(ktour_board_init(copy, board->rows, board->cols, board->leaper, error));
    for (uint32_t i = 0; i < board->hole_count; i++)
        TRY(ktour_board_remove(copy, board->holes[i], error));
    return KTOUR_OK;
}

void ktour_board_free(Board *board)
{
    free(board->holes);
    free(board->hole_bits);
    *board = (Board){0};
}

ktour_status ktour_board_remove(Board *board, Square square, ktour_error *error)
{
    if (is_hole(board, square))
        return KTOUR_OK;
    if (board_squares(board) == 1)
        return FAIL(error, KTOUR_BAD_INPUT, "the holes leave no square on the board");
    if (!board->hole_bits)
        board->hole_bits = calloc(board_area(board) / 64 + 1, sizeof *board->hole_bits);
    if (!board->hole_bits)
        return OUT_OF_MEMORY(error);

    const size_t count = board->hole_count;
    if ((count & (count - 1)) == 0) { /* the list doubles at each power of two */
        Square *holes = realloc(board->holes, (count ? 2 * count : 1) * sizeof *holes);
        if (!holes)
            return OUT_OF_MEMORY(error);
        board->holes = holes;
    }
    board->holes[board->hole_count++] = square;
    board->hole_bits[square / 64] |= UINT64_C(1) << (square % 64);
    return KTOUR_OK;
}

uint32_t ktour_neighbours(const Board *board, Square square, Square neighbours[MAX_MOVES])
{
    const uint32_t from_row = row_of(board, square), from_col = col_of(board, square);
    uint32_t count = 0;
    for (uint32_t i = 0; i < board->step_count; i++) {
        /* A step past the top or left edge wraps to a huge number. */
        const uint32_t row = from_row + (uint32_t)board->steps[i].rows;
        const uint32_t col = from_col + (uint32_t)board->steps[i].cols;
        if (row < board->rows && col < board->cols && !is_hole(board, square_at(board, row, col)))
            neighbours[count++] = square_at(board, row, col);
    }
    return count;
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

bool ktour_is_move(const Board *board, Square from, Square to)
{
    const uint32_t rows = distance(row_of(board, from), row_of(board, to));
    const uint32_t cols = distance(col_of(board, from), col_of(board, to));
    const Leaper leaper = board->leaper;
    return (rows == leaper.shorter && cols == leaper.longer) ||
           (rows == leaper.longer && cols == leaper.shorter);
}

/* Every leaper's graph has two colours. Take the largest power of two that divides both steps as
 * the side of a block; counted in blocks, at least one step is odd. If just one is, a move changes
 * the block's colour on a chequered board. If both are, it changes the parity of the block's row.
 */
typedef struct {
    uint32_t block;
    bool chequered;
} Colouring;

static Colouring colouring_for(Leaper leaper)
{
    const uint32_t block = 1U << __builtin_ctz(leaper.shorter | leaper.longer);
    return (Colouring){block, ((leaper.shorter ^ leaper.longer) & block) != 0};
}

uint32_t ktour_colour(const Board *board, Square square)
{
    const Colouring colouring = colouring_for(board->leaper);
    const uint32_t col = colouring.chequered ? col_of(board, square) : 0;
    return ((row_of(board, square) ^ col) & colouring.block) != 0;
}

static uint32_t lines_in_even_blocks(uint32_t lines, uint32_t block)
{
    const uint32_t rest = lines % (2 * block);
    return (lines - rest) / 2 + (rest < block ? rest : block);
}

uint32_t ktour_corner_colour_count(const Board *board)
{
    const Colouring colouring = colouring_for(board->leaper);
    const uint32_t rows = lines_in_even_blocks(board->rows, colouring.block);
    const uint32_t cols =
        colouring.chequered ? lines_in_even_blocks(board->cols, colouring.block) : board->cols;
    uint32_t count = rows * cols + (board->rows - rows) * (board->cols - cols);
    for (uint32_t i = 0; i < board->hole_count; i++)
        count -= ktour_colour(board, board->holes[i]) == 0;
    return count;
}

const char *ktour_leaper_name(Leaper leaper)
{
    for (size_t i = 0; i < LENGTH_OF(named_leapers); i++)
        if (named_leapers[i].leaper.shorter == leaper.shorter &&
            named_leapers[i].leaper.longer == leaper.longer)
            return named_leapers[i].name;
    return NULL;
}

bool ktour_leaper_named(const char *name, Leaper *leaper)
{
    for (size_t i = 0; i < LENGTH_OF(named_leapers); i++) {
        if (strcasecmp(name, named_leapers[i].name) == 0) {
            *leaper = named_leapers[i].leaper;
            return true;
        }
    }
    return false;
}
