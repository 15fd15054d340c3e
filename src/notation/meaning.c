#include "notation/meaning.h"

#include <stdlib.h>

ktour_status ktour_begin_reading(Reading *reading, uint64_t rows, uint64_t cols, Leaper leaper,
                                 size_t length, ktour_error *error)
{
    if (rows * cols > MAX_READ_AREA)
        return refuse_area(reading->first_line, error);
    TRY(ktour_board_init(&reading->board, rows, cols, leaper, error));
    reading->path = malloc((length + 1) * sizeof *reading->path);
    return reading->path ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* All the cells in order, `cols` to a row. */
static Layout reshaped(const Layout *line, uint32_t cols)
{
    const size_t stride = line->rows == 1 ? line->col_stride : line->row_stride;
    return (Layout){line->cells, line->rows * line->cols / cols, cols, stride * cols, stride,
                    false};
}

/* For a list, whose rows mean nothing. */
static Layout filled_cells(Table *table)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < table->count; i++)
        if (table->cells[i].value != CELL_EMPTY)
            table->cells[kept++] = table->cells[i];
    return (Layout){table->cells, 1, kept, kept, 1, false};
}

static ktour_status read_as_list(const Layout *layout, Notation notation,
                                 const ReadOptions *options, Reading *reading, ktour_error *error)
{
    const uint32_t cols = notation == NOTATION_NUMBERS ? 1 : 2;
    const bool is_line = layout->rows == 1 || layout->cols == 1;
    const char *name = ktour_notation_names[notation];
    const Survey survey = ktour_survey_cells(layout);
    if (survey.numbers + survey.negatives < layout->rows * layout->cols)
        return BAD_LINE(error, reading->first_line, "%s need a number in every place", name);
    if (is_line ? layout->rows * layout->cols % cols != 0 : layout->cols != cols)
        return BAD_LINE(error, reading->first_line, "%s need their numbers in pairs", name);
    if (notation == NOTATION_NUMBERS && !options->rows)
        return FAIL(error, KTOUR_BAD_INPUT, "square numbers need the board: add --size ROWSxCOLS");
    const Layout list = is_line ? reshaped(layout, cols) : *layout;
    reading->notation = notation;
    return ktour_read_list(&list, options, reading, error);
}

/* {(0, 0): 1, (1, 2): 2} */
static bool is_dictionary(const Table *table)
{
    for (size_t i = 2; i < table->count; i += 3)
        if (table->cells[i].gap != GAP_KEY)
            return false;
    return table->count % 3 == 0;
}

static int by_step(const void *one, const void *other)
{
    const Cell *a = one, *b = other;
    return (a[2].value > b[2].value) - (a[2].value < b[2].value);
}

/* The keys in the order of their steps. Those with a mark such as -1 sort last, and are left out.
 */
static ktour_status order_keys(Table *table, Layout *keys, ktour_error *error)
{
    Cell *const cells = table->cells;
    qsort(cells, table->count / 3, 3 * sizeof *cells, by_step);
    *keys = (Layout){cells, 0, 2, 3, 1, false};
    uint32_t due = cells[2].value != 0;
    for (size_t i = 2; i < table->count; i += 3, due++, keys->rows++) {
        const uint32_t step = cells[i].value;
        if (!is_number(step) && keys->rows > 0)
            break;
        if (step != due)
            return BAD_LINE(error, table->first_line,
                            "a dictionary needs each step once, but %" PRIu32 " %s",
                            step < due ? step : due, step < due ? "stands twice" : "is missing");
    }
    return KTOUR_OK;
}

static ktour_status refuse_line(const Layout *line, const ReadOptions *options, uint64_t at,
                                ktour_error *error)
{
    const uint32_t count = line->rows * line->cols;
    if (count == 1)
        return BAD_LINE(error, at, "%s", "there is no tour here, only one number");
    if (options->from != NOTATION_GRID)
        return BAD_LINE(error, at,
                        "%" PRIu32 " numbers in a line could be a grid's rows end to end (--from "
                        "grid), the numbers of the squares visited (--from numbers) or ROW COL "
                        "pairs (--from coords); say which%s",
                        count, options->rows ? "" : ", and the board with --size ROWSxCOLS");
    if (!options->rows)
        return BAD_LINE(error, at, "a grid of %" PRIu32 " cells in a line needs --size ROWSxCOLS",
                        count);
    return BAD_LINE(error, at, "%" PRIu32 " cells do not fill a grid of %" PRIu32 "x%" PRIu32,
                    count, options->rows, options->cols);
}

/* A single row or column is a board of that shape only where such a board can have a tour. */
static bool is_thin_board(const Layout *line, const ReadOptions *options)
{
    if (options->rows)
        return options->rows == line->rows && options->cols == line->cols;
    const Survey survey = ktour_survey_cells(line);
    return options->leaper.shorter == 0 || (survey.numbers == 1 && survey.highest <= 1);
}

/* Two columns are a grid only if they could number a path, and either some cell is not a number or
 * the piece can tour such a board. */
static bool are_pairs(const Layout *layout, const ReadOptions *options)
{
    if (layout->cols != 2)
        return false;
    const Survey survey = ktour_survey_cells(layout);
    if (survey.numbers < 2 * layout->rows)
        return survey.numbers > survey.highest + 1 ||
               (options->leaper.shorter > 0 &&
                survey.numbers + survey.negatives == 2 * layout->rows);
    return options->leaper.shorter > 0 || options->cols > 2 || survey.zeros > 1 ||
           survey.numbers != survey.highest + survey.zeros;
}

ktour_status ktour_interpret(Table *table, const ReadOptions *options, FileLabels labels,
                             Reading *reading, ktour_error *error)
{
    const Notation from = options->from;
    const bool is_list = from == NOTATION_COORDS || from == NOTATION_XY;
    reading->first_line = table->first_line;
    reading->last_line = table->last_line;
    Layout layout;
    if (table->squares || from == NOTATION_NUMBERS) {
        layout = filled_cells(table);
        return read_as_list(&layout, table->squares ? NOTATION_MOVES : from, options, reading,
                            error);
    }
    TRY(is_dictionary(table) ? order_keys(table, &layout, error)
                             : ktour_lay_out(table, options, &layout, error));
    const Notation pairs = table->columns_first ? NOTATION_XY : NOTATION_COORDS;
    if (is_list || (from != NOTATION_GRID && are_pairs(&layout, options)))
        return read_as_list(&layout, is_list ? from : pairs, options, reading, error);
    if ((layout.rows == 1 || layout.cols == 1) && !is_thin_board(&layout, options)) {
        if (from != NOTATION_GRID || !options->rows ||
            layout.rows * layout.cols != options->rows * options->cols)
            return refuse_line(&layout, options, table->first_line, error);
        layout = reshaped(&layout, options->cols);
    }
    reading->notation = NOTATION_GRID;
    return ktour_read_grid(&layout, options, labels, reading, error);
}
