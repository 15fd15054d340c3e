/* The moves that are required or forbidden. */
#include "board/board.h"

#include <string.h>

#include "base/array.h"
#include "board/square_name.h"

static Mark mark_between(Square one, Square other)
{
    return (Mark){{MIN(one, other), MAX(one, other)}, 0};
}

static uint32_t place_of(const Marks *marks, Mark mark)
{
    uint32_t low = 0, high = marks->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        const Square *ends = marks->at[middle].ends;
        if (ends[0] < mark.ends[0] || (ends[0] == mark.ends[0] && ends[1] < mark.ends[1]))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t ktour_first_mark(const Board *board, Square square)
{
    return place_of(&board->marks, mark_between(square, square));
}

uint32_t ktour_move_rules(const Board *board, Square one, Square other)
{
    const Marks *marks = &board->marks;
    const Mark mark = mark_between(one, other);
    const uint32_t place = place_of(marks, mark);
    return place < marks->count && memcmp(marks->at[place].ends, mark.ends, sizeof mark.ends) == 0
               ? marks->at[place].rules
               : 0;
}

ktour_status ktour_board_mark(Board *board, Square one, Square other, uint32_t rules, Error *error)
{
    const bool has_hole = is_hole(board, one) || is_hole(board, other);
    if (has_hole || !ktour_is_move(board, one, other))
        return FAIL(error, KTOUR_BAD_INPUT, "%s %s",
                    ktour_move_name(board, (Square[]){one, other}).text,
                    has_hole       ? "ends on a hole"
                    : board->graph ? "is no edge of the graph"
                                   : "is no move of the piece");
    Marks *marks = &board->marks;
    const uint32_t place = place_of(marks, mark_between(one, other));
    if (!ktour_move_rules(board, one, other)) {
        RESERVE(marks->at, marks->capacity, marks->count + 1, error);
        memmove(marks->at + place + 1, marks->at + place, (marks->count++ - place) * sizeof(Mark));
        marks->at[place] = mark_between(one, other);
    }
    marks->at[place].rules |= rules;
    marks->rules |= rules;
    return KTOUR_OK;
}
