#include "board/board.h"

#include <stdlib.h>

#include "base/array.h"
#include "board/square_name.h"

/* Whether two displacements along an axis come to the same. */
static bool agree(int64_t a, int64_t b, uint32_t lines, bool wraps)
{
    return a == b || (wraps && (a - b) % lines == 0);
}

static bool steps_agree(const Board *board, Step a, Step b)
{
    return agree(a.rows, b.rows, board->rows, board->movement.wrap & WRAP_ROWS) &&
           agree(a.cols, b.cols, board->cols, board->movement.wrap & WRAP_COLS);
}

static int64_t squared_length(Step step)
{
    return (int64_t)step.rows * step.rows + (int64_t)step.cols * step.cols;
}

/* Round a board that is narrow enough, steps coincide or lead back to their own square. */
static void add_step(Board *board, Step step)
{
    if (steps_agree(board, step, (Step){0, 0}))
        return;
    for (Step *old = board->steps; old < board->steps + board->step_count; old++)
        if (steps_agree(board, *old, step)) {
            *old = squared_length(step) < squared_length(*old) ? step : *old;
            return;
        }
    board->steps[board->step_count++] = step;
}

static void add_steps(Board *board, Leaper leaper)
{
    const int32_t a = (int32_t)leaper.shorter, b = (int32_t)leaper.longer;
    const Step steps[] = {{b, a}, {a, b}, {-a, b}, {-b, a}, {-b, -a}, {-a, -b}, {a, -b}, {b, -a}};
    for (size_t i = 0; i < LENGTH_OF(steps); i++)
        add_step(board, steps[i]);
}

ktour_status ktour_board_init_with(Board *board, uint64_t rows, uint64_t cols,
                                   const Movement *movement, Error *error)
{
    const Movement wanted = *movement; /* which may be the board's own */
    *board = (Board){0};
    if (rows == 0 || cols == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "a board needs at least one row and one column");
    if (rows > MAX_AREA || cols > MAX_AREA || rows * cols > MAX_AREA)
        return FAIL(error, KTOUR_BAD_INPUT, "the board is too large: the limit is %d squares",
                    MAX_AREA);
    const Leaper *leaper = wanted.leapers;
    do
        TRY(ktour_movement_add(&board->movement, leaper->shorter, leaper->longer, error));
    while ((++leaper)->longer);
    board->movement.wrap = wanted.wrap;
    board->rows = (uint32_t)rows;
    board->cols = (uint32_t)cols;
    for (leaper = board->movement.leapers; leaper->longer; leaper++)
        add_steps(board, *leaper);
    return KTOUR_OK;
}

ktour_status ktour_board_init(Board *board, uint64_t rows, uint64_t cols, Leaper leaper,
                              Error *error)
{
    return ktour_board_init_with(board, rows, cols, &(Movement){.leapers = {leaper}}, error);
}

Board ktour_board_of_graph(NamedGraph *graph)
{
    return (Board){.rows = 1, .cols = graph->size, .graph = graph};
}

ktour_status ktour_board_copy(Board *copy, const Board *board, Error *error)
{
    if (board->graph)
        *copy = ktour_board_of_graph(ktour_named_graph_share(board->graph));
    else
        TRY(ktour_board_init_with(copy, board->rows, board->cols, &board->movement, error));
    for (uint32_t i = 0; i < board->hole_count; i++)
        TRY(ktour_board_remove(copy, board->holes[i], error));
    EACH_MARK (mark, board, ANY_RULE)
        TRY(ktour_board_mark(copy, mark->ends[0], mark->ends[1], mark->rules, error));
    return KTOUR_OK;
}

void ktour_board_free(Board *board)
{
    ktour_named_graph_release(board->graph);
    free(board->holes);
    free(board->hole_bits);
    free(board->marks.at);
    *board = (Board){0};
}

ktour_status ktour_board_remove(Board *board, Square square, Error *error)
{
    if (is_hole(board, square))
        return KTOUR_OK;
    if (board_squares(board) == 1)
        return FAIL(error, KTOUR_BAD_INPUT, "the holes leave no %s on the board",
                    square_word(board));
    EACH_MARK (mark, board, ANY_RULE)
        if (mark->ends[0] == square || mark->ends[1] == square)
            return FAIL(
                error, KTOUR_BAD_INPUT, "%s cannot be a hole: the move %s is required or forbidden",
                ktour_square_name(board, square).text, ktour_move_name(board, mark->ends).text);
    if (!board->hole_bits)
        board->hole_bits = calloc(board_area(board) / 64 + 1, sizeof *board->hole_bits);
    if (!board->hole_bits)
        return OUT_OF_MEMORY(error);

    RESERVE(board->holes, board->hole_capacity, board->hole_count + 1, error);
    board->holes[board->hole_count++] = square;
    board->hole_bits[square / 64] |= UINT64_C(1) << (square % 64);
    return KTOUR_OK;
}

