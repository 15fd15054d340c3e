/* A puzzle: a grid in which some squares have their step numbers. */
#include "read/read.h"

ktour_status ktour_check_clues(const Board *board, const uint32_t *steps, Error *error)
{
    Problem problem = {.board = *board};
    const ktour_status status = ktour_problem_set_clues(&problem, steps, error);
    free(problem.clues);
    return status;
}

/* A bit for each kind of cell that has no step. */
typedef uint32_t CellKinds;

static CellKinds kind_of(uint32_t value)
{
    return value == 0 ? 1
           : is_number(value)
               ? 0
               : 2U << ((value > CELL_NEGATIVE + 1 ? CELL_NEGATIVE : value) - CELL_EMPTY);
}

static CellKinds kinds_in(const CellTable *table)
{
    CellKinds kinds = 0;
    for (size_t i = 0; i < table->count; i++)
        kinds |= kind_of(table->cells[i].value);
    return kinds;
}

/* Unless the holes are named, the signs must leave no doubt which are holes. */
static ktour_status check_signs(const CellTable *table, Error *error)
{
    const CellKinds kinds = kinds_in(table);
    const CellKinds unknown = kinds & ~(kind_of(CELL_HOLE) | kind_of(CELL_CROSS));
    const char *const advice = "name the sign of the holes with --holes, or give --holes none";
    for (size_t i = 0; i < table->count; i++) {
        const uint32_t value = table->cells[i].value;
        if (value == CELL_EMPTY || value == CELL_DASH || value > CELL_NEGATIVE + 1 ||
            (value == CELL_CROSS && !unknown))
            return FAIL(error, KTOUR_BAD_INPUT,
                        "row %zu, cell %zu could be a hole or an unknown step: write # or ., or %s",
                        i / table->width + 1, i % table->width + 1, advice);
    }
    if (unknown & (unknown - 1))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "it has two signs for an unknown step, and one could mean a hole: %s", advice);
    return KTOUR_OK;
}

/* Keeps the rows from the first to the last that has something in it. */
static void drop_empty_rows(CellTable *table)
{
    size_t first = 0, end = table->rows;
    while (first + 1 < end && is_empty_row(table, first))
        first++;
    while (first + 1 < end && is_empty_row(table, end - 1))
        end--;
    table->count = (end - first) * table->width;
    memmove(table->cells, table->cells + first * table->width, table->count * sizeof *table->cells);
    ktour_tally_cells(table);
}

/* The cells in the smallest rectangle around those that are not empty, without the holes. */
static uint64_t count_inner_squares(const CellTable *table)
{
    uint64_t top = table->rows, bottom = 0, left = table->width, right = 0, holes = 0;
    for (size_t i = 0; i < table->count; i++) {
        const uint64_t row = i / table->width, col = i % table->width;
        if (table->cells[i].value == CELL_EMPTY)
            continue;
        top = MIN(row, top);
        bottom = row + 1;
        left = MIN(col, left);
        right = col >= right ? col + 1 : right;
        holes += table->cells[i].value == CELL_HOLE;
    }
    return top < bottom && (bottom - top) * (right - left) < table->count
               ? (bottom - top) * (right - left) - holes
               : 0;
}

/* Empty cells around a grid are a margin, unless they are its only way to write an unknown step. */
static ktour_status make_rectangle(CellBlock *block, Error *error)
{
    CellTable *table = &block->table;
    ReadOptions *options = &block->options;
    const bool blanks_are_steps =
        explains_blanks(options) && !ktour_has_character(options->holes, ' ');
    const CellKinds kinds = kinds_in(table) & ~kind_of(CELL_HOLE);
    options->keeps_margins = blanks_are_steps && (kinds == kind_of(CELL_EMPTY) ||
                                                  (table->is_boxed && kinds & kind_of(CELL_EMPTY)));
    TRY(ktour_make_rectangle(block, error));
    if (!options->keeps_margins)
        drop_empty_rows(table);
    if (blanks_are_steps && kinds == 0 && kinds_in(table) & kind_of(CELL_EMPTY))
        return BAD_LINE(error, table->first_line,
                        "blanks do not show where the grid ends; write . for an unknown step");
    if (options->keeps_margins && !table->is_boxed && table->highest > 1 &&
        table->highest == count_inner_squares(table))
        return BAD_LINE(
            error, table->first_line,
            "the empty cells around this grid could be a margin or unknown steps; remove "
            "them, or write . in them");
    return KTOUR_OK;
}

/* What a tour's reader may pass over or guess would here change the puzzle, and so its count. */
static ktour_status read_grid(TourReader *reader, Reading *reading, Error *error)
{
    CellBlock *block = &reader->block;
    CellTable *table = &block->table;
    const bool has_named_holes = explains_blanks(reader->options);
    TRY(ktour_next_block(reader, error));
    if (table->count == 0 || block->is_object || table->squares)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "there is no clue grid here: expected rows of step numbers, . and #");
    if (reader->line.kind != LINE_END)
        return BAD_LINE(error, reader->line.table.first_line,
                        "this stands apart from the rows above it, or differs in length; a file "
                        "of clues holds one grid%s",
                        reader->above.empty_rows ? ", whose empty cells need --holes" : "");
    if (!table->is_crowded)
        TRY(make_rectangle(block, error));
    if (table->is_crowded || table->width == 1)
        return BAD_LINE(error, table->first_line, "put blanks or commas between the grid's cells");
    if (block->options.keeps_margins && reader->wordy_row)
        reader->like_row = reader->wordy_row;
    if (reader->like_row || block->dash_line || block->doubt.kind != DOUBT_TEXT)
        return BAD_LINE(error,
                        reader->like_row   ? reader->like_row
                        : block->dash_line ? block->dash_line
                                           : block->doubt.line,
                        "this could be a title, a border or a row of the grid; mend or remove it");
    TRY(has_named_holes ? KTOUR_OK : check_signs(table, error));
    for (Cell *cell = table->cells; has_named_holes && cell < table->cells + table->count; cell++)
        if (is_doubtful(cell->value) &&
            (cell->value != CELL_EMPTY || !ktour_has_character(block->options.holes, ' ')))
            cell->value = CELL_UNVISITED;
    TRY(ktour_read_grid(block, reading, error));
    return ktour_check_clues(&reading->board, reading->clues, error);
}

ktour_status ktour_read_clues(FILE *stream, const char *holes, const Movement *movement,
                              ClueGrid *grid, Error *error)
{
    const ReadOptions options = {NOTATION_GRID, .movement = *movement,
                                 .holes = names_no_holes(holes) ? NULL : holes,
                                 .no_holes = names_no_holes(holes), .clues = true};
    TourReader reader;
    Reading reading = {0};
    ktour_reader_open(&reader, stream, &options);
    const ktour_status status = read_grid(&reader, &reading, error);
    *grid = (ClueGrid){reading.board, reading.clues, reader.block.table.positives};
    free(reading.path);
    ktour_reader_free(&reader);
    return status;
}

void ktour_clue_grid_free(ClueGrid *grid)
{
    ktour_board_free(&grid->board);
    free(grid->steps);
    *grid = (ClueGrid){0};
}
