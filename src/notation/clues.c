#include "notation/clues.h"

#include "board/problem.h"
#include "notation/blocks.h"

ktour_status ktour_check_clues(const Board *board, const uint32_t *steps, ktour_error *error)
{
    Problem problem = {.board = *board};
    const ktour_status status = ktour_problem_set_clues(&problem, steps, error);
    free(problem.clues);
    return status;
}

/* What a tour's reader may pass over or guess would here change the puzzle, and so its count. */
static ktour_status read_grid(TourReader *reader, Reading *reading, ktour_error *error)
{
    CellBlock *block = &reader->block;
    const CellTable *table = &block->table;
    TRY(ktour_next_block(reader, error));
    if (table->count == 0 || block->is_object)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "there is no clue grid here: expected rows of step numbers, . and #");
    if (reader->line.kind != LINE_END)
        return BAD_LINE(error, reader->line.table.first_line,
                        "this stands apart from the rows above it, or differs in length; a file "
                        "of clues holds one grid");
    if (!table->is_crowded)
        TRY(ktour_make_rectangle(block, error));
    if (table->is_crowded || table->width == 1)
        return BAD_LINE(error, table->first_line, "put blanks or commas between the grid's cells");
    if (reader->like_row || block->doubt.kind != DOUBT_TEXT)
        return BAD_LINE(error, reader->like_row ? reader->like_row : block->doubt.line,
                        "this could be a title, a border or a row of the grid; mend or remove it");
    for (size_t i = 0; i < table->count; i++)
        if ((table->cells[i].value == CELL_EMPTY &&
             !ktour_has_character(block->options.holes, ' ')) ||
            table->cells[i].value == CELL_DASH || table->cells[i].value > CELL_NEGATIVE + 1)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "row %zu, cell %zu could be a hole or an unknown step: write # or .",
                        i / table->width + 1, i % table->width + 1);
    TRY(ktour_read_grid(block, reading, error));
    return ktour_check_clues(&reading->board, reading->clues, error);
}

ktour_status ktour_read_clues(FILE *stream, const char *holes, const Movement *movement,
                              ClueGrid *grid, ktour_error *error)
{
    const ReadOptions options = {NOTATION_GRID, .movement = *movement,
                                 .holes = names_no_holes(holes) ? NULL : holes, .clues = true};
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
