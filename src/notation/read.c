#include "notation/read.h"

#include <stdlib.h>

#include "notation/json.h"
#include "notation/meaning.h"
#include "notation/narration.h"
#include "notation/record.h"
#include "notation/repeats.h"

const char *const ktour_notation_names[] = {"grid", "moves",   "coords", "json",
                                            "xy",   "numbers", NULL};

/* Spacing is measured in blank lines. Prose parts more than any number of those. */
#define PROSE_SPACING UINT64_C(0x100000000)

#define MAX_WASTE (UINT64_C(40) * MAX_READ_AREA)

struct Reader {
    ReadOptions options;
    Scanner scanner;
    Table tour, line;
    Repeats repeats;
    Narration narration;
    RecordKind pending; /* read, but left for the next tour; RECORD_BLANK if nothing is */
    uint64_t spacing;   /* since the tour's last row */
    uint64_t tightest;  /* between any two of its rows */
    FileLabels labels, latest_labels;
    bool columns_first; /* by the latest heading of a table */
    uint64_t doubtful;  /* the last line passed over that held a number or a square */
    uint64_t tours, skipped;
    uint64_t waste; /* see charge_for */
    Notation last_notation;
};

ktour_status ktour_reader_new(FILE *stream, const ReadOptions *options, Reader **reader,
                              ktour_error *error)
{
    *reader = calloc(1, sizeof **reader);
    if (!*reader)
        return OUT_OF_MEMORY(error);
    (*reader)->options = *options;
    (*reader)->scanner.lines.stream = stream;
    (*reader)->scanner.holes = options->holes;
    (*reader)->pending = RECORD_BLANK;
    return KTOUR_OK;
}

void ktour_reader_free(Reader *reader)
{
    if (!reader)
        return;
    ktour_lines_free(&reader->scanner.lines);
    ktour_table_free(&reader->tour);
    ktour_table_free(&reader->line);
    ktour_table_free(&reader->narration.steps);
    ktour_repeats_free(&reader->repeats);
    free(reader);
}

void ktour_reading_free(Reading *reading)
{
    ktour_board_free(&reading->board);
    free(reading->path);
    *reading = (Reading){0};
}

uint64_t ktour_reader_skipped(const Reader *reader)
{
    return reader->skipped;
}

static uint32_t numbers_in(const Table *table)
{
    return table->positives + table->zeros;
}

/* 0 1 2 3 above a grid, or V1 V2 V3. Only the wazir could go like that. */
static bool numbers_columns(const Reader *reader, const Table *line)
{
    if (is_wazir(reader->options.leaper) || reader->options.from == NOTATION_NUMBERS ||
        (line->squares && (reader->tour.count > 0 || line->cells[0].value == 1)))
        return false;
    const size_t stride = line->squares ? 2 : 1;
    uint32_t count = 0, next = 0;
    for (size_t i = stride - 1; i < line->count; i += stride) {
        const uint32_t value = line->cells[i].value;
        if (value == CELL_EMPTY)
            continue;
        if ((count++ ? value != next : value > 1) ||
            (line->squares && line->cells[i - 1].value != line->cells[0].value))
            return false;
        next = value + 1;
    }
    return count >= 3;
}

static bool suits_notation(const Table *table, Notation from)
{
    return from == NOTATION_ANY || from == NOTATION_JSON ||
           table->squares == (from == NOTATION_MOVES);
}

/* Cells that are no part of a tour, though no word says so. */
static bool is_aside(const Reader *reader, const Table *line)
{
    enum {
        FIRST_WORD = 26 * 27 + 1 /* the file aaa */
    };
    const Table *tour = &reader->tour;
    if (!suits_notation(line, reader->options.from))
        return true;
    if (numbers_in(line) == 0) /* a row of holes, or a rule such as * * * */
        return (tour->count > 0 && numbers_in(tour) > 0 &&
                (tour->squares || tour->width != line->width)) ||
               (line->count == 1 && reader->options.leaper.shorter > 0);
    if (line->squares && line->count == 2 && (!tour->squares || tour->width > 2))
        return line->cells[0].value >= FIRST_WORD; /* Tour1 */
    return numbers_columns(reader, line);
}

