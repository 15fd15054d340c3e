#include "read/blocks.h"

/* Spacing is measured in blank lines. Text parts more than any number of those. */
#define TEXT_SPACING UINT64_C(0x100000000)

enum {
    FIRST_WORD = 26 * 27 + 1 /* the file aaa */
};

/* 1 2 3 or V1 V2 V3 heads a grid. But a1 a2 a3 are squares, and 1 2 3 may go on a table of row,
 * column and step. */
static bool numbers_columns(const TourReader *reader)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    if (ktour_counts_on(line) < 3 || steps_to_neighbour(reader->options) ||
        reader->options->from == NOTATION_NUMBERS || reader->options->graph)
        return false;
    if (line->squares)
        return line->cells[0].value > 1 && block->count == 0;
    return line->count != 3 || block->rows == 0 || block->count != 3 * block->rows ||
           value_at(block, 0, 2) + block->rows != line->highest ||
           value_at(block, block->rows - 1, 2) + 1 != line->highest;
}

static bool suits_notation(const CellTable *table, Notation from)
{
    return from == NOTATION_ANY || from == NOTATION_JSON ||
           table->squares == (from == NOTATION_MOVES);
}

/* Cells that are no part of a tour, though no word says so. */
static bool is_aside(const TourReader *reader)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const Board *graph = reader->options->graph;
    if (graph) /* a number that is no vertex may be a size, unless it stands within a tour */
        return !line->squares || (line->count == 2 && line->cells[0].value == NO_VERTEX_FILE &&
                                  (block->count == 0 || block->count / 2 >= board_squares(graph)));
    if (!suits_notation(line, reader->options->from))
        return true;
    if (numbers_in(line) == 0) /* a row of holes, or a rule such as * * * */
        return !reader->options->clues &&
               ((numbers_in(block) > 0 && (block->squares || block->width != line->width)) ||
                (line->count == 1 && !leaps_straight(reader->options)));
    if (is_product(line) && block->pairs && block->rows > 2)
        return true;
    return line->squares && line->count == 2 && (!block->squares || block->width > 2) &&
           line->cells[0].value >= FIRST_WORD; /* Tour1 */
}

/* - - - or _ _ _ is a row if the options give its sign a meaning. So is _ _ _ where other rows have
 * that sign; above the first of them, block_end.c decides. */
static bool is_row_of_signs(const TourReader *reader)
{
    const CellTable *block = &reader->block.table;
    const bool is_underscores = reader->line.table.has_underscore;
    return reader->options->no_holes || (reader->options->clues && reader->options->holes) ||
           ktour_has_character(reader->options->holes, is_underscores ? '_' : '-') ||
           (is_underscores && (block->count == 0 || (block->has_underscore &&
                                                     block->width == reader->line.table.width)));
}

static ktour_status next_line(TourReader *reader, Error *error)
{
    TourLine *line = &reader->line;
    TRY(ktour_read_rows(&reader->scanner, line, error));
    if (line->kind == LINE_RULE && is_row_of_signs(reader))
        line->kind = LINE_CELLS;
    if (line->kind == LINE_EMPTY && reader->options->clues && explains_blanks(reader->options))
        line->kind = LINE_CELLS;
    const bool is_heading = line->kind == LINE_CELLS && numbers_columns(reader);
    reader->heading_line = is_heading ? line->table.first_line : reader->heading_line;
    if (is_heading || (line->kind == LINE_CELLS && is_aside(reader)))
        line->kind = LINE_TEXT;
    return KTOUR_OK;
}

static void doubt_text(TourReader *reader)
{
    CellBlock *block = &reader->block;
    const bool is_like_row = reader->shape && reader->above.shape == reader->shape;
    if (is_like_row)
        reader->wordy_row = reader->above.text_line;
    if (!reader->above.text.line || block->doubt.kind != DOUBT_TEXT)
        return;
    block->doubt = reader->above.text;
    block->doubt.kind = is_like_row ? DOUBT_ROW : DOUBT_TEXT;
}

/* Between the rows of a grid, lines of empty cells are rows too if the options say what those cells
 * are; unless they stand between all rows. */
