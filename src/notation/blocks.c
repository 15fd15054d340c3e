#include "notation/blocks.h"

#include <string.h>

#include "notation/characters.h"

/* Spacing is measured in blank lines. Text parts more than any number of those. */
#define TEXT_SPACING UINT64_C(0x100000000)

enum {
    MOST_ECHOED = 4,
    FIRST_WORD = 26 * 27 + 1 /* the file aaa */
};

/* How many numbers the line has, if they count on from 0 or 1, as in 0 1 2 3 or V1 V2 V3. */
static uint32_t counts_on(const CellTable *line)
{
    const size_t stride = line->squares ? 2 : 1;
    uint32_t count = 0, next = 0;
    for (size_t i = stride - 1; i < line->count; i += stride) {
        const uint32_t value = line->cells[i].value;
        if (value == CELL_EMPTY)
            continue;
        if ((count++ ? value != next : value > 1) ||
            (line->squares && line->cells[i - 1].value != line->cells[0].value))
            return 0;
        next = value + 1;
    }
    return count;
}

/* Such a line heads a grid. But a1 a2 a3 are squares, and 1 2 3 may go on a table of row, column
 * and step. */
static bool numbers_columns(const BlockReader *reader)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    if (counts_on(line) < 3 || (line->squares && (line->cells[0].value == 1 || block->count > 0)))
        return false;
    bool is_step = line->count == 3 && block->count == 3 * block->rows && block->rows > 0;
    for (size_t i = 2; is_step && i < block->count; i += 3)
        is_step = block->cells[i].value + (block->count - i + 2) / 3 == line->highest;
    return !is_step && !steps_to_neighbour(reader->options) &&
           reader->options->from != NOTATION_NUMBERS;
}

static bool suits_notation(const CellTable *table, Notation from)
{
    return from == NOTATION_ANY || from == NOTATION_JSON ||
           table->squares == (from == NOTATION_MOVES);
}

/* Cells that are no part of a tour, though no word says so. */
static bool is_aside(const BlockReader *reader)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    if (!suits_notation(line, reader->options->from))
        return true;
    if (numbers_in(line) == 0) /* a row of holes, or a rule such as * * * */
        return (numbers_in(block) > 0 && (block->squares || block->width != line->width)) ||
               (line->count == 1 && !leaps_straight(reader->options));
    return line->squares && line->count == 2 && (!block->squares || block->width > 2) &&
           line->cells[0].value >= FIRST_WORD; /* Tour1 */
}

static ktour_status next_line(BlockReader *reader, ktour_error *error)
{
    TourLine *line = &reader->line;
    const ReadOptions *options = reader->options;
    if (++reader->idle > MAX_IDLE_LINES)
        return BAD_LINE(error, reader->scanner.lines.number, "%d lines in a row hold no tour",
                        MAX_IDLE_LINES);
    TRY(ktour_read_rows(&reader->scanner, line, error));
    const char *const text = reader->scanner.lines.text;
    if (line->kind == LINE_RULE && !strstr(text, "|-") &&
        (options->no_holes || ktour_has_character(options->holes, strchr(text, '-') ? '-' : '_')))
        line->kind = LINE_CELLS;
    if (line->kind == LINE_CELLS && numbers_columns(reader)) {
        line->kind = LINE_TEXT;
        reader->heading_line = line->table.first_line;
        reader->heading_start =
            numbers_in(&line->table) == 3 ? line->table.highest - 2 : UINT32_MAX;
    } else if (line->kind == LINE_CELLS && is_aside(reader)) {
        line->kind = LINE_TEXT;
    }
    return KTOUR_OK;
}

/* Numbers such as a program repeats above its tour: a size, and perhaps a start. */
static bool is_echo(const CellTable *block)
{
    return block->count <= MOST_ECHOED && block->count == block->rows * block->width &&
           !block->squares;
}

/* "5 5" or "5" above a grid of that width. */
static bool gives_size(const CellTable *block, const CellTable *line)
{
    const uint32_t width = line->width - (line->cells[line->width - 1].value == CELL_EMPTY);
    const bool is_short = block->rows > 1 ? is_echo(block) : numbers_in(block) <= 2;
    if (!is_short || block->width == line->width || line->pairs ||
        block->cells[0].value == CELL_EMPTY)
        return false;
    for (size_t i = 0; i < block->width; i++)
        if (block->cells[i].value == width)
            return true;
    return false;
}

