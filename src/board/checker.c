#include "board/checker.h"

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

/* Whether path[0] to path[BATCH] are on the board and a move apart. Written without branches, so
 * that compilers can check several squares at once. */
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
    const int32_t a = (int32_t)board->leaper.shorter, b = (int32_t)board->leaper.longer;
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
    while (length - legal > BATCH && is_legal_batch(board, divider, path + legal))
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

static Verdict judge_conditions(const Problem *problem, const Square *tour, bool closed)
{
    const uint32_t last = board_squares(&problem->board) - 1;
    for (uint32_t i = 0; i < problem->prefix_length; i++)
        if (tour[i] != problem->prefix[i])
            return (Verdict){FAULT_PREFIX, i, closed};
    if (problem->end != NO_SQUARE && tour[last] != problem->end)
        return (Verdict){FAULT_END, last, closed};
    if (!ktour_ends_suit_kind(problem, tour[0], tour[last]))
        return (Verdict){FAULT_KIND, last, closed};
    return (Verdict){FAULT_NONE, 0, closed};
}

ktour_status ktour_describe_verdict(const Problem *problem, const Square *path, Verdict verdict,
                                    uint32_t first_step, ktour_error *error)
{
    const Board *board = &problem->board;
    const uint32_t at = verdict.at, step = at + first_step;
    const char *piece = ktour_leaper_name(board->leaper);
    uint32_t earlier = 0;
    switch (verdict.fault) {
    case FAULT_NONE:
        break;
    case FAULT_OFF_BOARD:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " is off the board", step);
    case FAULT_HOLE:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " (%s) is on a hole", step,
                    ktour_square_name(board, path[at]).text);
    case FAULT_NOT_A_MOVE:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " to %" PRIu32 " (%s to %s) is no %s move",
                    step - 1, step, ktour_square_name(board, path[at - 1]).text,
                    ktour_square_name(board, path[at]).text, piece ? piece : "legal");
    case FAULT_REPEAT:
        while (path[earlier] != path[at])
            earlier++;
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " repeats %s, the square of step %" PRIu32,
                    step, ktour_square_name(board, path[at]).text, earlier + first_step);
    case FAULT_UNFINISHED:
        return FAIL(error, KTOUR_NO, "legal so far, %" PRIu32 " of %" PRIu32 " squares", at,
                    board_squares(board));
    case FAULT_PREFIX:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " is on %s, not on %s", step,
                    ktour_square_name(board, path[at]).text,
                    ktour_square_name(board, problem->prefix[at]).text);
    case FAULT_END:
        return FAIL(error, KTOUR_NO, "the tour ends on %s, not on %s",
                    ktour_square_name(board, path[at]).text,
                    ktour_square_name(board, problem->end).text);
    case FAULT_KIND:
        return FAIL(error, KTOUR_NO, "the tour from %s to %s is %s",
                    ktour_square_name(board, path[0]).text, ktour_square_name(board, path[at]).text,
                    verdict.closed ? "closed" : "not closed");
    }
    return KTOUR_OK;
}

ktour_status ktour_check_path(const Problem *problem, const Square *path, uint32_t length,
                              Verdict *verdict, ktour_error *error)
{
    uint64_t *seen = calloc(board_area(&problem->board) / 64 + 1, sizeof *seen);
    if (!seen)
        return OUT_OF_MEMORY(error);
    *verdict = walk(&problem->board, path, length, seen);
    free(seen);
    if (verdict->fault == FAULT_NONE)
        *verdict = judge_conditions(problem, path, verdict->closed);
    return ktour_describe_verdict(problem, path, *verdict, 1, error);
}