static ktour_status add_empty_rows(TourReader *reader, Error *error)
{
    const PassedLines *above = &reader->above;
    CellTable *table = &reader->block.table;
    if (above->empty_rows == 0 || above->empty_width != table->width || table->pairs ||
        table->squares)
        return KTOUR_OK;
    if (!explains_blanks(reader->options) || reader->options->least_rows < reader->options->rows) {
        if (above->spacing != reader->tightest && reader->block.doubt.kind == DOUBT_TEXT)
            reader->block.doubt = (Doubt){DOUBT_EMPTY, .line = above->empty_line};
        return KTOUR_OK;
    }
    const size_t count = (size_t)above->empty_rows * table->width;
    TRY(ktour_reserve_cells(table, table->count + count, error));
    for (size_t i = 0; i < count; i++)
        table->cells[table->count++] = (Cell){CELL_EMPTY, i % table->width ? GAP_BLANK : GAP_ROW};
    table->rows += above->empty_rows;
    return KTOUR_OK;
}

static ktour_status add_line(TourReader *reader, Error *error)
{
    CellBlock *block = &reader->block;
    CellTable *table = &block->table, *line = &reader->line.table;
    const PassedLines *above = &reader->above;
    if (table->count > 0)
        TRY(add_empty_rows(reader, error));
    if (above->dash_width == line->width)
        block->dash_line = above->dash_line;
    ktour_note_cut(block, line);
    if (table->count == 0) {
        reader->heading_end = above->heading_end;
        reader->tightest = line->rows > 1 ? 0 : TEXT_SPACING - 1;
        block->files = reader->files;
        line->columns_first |= reader->columns_first;
    } else {
        /* Markdown needs a heading, and an empty one is no row of a puzzle. */
        if (reader->options->clues && table->rows == 2 && above->spacing < reader->tightest &&
            is_empty_row(table, 0))
            reader->like_row = table->first_line;
        /* The space below a size or a heading says nothing of that between rows. */
        if (block->head == table->count &&
            (line->width != table->width || (ktour_counts_on(table) > 1 && line->width > 2)))
            reader->tightest = TEXT_SPACING - 1;
        else
            reader->tightest = MIN(reader->tightest, above->spacing);
        reader->scanner.lines.idle = line->positives ? 0 : reader->scanner.lines.idle;
    }
    reader->files = numbers_in(line) ? LINE_END : reader->files;
    reader->shape = reader->line.shape;
    TRY(ktour_move_rows(table, line, error));
    doubt_text(reader);
    reader->scanner.stopped |= is_overfull(table);
    reader->above = (PassedLines){0};
    return KTOUR_OK;
}

/* Takes note of a line of text, and may take its cells away. */
static ktour_status note_told(ToldSteps *told, TourLine *line, Error *error)
{
    CellTable *cells = &line->table;
    const uint32_t numbers = numbers_in(cells) + cells->negatives;
    if (numbers < 2 || numbers > 4) { /* a square or a move, perhaps with the step's number */
        told->length = 0;
        return KTOUR_OK;
    }
    const uint32_t wording = 31 * line->wording + 2 * (uint32_t)cells->count + cells->squares;
    told->length = wording == told->wording ? told->length + 1 : 1;
    told->wording = wording;
    if (told->length == 1 && told->runs == 0) {
        /* As "Start at a1" stands above "Move to b3". */
        const CellTable *above = &told->table;
        const bool could_precede = above->count == cells->count &&
                                   above->squares == cells->squares &&
                                   above->last_line + 1 == cells->first_line &&
                                   (above->cells[0].value != cells->cells[0].value ||
                                    above->cells[1].value != cells->cells[1].value);
        told->line_above = could_precede ? above->last_line : 0;
        ktour_clear_cells(&told->table);
    }
    told->runs += told->length == LEAST_SURE_TOUR;
    const bool is_first_run = told->runs == (told->length >= LEAST_SURE_TOUR);
    return is_first_run ? ktour_move_rows(&told->table, cells, error) : KTOUR_OK;
}