/* Whether the line goes on counting the rows in the first or the last column. */
static bool continues_labels(const CellTable *block, const CellTable *line)
{
    if (block->count != (size_t)block->rows * line->width)
        return false;
    for (int side = 0; side < 2; side++) {
        const size_t col = side ? line->width - 1 : 0;
        const int64_t next = line->cells[col].value;
        const int64_t step = next - block->cells[block->count - line->width + col].value;
        if ((step == 1 || step == -1) && next == block->cells[col].value + step * block->rows)
            return true;
    }
    return false;
}

/* A new heading ends a block. So does the grid whose size it gives, or a stated board's last cell.
 */
static bool stands_apart(const BlockReader *reader)
{
    const CellTable *block = &reader->block.table;
    const ReadOptions *options = reader->options;
    return (reader->heading_line > block->last_line && block->width > 3) ||
           gives_size(block, &reader->line.table) ||
           (block->rows == 1 && options->rows && block->count >= options->rows * options->cols);
}

/* A grid ends where it is whole, or where its numbers come again. Labels can make half of one look
 * whole. */
static ktour_status ends_grid(BlockReader *reader, bool parted, bool *ends, ktour_error *error)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const bool may_be_whole = block->highest == block->positives;
    /* However few its steps: a program may print its board after each. */
    const bool is_whole = may_be_whole && block->rows > 1;
    uint32_t repeats;
    if ((parted && is_whole) || (numbers_in(block) > 0 && stands_apart(reader)))
        *ends = true;
    else if (numbers_in(block) == 0)
        *ends = line->width != block->width;
    else if (line->width != block->width)
        *ends =
            parted || (is_whole && block->width > 2 && (block->zeros <= 1 || line->positives > 0));
    else if (line->positives == 0)
        *ends = parted && block->highest <= block->positives;
    else if (parted || (may_be_whole && line->positives > 1 && !continues_labels(block, line))) {
        TRY(ktour_count_repeats(&reader->repeats, block, line, false, &repeats, error));
        *ends = parted ? 2 * repeats > line->positives : repeats == line->positives;
    }
    return KTOUR_OK;
}

/* A line that is mostly old squares is another tour, not a faulty sequel. */
static ktour_status ends_list(BlockReader *reader, bool parted, bool *ends, ktour_error *error)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const uint32_t old = numbers_in(block) / 2, added = numbers_in(line) / 2;
    *ends = parted && !block->squares && leaps_straight(reader->options) && is_numbering(block);
    if (*ends || (added < 2 && !parted))
        return KTOUR_OK;
    uint32_t repeats;
    TRY(ktour_count_repeats(&reader->repeats, block, line, true, &repeats, error));
    *ends = (parted && repeats == added) || (repeats == 2 && old == 2 && added == 2) ||
            (repeats >= 3 && 2 * repeats > (old < added ? old : added));
    return KTOUR_OK;
}

/* Blank lines part blocks only if there are more of them than between this block's rows. */
static ktour_status ends_block(BlockReader *reader, bool *ends, ktour_error *error)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const LineKind kind = reader->line.kind;
    const bool parted = reader->spacing > reader->tightest;
    *ends = kind == LINE_END || kind == LINE_OBJECT;
    if (kind != LINE_CELLS || block->count == 0 || (*ends = block->squares != line->squares))
        return KTOUR_OK;
    return block->squares || (block->pairs && line->pairs) ? ends_list(reader, parted, ends, error)
                                                           : ends_grid(reader, parted, ends, error);
}

/* Text beside a block is like its rows if it has their delimiters, or one word for one cell. */
static void doubt_text(BlockReader *reader)
{
    CellBlock *block = &reader->block;
    const bool is_list = block->table.squares || block->table.pairs;
    if (!reader->text.line || block->doubt.kind != DOUBT_TEXT)
        return;
    block->doubt = reader->text;
    if ((reader->delimiters && reader->text_delimiters == reader->delimiters) ||
        (!is_list && reader->text_width == block->table.width))
        block->doubt.kind = is_list ? DOUBT_STEP : DOUBT_ROW;
}

