#include "board/checker.h"

#include <inttypes.h>

#include "board/square_name.h"

#define NAME(square) ktour_square_name(board, square).text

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

/* The first fault up to FAULT_UNFINISHED; the others depend on more than the board. */
static Verdict judge_steps(const Board *board, const Square *path, uint32_t length, uint64_t *seen)
{
    const uint32_t legal = count_legal(board, path, length);
    const bool jumps = legal < length && path[legal] < board_area(board);
    const uint32_t fresh = count_fresh(board, path, legal + jumps, seen);
    if (fresh < legal + jumps)
        return (Verdict){is_hole(board, path[fresh]) ? FAULT_HOLE : FAULT_REPEAT, .at = fresh};
    if (legal < length)
        return (Verdict){jumps ? FAULT_NOT_A_MOVE : FAULT_OFF_BOARD, .at = legal};
    if (length < board_squares(board))
        return (Verdict){FAULT_UNFINISHED, .at = length};
    return (Verdict){.closed = closes(board, path, length)};
}

/* All but the symmetry. */
static Verdict judge_conditions(const Problem *problem, const Square *tour)
{
    const uint32_t last = board_squares(&problem->board) - 1;
    for (uint32_t i = 0; i < problem->prefix_length; i++)
        if (tour[i] != problem->prefix[i])
            return (Verdict){FAULT_PREFIX, .at = i};
    for (uint32_t i = 0; i < problem->clued_steps; i++)
        if (problem->clues[i] != NO_SQUARE && tour[i] != problem->clues[i])
            return (Verdict){FAULT_CLUE, .at = i};
    if (problem->end != NO_SQUARE && tour[last] != problem->end)
        return (Verdict){FAULT_END, .at = last};
    if (!ktour_ends_suit_kind(problem, tour[0], tour[last]))
        return (Verdict){FAULT_KIND, .at = last};
    return (Verdict){0};
}

static uint32_t step_on(const Square *tour, Square square)
{
    uint32_t step = 0;
    while (tour[step] != square)
        step++;
    return step;
}

/* The first step whose move has no image in the tour, or 0. The images of the squares must follow
 * each other along the tour, one way or the other; if they do, so do those of a closing move. */
static uint32_t first_asymmetry(const Problem *problem, const Square *tour)
{
    const Board *board = &problem->board;
    const Symmetry symmetry = problem->symmetry;
    if (symmetry == IDENTITY)
        return 0;
    const SymmetryGroup box = ktour_bounding_box(board);
    const uint32_t length = board_squares(board), last = length - 1;
    const bool is_cycle = problem->kind == TOUR_CLOSED;
    uint32_t at = step_on(tour, ktour_image(board, &box, symmetry, tour[0]));
    for (uint32_t step = 1; step < length; step++) {
        const Square image = ktour_image(board, &box, symmetry, tour[step]);
        const uint32_t after = at < last ? at + 1 : is_cycle ? 0 : at;
        const uint32_t before = at > 0 ? at - 1 : is_cycle ? last : at;
        at = tour[after] == image ? after : before;
        if (tour[at] != image)
            return step;
    }
    return 0;
}

bool ktour_is_symmetric(const Problem *problem, const Square *tour)
{
    return first_asymmetry(problem, tour) == 0;
}

/* Changes the verdict if the path goes against a mark. An unfinished path may yet make a required
 * move. */
static void judge_marks(const Problem *problem, const Square *path, uint32_t length,
                        Verdict *verdict)
{
    const Marks *marks = &problem->board.marks;
    const bool is_tour = length == board_squares(&problem->board);
    const bool is_cycle = is_tour && problem->kind == TOUR_CLOSED;
    for (uint32_t step = 0; marks->count > 0 && step < length; step++)
        for (uint32_t i = ktour_first_mark(&problem->board, path[step]);
             i < marks->count && marks->at[i].ends[0] == path[step]; i++) {
            const Square other = marks->at[i].ends[1];
            const bool is_made =
                ((is_cycle || step > 0) && path[(step + length - 1) % length] == other) ||
                ((is_cycle || step + 1 < length) && path[(step + 1) % length] == other);
            if (marks->at[i].rules & (is_made ? MOVE_FORBIDDEN : is_tour ? MOVE_REQUIRED : 0)) {
                *verdict = (Verdict){FAULT_MARK, step, verdict->closed, &marks->at[i]};
                return;
            }
        }
}

void ktour_reverse(Square *path, uint32_t length)
{
    for (uint32_t i = 0; i < length / 2; i++) {
        const Square square = path[i];
        path[i] = path[length - 1 - i];
        path[length - 1 - i] = square;
    }
}

