#include "board/path.h"

#include <inttypes.h>
#include <stdlib.h>

#include "board/square_name.h"

/* Divides a square's number by the columns with a multiplication. Rounding the factor up adds less
 * than 2^31 / 2^shift <= 1 / cols to the quotient, which is too little to reach the next row. */
typedef struct {
    uint32_t factor, shift;
} Divider;

static Divider divider_for(uint32_t cols)
{
    uint32_t shift = 31;
    while (UINT64_C(1) << (shift - 31) < cols)
        shift++;
    return (Divider){(uint32_t)(((UINT64_C(1) << shift) + cols - 1) / cols), shift};
}

enum {
    BATCH = 256
};

/* Whether path[0] to path[BATCH] are on a plain board and a move apart. Written without branches,
 * so that compilers can check several squares at once. */
static bool is_legal_batch(const Board *board, Divider divider, const Square *path)
{
    uint32_t rows[BATCH + 1], cols[BATCH + 1], faults = 0;
    for (uint32_t i = 0; i <= BATCH; i++) {
        rows[i] = (uint32_t)((uint64_t)path[i] * divider.factor >> divider.shift);
        cols[i] = path[i] - rows[i] * board->cols;
        faults |= path[i] >= board_area(board);
    }
    if (faults)
        return false;
    const Leaper leaper = board->movement.leapers[0];
    const int32_t a = (int32_t)leaper.shorter, b = (int32_t)leaper.longer;
    for (uint32_t i = 0; i < BATCH; i++) {
        const int32_t down = abs((int32_t)rows[i + 1] - (int32_t)rows[i]);
        const int32_t across = abs((int32_t)cols[i + 1] - (int32_t)cols[i]);
        faults |= !(((down == a) & (across == b)) | ((down == b) & (across == a)));
    }
    return !faults;
}

/* The number of squares before the first that is off the board or no move from the one before. */
static uint32_t count_legal(const Board *board, const Square *path, uint32_t length)
{
    const Divider divider = divider_for(board->cols);
    uint32_t legal = 0;
    while (is_plain_board(board) && length - legal > BATCH &&
           is_legal_batch(board, divider, path + legal))
        legal += BATCH;
    while (legal < length && path[legal] < board_area(board) &&
           (legal == 0 || ktour_is_move(board, path[legal - 1], path[legal])))
        legal++;
    return legal;
}

/* The number of squares before the first that is a hole or a repeat. */
static uint32_t count_fresh(const Board *board, const Square *path, uint32_t length, uint64_t *seen)
{
    for (uint32_t i = 0; i < board->hole_count; i++)
        seen[board->holes[i] / 64] |= UINT64_C(1) << (board->holes[i] % 64);
    for (uint32_t i = 0; i < length; i++) {
        const uint64_t bit = UINT64_C(1) << (path[i] % 64);
        if (seen[path[i] / 64] & bit)
            return i;
        seen[path[i] / 64] |= bit;
    }
    return length;
}

static Verdict walk(const Board *board, const Square *path, uint32_t length, uint64_t *seen)
{
    const uint32_t legal = count_legal(board, path, length);
    const bool jumps = legal < length && path[legal] < board_area(board);
    const uint32_t fresh = count_fresh(board, path, legal + jumps, seen);
    if (fresh < legal + jumps)
        return (Verdict){.fault = is_hole(board, path[fresh]) ? FAULT_HOLE : FAULT_REPEAT,
                         .at = fresh};
    if (legal < length)
        return (Verdict){.fault = jumps ? FAULT_NOT_A_MOVE : FAULT_OFF_BOARD, .at = legal};
    if (length < board_squares(board))
        return (Verdict){.fault = FAULT_UNFINISHED, .at = length};
    return (Verdict){.closed = length >= 3 && ktour_is_move(board, path[length - 1], path[0])};
}

ktour_status ktour_follow_path(const Board *board, const Square *path, uint32_t length,
                               Verdict *verdict, ktour_error *error)
{
    uint64_t *seen = calloc(board_area(board) / 64 + 1, sizeof *seen);
    if (!seen)
        return OUT_OF_MEMORY(error);
    *verdict = walk(board, path, length, seen);
    free(seen);
    return KTOUR_OK;
}

static ktour_error move_text(const Board *board)
{
    ktour_error text;
    if (board->graph)
        ktour_explain(&text, "edge of the graph");
    else if (ktour_has_proper_name(&board->movement))
        ktour_explain(&text, "%s move", ktour_piece_name(&board->movement).message);
    else
        ktour_explain(&text, "legal move");
    return text;
}

ktour_status ktour_describe_fault(const Board *board, const Square *path, Verdict verdict,
                                  uint32_t first_step, ktour_error *error)
{
    const uint32_t at = verdict.at, step = at + first_step;
    uint32_t earlier = 0;
    switch (verdict.fault) {
    case FAULT_OFF_BOARD:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " is %s", step,
                    board->graph ? "no vertex of the graph" : "off the board");
    case FAULT_HOLE:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " (%s) is on a hole", step,
                    ktour_square_name(board, path[at]).text);
    case FAULT_NOT_A_MOVE:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " to %" PRIu32 " (%s to %s) is no %s",
                    step - 1, step, ktour_square_name(board, path[at - 1]).text,
                    ktour_square_name(board, path[at]).text, move_text(board).message);
    case FAULT_REPEAT:
        while (path[earlier] != path[at])
            earlier++;
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " repeats %s, the %s of step %" PRIu32, step,
                    ktour_square_name(board, path[at]).text, square_word(board),
                    earlier + first_step);
    case FAULT_UNFINISHED:
        return FAIL(error, KTOUR_NO, "legal so far, %" PRIu32 " of %" PRIu32 " %s", at,
                    board_squares(board), squares_word(board));
    default:
        return KTOUR_OK;
    }
}
