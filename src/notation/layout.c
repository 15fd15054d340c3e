#include "notation/layout.h"

#include <stdlib.h>

#include "notation/characters.h"
#include "notation/spell.h"

enum {
    MAX_ALIGNED_AREA = 4 * MAX_ALIGNED_CELLS
};

/* The longest row, not counting the empty cells at its end. */
static size_t filled_width(const Table *table)
{
    size_t width = 0;
    for (size_t i = 0, start = 0; i < table->count; i++) {
        if (table->cells[i].gap == GAP_ROW)
            start = i;
        if (table->cells[i].value != CELL_EMPTY && i - start >= width)
            width = i - start + 1;
    }
    return width;
}

static bool has_short_row(const Table *table, size_t width)
{
    for (size_t start = 0, end; start < table->count; start = end) {
        end = row_end(table, start);
        if (end - start < width)
            return true;
    }
    return false;
}

static void cut_rows(Table *table, size_t width)
{
    if (table->count == table->rows * width)
        return;
    size_t kept = 0;
    for (size_t start = 0, end; start < table->count; start = end, kept += width) {
        end = row_end(table, start);
        memmove(table->cells + kept, table->cells + start, width * sizeof *table->cells);
    }
    table->count = kept;
}

static ktour_status refuse_ragged(const Table *table, ktour_error *error)
{
    uint32_t row = 2;
    size_t start = table->width;
    for (; row < table->rows && row_end(table, start) - start == table->width; row++)
        start += table->width;
    ktour_error rows = {"the rows or brackets on this line"};
    if (table->last_line > table->first_line)
        ktour_explain(&rows, "the rows from here to line %" PRIu64, table->last_line);
    return BAD_LINE(error, table->first_line,
                    "%s differ in length: row %" PRIu32 " has %zu, and row 1 has %" PRIu32 " cells",
                    rows.message, row, row_end(table, start) - start, table->width);
}

/* Numbers each run of text columns in which some cell stands, from 1. Returns how many; 0 if the
 * cells' places cannot be trusted. */
static uint32_t find_columns(const Table *table, uint16_t *columns, size_t end)
{
    for (size_t i = 0; i < table->count; i++) {
        const uint32_t value = table->cells[i].value, edge = table->edges[i];
        const uint32_t length = is_number(value) ? digit_count(value) : 1;
        if (value == CELL_EMPTY || edge == UINT16_MAX || edge < length)
            return 0;
        for (uint32_t place = edge - length; place < edge; place++)
            columns[place] = 1;
    }
    uint16_t count = 0;
    for (size_t place = 0; place < end; place++)
        if (columns[place])
            columns[place] = place > 0 && columns[place - 1] ? count : ++count;
    return count;
}

static bool place_cells(const Table *table, const uint16_t *columns, size_t width, Cell *cells)
{
    for (size_t i = 0; i < table->rows * width; i++)
        cells[i] = (Cell){CELL_EMPTY, GAP_BLANK};
    for (size_t i = 0, row = 0, previous = 0; i < table->count; i++) {
        const size_t column = columns[table->edges[i] - 1];
        if (i > 0 && table->cells[i].gap == GAP_ROW)
            row++;
        else if (column <= previous)
            return false;
        cells[row * width + column - 1] = table->cells[i];
        previous = column;
    }
    return true;
}

/* Short rows may be those of a grid whose holes are left blank; the cells then stand in columns. A
 * single blank is more likely a number left out, unless the user says that blanks are holes. */
static ktour_status align(Table *table, const char *holes, size_t *width, ktour_error *error)
{
    const bool share_lines = table->rows > table->last_line - table->first_line + 1;
    if (share_lines || table->count > MAX_ALIGNED_CELLS || table->highest < table->positives / 2)
        return refuse_ragged(table, error);
    size_t end = 0;
    for (size_t i = 0; i < table->count; i++)
        end = table->edges[i] > end ? table->edges[i] : end;
    uint16_t *columns = calloc(end + 1, sizeof *columns);
    if (!columns)
        return OUT_OF_MEMORY(error);
    *width = find_columns(table, columns, end);
    const size_t area = table->rows * *width, blanks = ktour_has_character(holes, ' ') ? 1 : 2;
    const bool fits = area >= table->count + blanks && area <= MAX_ALIGNED_AREA;
    Cell *cells = fits ? calloc(area, sizeof *cells) : NULL;
    const bool placed = cells && place_cells(table, columns, *width, cells);
    free(columns);
    if (fits && !cells)
        return OUT_OF_MEMORY(error);
    if (!placed) {
        free(cells);
        return refuse_ragged(table, error);
    }
    free(table->cells);
    table->cells = cells;
    table->count = table->capacity = area;
    return KTOUR_OK;
}

