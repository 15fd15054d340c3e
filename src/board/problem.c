#include "board/problem.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "board/square_name.h"

ktour_status ktour_problem_init(Problem *problem, uint64_t rows, uint64_t cols, Leaper leaper,
                                Error *error)
{
    *problem = (Problem){.kind = TOUR_OPEN, .end = NO_SQUARE};
    return ktour_board_init(&problem->board, rows, cols, leaper, error);
}

ktour_status ktour_problem_copy(Problem *copy, const Problem *problem, Error *error)
{
    *copy = (Problem){.kind = problem->kind, .end = problem->end, .symmetry = problem->symmetry};
    TRY(ktour_board_copy(&copy->board, &problem->board, error));
    if (problem->clues) {
        copy->clues = malloc((problem->clued_steps + (size_t)1) * sizeof(Square));
        if (!copy->clues)
            return OUT_OF_MEMORY(error);
        memcpy(copy->clues, problem->clues, problem->clued_steps * sizeof(Square));
        copy->clued_steps = problem->clued_steps;
    }
    return ktour_problem_set_prefix(copy, problem->prefix, problem->prefix_length, error);
}

void ktour_problem_free(Problem *problem)
{
    ktour_board_free(&problem->board);
    free(problem->prefix);
    free(problem->clues);
    *problem = (Problem){.end = NO_SQUARE};
}

/* A forbidden move is no fault here: it makes a problem that has no tour. */
static ktour_status require_path(const Board *board, const Square *path, uint32_t length,
                                 Error *error)
{
    Problem any = {*board, .end = NO_SQUARE};
    any.board.marks = (Marks){0};
    Verdict verdict;
    Error cause = {0};
    if (ktour_check_path(&any, path, length, &verdict, &cause) == KTOUR_FAILURE)
        return OUT_OF_MEMORY(error);
    if (verdict.fault == FAULT_NONE || verdict.fault == FAULT_UNFINISHED)
        return KTOUR_OK;
    if (length == 1 && verdict.fault == FAULT_HOLE)
        return FAIL(error, KTOUR_BAD_INPUT, "the start, %s, is a hole",
                    ktour_square_name(board, path[0]).text);
    return FAIL(error, KTOUR_BAD_INPUT, "illegal prefix: %s", cause.message);
}

ktour_status ktour_problem_set_prefix(Problem *problem, const Square *prefix, uint32_t length,
                                      Error *error)
{
    Square *copy = NULL;
    if (length > 0) {
        TRY(require_path(&problem->board, prefix, length, error));
        copy = malloc(length * sizeof *copy);
        if (!copy)
            return OUT_OF_MEMORY(error);
        memcpy(copy, prefix, length * sizeof *copy);
    }
    free(problem->prefix);
    problem->prefix = copy;
    problem->prefix_length = length;
    return KTOUR_OK;
}

ktour_status ktour_problem_set_end(Problem *problem, Square end, Error *error)
{
    if (end != NO_SQUARE && is_hole(&problem->board, end))
        return FAIL(error, KTOUR_BAD_INPUT, "the end, %s, is a hole",
                    ktour_square_name(&problem->board, end).text);
    problem->end = end;
    return KTOUR_OK;
}

static ktour_status place_clues(const Board *board, const uint32_t *steps, Square *clues,
                                uint32_t *last, Error *error)
{
    for (Square square = 0; square < board_area(board); square++) {
        const uint32_t step = steps[square];
        if (!step)
            continue;
        if (is_hole(board, square))
            return FAIL(error, KTOUR_BAD_INPUT, "the clue for step %" PRIu32 ", %s, is a hole",
                        step, ktour_square_name(board, square).text);
        if (step > board_squares(board))
            return FAIL(error, KTOUR_BAD_INPUT,
                        "the clue on %s is step %" PRIu32 ", but a tour has only %" PRIu32,
                        ktour_square_name(board, square).text, step, board_squares(board));
        if (clues[step - 1] != NO_SQUARE)
            return FAIL(error, KTOUR_BAD_INPUT, "step %" PRIu32 " is given twice, on %s and %s",
                        step, ktour_square_name(board, clues[step - 1]).text,
                        ktour_square_name(board, square).text);
        clues[step - 1] = square;
        *last = MAX(step, *last);
    }
    return KTOUR_OK;
}

