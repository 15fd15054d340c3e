/* Proofs that no tour has a symmetry.
 *
 * A symmetry that maps a tour onto itself either *mirrors* it, reversing its direction, or *turns*
 * a closed tour along itself. A mirrored path *folds* in its middle, and a mirrored cycle in two
 * places: each a square that stays where it is, or a move from a square to its own image. Every
 * other square and move changes place. */
#include "board/proof.h"

#include <inttypes.h>

#include "board/square_name.h"

enum {
    MOST_AREA = 1 << 22
};

/* What a symmetry does to a board. */
typedef struct {
    uint32_t fixed_squares;
    uint32_t folding_moves;
    bool keeps_colours, swaps_colours; /* of every square; neither if there are no colours */
} Action;

static Action action_of(const Board *board, Symmetry symmetry)
{
    const SymmetryGroup box = ktour_bounding_box(board);
    const bool has_colours = ktour_has_colours(board);
    Action action = {.keeps_colours = has_colours, .swaps_colours = has_colours};
    for (Square square = 0; square < board_area(board); square++) {
        if (is_hole(board, square))
            continue;
        const Square image = ktour_image(board, &box, symmetry, square);
        action.fixed_squares += image == square;
        action.folding_moves += image > square && ktour_is_move(board, square, image);
        const bool keeps = has_colours && ktour_colour(board, square) == ktour_colour(board, image);
        action.keeps_colours &= keeps;
        action.swaps_colours &= !keeps;
    }
    return action;
}

static bool may_fold(Action action, uint32_t folds)
{
    return action.fixed_squares <= folds && action.fixed_squares + action.folding_moves >= folds;
}

static ktour_status by_one(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    const Action action = action_of(board, problem->symmetry);
    const char *name = symmetry_name(problem);
    const bool is_closed = problem->kind == TOUR_CLOSED;
    const bool is_quarter = is_quarter_turn(problem->symmetry);
    const uint32_t folds = is_closed ? 2 : 1, fixed = action.fixed_squares;
    if (is_quarter && !is_closed)
        return FAIL(reason, KTOUR_NO,
                    "a path has two ends, and a quarter turn would make four of them; only a "
                    "closed tour can have that symmetry");
    if (!is_quarter && may_fold(action, folds))
        return KTOUR_OK;
    if (fixed > (is_quarter ? 0 : folds))
        return FAIL(reason, KTOUR_NO,
                    "the symmetry %s leaves %" PRIu32 " square%s in place, and %s tour with it can "
                    "pass through %s",
                    name, fixed, plural(fixed), is_closed ? "a closed" : "an open",
                    is_quarter  ? "no such square"
                    : is_closed ? "only two"
                                : "only one");
    if (!is_closed || fixed > 0)
        return FAIL(reason, KTOUR_NO,
                    "%s tour with the symmetry %s needs a move from a square to its own image, "
                    "and there is none%s",
                    is_closed ? "a closed" : "an open", name,
                    is_closed ? "" : "; a closed tour may do without");
    const uint32_t moves = board_squares(board) / (is_quarter ? 4 : 2);
    if (moves % 2 ? !action.keeps_colours : !action.swaps_colours)
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO,
                "the symmetry %s %s each square's colour, but a closed tour with it would go from "
                "a square to its image in %" PRIu32 " moves, an %s number",
                name, moves % 2 ? "keeps" : "changes", moves, moves % 2 ? "odd" : "even");
}

/* A mirror takes the first step of a path to the last. */
static ktour_status by_ends(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    const SymmetryGroup box = ktour_bounding_box(board);
    const uint32_t last = board_squares(board) - 1;
    for (uint32_t step = 0; problem->kind != TOUR_CLOSED && step <= last; step++) {
        const Square square = fixed_square_at(problem, step);
        if (square == NO_SQUARE)
            continue;
        const Square image = ktour_image(board, &box, problem->symmetry, square);
        const Square stated = fixed_square_at(problem, last - step);
        if (stated != NO_SQUARE ? stated != image : image == square)
            return FAIL(reason, KTOUR_NO,
                        "step %" PRIu32 " is on %s, so the symmetry puts step %" PRIu32
                        " on %s, where it cannot be",
                        step + 1, ktour_square_name(board, square).text, last - step + 1,
                        ktour_square_name(board, image).text);
    }
    return KTOUR_OK;
}

/* The turns of a cycle are powers of one. So of two mirrors at right angles and the half turn that
 * they make, at least two mirror the cycle. */
static bool may_have_both(const Board *board, Symmetry mirror)
{
    return may_fold(action_of(board, mirror), 2) + may_fold(action_of(board, HALF_TURN), 2) +
               may_fold(action_of(board, mirror ^ HALF_TURN), 2) >=
           2;
}

ktour_status ktour_rule_out_by_symmetry(const Problem *problem, Symmetry second, Error *reason)
{
    const Board *board = &problem->board;
    if (board_area(board) > MOST_AREA ||
        ktour_acting_symmetry(board, problem->symmetry) == IDENTITY)
        return KTOUR_OK;
    TRY(by_one(problem, reason));
    TRY(by_ends(problem, reason));
    if (second == IDENTITY ||
        (problem->kind == TOUR_CLOSED && may_have_both(board, problem->symmetry) &&
         may_have_both(board, second)))
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO, "a tour has too few places to fold for two mirrors");
}