/* `lines` or more if the step leaves the board. */
static uint32_t line_after(uint32_t line, int32_t step, uint32_t lines, bool wraps)
{
    const uint32_t after = line + (uint32_t)step; /* huge if it is before the first */
    if (after < lines || !wraps)
        return after;
    const int64_t rest = ((int64_t)line + step) % lines;
    return (uint32_t)(rest < 0 ? rest + lines : rest);
}

Square ktour_after_step(const Board *board, uint32_t row, uint32_t col, Step step)
{
    row = line_after(row, step.rows, board->rows, board->movement.wrap & WRAP_ROWS);
    col = line_after(col, step.cols, board->cols, board->movement.wrap & WRAP_COLS);
    return row < board->rows && col < board->cols ? square_at(board, row, col) : NO_SQUARE;
}

uint32_t ktour_neighbour_count(const Board *board, Square square)
{
    uint32_t count = 0;
    EACH_NEIGHBOUR (neighbour, board, square)
        count++;
    return count;
}

const Step *ktour_step_between(const Board *board, Square from, Square to)
{
    const uint32_t row = row_of(board, from), col = col_of(board, from);
    for (const Step *step = board->steps; step < board->steps + board->step_count; step++)
        if (ktour_after_step(board, row, col, *step) == to)
            return step;
    return NULL;
}

Leaper ktour_leap_between(const Board *board, Square from, Square to)
{
    const uint32_t down = (uint32_t)abs((int32_t)row_of(board, from) - (int32_t)row_of(board, to));
    const uint32_t across =
        (uint32_t)abs((int32_t)col_of(board, from) - (int32_t)col_of(board, to));
    return (Leaper){MIN(down, across), MAX(down, across)};
}

bool ktour_is_move(const Board *board, Square from, Square to)
{
    if (board->graph)
        return ktour_are_joined(board->graph, from, to);
    const Leaper leap = ktour_leap_between(board, from, to);
    for (const Leaper *leaper = board->movement.leapers; leaper->longer; leaper++)
        if (leap.shorter == leaper->shorter && leap.longer == leaper->longer)
            return true;
    return !is_flat(board) && ktour_step_between(board, from, to);
}

/* One leaper on a flat board has two colours. Take the largest power of two that divides both steps
 * as the side of a block; counted in blocks, at least one step is odd. If just one is, a move
 * changes the block's colour on a chequered board. If both are, it changes the parity of the
 * block's row. */
typedef struct {
    uint32_t block;
    bool chequered;
} Colouring;

static Colouring colouring_for(Leaper leaper)
{
    const uint32_t block = 1U << __builtin_ctz(leaper.shorter | leaper.longer);
    return (Colouring){block, ((leaper.shorter ^ leaper.longer) & block) != 0};
}

/* All leapers must have the same colouring, and it must run on across the edges that are joined. */
bool ktour_has_colours(const Board *board)
{
    if (board->graph)
        return board->graph->colours != NULL;
    const Movement *movement = &board->movement;
    const Colouring first = colouring_for(movement->leapers[0]);
    for (const Leaper *leaper = movement->leapers; leaper->longer; leaper++)
        if (colouring_for(*leaper).block != first.block ||
            colouring_for(*leaper).chequered != first.chequered)
            return false;
    const uint32_t period = 2 * first.block;
    return (!(movement->wrap & WRAP_ROWS) || board->rows % period == 0) &&
           (!(movement->wrap & WRAP_COLS) || board->cols % period == 0 || !first.chequered);
}

uint32_t ktour_colour(const Board *board, Square square)
{
    if (board->graph)
        return board->graph->colours[square];
    const Colouring colouring = colouring_for(board->movement.leapers[0]);
    const uint32_t col = colouring.chequered ? col_of(board, square) : 0;
    return ((row_of(board, square) ^ col) & colouring.block) != 0;
}

static uint32_t lines_in_even_blocks(uint32_t lines, uint32_t block)
{
    const uint32_t rest = lines % (2 * block);
    return (lines - rest) / 2 + MIN(rest, block);
}

uint32_t ktour_corner_colour_count(const Board *board)
{
    uint32_t count = 0;
    if (board->graph) {
        for (Square square = 0; square < board_area(board); square++)
            count += board->graph->colours[square] == 0;
    } else {
        const Colouring colouring = colouring_for(board->movement.leapers[0]);
        const uint32_t rows = lines_in_even_blocks(board->rows, colouring.block);
        const uint32_t cols =
            colouring.chequered ? lines_in_even_blocks(board->cols, colouring.block) : board->cols;
        count = rows * cols + (board->rows - rows) * (board->cols - cols);
    }
    for (uint32_t i = 0; i < board->hole_count; i++)
        count -= ktour_colour(board, board->holes[i]) == 0;
    return count;
}
