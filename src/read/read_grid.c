#include "read/reading.h"

#include "board/square_name.h"

typedef struct {
    Reading *reading;
    bool no_holes, has_blanks;
    uint32_t steps;   /* cells with a step's number */
    uint32_t placed;  /* those that have a place in the path */
    uint32_t repeats; /* and those with a number used before */
    uint32_t twice;   /* the first step that stands twice; `steps` if none does */
    Square second;    /* where it stands again */
} StepGrid;

static ktour_status place(StepGrid *grid, uint32_t value, Square square, Error *error)
{
    Reading *reading = grid->reading;
    const uint32_t step = value - reading->first;
    if (reading->clues)
        reading->clues[square] = is_number(value) ? value : 0;
    if (value >= CELL_EMPTY && value <= CELL_HOLE && !grid->no_holes) {
        reading->hole_cells++;
        reading->doubtful_holes += is_doubtful(value);
        return ktour_board_remove(&reading->board, square, error);
    }
    if (!is_number(value)) {
        reading->has_unvisited = !grid->no_holes;
    } else if (step < grid->steps && reading->path[step] == NO_SQUARE) {
        reading->path[step] = square;
        grid->placed++;
    } else if (step < grid->steps) {
        grid->repeats++;
        grid->second = step < grid->twice ? square : grid->second;
        grid->twice = MIN(step, grid->twice);
    }
    return KTOUR_OK;
}

/* There are as many places in the path as numbers, so any wrong number leaves a place empty. */
static void find_flaw(const StepGrid *grid, uint32_t highest)
{
    Reading *reading = grid->reading;
    uint32_t missing = 0;
    while (missing < grid->steps && reading->path[missing] != NO_SQUARE)
        missing++;
    reading->length = missing;
    if (missing == grid->steps)
        return;
    if (grid->twice == grid->steps) {
        ktour_explain(
            flaw_at(reading, missing, missing ? reading->path[missing - 1] : NO_SQUARE, NO_SQUARE),
            "%" PRIu32 " is missing, though the numbers go up to %" PRIu32,
            missing + reading->first, highest);
        return;
    }
    const Square one = reading->path[grid->twice];
    ktour_explain(flaw_at(reading, MIN(missing, grid->twice), one, grid->second),
                  "%" PRIu32 " stands twice and %" PRIu32 " is missing; %" PRIu32
                  " is on %s and on %s",
                  grid->twice + reading->first, missing + reading->first,
                  grid->twice + reading->first, ktour_square_name(&reading->board, one).text,
                  ktour_square_name(&reading->board, grid->second).text);
}

/* Whether the upper half has some cells without a step, and else the numbers of the lower. */
static bool repeats_its_top(const CellTable *table)
{
    const size_t half = table->count / 2;
    size_t given = 0;
    for (size_t i = 0; i < half; i++) {
        const uint32_t value = table->cells[i].value;
        if (value == 0 || !is_number(value))
            continue;
        if (value != table->cells[half + i].value)
            return false;
        given++;
    }
    return table->rows % 2 == 0 && given > 0 && given < half;
}

ktour_status ktour_read_grid(const CellBlock *block, Reading *reading, Error *error)
{
    const CellTable *table = &block->table;
    const ReadOptions *options = &block->options;
    const uint32_t rows = table->rows, cols = table->width;
    /* One 0 is the first step, until the judge finds otherwise. Several are squares that a program
     * had yet to fill. */
    const uint32_t zero = ktour_has_character(options->holes, '0') ? CELL_HOLE
                          : table->zeros > 1 || options->clues     ? CELL_UNVISITED
                                                                   : 0;
    const uint32_t blank = ktour_has_character(options->holes, ' ') ? CELL_HOLE : CELL_EMPTY;
    const uint32_t steps = zero ? table->positives : numbers_in(table);
    /* Without letters for the files, numbers from the top only count the rows of a matrix. */
    const bool upside_down = block->ranks_descend && block->files != LINE_END;
    const bool mirrored = block->files == LINE_FILES_REVERSED;
    if (steps == 0 && !options->clues)
        return KTOUR_OK;
    reading->notation = NOTATION_GRID;
    reading->first = zero || table->zeros == 0;
    reading->flipped = upside_down || mirrored;
    TRY(begin_path(reading, rows, cols, options, steps, error));
    memset(reading->path, 0xff, steps * sizeof *reading->path); /* NO_SQUARE */
    if ((options->clues || table->highest > table->positives) &&
        !(reading->clues = malloc(table->count * sizeof *reading->clues)))
        return OUT_OF_MEMORY(error);
    StepGrid grid = {reading, options->no_holes, .steps = steps, .twice = steps};
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t col = 0; col < cols; col++) {
            const uint32_t value = value_at(table, upside_down ? rows - 1 - row : row,
                                            mirrored ? cols - 1 - col : col);
            grid.has_blanks |= value == CELL_EMPTY;
            TRY(place(&grid,
                      value == CELL_EMPTY ? blank
                      : value             ? value
                                          : zero,
                      row * cols + col, error));
        }
    }
    const uint32_t squares = (uint32_t)table->count - reading->hole_cells + reading->doubtful_holes;
    reading->is_puzzle = steps < squares && !grid.repeats && table->highest <= table->count &&
                         (steps == 1 ? 2 < squares : table->highest > steps + 1);
    const bool misfits = 2 * grid.placed < steps ||
                         (grid.repeats > 3 && 3 * grid.repeats > steps) ||
                         (grid.repeats > 1 && grid.has_blanks);
    const bool could_be_clues =
        reading->is_puzzle || (steps + reading->hole_cells < table->count &&
                               table->highest <= board_squares(&reading->board) && !grid.repeats);
    if (grid.repeats > 0 && repeats_its_top(table))
        return BAD_LINE(error, reading->first_line,
                        "this could be a puzzle above its solution; put a blank line between them");
    if (misfits && !could_be_clues && options->from != NOTATION_GRID)
        return BAD_LINE(error, reading->first_line,
                        "this table is not ROW,COL pairs, and many of its numbers do not fit a "
                        "grid of steps; --from grid checks it as one, and --from numbers as the "
                        "squares visited; put grids that stand side by side one below another");
    find_flaw(&grid, table->highest);
    return KTOUR_OK;
}
