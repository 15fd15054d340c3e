/* Proofs that clues contradict each other, or the other fixed squares. */
#include "board/proof.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "board/square_name.h"

#define NAME(square) ktour_square_name(board, square).text

/* Both arrays have a place for each square. The marks are 0 between uses. */
typedef struct {
    const Problem *problem;
    uint32_t *marks;
    Square *queue;
} Examiner;

static ktour_status agree_with_clues(const Examiner *examiner, uint32_t step, Square square,
                                     Error *reason)
{
    const Board *board = &examiner->problem->board;
    const Square clue = clue_at(examiner->problem, step);
    if (clue != NO_SQUARE && clue != square)
        return FAIL(reason, KTOUR_NO, "step %" PRIu32 " cannot be both on %s and on its clue, %s",
                    step + 1, NAME(square), NAME(clue));
    if (clue == NO_SQUARE && examiner->marks[square])
        return FAIL(reason, KTOUR_NO, "%s cannot be both step %" PRIu32 " and the clue %" PRIu32,
                    NAME(square), step + 1, examiner->marks[square]);
    return KTOUR_OK;
}

static ktour_status by_other_fixed_squares(const Examiner *examiner, Error *reason)
{
    const Problem *problem = examiner->problem;
    for (uint32_t step = 0; step < problem->clued_steps; step++)
        if (problem->clues[step] != NO_SQUARE)
            examiner->marks[problem->clues[step]] = step + 1;
    for (uint32_t step = 0; step < problem->prefix_length; step++)
        TRY(agree_with_clues(examiner, step, problem->prefix[step], reason));
    if (problem->end != NO_SQUARE)
        TRY(agree_with_clues(examiner, board_squares(&problem->board) - 1, problem->end, reason));
    memset(examiner->marks, 0, board_area(&problem->board) * sizeof *examiner->marks);
    return KTOUR_OK;
}

/* Breadth first. A mark is one more than the distance. */
static bool is_within(const Examiner *examiner, Square from, Square to, uint32_t moves)
{
    uint32_t *marks = examiner->marks, length = 1;
    Square *queue = examiner->queue;
    marks[queue[0] = from] = 1;
    for (uint32_t next = 0; next < length && !marks[to] && marks[queue[next]] <= moves; next++)
        EACH_NEIGHBOUR (neighbour, &examiner->problem->board, queue[next])
            if (!marks[neighbour])
                marks[queue[length++] = neighbour] = marks[queue[next]] + 1;
    const bool is_reached = marks[to] > 0;
    while (length > 0)
        marks[queue[--length]] = 0;
    return is_reached;
}

/* `later` may be before `step`, round the end of a closed tour. */
static ktour_status by_gap(const Examiner *examiner, uint32_t step, uint32_t later, Error *reason)
{
    const Board *board = &examiner->problem->board;
    const Square from = fixed_square_at(examiner->problem, step);
    const Square to = fixed_square_at(examiner->problem, later);
    const uint32_t moves = (later + board_squares(board) - step) % board_squares(board);
    const bool differ =
        ktour_has_colours(board) && ktour_colour(board, from) != ktour_colour(board, to);
    const char *fault = NULL;
    if (ktour_has_colours(board) && differ != (moves % 2 == 1))
        fault = differ ? "every move changes colour, and theirs differ"
                       : "every move changes colour, and theirs are the same";
    else if (!is_within(examiner, from, to, moves))
        fault = "the way between them is longer";
    if (!fault)
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO,
                "step %" PRIu32 " on %s and step %" PRIu32 " on %s clash: they are %" PRIu32
                " move%s apart%s, but %s",
                step + 1, NAME(from), later + 1, NAME(to), moves, plural(moves),
                later < step ? " round a closed tour" : "", fault);
}

/* If any two fixed steps clash by distance or colour, so do two that follow each other. */
static ktour_status by_gaps(const Examiner *examiner, Error *reason)
{
    const Problem *problem = examiner->problem;
    const Board *board = &problem->board;
    const uint32_t squares = board_squares(board);
    uint32_t first = 0;
    while (fixed_square_at(problem, first) == NO_SQUARE)
        first++;
    uint32_t last = first;
    for (uint32_t step = first + 1; step < squares; step++)
        if (fixed_square_at(problem, step) != NO_SQUARE) {
            TRY(by_gap(examiner, last, step, reason));
            last = step;
        }
    if (problem->kind == TOUR_CLOSED && last > first)
        TRY(by_gap(examiner, last, first, reason));
    if (!ktour_has_colours(board) || squares % 2 == 0)
        return KTOUR_OK;
    /* With an odd number of squares, the odd steps take the more common colour. */
    const Square square = fixed_square_at(problem, first);
    const uint32_t major = 2 * ktour_corner_colour_count(board) < squares;
    if ((ktour_colour(board, square) == major) == (first % 2 == 0))
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO,
                "step %" PRIu32 " cannot be on %s: the odd steps take all %s of the more common "
                "colour, and no others",
                first + 1, NAME(square), squares_word(board));
}

ktour_status ktour_rule_out_by_clues(const Problem *problem, Error *reason)
{
    if (problem->clued_steps == 0)
        return KTOUR_OK;
    const size_t area = board_area(&problem->board);
    const Examiner examiner = {problem, calloc(area, sizeof(uint32_t)),
                               malloc(area * sizeof(Square))};
    ktour_status status = examiner.marks && examiner.queue
                              ? by_other_fixed_squares(&examiner, reason)
                              : OUT_OF_MEMORY(reason);
    if (status == KTOUR_OK)
        status = by_gaps(&examiner, reason);
    free(examiner.marks);
    free(examiner.queue);
    return status;
}