static ktour_status add_line(BlockReader *reader, ktour_error *error)
{
    CellBlock *block = &reader->block;
    CellTable *line = &reader->line.table;
    const bool is_bare = !line->squares && line->rows == 1 && line->step_count == 0;
    block->tail = is_bare && (line->count <= 2 || counts_on(line) >= 2) ? line->count : 0;
    if (block->table.count == 0) {
        block->head = block->tail;
        block->files = reader->files;
        reader->first_step = reader->heading_line && reader->heading_line == reader->text.line
                                 ? reader->heading_start
                                 : UINT32_MAX;
        line->columns_first |= reader->columns_first;
        reader->tightest = line->rows > 1 ? 0 : TEXT_SPACING - 1;
    } else {
        /* The space below a size says nothing of that between rows. */
        const bool is_below_size = block->table.count == 1 && line->width > 1;
        if (reader->spacing < reader->tightest && !is_below_size)
            reader->tightest = reader->spacing;
        reader->inner_rule_line = reader->rule_line ? reader->rule_line : reader->inner_rule_line;
        reader->idle = line->positives ? 0 : reader->idle;
    }
    TRY(ktour_move_rows(&block->table, line, error));
    reader->delimiters = reader->line.delimiters;
    doubt_text(reader);
    reader->scanner.stopped |= is_overfull(&block->table);
    reader->spacing = reader->rule_line = reader->text.line = 0;
    reader->files = LINE_END;
    return KTOUR_OK;
}

static ktour_status pass_over(BlockReader *reader, ktour_error *error)
{
    const LineKind kind = reader->line.kind;
    CellTable *line = &reader->line.table;
    const bool is_first_text = reader->spacing < TEXT_SPACING && reader->block.table.count > 0;
    reader->spacing += kind == LINE_BLANK || kind == LINE_RULE ? 1 : TEXT_SPACING;
    if (kind == LINE_RULE && line->width == reader->block.table.width &&
        !strchr(reader->scanner.lines.text, '|'))
        reader->rule_line = line->first_line;
    if (kind == LINE_FILES || kind == LINE_FILES_REVERSED) {
        reader->files = kind;
        reader->block.files = reader->block.files == LINE_END ? kind : reader->block.files;
    }
    if (kind != LINE_TEXT)
        return KTOUR_OK;
    reader->skipped++;
    reader->columns_first = numbers_in(line) ? reader->columns_first : line->columns_first;
    line->columns_first |= reader->columns_first;
    reader->text.line = numbers_in(line) ? line->first_line : 0;
    reader->text_width = reader->line.words == 1 ? line->count + 1 : 0;
    reader->text_delimiters = reader->line.words ? reader->line.delimiters : 0;
    memcpy(reader->text.word, reader->line.word, sizeof reader->text.word);
    if (is_first_text)
        doubt_text(reader);
    return reader->blocks ? KTOUR_OK : ktour_note_told(&reader->told, &reader->line, error);
}

/* A border would stand between all the rows, and a list would write all its pairs alike. */
static void doubt_block(BlockReader *reader)
{
    const CellTable *table = &reader->block.table;
    const Cell *cells = table->cells;
    Doubt *doubt = &reader->block.doubt;
    if (reader->inner_rule_line && reader->tightest == 0)
        *doubt = (Doubt){DOUBT_RULE, .line = reader->inner_rule_line};
    if (!table->pairs || table->squares || table->rows < 3 || table->last_line == table->first_line)
        return;
    if (cells[1].gap != cells[3].gap)
        *doubt = (Doubt){DOUBT_PAIR, .line = table->first_line};
    else if (cells[table->count - 1].gap != cells[table->count - 3].gap)
        *doubt = (Doubt){DOUBT_PAIR, .line = table->last_line};
}

/* 1 2 3 above three columns was no heading after all, if the first column counts on from it. */
static ktour_status restore_first_step(BlockReader *reader, ktour_error *error)
{
    CellTable *table = &reader->block.table;
    const uint32_t step = reader->first_step;
    const size_t width = table->width;
    if (step > 1 || table->rows < 2 || numbers_in(table) != 3 * table->rows ||
        table->count != width * table->rows || table->cells[0].value != step + 1 ||
        table->cells[width].value != step + 2)
        return KTOUR_OK;
    TRY(ktour_reserve_cells(table, table->count + width, error));
    memmove(table->cells + width, table->cells, table->count * sizeof *table->cells);
    for (uint32_t i = 0; i < 3; i++)
        table->cells[i].value = (step + i) & 3;
    table->count += width;
    table->first_line =
        reader->heading_line < table->first_line ? reader->heading_line : table->first_line - 1;
    reader->skipped--;
    reader->block.doubt = (Doubt){0};
    ktour_tally_cells(table);
    return KTOUR_OK;
}

