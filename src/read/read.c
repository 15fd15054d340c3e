#include "read/read.h"

const char *const ktour_notation_names[] = {"grid", "moves",   "coords", "json",
                                            "xy",   "numbers", NULL};

void ktour_reading_free(Reading *reading)
{
    ktour_board_free(&reading->board);
    free(reading->path);
    free(reading->clues);
    *reading = (Reading){0};
}

static bool could_be_grid(const CellTable *table, const ReadOptions *options)
{
    return leaps_straight(options) && options->cols <= 2 && !table->is_keyed;
}

/* Two columns are a grid only if they could number a path, and either some cell is not a number or
 * the piece can tour such a board. */
static bool are_pairs(const CellTable *table, const ReadOptions *options)
{
    if (numbers_in(table) < table->count)
        return numbers_in(table) > table->highest + 1 ||
               (!leaps_straight(options) && is_all_numbers(table));
    return !could_be_grid(table, options) || !is_numbering(table);
}

/* They may be a faulty grid instead, whose rows are seldom a move apart when taken for squares. */
static ktour_status read_pairs(CellBlock *block, Reading *reading, Error *error)
{
    const CellTable *table = &block->table;
    const Notation notation = table->columns_first ? NOTATION_XY : NOTATION_COORDS;
    TRY(ktour_read_list(block, notation, reading, error));
    if (!could_be_grid(table, &block->options) || table->rows <= 2)
        return KTOUR_OK;
    for (uint32_t step = 1, moves = 0; step < reading->length; step++) {
        moves += ktour_is_move(&reading->board, reading->path[step - 1], reading->path[step]);
        if (moves > reading->length / 4)
            return KTOUR_OK;
    }
    return BAD_LINE(
        error, table->first_line,
        "these two columns are no tour; say what they are with --from coords or --from grid");
}

/* A single row or column is a board of that shape only where such a board can have a tour. Else the
 * options must say what it is. */
static ktour_status shape_line(CellTable *table, const ReadOptions *options, Error *error)
{
    const uint64_t line = table->first_line;
    if (options->rows ? options->rows == table->rows && options->cols == table->width
                      : leaps_straight(options) || (numbers_in(table) == 1 && table->highest <= 1))
        return KTOUR_OK;
    if (table->count == 1)
        return BAD_LINE(error, line, "there is no tour here, only one number");
    if (options->from != NOTATION_GRID)
        return BAD_LINE(error, line,
                        "%zu numbers in a line could be a grid's rows end to end (--from "
                        "grid), the numbers of the squares visited (--from numbers) or ROW COL "
                        "pairs (--from coords); say which%s",
                        table->count, options->rows ? "" : ", and the board with --size ROWSxCOLS");
    if (table->count != options->rows * options->cols)
        return BAD_LINE(
            error, line,
            "a grid of %zu cells in a line needs --size ROWSxCOLS, with as many squares",
            table->count);
    table->rows = options->rows;
    table->width = options->cols;
    return KTOUR_OK;
}

ktour_status ktour_read_cells(CellBlock *block, Reading *reading, Error *error)
{
    CellTable *table = &block->table;
    const ReadOptions *options = &block->options;
    const Notation from = options->from;
    if (options->graph && !table->squares)
        return BAD_LINE(error, table->first_line, "these are no vertices of the graph");
    if (table->highest == CELL_TOO_LARGE)
        return BAD_LINE(error, table->first_line,
                        "a number here is too large for any board that can be read");
    if (table->squares || from == NOTATION_NUMBERS)
        return ktour_read_list(block, table->squares ? NOTATION_MOVES : from, reading, error);
    TRY(ktour_make_rectangle(block, error));
    if (from == NOTATION_COORDS || from == NOTATION_XY)
        return ktour_read_list(block, from, reading, error);
    if (from != NOTATION_GRID && table->width == 2 && are_pairs(table, options))
        return read_pairs(block, reading, error);
    if (table->rows == 1 || table->width == 1)
        TRY(shape_line(table, options, error));
    return ktour_read_grid(block, reading, error);
}

static ktour_status remove_holes(const CellTable *holes, Reading *reading, Error *error)
{
    Board *board = &reading->board;
    if (holes->count > 0 && !holes->squares && (!holes->pairs || holes->count != 2 * holes->rows))
        return BAD_LINE(error, holes->first_line, "\"holes\" must be a list of squares");
    const uint32_t first = reading->notation == NOTATION_COORDS ? reading->first : 0;
    for (size_t i = 0; i + 1 < holes->count; i += 2) {
        const uint32_t a = holes->cells[i].value, b = holes->cells[i + 1].value;
        const uint32_t row = board->graph     ? a - VERTEX_FILE
                             : holes->squares ? board->rows - b
                                              : a - first;
        const uint32_t col = board->graph ? b - 1 : holes->squares ? a - 1 : b - first;
        if (row >= board->rows || col >= board->cols)
            return BAD_LINE(error, holes->first_line, "hole %zu is off the board", i / 2 + 1);
        TRY(ktour_board_remove(board, square_at(board, row, col), error));
    }
    return KTOUR_OK;
}

