/* How a large board is cut into blocks: one core, which holds whatever is special about the
 * problem, and plain blocks of even area around it. */
#include "find/block.h"

enum {
    /* Even, so that plain blocks have as many squares of each colour, and long enough for a board
     * three wide to have tours from every square that the colours allow. */
    STRIP = 12,
    /* Between the core's special squares and other blocks, so that no seam disturbs them. */
    MARGIN = 4
};

typedef struct {
    RowCol least, most;
} Bounds;

static void include(Bounds *bounds, const Board *board, Square square)
{
    const RowCol point = point_of(board, square);
    bounds->least.row = MIN(point.row, bounds->least.row);
    bounds->least.col = MIN(point.col, bounds->least.col);
    bounds->most.row = MAX(point.row, bounds->most.row);
    bounds->most.col = MAX(point.col, bounds->most.col);
}

/* As many plain strips as fit on each side of the lines from `least` to `most`. */
static Strips cut(int32_t lines, int32_t least, int32_t most)
{
    int32_t before = least < MARGIN ? 0 : (least - MARGIN) / STRIP;
    int32_t after = most + MARGIN >= lines ? 0 : (lines - 1 - most - MARGIN) / STRIP;
    if (lines - (before + after) * STRIP < STRIP) {
        if (after > 0)
            after--;
        else if (before > 0)
            before--;
    }
    return (Strips){before * STRIP, lines - (before + after) * STRIP, -before, after};
}

/* The end that a chain of blocks may lead to. On a narrow board, too few pairs of squares are the
 * ends of a block's tour for that. */
static Square movable_end(const Problem *problem)
{
    const Board *board = &problem->board;
    if (board->rows < 6 || board->cols < 6)
        return NO_SQUARE;
    if (problem->end == NO_SQUARE && problem->kind == TOUR_OPEN && problem->prefix_length == 1 &&
        board->hole_count > 0)
        return problem->prefix[0];
    return problem->end;
}

BlockLayout ktour_layout(const Problem *problem)
{
    const Board *board = &problem->board;
    const Square movable = movable_end(problem);
    Bounds bounds = {{INT32_MAX, INT32_MAX}, {0, 0}};
    for (uint32_t i = 0; i < board->hole_count; i++)
        include(&bounds, board, board->holes[i]);
    for (uint32_t i = 0; i < problem->prefix_length; i++)
        if (problem->prefix[i] != movable && !starts_anywhere(problem))
            include(&bounds, board, problem->prefix[i]);
    if (problem->end != movable && problem->end != NO_SQUARE)
        include(&bounds, board, problem->end);
    if (bounds.least.row == INT32_MAX)
        include(&bounds, board, 0);

    BlockLayout layout = {
        .rows = cut((int32_t)board->rows, bounds.least.row, bounds.most.row),
        .cols = cut((int32_t)board->cols, bounds.least.col, bounds.most.col),
        .far_end = NO_SQUARE,
    };
    if (movable != NO_SQUARE &&
        !holds(ktour_block_at(&layout, CORE_PLACE), point_of(board, movable)))
        layout.far_end = movable;
    return layout;
}

static int32_t strip_from(const Strips *strips, int32_t strip)
{
    return strips->core_from + strip * STRIP + (strip > 0 ? strips->core_size - STRIP : 0);
}

Rectangle ktour_block_at(const BlockLayout *layout, RowCol place)
{
    return (Rectangle){
        .top = strip_from(&layout->rows, place.row),
        .left = strip_from(&layout->cols, place.col),
        .rows = place.row ? STRIP : layout->rows.core_size,
        .cols = place.col ? STRIP : layout->cols.core_size,
    };
}