static bool is_empty_column(const Layout *layout, uint32_t col)
{
    for (uint32_t row = 0; row < layout->rows; row++)
        if (value_at(layout, row, col) != CELL_EMPTY)
            return false;
    return true;
}

static void drop_first_column(Layout *layout)
{
    layout->cells += layout->col_stride;
    layout->cols--;
}

static void drop_odd_columns(Layout *layout)
{
    layout->cols = layout->cols / 2 + 1;
    layout->col_stride *= 2;
}

static void drop_empty_columns(Layout *layout)
{
    while (layout->cols > 1 && is_empty_column(layout, 0))
        drop_first_column(layout);
    while (layout->cols > 1 && is_empty_column(layout, layout->cols - 1))
        layout->cols--;
    uint32_t col = 1;
    while (col < layout->cols && is_empty_column(layout, col))
        col += 2;
    if (layout->cols > 3 && col == layout->cols) /* the delimiters are doubled */
        drop_odd_columns(layout);
}

static uint32_t numbers_in_column(const Layout *layout, uint32_t col)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < layout->rows; row++)
        count += is_number(value_at(layout, row, col));
    return count;
}

/* As in 14 - 7 - 18. Were the signs holes, every move would cross an even number of columns, and no
 * piece could then reach both of two squares one above the other. */
static bool signs_part_columns(const Layout *layout)
{
    for (uint32_t col = 0; col < layout->cols; col++)
        if (numbers_in_column(layout, col) != (col % 2 ? 0 : layout->rows))
            return false;
    return layout->rows > 1 && layout->cols > 1 && layout->cols % 2;
}

/* Whether the column counts the rows from 0 or 1, downward or upward. */
static bool counts_rows(const Layout *layout, uint32_t col)
{
    const uint32_t top = value_at(layout, 0, col), bottom = value_at(layout, layout->rows - 1, col);
    for (uint32_t row = 0; row < layout->rows; row++)
        if (value_at(layout, row, col) != (top < bottom ? top + row : top - row))
            return false;
    return layout->rows > 1 && layout->cols > 2 && (top <= 1 || bottom <= 1);
}

static void drop_labels(Layout *layout, uint32_t most)
{
    for (int side = 0; side < 2 && most > 0; side++) {
        const uint32_t col = side ? layout->cols - 1 : 0;
        if (!counts_rows(layout, col))
            continue;
        most--;
        layout->ranks_descend = value_at(layout, 0, col) == 1 && value_at(layout, 1, col) == 2;
        if (side)
            layout->cols--;
        else
            drop_first_column(layout);
    }
    drop_empty_columns(layout);
}

ktour_status ktour_lay_out(Table *table, const ReadOptions *options, Layout *layout,
                           ktour_error *error)
{
    size_t width = filled_width(table);
    if (has_short_row(table, width))
        TRY(align(table, options->holes, &width, error));
    else
        cut_rows(table, width);
    *layout = (Layout){table->cells, table->rows, (uint32_t)width, width, 1, false};
    drop_empty_columns(layout);
    if (signs_part_columns(layout))
        drop_odd_columns(layout);
    /* A wazir's labels show by leaving more numbers than steps. */
    const uint32_t spare =
        table->positives > table->highest ? table->positives - table->highest : 0;
    drop_labels(layout, is_wazir(options->leaper) ? (spare + 1) / table->rows : 2);
    return KTOUR_OK;
}

Survey ktour_survey_cells(const Layout *layout)
{
    Survey survey = {0};
    for (uint32_t row = 0; row < layout->rows; row++) {
        for (uint32_t col = 0; col < layout->cols; col++) {
            const uint32_t value = value_at(layout, row, col);
            survey.numbers += is_number(value);
            survey.negatives += is_negative(value);
            survey.zeros += value == 0;
            if (is_number(value) && value > survey.highest)
                survey.highest = value;
        }
    }
    return survey;
}