ktour_status ktour_problem_set_clues(Problem *problem, const uint32_t *steps, Error *error)
{
    uint32_t last = 0;
    Square *clues = NULL;
    if (steps) {
        const size_t bytes = board_squares(&problem->board) * sizeof *clues;
        clues = malloc(bytes);
        if (!clues)
            return OUT_OF_MEMORY(error);
        memset(clues, 0xff, bytes);
        const ktour_status status = place_clues(&problem->board, steps, clues, &last, error);
        if (status != KTOUR_OK) {
            free(clues);
            return status;
        }
    }
    free(problem->clues);
    problem->clues = clues;
    problem->clued_steps = last;
    return KTOUR_OK;
}

ktour_status ktour_symmetry_check(const Problem *problem, Error *error)
{
    Board shape = problem->board;
    shape.marks = (Marks){0};
    const Board *board = &shape;
    const char *name = symmetry_name(problem);
    if (problem->symmetry == IDENTITY)
        return KTOUR_OK;
    if (!is_flat(board))
        return FAIL(error, KTOUR_BAD_INPUT, "the symmetry %s needs a flat board, not %s", name,
                    board->graph ? "a graph" : "one whose edges wrap");
    if (!ktour_keeps_board(board, problem->symmetry))
        return FAIL(error, KTOUR_BAD_INPUT, "the symmetry %s does not map %s%s onto itself", name,
                    ktour_board_name(board).text, board->hole_count ? " with its holes" : "");
    return KTOUR_OK;
}

ktour_status ktour_mark_images(Problem *problem, Error *error)
{
    Board *board = &problem->board;
    const SymmetryGroup whole = {.rows = board->rows, .cols = board->cols};
    TRY(ktour_symmetry_check(problem, error));
    /* A mark that comes in ahead of this one only makes it come up again. */
    for (uint32_t i = 0; problem->symmetry != IDENTITY && i < board->marks.count; i++) {
        Mark mark = board->marks.at[i];
        for (uint32_t turn = 1; turn < 4; turn++) {
            for (size_t end = 0; end < LENGTH_OF(mark.ends); end++)
                mark.ends[end] = ktour_image(board, &whole, problem->symmetry, mark.ends[end]);
            TRY(ktour_board_mark(board, mark.ends[0], mark.ends[1], mark.rules, error));
        }
    }
    return KTOUR_OK;
}

/* The steps from the first whose clues make a path. */
static uint32_t clued_opening(const Problem *problem)
{
    uint32_t length = 0;
    while (clue_at(problem, length) != NO_SQUARE &&
           (length == 0 ||
            ktour_is_move(&problem->board, problem->clues[length - 1], problem->clues[length])))
        length++;
    return length;
}

Problem ktour_normalised(const Problem *problem)
{
    Problem same = *problem;
    same.symmetry = ktour_acting_symmetry(&problem->board, problem->symmetry);
    Problem plain = same;
    plain.clues = NULL;
    plain.clued_steps = 0;
    const uint32_t opening = clued_opening(problem), last = board_squares(&problem->board) - 1;
    if (opening > problem->prefix_length) {
        plain.prefix = problem->clues;
        plain.prefix_length = opening;
    }
    if (plain.end == NO_SQUARE)
        plain.end = clue_at(problem, last);
    for (uint32_t step = 0; step < problem->clued_steps; step++) {
        const Square kept = fixed_square_at(&plain, step), clue = problem->clues[step];
        if (kept != fixed_square_at(problem, step) || (clue != NO_SQUARE && clue != kept))
            return same;
    }
    return plain;
}

SymmetryGroup ktour_symmetries_of_starts(const Problem *problem)
{
    const Board *board = &problem->board;
    SymmetryGroup group = ktour_symmetries(board);
    if (problem->end != NO_SQUARE)
        group = ktour_stabiliser(board, &group, problem->end);
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        if (problem->clues[step] != NO_SQUARE)
            group = ktour_stabiliser(board, &group, problem->clues[step]);
    /* A tour's image under another kind of mirror, or a quarter turn, has another mirror. */
    const Symmetry own = problem->symmetry;
    const bool is_mirror = own != IDENTITY && own != HALF_TURN && !is_quarter_turn(own);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group.order; i++) {
        const Symmetry member = group.members[i];
        if (!is_mirror || member == IDENTITY || member == HALF_TURN || member == own ||
            member == (own ^ HALF_TURN))
            group.members[kept++] = member;
    }
    group.order = kept;
    return group;
}

bool ktour_ends_suit_kind(const Problem *problem, Square first, Square last)
{
    if (problem->kind == TOUR_OPEN)
        return true;
    const bool closed =
        board_squares(&problem->board) >= 3 && ktour_is_move(&problem->board, last, first);
    return problem->kind == TOUR_CLOSED
               ? closed && !has_rule(&problem->board, last, first, MOVE_FORBIDDEN)
               : !closed;
}
