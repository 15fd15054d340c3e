/* A number for each square, laid out like the board. */
#include "cli/find/find.h"

#include "write/grid.h"

typedef struct {
    const Board *board;
    NumberOfSquare number_of;
    const void *context;
} NumberGrid;

static char *write_number(Sink *sink, const void *context, Square square, uint32_t width)
{
    const NumberGrid *grid = context;
    if (is_hole(grid->board, square))
        return spell_sign(sink->at, HOLE_SIGN, width);
    const uint32_t number = grid->number_of(grid->context, square);
    return number == UNKNOWN_NUMBER ? spell_sign(sink->at, '?', width)
                                    : spell_cell(sink->at, number, width);
}

void write_number_grid(FILE *out, const Board *board, NumberOfSquare number_of, const void *context,
                       uint32_t most, const TourStyle *style)
{
    const NumberGrid grid = {board, number_of, context};
    Sink sink;
    ktour_sink_open(&sink, out);
    print_grid(&sink, board, write_number, &grid, digit_count(most), style);
    ktour_sink_flush(&sink);
}