/* "5 5" or "5" above a grid of that width. */
static bool gives_size(const Table *header, const Table *row)
{
    if (header->rows > 1 || header->width == row->width || numbers_in(header) > 2 || row->pairs)
        return false;
    const size_t end = row_end(row, 0);
    const uint32_t width = (uint32_t)end - (row->cells[end - 1].value == CELL_EMPTY);
    for (size_t i = 0; i < header->count; i++)
        if (header->cells[i].value == width)
            return header->cells[0].value != CELL_EMPTY;
    return false;
}

static bool counts_on(Cell first, Cell last, Cell next, uint32_t rows)
{
    const int64_t step = (int64_t)next.value - last.value;
    return (step == 1 || step == -1) && next.value == first.value + step * rows;
}

/* Labels of ranks or steps, on either side, can make half a table look like a whole grid. */
static bool continues_labels(const Table *tour, const Table *line)
{
    const Cell *cells = tour->cells;
    const size_t last = tour->count - 1, right = tour->width - 1;
    size_t start = last;
    while (cells[start].gap != GAP_ROW)
        start--;
    return counts_on(cells[0], cells[start], line->cells[0], tour->rows) ||
           counts_on(cells[right], cells[last], line->cells[right], tour->rows);
}

/* Whether the row's numbers are in the grid already: most of them after a gap, else all. */
static ktour_status repeats_grid(Reader *reader, bool parted, bool *repeats, ktour_error *error)
{
    const Table *line = &reader->line;
    uint32_t count;
    TRY(ktour_count_repeats(&reader->repeats, &reader->tour, line, &count, error));
    *repeats = parted ? 2 * count > line->positives : count == line->positives;
    return KTOUR_OK;
}

static ktour_status begins_grid(Reader *reader, bool parted, bool *begins, ktour_error *error)
{
    const Table *tour = &reader->tour, *line = &reader->line;
    const ReadOptions *options = &reader->options;
    const bool same_width = line->width == tour->width;
    const bool may_be_whole = tour->highest == tour->positives;
    /* However few its steps: a program may print its board after each. */
    const bool stands_alone = parted && may_be_whole && tour->rows > 1;
    if (numbers_in(tour) == 0)
        *begins = !same_width || stands_alone;
    else if (stands_alone || gives_size(tour, line) ||
             (tour->rows == 1 && options->rows && tour->count >= options->rows * options->cols))
        *begins = true;
    else if (!same_width)
        *begins = parted || (may_be_whole && tour->rows > 1 && tour->width > 2);
    else if (line->positives == 0)
        *begins = parted && tour->highest <= tour->positives;
    else if (parted || (may_be_whole && line->positives > 1 && !continues_labels(tour, line)))
        return repeats_grid(reader, parted, begins, error);
    return KTOUR_OK;
}

/* A line that is mostly old squares is another tour, not a faulty sequel. */
static ktour_status begins_list(Reader *reader, bool parted, bool *begins, ktour_error *error)
{
    const Table *tour = &reader->tour, *line = &reader->line;
    const uint32_t old = numbers_in(tour) / 2, added = numbers_in(line) / 2;
    *begins = parted && !tour->squares && reader->options.leaper.shorter == 0 && is_numbering(tour);
    if (*begins || (added < 2 && !parted))
        return KTOUR_OK;
    uint32_t repeats;
    TRY(ktour_count_repeats(&reader->repeats, tour, line, &repeats, error));
    *begins = (parted && repeats == added) || (repeats == 2 && old == 2 && added == 2) ||
              (repeats >= 3 && 2 * repeats > (old < added ? old : added));
    return KTOUR_OK;
}

/* Blank lines part tours only if there are more of them than between this tour's rows. */
static ktour_status begins_tour(Reader *reader, bool *begins, ktour_error *error)
{
    const Table *tour = &reader->tour, *line = &reader->line;
    const bool parted = reader->spacing > reader->tightest;
    *begins = tour->count > 0 && tour->squares != line->squares;
    if (tour->count == 0 || *begins)
        return KTOUR_OK;
    if (tour->squares || (tour->pairs && line->pairs))
        return begins_list(reader, parted, begins, error);
    return begins_grid(reader, parted, begins, error);
}

