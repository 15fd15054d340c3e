#include "board/checker.h"

#include <inttypes.h>

#include "board/square_name.h"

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
    const bool closes = problem->kind == TOUR_CLOSED;
    uint32_t at = step_on(tour, ktour_image(board, &box, symmetry, tour[0]));
    for (uint32_t step = 1; step < length; step++) {
        const Square image = ktour_image(board, &box, symmetry, tour[step]);
        const uint32_t after = at < last ? at + 1 : closes ? 0 : at;
        const uint32_t before = at > 0 ? at - 1 : closes ? last : at;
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

static ktour_status describe_asymmetry(const Problem *problem, const Square *move,
                                       ktour_error *error)
{
    const Board *board = &problem->board;
    const SymmetryGroup box = ktour_bounding_box(board);
    return FAIL(
        error, KTOUR_NO,
        "the tour lacks the symmetry %s: it has the move %s-%s, but not its image %s-%s",
        symmetry_name(problem), ktour_square_name(board, move[0]).text,
        ktour_square_name(board, move[1]).text,
        ktour_square_name(board, ktour_image(board, &box, problem->symmetry, move[0])).text,
        ktour_square_name(board, ktour_image(board, &box, problem->symmetry, move[1])).text);
}

ktour_status ktour_describe_verdict(const Problem *problem, const Square *path, Verdict verdict,
                                    uint32_t first_step, ktour_error *error)
{
    const Board *board = &problem->board;
    const uint32_t at = verdict.at;
    if (verdict.fault == FAULT_SYMMETRY)
        return describe_asymmetry(problem, path + at - 1, error);
    if (verdict.fault == FAULT_CLUE)
        return FAIL(error, KTOUR_NO, "the clue %" PRIu32 " is on %s, but the tour is then on %s",
                    at + 1, ktour_square_name(board, problem->clues[at]).text,
                    ktour_square_name(board, path[at]).text);
    if (verdict.fault == FAULT_PREFIX)
        return FAIL(error, KTOUR_NO, "step %" PRIu32 " is on %s, not on %s", at + first_step,
                    ktour_square_name(board, path[at]).text,
                    ktour_square_name(board, problem->prefix[at]).text);
    if (verdict.fault == FAULT_END)
        return FAIL(error, KTOUR_NO, "the tour ends on %s, not on %s",
                    ktour_square_name(board, path[at]).text,
                    ktour_square_name(board, problem->end).text);
    if (verdict.fault == FAULT_KIND)
        return FAIL(error, KTOUR_NO, "the tour from %s to %s is %s",
                    ktour_square_name(board, path[0]).text, ktour_square_name(board, path[at]).text,
                    verdict.closed ? "closed" : "not closed");
    return ktour_describe_fault(board, path, verdict, first_step, error);
}

ktour_status ktour_check_path(const Problem *problem, const Square *path, uint32_t length,
                              Verdict *verdict, ktour_error *error)
{
    TRY(ktour_follow_path(&problem->board, path, length, verdict, error));
    if (verdict->fault == FAULT_NONE) {
        Verdict own = judge_conditions(problem, path);
        if (own.fault == FAULT_NONE && (own.at = first_asymmetry(problem, path)) > 0)
            own.fault = FAULT_SYMMETRY;
        *verdict = (Verdict){own.fault, own.at, verdict->closed};
    }
    return ktour_describe_verdict(problem, path, *verdict, 1, error);
}
