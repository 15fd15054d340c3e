/* A row or column that is all holes may have been left blank in a grid, and so been lost in
 * reading. */
#include "read/read.h"

uint32_t ktour_list_open_lines(const Board *board, bool rows, uint32_t *lines)
{
    const uint32_t count = rows ? board->rows : board->cols,
                   length = rows ? board->cols : board->rows;
    uint32_t open = 0;
    for (uint32_t line = 0; line < count; line++) {
        uint32_t place = 0;
        while (place < length &&
               is_hole(board, rows ? square_at(board, line, place) : square_at(board, place, line)))
            place++;
        if (lines && place < length)
            lines[open] = line;
        open += place < length;
    }
    return open;
}

/* Finds the stated line for each of the grid's own. False if it has too few or too many. */
static bool match_lines(const Board *stated, bool rows, uint32_t own, uint32_t *lines)
{
    if (own != (rows ? stated->rows : stated->cols))
        return own == ktour_list_open_lines(stated, rows, lines);
    for (uint32_t line = 0; line < own; line++)
        lines[line] = line;
    return true;
}

static void move_square(const Board *from, const Board *to, const uint32_t *lines, Square *square)
{
    if (*square != NO_SQUARE)
        *square =
            square_at(to, lines[row_of(from, *square)], lines[to->rows + col_of(from, *square)]);
}

ktour_status ktour_restore_hole_lines(Reading *reading, const Board *stated, Error *error)
{
    Board *own = &reading->board;
    if (reading->notation != NOTATION_GRID || stated->hole_count == 0 ||
        (own->rows == stated->rows && own->cols == stated->cols))
        return KTOUR_OK;
    uint32_t *lines = malloc(((size_t)stated->rows + stated->cols) * sizeof *lines);
    if (!lines)
        return OUT_OF_MEMORY(error);
    ktour_status status = KTOUR_OK;
    if (match_lines(stated, true, own->rows, lines) &&
        match_lines(stated, false, own->cols, lines + stated->rows)) {
        for (uint32_t step = 0; step < reading->length; step++)
            move_square(own, stated, lines, &reading->path[step]);
        for (uint32_t i = 0; reading->flawed && i < LENGTH_OF(reading->flaw.squares); i++)
            move_square(own, stated, lines, &reading->flaw.squares[i]);
        free(reading->clues);
        reading->clues = NULL;
        reading->doubt = (Doubt){0};
        Board whole = *stated;
        whole.movement = own->movement;
        ktour_board_free(own);
        status = ktour_board_copy(own, &whole, error);
    }
    free(lines);
    return status;
}