static ktour_status add_line(Reader *reader, ktour_error *error)
{
    if (reader->tour.count == 0) {
        reader->labels = reader->latest_labels;
        reader->line.columns_first |= reader->columns_first;
        reader->tightest = reader->line.rows > 1 ? 0 : PROSE_SPACING - 1;
    } else if (reader->spacing < reader->tightest) {
        reader->tightest = reader->spacing;
    }
    reader->spacing = 0;
    reader->latest_labels = FILES_UNLABELLED;
    return ktour_table_take(&reader->tour, &reader->line, error);
}

static ktour_status note_prose(Reader *reader, ktour_error *error)
{
    Table *line = &reader->line;
    reader->skipped++;
    if (numbers_in(line) == 0)
        reader->columns_first = line->columns_first;
    line->columns_first |= reader->columns_first;
    const bool borders_tour = reader->tour.count == 0 || reader->spacing == PROSE_SPACING;
    if (numbers_in(line) > 0 && borders_tour)
        reader->doubtful = line->first_line;
    return reader->tours ? KTOUR_OK : ktour_narrate(&reader->narration, line, error);
}

static ktour_status pass_over(Reader *reader, RecordKind kind, ktour_error *error)
{
    const bool labels = kind == RECORD_FILES || kind == RECORD_FILES_REVERSED;
    reader->spacing += kind == RECORD_BLANK ? 1 : PROSE_SPACING;
    if (labels)
        reader->latest_labels = kind == RECORD_FILES ? FILES_FORWARD : FILES_REVERSED;
    if (labels && reader->labels == FILES_UNLABELLED)
        reader->labels = reader->latest_labels;
    return kind == RECORD_PROSE ? note_prose(reader, error) : KTOUR_OK;
}

static ktour_status next_record(Reader *reader, RecordKind *kind, ktour_error *error)
{
    *kind = reader->pending;
    reader->pending = RECORD_BLANK;
    if (*kind == RECORD_BLANK)
        TRY(ktour_read_record(&reader->scanner, kind, &reader->line, error));
    if (*kind == RECORD_CELLS && is_aside(reader, &reader->line))
        *kind = RECORD_PROSE;
    return KTOUR_OK;
}

/* A few bytes can name a vast board, which costs a bit for each square. A limit on the sum of such
 * boards keeps the time linear in the file. */
static ktour_status charge_for(Reader *reader, uint64_t bits, uint64_t cells, ktour_error *error)
{
    enum {
        FREE_BITS_PER_CELL = 1 << 12
    };
    if (bits > FREE_BITS_PER_CELL * (cells + 1))
        reader->waste += bits;
    if (reader->waste <= MAX_WASTE)
        return KTOUR_OK;
    return BAD_LINE(error, reader->scanner.lines.number, "%s",
                    "too many short paths on vast boards; check them in separate files");
}

/* Gathers lines until one is left pending. */
static ktour_status gather(Reader *reader, ktour_error *error)
{
    TRY(charge_for(reader, reader->repeats.firsts * reader->repeats.seconds, reader->tour.count,
                   error));
    ktour_table_clear(&reader->tour);
    ktour_repeats_free(&reader->repeats);
    for (uint32_t idle = 0; idle < MAX_IDLE_LINES;) {
        RecordKind kind;
        TRY(next_record(reader, &kind, error));
        bool ends = kind == RECORD_END || kind == RECORD_OBJECT;
        if (kind == RECORD_CELLS)
            TRY(begins_tour(reader, &ends, error));
        if (ends) {
            reader->pending = kind;
            return KTOUR_OK;
        }
        idle = kind == RECORD_CELLS ? 0 : idle + 1;
        TRY(kind == RECORD_CELLS ? add_line(reader, error) : pass_over(reader, kind, error));
    }
    return BAD_LINE(error, reader->scanner.lines.number, "%d lines in a row hold no tour",
                    MAX_IDLE_LINES);
}

