#include "cli/count_range.h"

#include <inttypes.h>

#include "base/clock.h"
#include "count/lengths.h"

/* KTOUR_UNDECIDED, with no message, once nothing more can be written. */
static ktour_status write_board(const Answer *answer, void *context, ktour_error *error)
{
    const Range *range = context;
    clear_meter(range->meter);
    TRY(write_report(range->report, answer, error));
    range->report->began = clock_seconds();
    return fflush(range->report->out) == 0 && !ferror(range->report->out) ? KTOUR_OK
                                                                          : KTOUR_UNDECIDED;
}

static ktour_status count_alone(Range *range, const Question *question, ktour_error *error)
{
    Answer answer;
    ktour_answer_init(&answer);
    ktour_status status = ktour_answer(question, range->settings, &answer, error);
    if (status == KTOUR_OK)
        status = write_board(&answer, range, error);
    ktour_answer_free(&answer);
    return status;
}

/* Counts this board, and all after it too if one sweep serves them. */
static ktour_status count_from(Range *range, const Question *question, bool *may_share,
                               ktour_error *error)
{
    const Sizes *sizes = &range->sizes;
    const bool rows_vary = sizes->rows.first != sizes->rows.last;
    const bool cols_vary = sizes->cols.first != sizes->cols.last;
    const Lengths lengths = {rows_vary,
                             (uint32_t)(ktour_sizes_count(sizes) - range->report->boards_written),
                             (uint32_t)(rows_vary ? sizes->rows.stride : sizes->cols.stride)};
    if (!*may_share || rows_vary == cols_vary ||
        !ktour_lengths_share_a_sweep(question, &lengths, range->settings))
        return count_alone(range, question, error);
    *may_share = false;
    const ktour_status status =
        ktour_answer_lengths(question, &lengths, range->settings, write_board, range, error);
    const bool may_go_alone = status == KTOUR_BAD_INPUT && (cause_of(error) == CAUSE_MEMORY ||
                                                            cause_of(error) == CAUSE_TOO_WIDE);
    return may_go_alone ? KTOUR_OK : status;
}

/* So that a range that is too long is refused before its first row. */
static ktour_status check_last_board(const Range *range, ktour_error *error)
{
    uint64_t rows, cols;
    ktour_size_at(&range->sizes, ktour_sizes_count(&range->sizes) - 1, &rows, &cols);
    Board board;
    ktour_status status = ktour_board_init(&board, rows, cols, KNIGHT, error);
    if (status == KTOUR_OK)
        status = ktour_check_counted_area(&board, error);
    ktour_board_free(&board);
    return status;
}

ktour_status count_range(Range *range, ktour_error *error)
{
    TRY(check_last_board(range, error));
    const uint64_t boards = ktour_sizes_count(&range->sizes);
    uint64_t rows, cols;
    bool may_share = true;
    ktour_status status = KTOUR_OK;
    while (status == KTOUR_OK && range->report->boards_written < boards) {
        ktour_size_at(&range->sizes, range->report->boards_written, &rows, &cols);
        Question question = *range->first;
        status = problem_of_size(range->arguments, rows, cols, &question.problem, error);
        if (status == KTOUR_OK)
            status = should_stop(range->settings->means.control)
                         ? FAIL(error, KTOUR_INCOMPLETE, "stopped")
                         : count_from(range, &question, &may_share, error);
        ktour_problem_free(&question.problem);
    }
    if (status == KTOUR_OK || status == KTOUR_UNDECIDED)
        return KTOUR_OK;
    ktour_size_at(&range->sizes, range->report->boards_written, &rows, &cols);
    ktour_explain(error, "%" PRIu64 "x%" PRIu64 ": %s", rows, cols, error->message);
    return status;
}
