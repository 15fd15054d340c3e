#include "read/reading.h"

enum {
    MAX_ALIGNED_AREA = 4 * MAX_ALIGNED_CELLS
};

/* Keeps `count` cells of every row: that at `first`, and from there each `stride`th. */
static void keep_columns(CellTable *table, size_t first, size_t count, size_t stride)
{
    size_t kept = 0;
    for (size_t start = 0, end; start < table->count; start = end) {
        end = row_end(table, start);
        for (size_t i = 0; i < count; i++)
            table->cells[kept++] =
                (Cell){table->cells[start + first + i * stride].value, i ? GAP_BLANK : GAP_ROW};
    }
    table->count = kept;
    ktour_tally_cells(table);
}

static ktour_status refuse_ragged(const CellTable *table, Error *error)
{
    uint32_t row = 2;
    size_t start = table->width;
    for (; row < table->rows && row_end(table, start) - start == table->width; row++)
        start += table->width;
    Text rows = {"the rows or brackets on this line"};
    if (table->last_line > table->first_line)
        rows = ktour_text("the rows from here to line %" PRIu64, table->last_line);
    return BAD_LINE(error, table->first_line,
                    "%s differ in length: row %" PRIu32 " has %zu, and row 1 has %" PRIu32 " cells",
                    rows.text, row, row_end(table, start) - start, table->width);
}

/* Makes each cell's `start` its column: a run of places in which some line has a cell. Returns
 * how many there are; 0 if the cells do not stand in columns. */
static uint32_t find_columns(CellTable *table, uint16_t *columns)
{
    Extent *const extents = table->extents;
    size_t end = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (table->cells[i].value == CELL_EMPTY || extents[i].end == FAR_COLUMN)
            return 0;
        for (uint32_t place = extents[i].start; place < extents[i].end; place++)
            columns[place] = 1;
        end = MAX(extents[i].end, end);
    }
    uint16_t count = 0;
    for (size_t place = 0; place < end; place++)
        if (columns[place])
            columns[place] = place > 0 && columns[place - 1] ? count : ++count;
    for (size_t i = 0; i < table->count; i++) {
        extents[i].start = (uint16_t)(columns[extents[i].start] - 1);
        if (table->cells[i].gap != GAP_ROW && extents[i].start <= extents[i - 1].start)
            return 0;
    }
    return count;
}

/* Short rows may be those of a grid whose holes are left blank; the cells then stand in columns. A
 * single blank could as well be a number left out, unless the options account for it. */
static ktour_status fill_blanks(CellTable *table, const ReadOptions *options, Error *error)
{
    const bool share_lines = table->rows > table->last_line - table->first_line + 1;
    /* A lone number that does not fit, on the first or last line, is rather no part of it. */
    const bool has_stray = table->positives != table->highest &&
                           (table->width == 1 || table->cells[table->count - 1].gap == GAP_ROW);
    if (share_lines || has_stray || table->count > MAX_ALIGNED_CELLS ||
        table->highest < table->positives / 2)
        return refuse_ragged(table, error);
    uint16_t *columns = calloc(FAR_COLUMN, sizeof *columns);
    if (!columns)
        return OUT_OF_MEMORY(error);
    const size_t width = find_columns(table, columns), area = table->rows * width;
    free(columns);
    const bool one_will_do =
        options->no_holes || options->holes_are_stated || ktour_has_character(options->holes, ' ');
    if (area < table->count + (one_will_do ? 1 : 2) || area > MAX_ALIGNED_AREA) {
        refuse_ragged(table, error);
        return FAIL(error, KTOUR_BAD_INPUT, "%s%s", error->message,
                    area == table->count + 1 ? "; if the blank is a hole, add --holes ' '" : "");
    }
    TRY(ktour_reserve_cells(table, area, error));
    /* Backward, since cells move only to later places. */
    for (size_t place = area, left = table->count, row = table->rows - 1; place-- > 0;) {
        const bool is_filled = left > 0 && place == row * width + table->extents[left - 1].start;
        const Cell cell = is_filled ? table->cells[--left] : (Cell){CELL_EMPTY, GAP_BLANK};
        row -= cell.gap == GAP_ROW;
        table->cells[place] = (Cell){cell.value, place % width ? GAP_BLANK : GAP_ROW};
    }
    table->count = area;
    ktour_tally_cells(table);
    return KTOUR_OK;
}

