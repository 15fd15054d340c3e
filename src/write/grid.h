/* Something for each square, laid out like the board. Inline, so that a large tour's cells are
 * written without a call each. */
#ifndef KTOUR_WRITE_GRID_H
#define KTOUR_WRITE_GRID_H

#include "board/square_name.h"
#include "text/spell.h"
#include "write/sink.h"

/* Writes at `sink->at`, at the right of `width` places or in as many as it needs. Returns the end.
 */
typedef char *(*CellWriter)(Sink *sink, const void *context, Square square, uint32_t width);

/* The width is at most MAX_SPELLING, or 0 for no padding. */
static inline char *spell_cell(char *out, uint32_t number, uint32_t width)
{
    if (width == 0)
        return spell_number(out, number);
    memset(out, ' ', MAX_SPELLING);
    spell_backward(out + width, number);
    return out + width;
}

static inline char *spell_sign(char *out, char sign, uint32_t width)
{
    for (; width > 1; width--)
        *out++ = ' ';
    *out = sign;
    return out + 1;
}

static inline uint32_t file_width(const Board *board)
{
    return (uint32_t)strlen(ktour_file_name(board->cols - 1).text);
}

/* A graph has no rows, so each vertex gets a line, with its name. */
static inline void print_vertices(Sink *sink, const Board *board, CellWriter cell,
                                  const void *context, bool commas)
{
    for (Square vertex = 0; vertex < board_area(board) && !sink->failed; vertex++) {
        if (is_hole(board, vertex))
            continue;
        sink_advance(sink, spell_item(sink->at, board, vertex, FORMAT_MOVES, commas));
        sink_advance(sink, cell(sink, context, vertex, 0));
        ktour_sink_print(sink, "\n");
    }
}

/* No cell is wider than `width`. With commas there is no padding, and there are no labels. */
static inline __attribute__((always_inline)) void print_grid(Sink *sink, const Board *board,
                                                             CellWriter cell, const void *context,
                                                             uint32_t width, const TourStyle *style)
{
    if (board->graph) {
        print_vertices(sink, board, cell, context, style->commas);
        return;
    }
    const bool labels = style->labels && !style->commas;
    const char gap = style->commas ? ',' : ' ';
    const int margin = (int)digit_count(board->rows);
    width = style->commas ? 0 : labels && file_width(board) > width ? file_width(board) : width;
    for (uint32_t row = 0; row < board->rows && !sink->failed; row++) {
        if (labels)
            ktour_sink_print(sink, "%*" PRIu32 " | ", margin, board->rows - row);
        const Square end = square_at(board, row, board->cols);
        for (Square square = square_at(board, row, 0); square < end && !sink->failed; square++) {
            char *const after = cell(sink, context, square, width);
            *after = (char)(square + 1 < end ? gap : '\n');
            sink_advance(sink, after + 1);
        }
    }
    if (!labels)
        return;
    ktour_sink_print(sink, "%*s", margin + 2, "");
    for (uint32_t col = 0; col < board->cols && !sink->failed; col++) {
        const SquareName file = ktour_file_name(col);
        for (size_t length = strlen(file.text); length <= width; length++)
            sink_advance(sink, spell_sign(sink->at, ' ', 1));
        ktour_sink_print(sink, "%s", file.text);
    }
    ktour_sink_print(sink, "\n");
}

#endif