static ktour_status pass_over(TourReader *reader, Error *error)
{
    TourLine *line = &reader->line;
    CellTable *cells = &line->table;
    PassedLines *above = &reader->above;
    const bool is_first_text = above->spacing < TEXT_SPACING && reader->block.table.count > 0;
    const bool is_space =
        line->kind == LINE_BLANK || line->kind == LINE_EMPTY || line->kind == LINE_RULE;
    above->has_blank |= line->kind == LINE_BLANK &&
                        !reader->scanner.lines.text[strspn(reader->scanner.lines.text, " \t,;")];
    if (line->kind == LINE_EMPTY && above->empty_rows++ == 0) {
        above->empty_width = cells->width;
        above->empty_line = cells->first_line;
    }
    const bool is_dashes = line->kind == LINE_RULE && cells->cells[0].value == CELL_DASH;
    above->dash_width = is_dashes ? cells->width : 0;
    above->dash_line = cells->first_line;
    if (is_dashes && above->spacing == 0 && cells->width == reader->block.table.width)
        reader->block.dash_line = cells->first_line;
    above->spacing += is_space ? 1 : TEXT_SPACING;
    if (line->kind == LINE_RULE && cells->width == reader->block.table.width &&
        !strchr(reader->scanner.lines.text, '|') && !reader->rule_line)
        reader->rule_line = cells->first_line;
    if (line->unknowns > 1)
        reader->like_row = cells->first_line;
    if (line->kind == LINE_FILES || line->kind == LINE_FILES_REVERSED) {
        reader->files = line->kind;
        reader->block.files = reader->block.files == LINE_END ? line->kind : reader->block.files;
    }
    if (line->kind != LINE_TEXT)
        return KTOUR_OK;
    reader->skipped++;
    reader->columns_first = numbers_in(cells) ? reader->columns_first : cells->columns_first;
    cells->columns_first |= reader->columns_first;
    above->heading_end =
        reader->heading_line == cells->first_line && numbers_in(cells) == 3 ? cells->highest : 0;
    above->text.line = numbers_in(cells) ? cells->first_line : 0;
    above->text_line = cells->first_line;
    above->shape = line->words ? line->shape : 0;
    memcpy(above->text.word, line->word, sizeof line->word);
    if (is_first_text)
        doubt_text(reader);
    return reader->blocks ? KTOUR_OK : note_told(&reader->told, line, error);
}

/* 1 2 3 above three columns was no heading after all, if the first column counts on from it. */
static ktour_status restore_first_step(TourReader *reader, Error *error)
{
    CellTable *table = &reader->block.table;
    const uint32_t end = reader->heading_end, width = table->width;
    if (!end || table->rows < 2 || numbers_in(table) != 3 * table->rows ||
        table->count != width * table->rows || table->cells[0].value != end - 1 ||
        table->cells[width].value != end)
        return KTOUR_OK;
    TRY(ktour_reserve_cells(table, table->count + width, error));
    memmove(table->cells + width, table->cells, table->count * sizeof *table->cells);
    for (uint32_t i = 0; i < 3; i++)
        table->cells[i].value = (end - 2 + i) & 3;
    table->count += width;
    table->first_line =
        reader->heading_line < table->first_line ? reader->heading_line : table->first_line - 1;
    reader->skipped--;
    reader->block.doubt = (Doubt){0};
    ktour_tally_cells(table);
    return KTOUR_OK;
}

static void begin_block(TourReader *reader)
{
    CellBlock *block = &reader->block;
    *block =
        (CellBlock){block->table, *reader->options, .holes = block->holes, .member = block->member};
    ktour_clear_cells(&block->table);
    ktour_clear_cells(&block->holes);
    free(reader->repeats.slots);
    reader->repeats = (Repeats){0};
    reader->rule_line = 0;
}

/* Gathers lines until one is left waiting. */
static ktour_status gather(TourReader *reader, Error *error)
{
    for (begin_block(reader);;) {
        if (!reader->line_waits)
            TRY(next_line(reader, error));
        TRY(ktour_ends_block(reader, &reader->line_waits, error));
        if (reader->line_waits)
            break;
        TRY(reader->line.kind == LINE_CELLS ? add_line(reader, error) : pass_over(reader, error));
    }
    /* A border would stand between all the rows. */
    reader->block.dash_line = reader->tightest ? 0 : reader->block.dash_line;
    if (reader->rule_line && reader->rule_line < reader->block.table.last_line && !reader->tightest)
        reader->block.doubt = (Doubt){DOUBT_RULE, .line = reader->rule_line};
    return restore_first_step(reader, error);
}