static ktour_status refuse_no_tour(const TourReader *reader, Error *error)
{
    const ReadOptions *options = reader->options;
    if (reader->scanner.lines.number == 1)
        return FAIL(error, KTOUR_BAD_INPUT, "there is no tour here: the file is empty");
    if (!options->graph && options->from != NOTATION_ANY)
        return FAIL(error, KTOUR_BAD_INPUT, "there is no tour here that --from %s can read",
                    ktour_notation_names[options->from]);
    return FAIL(error, KTOUR_BAD_INPUT, "there is no tour here: expected %s",
                options->graph
                    ? "names of the graph's vertices"
                    : "a grid of step numbers, moves such as a1 b3 c5, or ROW,COL pairs");
}

ktour_status ktour_read_tour(TourReader *reader, Reading *reading, bool *found, Error *error)
{
    CellBlock *block = &reader->block;
    *reading = (Reading){0};
    *found = false;
    while (!reading->path) { /* passes over boards without a step */
        reader->has_block = false;
        TRY(ktour_next_block(reader, error));
        reader->has_block = block->table.count > 0;
        if (!reader->has_block)
            return reader->met_tour ? KTOUR_OK : refuse_no_tour(reader, error);
        *reading = (Reading){.says_closed = block->says_closed || reader->scanner.has_cycles,
                             .dash_line = block->dash_line,
                             .stops_early = reader->scanner.stopped,
                             .first_line = block->table.first_line,
                             .last_line = block->table.last_line,
                             .doubt = block->doubt};
        reader->as_written.count = 0;
        if (!block->table.squares && block->table.count <= MAX_ALIGNED_CELLS)
            TRY(ktour_copy_rows(&reader->as_written, &block->table, 0, block->table.count, error));
        TRY(ktour_read_cells(block, reading, error));
        reader->skipped += reading->path ? 0 : block->table.rows;
    }
    if (reading->clues && (reading->hole_cells > 0 || reading->board.cols == 1) &&
        reading->length < reader->scrap_highest &&
        block->table.highest <= block->table.positives + MOST_ECHOED)
        return BAD_LINE(error, reading->first_line,
                        "this grid lacks a number; what stands above it could be a size or a row");
    TRY(remove_holes(&block->holes, reading, error));
    if (block->is_object && (reading->notation == NOTATION_COORDS || reading->board.graph))
        reading->notation = NOTATION_JSON;
    reader->scanner.lines.idle = 0;
    /* A few bytes can name a vast board, which costs a bit for each square. A limit on the sum of
     * such boards keeps the time linear in the file. */
    if (!reading->board.graph && board_area(&reading->board) > 4096 * (block->table.count + 1) &&
        (reader->vast_area += board_area(&reading->board)) > UINT64_C(40) * MAX_READ_AREA)
        return BAD_LINE(error, reading->first_line,
                        "too many short paths on vast boards; check them in separate files");
    *found = reader->met_tour = true;
    return KTOUR_OK;
}

ktour_status ktour_skip_tour(TourReader *reader, bool *found, Error *error)
{
    Reading reading;
    const ktour_status status = ktour_read_tour(reader, &reading, found, error);
    const bool is_unreadable = status == KTOUR_BAD_INPUT && reader->has_block;
    ktour_reading_free(&reading);
    *found |= is_unreadable;
    reader->met_tour |= is_unreadable;
    return is_unreadable ? KTOUR_OK : status;
}

Text ktour_reading_text(const Reading *reading)
{
    static const char *const kinds[] = {
        [NOTATION_GRID] = "a grid numbered", [NOTATION_MOVES] = "moves",
        [NOTATION_COORDS] = "ROW,COL pairs", [NOTATION_JSON] = "JSON",
        [NOTATION_XY] = "COL,ROW pairs",     [NOTATION_NUMBERS] = "square numbers",
    };
    const Notation notation = reading->notation;
    Text text =
        ktour_text("%s", reading->board.graph && notation == NOTATION_MOVES ? "names of vertices"
                                                                            : kinds[notation]);
    if (!reading->board.graph && notation != NOTATION_MOVES &&
        (notation != NOTATION_JSON || reading->first))
        ktour_append(&text, " from %" PRIu32 "%s", reading->first,
                     notation == NOTATION_GRID ? "" : " at the top-left");
    if (reading->zero_is_unvisited)
        ktour_append(&text, ", with 0 for a square not visited");
    if (reading->flipped)
        ktour_append(&text, ", with a1 where its labels put it");
    if (reading->size_is_inferred)
        ktour_append(&text, ", on the smallest board that holds them");
    return text;
}