/* Rows may differ in the empty cells at their ends. */
static ktour_status even_rows(CellTable *table, const ReadOptions *options, Error *error)
{
    size_t filled = 1, shortest = SIZE_MAX;
    for (size_t start = 0, end; start < table->count; start = end) {
        end = row_end(table, start);
        shortest = end - start < shortest ? end - start : shortest;
        for (size_t i = start + filled; i < end; i++)
            filled = table->cells[i].value != CELL_EMPTY ? i - start + 1 : filled;
    }
    if (options->keeps_margins)
        return table->count == table->rows * shortest ? KTOUR_OK : refuse_ragged(table, error);
    if (shortest < filled || options->blanks_are_cells)
        return fill_blanks(table, options, error);
    if (table->count != table->rows * filled)
        keep_columns(table, 0, filled, 1);
    return KTOUR_OK;
}

static bool is_empty_column(const CellTable *table, uint32_t col)
{
    for (uint32_t row = 0; row < table->rows; row++)
        if (value_at(table, row, col) != CELL_EMPTY)
            return false;
    return true;
}

/* Doubled delimiters, or signs as in 14 - 7 - 18. Were those holes, every move would cross an even
 * number of columns, and no piece could then reach both of two squares one above the other. But
 * they may be unknown steps, if the numbers have gaps. */
static bool odd_columns_part_cells(const CellTable *table)
{
    bool doubled = table->width > 3, signs = table->rows > 1 && table->width > 1;
    signs = signs && (table->cells[1].value < CELL_UNVISITED || table->highest <= table->positives);
    for (size_t i = 0; i < table->count && (doubled || signs); i++) {
        const bool is_odd = i % table->width % 2;
        doubled &= !is_odd || table->cells[i].value == CELL_EMPTY;
        signs &= is_number(table->cells[i].value) != is_odd;
    }
    return table->width % 2 && (doubled || signs);
}

static void drop_margins(CellTable *table, const ReadOptions *options)
{
    if (options->keeps_margins)
        return;
    uint32_t first = 0, end = table->width;
    while (first + 1 < end && is_empty_column(table, first))
        first++;
    while (first + 1 < end && is_empty_column(table, end - 1))
        end--;
    if (end - first < table->width)
        keep_columns(table, first, end - first, 1);
    if (!options->clues && odd_columns_part_cells(table))
        keep_columns(table, 0, table->width / 2 + 1, 2);
}

/* Whether the column counts the rows from 0 or 1, downward or upward. */
static bool counts_rows(const CellTable *table, uint32_t col)
{
    const uint32_t top = value_at(table, 0, col), bottom = value_at(table, table->rows - 1, col);
    for (uint32_t row = 0; row < table->rows; row++)
        if (value_at(table, row, col) != (top < bottom ? top + row : top - row))
            return false;
    return table->rows > 1 && table->width > 2 && (top <= 1 || bottom <= 1);
}

/* Three columns with far more numbers than steps are pairs and their steps, in whatever order. The
 * steps go highest. */
static ktour_status take_step_column(CellTable *table, Error *error)
{
    if (table->width != 3 || table->rows < 4 || numbers_in(table) != table->count ||
        table->highest + 1 < table->rows || 2 * table->positives <= 3 * table->highest)
        return KTOUR_OK;
    size_t col = 0;
    while (table->cells[col].value != table->highest)
        col++;
    col %= 3;
    table->step_count = 0;
    table->is_keyed = true;
    for (uint32_t row = 0; row < table->rows; row++)
        TRY(ktour_add_step(table, value_at(table, row, col), error));
    keep_columns(table, col == 0, 2, col == 1 ? 2 : 1);
    return KTOUR_OK;
}

ktour_status ktour_make_rectangle(CellBlock *block, Error *error)
{
    CellTable *table = &block->table;
    const ReadOptions *options = &block->options;
    TRY(even_rows(table, options, error));
    if (options->keeps_margins && table->is_boxed && table->width > 2 && is_empty_column(table, 0))
        keep_columns(table, 1, table->width - 2, 1); /* nothing stands outside its bars */
    drop_margins(table, options);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t col = side ? table->width - 1 : 0;
        const bool may_be_steps =
            steps_to_neighbour(options) &&
            (options->clues ? block->files == LINE_END : table->highest >= table->positives);
        if (!counts_rows(table, col) || may_be_steps)
            continue;
        block->ranks_descend = value_at(table, 0, col) == 1 && value_at(table, 1, col) == 2;
        keep_columns(table, !side, table->width - 1, 1);
    }
    drop_margins(table, options);
    return options->from == NOTATION_GRID ? KTOUR_OK : take_step_column(table, error);
}
