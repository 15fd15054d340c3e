#include "board/square_name.h"
#include "notation/meaning.h"

/* A square in the list's own numbers. For moves, the row is the rank. */
typedef struct {
    uint32_t row, col;
} Point;

typedef struct {
    const Layout *layout;
    Reading *reading;
    uint32_t piece; /* the letter before the files, counted from 1; or 0 */
} List;

static inline Point point_at(const List *list, uint32_t index)
{
    const Notation notation = list->reading->notation;
    const uint32_t a = value_at(list->layout, index, 0);
    if (notation == NOTATION_NUMBERS)
        return (Point){a, a};
    const uint32_t b = value_at(list->layout, index, 1);
    if (notation == NOTATION_COORDS)
        return (Point){a, b};
    return (Point){b, list->piece && a > 26 ? a - 26 * list->piece : a};
}

static bool are_same(Point a, Point b)
{
    return a.row == b.row && a.col == b.col;
}

/* In "NA1 NB3" the N is the piece, since a board that reached file na would have a file aa. */
static uint32_t piece_letter(const Layout *layout)
{
    uint32_t piece = 0, uses = 0;
    for (uint32_t i = 0; i < layout->rows; i++) {
        const uint32_t file = value_at(layout, i, 0), letter = file ? (file - 1) / 26 : 0;
        if (letter == 1 || letter > 26 || (letter && piece && letter != piece))
            return 0;
        piece = letter ? letter : piece;
        uses += letter > 0;
    }
    return 2 * uses >= layout->rows ? piece : 0;
}

/* In "a1-b3 b3-d4" every square but the ends stands twice. */
static bool gives_both_ends(const List *list)
{
    const uint32_t count = list->layout->rows;
    uint32_t doubled = 0;
    for (uint32_t i = 2; i < count; i += 2)
        doubled += are_same(point_at(list, i - 1), point_at(list, i));
    return count >= 4 && count % 2 == 0 && 2 * doubled > count / 2 - 1;
}

/* Numbers count from 0 if there is a 0 or less. Otherwise they count from 1, unless a stated board
 * has room for them either way. */
static uint32_t first_number(const List *list, const ReadOptions *options, Point *furthest)
{
    const Notation notation = list->reading->notation;
    bool has_zero = false;
    *furthest = (Point){0, 0};
    for (uint32_t i = 0; i < list->layout->rows; i++) {
        const Point point = point_at(list, i);
        const bool is_outside = is_negative(point.row) || is_negative(point.col);
        has_zero = has_zero || is_outside || point.row == 0 || point.col == 0;
        if (is_outside)
            continue;
        furthest->row = point.row > furthest->row ? point.row : furthest->row;
        furthest->col = point.col > furthest->col ? point.col : furthest->col;
    }
    if (notation == NOTATION_MOVES || notation == NOTATION_NUMBERS)
        return notation == NOTATION_MOVES || !has_zero;
    return !has_zero && (furthest->row >= options->rows || furthest->col >= options->cols);
}

static Square square_of(const Reading *reading, Point point)
{
    const Board *board = &reading->board;
    const uint32_t row = point.row - reading->first, col = point.col - reading->first;
    if (reading->notation == NOTATION_NUMBERS)
        return row < board_area(board) ? row : NO_SQUARE;
    if (row >= board->rows || col >= board->cols)
        return NO_SQUARE;
    return square_at(board, reading->notation == NOTATION_MOVES ? board->rows - 1 - row : row, col);
}

static int64_t signed_value(uint32_t cell)
{
    return is_negative(cell) ? (int64_t)CELL_NEGATIVE - cell : cell;
}

static ktour_error text_of(const Reading *reading, Point point)
{
    const bool by_rows = reading->notation != NOTATION_XY;
    const int64_t row = signed_value(point.row), col = signed_value(point.col);
    ktour_error text;
    if (reading->notation == NOTATION_MOVES)
        ktour_explain(&text, "%s%" PRIu32, ktour_file_name(point.col - 1).text, point.row);
    else if (reading->notation == NOTATION_NUMBERS)
        ktour_explain(&text, "%" PRId64, row);
    else
        ktour_explain(&text, "%" PRId64 ",%" PRId64, by_rows ? row : col, by_rows ? col : row);
    return text;
}

ktour_error ktour_own_name(const Reading *reading, Square square)
{
    if (reading->notation == NOTATION_GRID || reading->notation == NOTATION_MOVES)
        return (ktour_error){""};
    const Board *board = &reading->board;
    const uint32_t row = reading->notation == NOTATION_NUMBERS ? square : row_of(board, square);
    return text_of(reading, (Point){row + reading->first, col_of(board, square) + reading->first});
}

/* Adds a square to the path, or checks that a move starts where the last one ended. */
static void follow(Reading *reading, Point point, bool is_departure)
{
    const uint32_t length = reading->length;
    const Square square = square_of(reading, point);
    const Square last = length ? reading->path[length - 1] : NO_SQUARE;
    if (is_negative(point.row) || is_negative(point.col))
        ktour_explain(flaw_at(reading, length, last, NO_SQUARE),
                      "step %" PRIu32 " leaves the board: %s has a negative number", length + 1,
                      text_of(reading, point).message);
    else if (is_departure && square != last)
        ktour_explain(flaw_at(reading, length, last, square),
                      "move %" PRIu32 " starts on %s, but move %" PRIu32 " ended on %s", length,
                      text_of(reading, point).message, length - 1,
                      reading->notation == NOTATION_MOVES
                          ? ktour_square_name(&reading->board, last).text
                          : ktour_own_name(reading, last).message);
    else if (square == NO_SQUARE)
        ktour_explain(with_cause(flaw_at(reading, length, last, NO_SQUARE), CAUSE_OFF_BOARD),
                      "step %" PRIu32 " (%s) is off the %" PRIu32 "x%" PRIu32 " board", length + 1,
                      text_of(reading, point).message, reading->board.rows, reading->board.cols);
    else if (!is_departure)
        reading->path[reading->length++] = square;
}

ktour_status ktour_read_list(const Layout *layout, const ReadOptions *options, Reading *reading,
                             ktour_error *error)
{
    const bool may_have_piece = reading->notation == NOTATION_MOVES && options->cols <= 52;
    const List list = {layout, reading, may_have_piece ? piece_letter(layout) : 0};
    Point furthest;
    reading->first = first_number(&list, options, &furthest);
    reading->size_is_inferred = !options->rows;
    const uint32_t rows = options->rows ? options->rows : furthest.row + 1 - reading->first;
    const uint32_t cols = options->rows ? options->cols : furthest.col + 1 - reading->first;
    TRY(ktour_begin_reading(reading, rows ? rows : 1, cols, options->leaper, layout->rows, error));
    const bool both_ends = gives_both_ends(&list);
    for (uint32_t i = 0; i < layout->rows && !reading->flawed; i++)
        follow(reading, point_at(&list, i), both_ends && i > 0 && i % 2 == 0);
    return KTOUR_OK;
}