bool ktour_fit_tour(const Problem *problem, Square *tour)
{
    const uint32_t length = board_squares(&problem->board);
    if (problem->kind == TOUR_CLOSED && has_fixed_squares(problem)) {
        uint32_t step = 0;
        while (fixed_square_at(problem, step) == NO_SQUARE)
            step++;
        const uint32_t first =
            (step_on(tour, fixed_square_at(problem, step)) + length - step) % length;
        ktour_reverse(tour, first);
        ktour_reverse(tour + first, length - first);
        ktour_reverse(tour, length);
    }
    return judge_conditions(problem, tour).fault == FAULT_NONE;
}

bool ktour_fit_either_way(const Problem *problem, Square *tour)
{
    if (ktour_fit_tour(problem, tour))
        return true;
    ktour_reverse(tour, board_squares(&problem->board));
    return ktour_fit_tour(problem, tour);
}

static ktour_status describe_asymmetry(const Problem *problem, const Square *move, Error *error)
{
    const Board *board = &problem->board;
    const SymmetryGroup box = ktour_bounding_box(board);
    const Square image[] = {ktour_image(board, &box, problem->symmetry, move[0]),
                            ktour_image(board, &box, problem->symmetry, move[1])};
    return FAIL(error, KTOUR_NO,
                "the tour lacks the symmetry %s: it has the move %s, but not its image %s",
                symmetry_name(problem), ktour_move_name(board, move).text,
                ktour_move_name(board, image).text);
}

static Text move_text(const Board *board)
{
    if (board->graph)
        return ktour_text("edge of the graph");
    const char *piece = ktour_proper_name(&board->movement);
    return ktour_text("%s move", piece ? piece : "legal");
}

ktour_status ktour_describe_verdict(const Problem *problem, const Square *path, Verdict verdict,
                                    uint32_t first_step, Error *error)
{
    const Board *board = &problem->board;
    const uint32_t at = verdict.at, step = at + first_step;
    switch (verdict.fault) {
    case FAULT_OFF_BOARD:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " is %s", step,
                    board->graph ? "no vertex of the graph" : "off the board");
    case FAULT_HOLE:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " (%s) is on a hole", step, NAME(path[at]));
    case FAULT_NOT_A_MOVE:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " to %" PRIu32 " (%s to %s) is no %s",
                    step - 1, step, NAME(path[at - 1]), NAME(path[at]), move_text(board).text);
    case FAULT_REPEAT:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " repeats %s, the %s of step %" PRIu32, step,
                    NAME(path[at]), square_word(board), step_on(path, path[at]) + first_step);
    case FAULT_UNFINISHED:
        return FAIL(error, KTOUR_NO, "legal so far, %" PRIu32 " of %" PRIu32 " %s", at,
                    board_squares(board), squares_word(board));
    case FAULT_PREFIX:
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " is on %s, not on %s", step, NAME(path[at]),
                    NAME(problem->prefix[at]));
    case FAULT_END:
        return FAIL(error, KTOUR_NO, "the tour ends on %s, not on %s", NAME(path[at]),
                    NAME(problem->end));
    case FAULT_KIND:
        if (verdict.closed && problem->kind == TOUR_CLOSED)
            return FAIL(error, KTOUR_NO, "the closing move %s is forbidden",
                        ktour_move_name(board, (Square[]){path[at], path[0]}).text);
        return FAIL(error, KTOUR_NO, "the tour from %s to %s is %s", NAME(path[0]), NAME(path[at]),
                    verdict.closed ? "closed" : "not closed");
    case FAULT_CLUE:
        return FAIL(error, KTOUR_NO, "the clue %" PRIu32 " is on %s, but the tour is then on %s",
                    at + 1, NAME(problem->clues[at]), NAME(path[at]));
    case FAULT_SYMMETRY:
        return describe_asymmetry(problem, path + at - 1, error);
    case FAULT_MARK:
        return FAIL(error, KTOUR_NO,
                    verdict.mark->rules & MOVE_FORBIDDEN ? "the move %s is forbidden"
                                                         : "the required move %s is missing",
                    ktour_move_name(board, verdict.mark->ends).text);
    default:
        return KTOUR_OK;
    }
}

ktour_status ktour_check_path(const Problem *problem, const Square *path, uint32_t length,
                              Verdict *verdict, Error *error)
{
    uint64_t *seen = calloc(board_area(&problem->board) / 64 + 1, sizeof *seen);
    if (!seen)
        return OUT_OF_MEMORY(error);
    *verdict = judge_steps(&problem->board, path, length, seen);
    free(seen);
    if (verdict->fault == FAULT_NONE) {
        Verdict own = judge_conditions(problem, path);
        if (own.fault == FAULT_NONE && (own.at = first_asymmetry(problem, path)) > 0)
            own.fault = FAULT_SYMMETRY;
        *verdict = (Verdict){own.fault, own.at, .closed = verdict->closed};
    }
    if (verdict->fault == FAULT_NONE || verdict->fault == FAULT_UNFINISHED)
        judge_marks(problem, path, length, verdict);
    return ktour_describe_verdict(problem, path, *verdict, 1, error);
}
