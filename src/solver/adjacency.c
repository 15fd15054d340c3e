#include "solver/adjacency.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/memory.h"

enum {
    REMOVED = 0
};

/* For one more list after the last. */
static ktour_status make_room(Adjacency *adjacency, Error *error)
{
    const size_t needed = adjacency->used + adjacency->most_moves + 2;
    if (needed > UINT32_MAX)
        return OUT_OF_MEMORY(error);
    RESERVE(adjacency->lists, adjacency->capacity, needed, error);
    return KTOUR_OK;
}

/* Keeps the `count` offsets that were written after the last list. Returns where they begin. */
static uint32_t close_list(Adjacency *adjacency, uint32_t count)
{
    const uint32_t list = (uint32_t)adjacency->used;
    adjacency->lists[list] = count;
    adjacency->lists[list + 1 + count] = 0;
    adjacency->used += count + 2;
    return list;
}

static bool has_offsets(const Adjacency *adjacency, Square square, const uint32_t *offsets,
                        uint32_t count)
{
    return move_count(adjacency, square) == count &&
           memcmp(offsets_from(adjacency, square), offsets, count * sizeof *offsets) == 0;
}

static ktour_status list_square(Adjacency *adjacency, const Board *shape, Square square,
                                Error *error)
{
    TRY(make_room(adjacency, error));
    uint32_t *offsets = adjacency->lists + adjacency->used + 1, *list_of = adjacency->list_of;
    uint32_t count = 0;
    EACH_NEIGHBOUR (neighbour, shape, square)
        offsets[count++] = neighbour - square;
    if (square > 0 && has_offsets(adjacency, square - 1, offsets, count))
        list_of[square] = list_of[square - 1];
    else if (square >= shape->cols && has_offsets(adjacency, square - shape->cols, offsets, count))
        list_of[square] = list_of[square - shape->cols];
    else
        list_of[square] = close_list(adjacency, count);
    return KTOUR_OK;
}

/* Whether a line is so far from both edges that it has the same moves as the line before. */
static bool like_the_last(uint32_t line, uint32_t lines, uint32_t reach)
{
    return line > reach && line + reach < lines;
}

static ktour_status list_squares(Adjacency *adjacency, const Board *shape, Error *error)
{
    const uint32_t reach = shape->graph ? shape->cols : ktour_reach(&shape->movement);
    for (uint32_t row = 0; row < shape->rows; row++) {
        uint32_t *line = adjacency->list_of + square_at(shape, row, 0);
        if (like_the_last(row, shape->rows, reach)) {
            memcpy(line, line - shape->cols, shape->cols * sizeof *line);
            continue;
        }
        for (uint32_t col = 0; col < shape->cols; col++)
            if (like_the_last(col, shape->cols, reach))
                line[col] = line[col - 1];
            else
                TRY(list_square(adjacency, shape, square_at(shape, row, col), error));
    }
    return KTOUR_OK;
}

/* Gives the square a list of its own, without forbidden moves and those to removed squares. */
static ktour_status relist(Adjacency *adjacency, const Board *board, Square square, Error *error)
{
    TRY(make_room(adjacency, error));
    uint32_t *offsets = adjacency->lists + adjacency->used + 1, count = 0;
    EACH_TARGET (target, adjacency, square)
        if (adjacency->list_of[target] != REMOVED &&
            !has_rule(board, square, target, MOVE_FORBIDDEN))
            offsets[count++] = target - square;
    adjacency->list_of[square] = close_list(adjacency, count);
    return KTOUR_OK;
}

ktour_status ktour_adjacency_init(Adjacency *adjacency, const Board *board,
                                  const uint8_t *move_order, Error *error)
{
    Board shape = *board;
    shape.hole_bits = NULL;
    shape.marks = (Marks){0};
    for (uint32_t i = 0; move_order && i < board->step_count; i++)
        shape.steps[i] = board->steps[move_order[i]];
    *adjacency = (Adjacency){.list_of = ktour_map(board_area(board) * sizeof(uint32_t)),
                             .area = board_area(board),
                             .most_moves = board->step_count};
    if (!adjacency->list_of)
        return OUT_OF_MEMORY(error);
    for (Square vertex = 0; board->graph && vertex < adjacency->area; vertex++) {
        const uint32_t degree = ktour_neighbour_count(&shape, vertex);
        adjacency->most_moves = MAX(degree, adjacency->most_moves);
    }
    TRY(make_room(adjacency, error));
    close_list(adjacency, 0);
    TRY(list_squares(adjacency, &shape, error));
    EACH_MARK (mark, board, MOVE_FORBIDDEN)
        for (size_t end = 0; end < LENGTH_OF(mark->ends); end++)
            TRY(relist(adjacency, board, mark->ends[end], error));
    return ktour_adjacency_remove(adjacency, board, board->holes, board->hole_count, error);
}

void ktour_adjacency_free(Adjacency *adjacency)
{
    ktour_unmap(adjacency->list_of, adjacency->area * sizeof(uint32_t));
    free(adjacency->lists);
    *adjacency = (Adjacency){0};
}

ktour_status ktour_adjacency_remove(Adjacency *adjacency, const Board *board, const Square *squares,
                                    uint32_t count, Error *error)
{
    const size_t first_new = adjacency->used;
    uint32_t *list_of = adjacency->list_of;
    for (uint32_t i = 0; i < count; i++)
        list_of[squares[i]] = REMOVED;
    for (uint32_t i = 0; i < count; i++)
        EACH_NEIGHBOUR (neighbour, board, squares[i])
            if (list_of[neighbour] != REMOVED && list_of[neighbour] < first_new)
                TRY(relist(adjacency, board, neighbour, error));
    return KTOUR_OK;
}
