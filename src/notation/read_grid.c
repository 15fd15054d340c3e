#include <string.h>

#include "board/square_name.h"
#include "notation/characters.h"
#include "notation/meaning.h"

typedef struct {
    const Layout *layout;
    Reading *reading;
    bool upside_down, mirrored;
    uint32_t zero;  /* what 0 stands for: itself, CELL_HOLE or CELL_UNVISITED */
    uint32_t steps; /* cells with a step's number */
    uint32_t highest;
    uint32_t placed; /* steps that have a square */
    uint32_t twice;  /* the first step that stands twice; `steps` if none does */
    Square second;   /* where it stands again */
} Grid;

/* One 0 is the first step, until the judge finds otherwise. Several are squares that a program had
 * yet to fill. */
static void count_steps(Grid *grid, const char *holes)
{
    const Survey survey = ktour_survey_cells(grid->layout);
    grid->zero = ktour_has_character(holes, '0') ? CELL_HOLE
                 : survey.zeros > 1              ? CELL_UNVISITED
                                                 : 0;
    grid->steps = grid->twice = survey.numbers - (grid->zero ? survey.zeros : 0);
    grid->highest = survey.highest;
    grid->reading->first = grid->zero || survey.zeros == 0;
}

static ktour_status place(Grid *grid, uint32_t value, Square square, ktour_error *error)
{
    Reading *reading = grid->reading;
    if (value == CELL_HOLE || value == CELL_EMPTY)
        return ktour_board_remove(&reading->board, square, error);
    const uint32_t step = value - reading->first;
    if (value == CELL_UNVISITED || is_negative(value)) {
        reading->has_unvisited = true;
    } else if (step < grid->steps && reading->path[step] == NO_SQUARE) {
        reading->path[step] = square;
        grid->placed++;
    } else if (step < grid->twice) {
        grid->twice = step;
        grid->second = square;
    }
    return KTOUR_OK;
}

static ktour_status place_all(Grid *grid, ktour_error *error)
{
    const Layout *layout = grid->layout;
    Square square = 0;
    for (uint32_t row = 0; row < layout->rows; row++) {
        for (uint32_t col = 0; col < layout->cols; col++) {
            const uint32_t value =
                value_at(layout, grid->upside_down ? layout->rows - 1 - row : row,
                         grid->mirrored ? layout->cols - 1 - col : col);
            TRY(place(grid, value ? value : grid->zero, square++, error));
        }
    }
    return KTOUR_OK;
}

/* There are as many places in the path as numbers, so any wrong number leaves a place empty. */
static void find_flaw(const Grid *grid)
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
            missing + reading->first, grid->highest);
        return;
    }
    const Square one = reading->path[grid->twice];
    ktour_explain(
        flaw_at(reading, missing < grid->twice ? missing : grid->twice, one, grid->second),
        "%" PRIu32 " stands twice and %" PRIu32 " is missing; %" PRIu32 " is on %s and on %s",
        grid->twice + reading->first, missing + reading->first, grid->twice + reading->first,
        ktour_square_name(&reading->board, one).text,
        ktour_square_name(&reading->board, grid->second).text);
}

ktour_status ktour_read_grid(const Layout *layout, const ReadOptions *options, FileLabels labels,
                             Reading *reading, ktour_error *error)
{
    /* Without letters for the files, numbers from the top only count the rows of a matrix. */
    Grid grid = {.layout = layout,
                 .reading = reading,
                 .upside_down = layout->ranks_descend && labels != FILES_UNLABELLED,
                 .mirrored = labels == FILES_REVERSED};
    reading->flipped = grid.upside_down || grid.mirrored;
    count_steps(&grid, options->holes);
    TRY(ktour_begin_reading(reading, layout->rows, layout->cols, options->leaper, grid.steps,
                            error));
    memset(reading->path, 0xff, grid.steps * sizeof *reading->path); /* NO_SQUARE */
    TRY(place_all(&grid, error));
    if (2 * grid.placed < grid.steps && options->from != NOTATION_GRID)
        return BAD_LINE(error, reading->first_line, "%s",
                        "this table is not ROW,COL pairs, and most of its numbers do not fit a "
                        "grid of steps; --from grid checks it as one, and --from numbers as the "
                        "squares visited");
    find_flaw(&grid);
    return KTOUR_OK;
}
