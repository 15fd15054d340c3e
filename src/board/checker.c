#include "board/checker.h"

#include <inttypes.h>

#include "board/square_name.h"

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
    const uint32_t at = verdict.at;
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
    if (verdict->fault == FAULT_NONE)
        *verdict = judge_conditions(problem, path, verdict->closed);
    return ktour_describe_verdict(problem, path, *verdict, 1, error);
}