/* Gathers lines until one is left waiting. */
static ktour_status gather(BlockReader *reader, ktour_error *error)
{
    CellBlock *block = &reader->block;
    ktour_clear_cells(&block->table);
    ktour_repeats_free(&reader->repeats);
    block->doubt = (Doubt){0};
    reader->inner_rule_line = 0;
    for (;;) {
        if (!reader->line_waits)
            TRY(next_line(reader, error));
        TRY(ends_block(reader, &reader->line_waits, error));
        if (reader->line_waits)
            break;
        TRY(reader->line.kind == LINE_CELLS ? add_line(reader, error) : pass_over(reader, error));
    }
    doubt_block(reader);
    return restore_first_step(reader, error);
}

/* A few numbers beside a tour, such as its size or the seconds taken. Among lists, a
 * square or two are rather a tour cut short. */
static bool is_scrap(const BlockReader *reader)
{
    const CellTable *block = &reader->block.table, *next = &reader->line.table;
    const bool is_last = reader->line.kind == LINE_END, is_first = reader->blocks == 0;
    if (numbers_in(block) == 0)
        return true;
    if (block->rows > 1 || numbers_in(block) > 2)
        return is_first && !is_last && is_echo(block) && !is_numbering(block) &&
               !(block->pairs && next->pairs);
    if (is_first)
        return !is_last || reader->told.runs > 0;
    if (block->squares)
        return !reader->was_squares;
    return !(leaps_straight(reader->options) && is_numbering(block)) &&
           !(block->pairs && reader->was_pairs);
}

/* Searches log their tries in just the way that a tour is told. So that counts only in a file with
 * no other tour, and with one run: to check one of several would leave the others unchecked. */
static ktour_status take_told(BlockReader *reader, ktour_error *error)
{
    CellTable *told = &reader->told.table;
    if (reader->blocks || reader->told.runs == 0 || !suits_notation(told, reader->options->from))
        return KTOUR_OK;
    if (reader->told.runs > 1)
        return BAD_LINE(error, told->first_line,
                        "there is no tour here for certain: this is one of several runs of steps, "
                        "which could be tours or a search's log; give each a file of its own");
    reader->skipped -= told->rows < reader->skipped ? told->rows : reader->skipped;
    reader->block.doubt = reader->told.doubt;
    return ktour_move_rows(&reader->block.table, told, error);
}

static ktour_status take_object(BlockReader *reader, ktour_error *error)
{
    CellBlock *block = &reader->block;
    block->is_object = true;
    block->doubt = (Doubt){0};
    block->files = LINE_END;
    reader->line_waits = false;
    return ktour_read_object(&reader->scanner, reader->line.table.first_line, &block->object,
                             &block->table, error);
}

ktour_status ktour_next_block(BlockReader *reader, ktour_error *error)
{
    CellBlock *block = &reader->block;
    block->is_object = false;
    for (;;) {
        TRY(gather(reader, error));
        if (!is_scrap(reader))
            break;
        reader->skipped += block->table.rows;
        if (reader->line.kind != LINE_CELLS) {
            ktour_clear_cells(&block->table);
            block->head = block->tail = 0;
            TRY(reader->line.kind == LINE_END ? take_told(reader, error)
                                              : take_object(reader, error));
            break;
        }
    }
    reader->blocks++;
    reader->idle = 0;
    reader->was_squares = block->table.squares;
    reader->was_pairs = !block->table.squares && !block->is_object && block->table.pairs;
    return KTOUR_OK;
}

void ktour_blocks_free(BlockReader *reader)
{
    ktour_lines_free(&reader->scanner.lines);
    ktour_free_cells(&reader->block.table);
    ktour_free_cells(&reader->block.object.holes);
    ktour_free_cells(&reader->block.object.number);
    ktour_free_cells(&reader->line.table);
    ktour_free_cells(&reader->told.table);
    ktour_repeats_free(&reader->repeats);
}
