#include "board/problem.h"

#include <stdlib.h>
#include <string.h>

#include "board/path.h"
#include "board/square_name.h"

ktour_status ktour_problem_init(Problem *problem, uint64_t rows, uint64_t cols, Leaper leaper,
                                ktour_error *error)
{
    *problem = (Problem){.kind = TOUR_OPEN, .end = NO_SQUARE};
    return ktour_board_init(&problem->board, rows, cols, leaper, error);
}

ktour_status ktour_problem_copy(Problem *copy, const Problem *problem, ktour_error *error)
{
    *copy = (Problem){.kind = problem->kind, .end = problem->end};
    TRY(ktour_board_copy(&copy->board, &problem->board, error));
    return ktour_problem_set_prefix(copy, problem->prefix, problem->prefix_length, error);
}

void ktour_problem_free(Problem *problem)
{
    ktour_board_free(&problem->board);
    free(problem->prefix);
    *problem = (Problem){.end = NO_SQUARE};
}

static ktour_status require_path(const Board *board, const Square *path, uint32_t length,
                                 ktour_error *error)
{
    Verdict verdict;
    TRY(ktour_follow_path(board, path, length, &verdict, error));
    if (verdict.fault == FAULT_NONE || verdict.fault == FAULT_UNFINISHED)
        return KTOUR_OK;
    if (length == 1 && verdict.fault == FAULT_HOLE)
        return FAIL(error, KTOUR_BAD_INPUT, "the start, %s, is a hole",
                    ktour_square_name(board, path[0]).text);
    ktour_error cause = {""};
    ktour_describe_fault(board, path, verdict, 1, &cause);
    return FAIL(error, KTOUR_BAD_INPUT, "illegal prefix: %s", cause.message);
}

ktour_status ktour_problem_set_prefix(Problem *problem, const Square *prefix, uint32_t length,
                                      ktour_error *error)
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

ktour_status ktour_problem_set_end(Problem *problem, Square end, ktour_error *error)
{
    if (end != NO_SQUARE && is_hole(&problem->board, end))
        return FAIL(error, KTOUR_BAD_INPUT, "the end, %s, is a hole",
                    ktour_square_name(&problem->board, end).text);
    problem->end = end;
    return KTOUR_OK;
}

bool ktour_ends_suit_kind(const Problem *problem, Square first, Square last)
{
    if (problem->kind == TOUR_OPEN)
        return true;
    const bool closed =
        board_squares(&problem->board) >= 3 && ktour_is_move(&problem->board, last, first);
    return closed == (problem->kind == TOUR_CLOSED);
}