/* A few numbers beside a tour, such as its size or the seconds taken. Among lists, a square or two
 * are rather a tour cut short. */
static bool is_scrap(const TourReader *reader)
{
    const CellTable *block = &reader->block.table, *next = &reader->line.table;
    const bool is_last = reader->line.kind == LINE_END, is_first = reader->blocks == 0;
    const bool has_company = !is_last || reader->told.runs > 0;
    if (reader->options->graph && block->count > 0) /* a lone vertex could be the graph's size */
        return is_first && has_company && block->count == 2 &&
               board_squares(reader->options->graph) > 1 && !reader->above.has_blank;
    if (reader->options->clues && block->count > 0)
        return !is_last && block->count <= 2 && block->positives == block->count && next->width > 2;
    if (numbers_in(block) == 0)
        return true;
    if (block->rows > 1 || numbers_in(block) > 2)
        return is_first && has_company && is_echo(block) && !is_numbering(block) &&
               !(block->pairs && next->pairs);
    if (is_first)
        return has_company;
    if (block->squares)
        return !reader->was_squares;
    return !(leaps_straight(reader->options) && block->count > 1 && is_numbering(block)) &&
           !(block->pairs && reader->was_pairs);
}

/* Searches log their tries in just the way that a tour is told. So that counts only in a file with
 * no other tour, and with one run: to check one of several would leave the others unchecked. */
static ktour_status take_told(TourReader *reader, Error *error)
{
    CellTable *told = &reader->told.table;
    if (reader->blocks || reader->told.runs == 0 ||
        (reader->options->graph ? !told->squares : !suits_notation(told, reader->options->from)))
        return KTOUR_OK;
    if (reader->told.runs > 1)
        return BAD_LINE(error, told->first_line,
                        "there is no tour here for certain: this is one of several runs of steps, "
                        "which could be tours or a search's log; give each a file of its own");
    reader->skipped -= MIN(told->rows, reader->skipped);
    reader->block.doubt =
        (Doubt){reader->told.line_above ? DOUBT_ROW : DOUBT_TEXT, .line = reader->told.line_above};
    return ktour_move_rows(&reader->block.table, told, error);
}

ktour_status ktour_next_block(TourReader *reader, Error *error)
{
    CellBlock *block = &reader->block;
    for (reader->scrap_highest = 0;;) {
        TRY(gather(reader, error));
        if (!is_scrap(reader))
            break;
        reader->scrap_highest = block->table.highest;
        reader->skipped += block->table.has_underscore ? 0 : block->table.rows;
        if (reader->line.kind == LINE_CELLS)
            continue;
        begin_block(reader);
        reader->line_waits = reader->line.kind == LINE_END;
        TRY(reader->line_waits
                ? take_told(reader, error)
                : ktour_read_object(&reader->scanner, reader->line.table.first_line, block, error));
        break;
    }
    reader->blocks++;
    reader->was_squares = block->table.squares;
    reader->was_pairs = !block->table.squares && !block->is_object && block->table.pairs;
    return KTOUR_OK;
}

void ktour_reader_open(TourReader *reader, FILE *stream, const ReadOptions *options)
{
    *reader = (TourReader){
        options, .scanner.holes = options->holes,
        .scanner.names_all_holes = options->clues && (options->holes || options->no_holes),
        .scanner.graph = options->graph,
        .scanner.lines = {.stream = stream, .subject = "tour", .in_pieces = !options->graph}};
}

void ktour_reader_free(TourReader *reader)
{
    ktour_lines_free(&reader->scanner.lines);
    ktour_free_cells(&reader->block.table);
    ktour_free_cells(&reader->block.holes);
    ktour_free_cells(&reader->block.member);
    ktour_free_cells(&reader->as_written);
    ktour_free_cells(&reader->line.table);
    ktour_free_cells(&reader->told.table);
    free(reader->repeats.slots);
    *reader = (TourReader){0};
}