/* A number or two beside a tour, such as the board's size or the seconds taken. Among lists, it is
 * rather a tour cut short. */
static bool is_scrap(const Reader *reader)
{
    const Table *tour = &reader->tour;
    if (numbers_in(tour) == 0)
        return true;
    if (tour->rows > 1 || numbers_in(tour) > 2)
        return false;
    if (reader->tours == 0)
        return reader->pending != RECORD_END;
    if (tour->squares)
        return reader->last_notation != NOTATION_MOVES;
    if (reader->options.leaper.shorter == 0 && is_numbering(tour))
        return false;
    return !tour->pairs || reader->last_notation != NOTATION_COORDS;
}

static ktour_status refuse_no_tour(const Reader *reader, ktour_error *error)
{
    const Notation from = reader->options.from;
    if (reader->scanner.lines.number == 1)
        return FAIL(error, KTOUR_BAD_INPUT, "there is no tour here: the file is empty");
    if (from != NOTATION_ANY)
        return FAIL(error, KTOUR_BAD_INPUT, "there is no tour here that --from %s can read",
                    ktour_notation_names[from]);
    return FAIL(error, KTOUR_BAD_INPUT,
                "there is no tour here: expected a grid of step numbers, moves such as a1 b3 c5, "
                "or ROW,COL pairs");
}

/* The last resort, at the end of a file without a tour. */
static ktour_status read_narration(Reader *reader, Reading *reading, ktour_error *error)
{
    Narration *narration = &reader->narration;
    if (!tells_tour(narration) || !suits_notation(&narration->steps, reader->options.from))
        return refuse_no_tour(reader, error);
    reader->skipped -= narration->step_lines;
    reader->doubtful = narration->line_before;
    return ktour_interpret(&narration->steps, &reader->options, FILES_UNLABELLED, reading, error);
}

ktour_status ktour_read_tour(Reader *reader, Reading *reading, bool *found, ktour_error *error)
{
    *reading = (Reading){0};
    *found = false;
    for (;;) {
        TRY(gather(reader, error));
        if (!is_scrap(reader)) {
            TRY(ktour_interpret(&reader->tour, &reader->options, reader->labels, reading, error));
            break;
        }
        reader->skipped += reader->tour.rows;
        if (reader->pending == RECORD_END && reader->tours)
            return KTOUR_OK;
        if (reader->pending == RECORD_END) {
            TRY(read_narration(reader, reading, error));
            break;
        }
        if (reader->pending == RECORD_OBJECT) {
            reader->pending = RECORD_BLANK;
            TRY(ktour_read_object(&reader->scanner, &reader->options, &reader->tour, &reader->line,
                                  reading, error));
            break;
        }
    }
    if (reader->doubtful + 1 >= reading->first_line)
        reading->doubtful_line = reader->doubtful;
    TRY(charge_for(reader, board_area(&reading->board), reader->tour.count, error));
    reader->tours++;
    reader->last_notation = reading->notation;
    *found = true;
    return KTOUR_OK;
}

ktour_error ktour_reading_text(const Reading *reading)
{
    static const char *const kinds[] = {
        [NOTATION_GRID] = "a grid numbered", [NOTATION_MOVES] = "moves",
        [NOTATION_COORDS] = "ROW,COL pairs", [NOTATION_JSON] = "JSON",
        [NOTATION_XY] = "COL,ROW pairs",     [NOTATION_NUMBERS] = "square numbers",
    };
    const Notation notation = reading->notation;
    ktour_error text;
    ktour_explain(&text, "%s", kinds[notation]);
    if (notation != NOTATION_MOVES && (notation != NOTATION_JSON || reading->first))
        ktour_explain(&text, "%s from %" PRIu32 "%s", text.message, reading->first,
                      notation == NOTATION_GRID ? "" : " at the top-left");
    if (reading->zero_is_unvisited)
        ktour_explain(&text, "%s, with 0 for a square not visited", text.message);
    if (reading->flipped)
        ktour_explain(&text, "%s, with a1 where its labels put it", text.message);
    if (reading->size_is_inferred)
        ktour_explain(&text, "%s, on the smallest board that holds them", text.message);
    return text;
}
