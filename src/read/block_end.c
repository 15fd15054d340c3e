/* Where one block ends and the next begins. */
#include "read/blocks.h"

typedef struct RepeatSlot {
    uint64_t group, bits; /* free while it has no bits */
} RepeatSlot;

static bool next_key(const CellTable *table, bool paired, size_t *at, uint64_t *key)
{
    *key = 0;
    for (uint32_t wanted = paired ? 2 : 1; *at < table->count;) {
        const uint32_t value = table->cells[(*at)++].value;
        if (!is_number(value) || (value == 0 && !paired))
            continue;
        *key = *key << 32 | value;
        if (--wanted == 0)
            return true;
    }
    return false;
}

static RepeatSlot *slot_for(const Repeats *repeats, uint64_t group)
{
    size_t at = (size_t)(group * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (repeats->size - 1);
    while (repeats->slots[at].bits && repeats->slots[at].group != group)
        at = (at + 1) & (repeats->size - 1);
    return &repeats->slots[at];
}

/* How many of the line's pairs, or else positive numbers, the block has already. The table catches
 * up with the block only when asked, which a file of one tour seldom does. */
static ktour_status count_repeats(TourReader *reader, bool paired, uint32_t *count, Error *error)
{
    Repeats *repeats = &reader->repeats;
    uint64_t key;
    while (next_key(&reader->block.table, paired, &repeats->taken, &key)) {
        if (2 * repeats->used >= repeats->size) { /* start again in a larger table */
            free(repeats->slots);
            *repeats = (Repeats){.size = repeats->size ? 4 * repeats->size : 32};
            if (!(repeats->slots = calloc(repeats->size, sizeof *repeats->slots)))
                return OUT_OF_MEMORY(error);
            continue;
        }
        RepeatSlot *slot = slot_for(repeats, key / 64);
        repeats->used += !slot->bits;
        *slot = (RepeatSlot){key / 64, slot->bits | UINT64_C(1) << key % 64};
    }
    *count = 0;
    for (size_t at = 0; repeats->used && next_key(&reader->line.table, paired, &at, &key);)
        *count += (slot_for(repeats, key / 64)->bits >> key % 64 & 1) != 0;
    return KTOUR_OK;
}

/* Whether the line goes on counting the rows in an outer column, or is one more pair. */
static bool goes_on(const CellTable *block, const CellTable *line)
{
    size_t last = block->count - 1;
    while (block->cells[last].gap != GAP_ROW)
        last--;
    for (int side = 0; side < 2 && (line->width == block->width || numbers_in(line) > 2); side++) {
        const int64_t top = block->cells[side ? block->width - 1 : 0].value;
        const int64_t next = line->cells[side ? line->width - 1 : 0].value;
        const int64_t step = next - block->cells[side ? block->count - 1 : last].value;
        if (llabs(step) == 1 && next == (top == CELL_EMPTY ? -1 : top) + step * block->rows)
            return true;
    }
    return line->pairs && block->width != line->width && block->count - last == line->width;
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

/* Whether its numbers have gaps, and as many cells without a step: a puzzle above its solution. */
static bool is_puzzle(const CellTable *block)
{
    return block->rows > 1 && block->highest > block->positives && block->highest <= block->count &&
           (block->unfilled > 0 || block->zeros > 1);
}

/* A grid ends at a new heading, where it is whole, or where its numbers come again. Labels can make
 * half of one look whole. */
static ktour_status ends_grid(TourReader *reader, bool parted, bool *ends, Error *error)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const uint32_t area = reader->options->rows * reader->options->cols;
    const bool may_be_whole = block->highest == block->positives &&
                              (block->rows > 1 || block->cells[0].value != CELL_EMPTY);
    /* However few its steps: a program may print its board after each. */
    const bool is_whole = may_be_whole && block->rows > 1 && !goes_on(block, line);
    /* Not where a row of stated holes has been left blank. */
    const bool may_end = block->rows >= reader->options->least_rows ||
                         line->width != block->width ||
                         reader->options->least_rows == reader->options->rows;
    uint32_t repeats;
    if (numbers_in(block) == 0)
        *ends = (parted && is_whole) || line->width != block->width ||
                (block->has_underscore && !line->has_underscore && !reader->options->no_holes &&
                 block->cells[block->width / 2].value == CELL_UNDERSCORE);
    else if ((parted && may_end && (is_whole || is_puzzle(block))) || gives_size(block, line) ||
             (is_product(block) && line->pairs) ||
             (reader->heading_line > block->last_line && block->width > 3) ||
             (block->rows == 1 && area && block->count >= area))
        *ends = true;
    else if (line->width != block->width)
        *ends =
            parted || (is_whole && block->width > 2 && (block->zeros <= 1 || line->positives > 0));
    else if (line->positives == 0)
        *ends = parted && block->highest <= block->positives;
    else if (parted || (may_be_whole && line->positives > 1 && !goes_on(block, line))) {
        TRY(count_repeats(reader, false, &repeats, error));
        *ends = parted ? 2 * repeats > line->positives : repeats == line->positives;
    }
    return KTOUR_OK;
}

/* A line that is mostly old squares is another tour, not a faulty sequel. */
static ktour_status ends_list(TourReader *reader, bool parted, bool *ends, Error *error)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const uint32_t old = numbers_in(block) / 2, added = numbers_in(line) / 2;
    *ends = parted && !block->squares && leaps_straight(reader->options) && is_numbering(block);
    if (*ends || (added < 2 && !parted))
        return KTOUR_OK;
    uint32_t repeats;
    TRY(count_repeats(reader, true, &repeats, error));
    *ends = (parted && repeats == added) || (repeats == 2 && old == 2 && added == 2) ||
            (repeats >= 3 && 2 * repeats > MIN(old, added));
    return KTOUR_OK;
}

/* A graph's size is known. A line goes on with the tour before it if that has room, or if it is the
 * next of that tour's edges. A closed tour may name its first vertex again. */
static bool ends_vertices(const TourReader *reader)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const size_t size = board_squares(reader->options->graph),
                 length = (block->count + line->count) / 2;
    const bool is_next_edge = line->count == 4 && block->width == 4 && length <= 2 * size &&
                              line->cells[1].value == block->cells[block->count - 1].value;
    const bool returns = length == size + 1 && size >= 3 &&
                         line->cells[line->count - 1].value == block->cells[1].value;
    return reader->above.has_blank || !(length <= size || returns || is_next_edge);
}

/* Blank lines part blocks only if there are more of them than between this block's rows. */
ktour_status ktour_ends_block(TourReader *reader, bool *ends, Error *error)
{
    const CellTable *block = &reader->block.table, *line = &reader->line.table;
    const LineKind kind = reader->line.kind;
    const bool parted = reader->above.spacing > reader->tightest;
    *ends = kind == LINE_END || kind == LINE_OBJECT;
    if (kind != LINE_CELLS || block->count == 0)
        return KTOUR_OK;
    if (reader->options->graph)
        *ends = ends_vertices(reader);
    else if (reader->options->clues && (parted || line->width == block->width))
        *ends = parted;
    else if (block->squares != line->squares)
        *ends = true;
    else if (block->squares || (block->pairs && line->pairs))
        return ends_list(reader, parted, ends, error);
    else
        return ends_grid(reader, parted, ends, error);
    return KTOUR_OK;
}
