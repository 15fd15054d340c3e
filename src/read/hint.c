#include "read/read.h"

/* Whether the path fills the board with one leap, which is not the board's. */
static bool is_another_piece(const Reading *reading, const Board *board, Leaper *piece)
{
    const Square *path = reading->path;
    if (board->graph || reading->length < 3 || reading->length != board_squares(board) ||
        ktour_is_move(board, path[0], path[1]))
        return false;
    *piece = ktour_leap_between(board, path[0], path[1]);
    for (uint32_t step = 2; step < reading->length; step++) {
        const Leaper leap = ktour_leap_between(board, path[step - 1], path[step]);
        if (leap.shorter != piece->shorter || leap.longer != piece->longer)
            return false;
    }
    return piece->longer > 0;
}

/* A list of square numbers, wrapped to the board's width, looks just like a grid. */
static bool lists_squares(const Reading *reading, const Board *board)
{
    const uint32_t area = board_area(board), zeros = reading->zero_is_unvisited;
    if (reading->notation != NOTATION_GRID || reading->length + zeros != area ||
        reading->flaw.sound == area)
        return false;
    Square *listed = calloc(area, sizeof *listed);
    if (!listed)
        return false; /* the verdict stands without its hint */
    for (uint32_t step = 0; step < reading->length; step++)
        listed[reading->path[step]] = step + zeros;
    uint32_t sound = 1;
    while (sound < area && ktour_is_move(board, listed[sound - 1], listed[sound]))
        sound++;
    free(listed);
    return sound == area;
}

static const char *usual_doubt(const Reading *reading, const Board *board)
{
    const bool stops_short =
        reading->flaw.sound == reading->length && reading->length < board_squares(board);
    if (reading->clues && reading->is_puzzle)
        return "if this is a puzzle, `ktour find --clues FILE` solves it";
    if (stops_short && reading->has_unvisited)
        return "if the cells without a step are holes, name their sign with --holes";
    if (reading->zero_is_unvisited)
        return "0 is no move from 1, so it was not taken for the first step";
    if (reading->unfinished && reading->size_is_inferred)
        return "if the board has holes, give them with --remove or --board";
    if (reading->notation == NOTATION_COORDS && board->rows != board->cols &&
        reading->flaw.reason.cause == CAUSE_OFF_BOARD)
        return "if the pairs are COL,ROW, add --from xy";
    return NULL;
}

Text ktour_hint(const Reading *reading, const Board *board)
{
    const char *const usual = usual_doubt(reading, board);
    Leaper piece;
    if (is_another_piece(reading, board, &piece))
        return ktour_text("every step is the same leap; for that piece, add --leaper %" PRIu32
                          ",%" PRIu32,
                          piece.shorter, piece.longer);
    if (lists_squares(reading, board))
        return ktour_text("as the numbers of the squares visited, it is a tour: add --from numbers "
                          "--size %" PRIu32 "x%" PRIu32,
                          board->rows, board->cols);
    if (reading->doubt.line && reading->length < board_squares(board))
        return ktour_text("line %" PRIu64
                          " was passed over as text, and may be part of the tour%s%s",
                          reading->doubt.line, usual ? "; " : "", usual ? usual : "");
    return ktour_text("%s", usual ? usual : "");
}
