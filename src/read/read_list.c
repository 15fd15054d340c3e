#include "read/reading.h"

#include "board/square_name.h"

/* A square in the list's own numbers. For moves, the row is the rank. */
typedef struct {
    uint32_t row, col;
} ListedSquare;

static inline ListedSquare point_at(const CellTable *table, Notation notation, size_t index)
{
    if (notation == NOTATION_NUMBERS)
        return (ListedSquare){table->cells[index].value, table->cells[index].value};
    const uint32_t a = table->cells[2 * index].value, b = table->cells[2 * index + 1].value;
    return notation == NOTATION_COORDS ? (ListedSquare){a, b} : (ListedSquare){b, a};
}

/* In "NA1 NB3" the N is the piece, since a board that reached file na would have a file aa. */
static void drop_piece_letter(CellTable *table)
{
    uint32_t piece = 0, uses = 0;
    for (size_t i = 0; i < table->count; i += 2) {
        const uint32_t file = table->cells[i].value, letter = file ? (file - 1) / 26 : 0;
        if (letter == 1 || letter > 26 || (letter && piece && letter != piece))
            return;
        piece = letter ? letter : piece;
        uses += letter > 0;
    }
    for (size_t i = 0; 4 * (size_t)uses >= table->count && i < table->count; i += 2)
        table->cells[i].value = ((table->cells[i].value - 1U) % 26 + 1) & 0x1f;
}

/* Where the step numbers name each square of the list once, they give its order. */
static ktour_status order_by_steps(CellTable *table, Error *error)
{
    const size_t count = table->step_count;
    uint32_t *const steps = table->steps, twice = UINT32_MAX;
    char *seen = calloc(count + 2, 1);
    if (!seen)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        if (steps[i] > count)
            continue;
        twice = seen[steps[i]] && steps[i] < twice ? steps[i] : twice;
        seen[steps[i]] = true;
    }
    const uint32_t first = !seen[0], missing = first + (uint32_t)strlen(seen + first);
    free(seen);
    if (missing < first + count && table->is_keyed)
        return BAD_LINE(error, table->first_line,
                        "squares with step numbers need each step once, but %" PRIu32 " %s",
                        MIN(twice, missing), twice < missing ? "stands twice" : "is missing");
    for (size_t i = 0; missing == first + count && i < count;) { /* each swap takes a square home */
        const size_t home = steps[i] - first;
        const Cell pair[] = {table->cells[2 * home], table->cells[2 * home + 1]};
        memmove(table->cells + 2 * home, table->cells + 2 * i, sizeof pair);
        memcpy(table->cells + 2 * i, pair, sizeof pair);
        steps[i] = steps[home];
        steps[home] = (uint32_t)home + first;
        i += home == i;
    }
    return KTOUR_OK;
}

/* Numbers that mostly count on are the steps', and must do so throughout; a closed tour may end on
 * its first again. Others, such as a square's onward moves, are remarks. */
static void check_steps(const CellTable *table, uint32_t squares, Reading *reading)
{
    const uint32_t *steps = table->steps;
    size_t breaks = 0, first = 0;
    bool reach_far = false;
    for (size_t i = 1; i < table->step_count; i++) {
        reach_far |= steps[i] > table->step_count / 2;
        if (steps[i] != steps[i - 1] + 1 && (i + 1 < table->step_count || steps[i] != steps[0]))
            first = breaks++ ? first : i;
    }
    const uint32_t sound =
        breaks && reach_far ? (uint32_t)(first * squares / table->step_count) : 0;
    if (sound > 0 && sound <= reading->length && 2 * breaks < table->step_count)
        ktour_explain(flaw_at(reading, sound, reading->path[sound - 1], NO_SQUARE),
                      "the step after %" PRIu32 " is numbered %" PRIu32, steps[first - 1],
                      steps[first]);
}

/* In "a1-b3 b3-d4" every square but the ends stands twice. */
static bool gives_both_ends(const CellTable *table, Notation notation, uint32_t count)
{
    uint32_t doubled = 0;
    for (uint32_t i = 2; i < count; i += 2) {
        const ListedSquare a = point_at(table, notation, i - 1), b = point_at(table, notation, i);
        doubled += a.row == b.row && a.col == b.col;
    }
    return count >= 4 && count % 2 == 0 && 2 * doubled > count / 2 - 1;
}

/* Numbers count from 0 if there is a 0 or less. Otherwise they count from 1, unless a stated board
 * has room for them either way. */
static uint32_t first_number(const CellTable *table, Notation notation, uint32_t count,
                             const ReadOptions *options, ListedSquare *furthest)
{
    bool has_zero = false;
    *furthest = (ListedSquare){0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const ListedSquare point = point_at(table, notation, i);
        const bool is_outside = is_negative(point.row) || is_negative(point.col);
        has_zero |= is_outside || point.row == 0 || point.col == 0;
        furthest->row = !is_outside && point.row > furthest->row ? point.row : furthest->row;
        furthest->col = !is_outside && point.col > furthest->col ? point.col : furthest->col;
    }
    if (notation == NOTATION_MOVES || notation == NOTATION_NUMBERS)
        return notation == NOTATION_MOVES || !has_zero;
    return !has_zero && (furthest->row >= options->rows || furthest->col >= options->cols);
}

