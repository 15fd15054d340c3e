#include "notation/clues.h"

#include "board/square_name.h"
#include "notation/characters.h"
#include "notation/rectangle.h"
#include "notation/rows.h"

typedef struct {
    Scanner scanner;
    TourLine line;
    CellTable table;
} ClueReader;

/* A row that was passed over would change the board, so every line of cells is one. */
static ktour_status read_rows(ClueReader *reader, ktour_error *error)
{
    TourLine *line = &reader->line;
    CellTable *table = &reader->table;
    for (uint32_t idle = 0; idle < MAX_IDLE_LINES; idle++) {
        TRY(ktour_read_rows(&reader->scanner, line, error));
        if (line->kind == LINE_END)
            return table->count ? KTOUR_OK : FAIL(error, KTOUR_BAD_INPUT, "there is no grid here");
        if (line->kind == LINE_OBJECT || line->table.squares ||
            (line->kind == LINE_TEXT && line->table.count > 2))
            return BAD_LINE(error, line->table.first_line, "this is no row of a grid");
        if (line->kind == LINE_CELLS || line->kind == LINE_RULE) {
            TRY(ktour_move_rows(table, &line->table, error));
            idle = 0;
        }
    }
    return BAD_LINE(error, reader->scanner.lines.number, "%d lines in a row hold no grid",
                    MAX_IDLE_LINES);
}

static ktour_status check_steps(const ClueGrid *grid, ktour_error *error)
{
    const Board *board = &grid->board;
    Square *places = calloc((size_t)board_squares(board) + 1, sizeof *places); /* each plus 1 */
    ktour_status status = places ? KTOUR_OK : OUT_OF_MEMORY(error);
    for (Square square = 0; status == KTOUR_OK && square < board_area(board); square++) {
        const uint32_t step = grid->steps[square];
        if (step > board_squares(board))
            status = FAIL(error, KTOUR_BAD_INPUT,
                          "%" PRIu32 " on %s is too large: the board has %" PRIu32 " squares", step,
                          ktour_square_name(board, square).text, board_squares(board));
        else if (step && places[step])
            status = FAIL(error, KTOUR_BAD_INPUT, "%" PRIu32 " stands twice, on %s and on %s", step,
                          ktour_square_name(board, places[step] - 1).text,
                          ktour_square_name(board, square).text);
        else
            places[step] = square + 1;
    }
    free(places);
    return status;
}

static ktour_status read_grid(ClueReader *reader, const ReadOptions *options, ClueGrid *grid,
                              ktour_error *error)
{
    CellTable *table = &reader->table;
    bool ranks_descend;
    TRY(read_rows(reader, error));
    TRY(ktour_make_rectangle(table, options, &ranks_descend, error));
    if (table->width == 1)
        return BAD_LINE(error, table->first_line, "put blanks or commas between the cells");
    TRY(ktour_board_init_with(&grid->board, table->rows, table->width, &options->movement, error));
    if (!(grid->steps = calloc(table->count, sizeof *grid->steps)))
        return OUT_OF_MEMORY(error);
    for (Square square = 0; square < table->count; square++) {
        const uint32_t value = table->cells[square].value;
        if (value == CELL_EMPTY)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "%s could be a hole or an unknown step: write # or .",
                        ktour_square_name(&grid->board, square).text);
        if (value == CELL_HOLE || (value == 0 && ktour_has_character(options->holes, '0')))
            TRY(ktour_board_remove(&grid->board, square, error));
        grid->steps[square] = is_number(value) ? value : 0;
    }
    grid->count = table->positives;
    return check_steps(grid, error);
}

ktour_status ktour_read_clues(FILE *stream, const char *holes, const Movement *movement,
                              ClueGrid *grid, ktour_error *error)
{
    const ReadOptions options = {NOTATION_GRID, .movement = *movement,
                                 .holes = names_no_holes(holes) ? NULL : holes};
    ClueReader reader = {.scanner = {.lines.stream = stream, .holes = options.holes}};
    *grid = (ClueGrid){0};
    const ktour_status status = read_grid(&reader, &options, grid, error);
    ktour_lines_free(&reader.scanner.lines);
    ktour_free_cells(&reader.line.table);
    ktour_free_cells(&reader.table);
    return status;
}

void ktour_clue_grid_free(ClueGrid *grid)
{
    ktour_board_free(&grid->board);
    free(grid->steps);
    *grid = (ClueGrid){0};
}
