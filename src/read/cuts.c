/* Sizes, starts and headings look like rows, so a block may hold lines that are no part of its
 * tour. Nothing is decided here: the places are noted, and tried only if the tour has a fault. */
#include "read/read.h"

/* Whether the pair is written unlike the one before, or could be the size of the list so far. */
static bool could_end_list(const CellTable *list, const CellTable *line)
{
    const uint64_t area = (uint64_t)line->cells[0].value * line->cells[1].value;
    return list->step_count > 0 || line->cells[1].gap != list->cells[list->count - 1].gap ||
           line->highest + (list->rows <= area + MOST_ECHOED) > list->highest;
}

void ktour_note_cut(CellBlock *block, const CellTable *line)
{
    const CellTable *table = &block->table;
    const bool is_stray = !line->squares && line->rows == 1 && line->step_count == 0 &&
                          (line->count <= MOST_ECHOED || ktour_counts_on(line) >= 2);
    const bool follows_head = table->count == block->head;
    if (follows_head && is_stray && table->rows < MOST_ECHOED)
        block->head += line->count;
    const bool is_list = table->pairs && line->pairs;
    if (!follows_head && (!is_stray || (is_list && !could_end_list(table, line))))
        return;
    Cut *const late = block->cuts + MOST_CUTS - MOST_ECHOED;
    if (block->cut_count == MOST_CUTS)
        memmove(late, late + 1, (MOST_ECHOED - 1) * sizeof *late);
    block->cut_count += block->cut_count < MOST_CUTS;
    block->cuts[block->cut_count - 1] = (Cut){table->count, line->first_line};
}

/* A row as long as the tour's own is part of it, unless its numbers could be a size: no larger than
 * a grid, or no smaller than a list's board. A pair may also be written otherwise. */
static bool could_stray(const CellTable *whole, size_t start, size_t own, const Reading *reading)
{
    const uint32_t rows = reading->board.rows, cols = reading->board.cols;
    const Cell *const cells = whole->cells + start;
    const size_t count = row_end(whole, start) - start;
    if (count != row_end(whole, own) - own)
        return true;
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(cells[i].value, least);
        most = is_number(cells[i].value) && cells[i].value > most ? cells[i].value : most;
    }
    if (reading->notation == NOTATION_GRID || count == 1)
        return most > 0 && (most <= rows || most <= cols);
    return (count == 2 && (least >= rows || least >= cols)) ||
           cells[1].gap != whole->cells[own + 1].gap || whole->step_count > 0;
}

/* Beside other tours, "5,5" could be a size, said once or twice; but "0,0" is a tour cut short. */
static bool could_be_echo(const TourReader *reader, const CellTable *whole)
{
    const Cell *const cells = whole->cells;
    const bool is_alone = reader->blocks == 1 && reader->line.kind == LINE_END;
    size_t again = 0;
    for (size_t i = 1; i <= MOST_ECHOED && i < whole->count; i++)
        if (cells[i].gap == GAP_ROW && cells[i].value == cells[0].value)
            again = !whole->pairs || cells[i + 1].value == cells[1].value ? i : again;
    return (!is_alone || reader->told.runs > 0) && whole->count - again <= MOST_ECHOED &&
           (!whole->pairs || (cells[0].value > 1 && cells[1].value > 1));
}

ktour_status ktour_read_between(const TourReader *reader, uint32_t from, uint32_t to,
                                Reading *reading, Error *error)
{
    const CellBlock *block = &reader->block;
    /* Reading rearranges a grid, but leaves a list of pairs be. */
    const CellTable *whole = reader->as_written.count ? &reader->as_written : &block->table;
    const size_t first = block->cuts[from].cell;
    const size_t end = to < block->cut_count ? block->cuts[to].cell : whole->count;
    const bool is_all = end - first == whole->count;
    *reading = (Reading){.first_line = whole->first_line, .last_line = whole->last_line};
    if (whole->squares || first > block->head || first >= end || end > whole->count ||
        (is_all && whole == &block->table))
        return KTOUR_NO;
    if (could_be_echo(reader, whole))
        return KTOUR_OK;
    CellBlock rest = {.options = block->options, .files = block->files};
    rest.options.blanks_are_cells = is_all;
    ktour_status status = ktour_copy_rows(&rest.table, whole, first, end, error);
    if (status == KTOUR_OK)
        status = ktour_read_cells(&rest, reading, error);
    if (status == KTOUR_OK &&
        (reading->length < LEAST_SURE_TOUR || reading->notation == NOTATION_NUMBERS ||
         (first > 0 && !could_stray(whole, 0, first, reading)) ||
         (end < whole->count && !could_stray(whole, end, first, reading))))
        status = KTOUR_NO;
    ktour_free_cells(&rest.table);
    return status == KTOUR_BAD_INPUT ? KTOUR_NO : status;
}