static Square square_of(const Reading *reading, ListedSquare point)
{
    const Board *board = &reading->board;
    const uint32_t row = point.row - reading->first, col = point.col - reading->first;
    if (board->graph)
        return point.col == VERTEX_FILE ? row : NO_SQUARE;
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

static Text text_of(const Reading *reading, ListedSquare point)
{
    const bool by_rows = reading->notation != NOTATION_XY;
    const int64_t row = signed_value(point.row), col = signed_value(point.col);
    if (reading->board.graph && point.col == VERTEX_FILE)
        return ktour_text("%s", ktour_square_name(&reading->board, point.row - 1).text);
    if (reading->board.graph)
        return ktour_text("%" PRIu32, point.row - 1);
    if (reading->notation == NOTATION_MOVES)
        return ktour_text("%s%" PRIu32, ktour_file_name(point.col - 1).text, point.row);
    if (reading->notation == NOTATION_NUMBERS)
        return ktour_text("%" PRId64, row);
    return ktour_text("%" PRId64 ",%" PRId64, by_rows ? row : col, by_rows ? col : row);
}

Text ktour_own_name(const Reading *reading, Square square)
{
    if (reading->notation == NOTATION_GRID || reading->notation == NOTATION_MOVES ||
        reading->board.graph)
        return (Text){""};
    const Board *board = &reading->board;
    const uint32_t row = reading->notation == NOTATION_NUMBERS ? square : row_of(board, square);
    return text_of(reading,
                   (ListedSquare){row + reading->first, col_of(board, square) + reading->first});
}

/* Adds a square to the path, or checks that a move starts where the last one ended. */
static void follow(Reading *reading, const CellTable *table, uint32_t index, bool is_departure)
{
    const ListedSquare point = point_at(table, reading->notation, index);
    const uint32_t length = reading->length;
    const Square square = square_of(reading, point);
    const Square last = length ? reading->path[length - 1] : NO_SQUARE;
    if (is_negative(point.row) || is_negative(point.col))
        ktour_explain(flaw_at(reading, length, last, NO_SQUARE),
                      "step %" PRIu32 " leaves the board: %s has a negative number", length + 1,
                      text_of(reading, point).text);
    else if (is_departure && square != last)
        ktour_explain(flaw_at(reading, length, last, square),
                      "move %" PRIu32 " starts on %s, but move %" PRIu32 " ended on %s", length,
                      text_of(reading, point).text, length - 1,
                      text_of(reading, point_at(table, reading->notation, index - 1)).text);
    else if (square == NO_SQUARE && reading->board.graph)
        ktour_explain(flaw_at(reading, length, last, NO_SQUARE),
                      "step %" PRIu32 ": the graph has no vertex '%s'", length + 1,
                      text_of(reading, point).text);
    else if (square == NO_SQUARE)
        ktour_explain(with_cause(flaw_at(reading, length, last, NO_SQUARE), CAUSE_OFF_BOARD),
                      "step %" PRIu32 " (%s) is off the %" PRIu32 "x%" PRIu32 " board", length + 1,
                      text_of(reading, point).text, reading->board.rows, reading->board.cols);
    else if (!is_departure)
        reading->path[reading->length++] = square;
}

ktour_status ktour_read_list(CellBlock *block, Notation notation, Reading *reading, Error *error)
{
    CellTable *table = &block->table;
    const ReadOptions *options = &block->options;
    if (notation == NOTATION_NUMBERS) {
        if (!options->rows)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "square numbers need the board: add --size ROWSxCOLS");
        size_t kept = 0;
        for (size_t i = 0; i < table->count; i++)
            if (table->cells[i].value != CELL_EMPTY)
                table->cells[kept++] = table->cells[i];
        table->count = kept;
    } else if (!table->squares && (table->count % 2 || (table->rows > 1 && table->width > 2))) {
        return BAD_LINE(error, table->first_line, "coordinates need their numbers in pairs");
    }
    if (!is_all_numbers(table))
        return BAD_LINE(error, table->first_line, "a list needs a number in every place");
    const uint32_t count = (uint32_t)table->count / (notation == NOTATION_NUMBERS ? 1 : 2);
    reading->notation = notation;
    if (notation == NOTATION_MOVES && options->cols <= 52)
        drop_piece_letter(table);
    if (notation != NOTATION_NUMBERS && table->step_count == count)
        TRY(order_by_steps(table, error));
    ListedSquare furthest;
    reading->first = first_number(table, notation, count, options, &furthest);
    reading->size_is_inferred = !options->rows && !options->graph;
    const uint32_t rows = options->rows ? options->rows : furthest.row + 1 - reading->first;
    const uint32_t cols = options->rows ? options->cols : furthest.col + 1 - reading->first;
    TRY(begin_path(reading, rows ? rows : 1, cols, options, count, error));
    const bool both_ends = gives_both_ends(table, notation, count);
    for (uint32_t i = 0; i < count && !reading->flawed; i++)
        follow(reading, table, i, both_ends && i > 0 && i % 2 == 0);
    check_steps(table, both_ends ? count / 2 : count, reading);
    return KTOUR_OK;
}
