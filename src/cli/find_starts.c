#include "cli/find_starts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/find_grid.h"
#include "cli/message.h"
#include "find/solve.h"
#include "find/starts.h"

static uint32_t look_up(const void *reached, Square square)
{
    const uint32_t length = ((const uint32_t *)reached)[square];
    return length == UNDECIDED_START ? UNKNOWN_NUMBER : length;
}

static void write_json(FILE *out, const Board *board, const uint32_t *reached)
{
    fprintf(out, "{\"rows\":%" PRIu32 ",\"cols\":%" PRIu32 ",\"reached\":[[", board->rows,
            board->cols);
    for (Square square = 0; square < board_area(board) && !ferror(out); square++) {
        if (square > 0)
            fputs(col_of(board, square) ? "," : "],[", out);
        if (reached[square] == UNDECIDED_START)
            fputs("null", out);
        else
            fprintf(out, "%" PRIu32, reached[square]);
    }
    fputs("]]}\n", out);
}

static void report(FILE *out, const Board *board, const uint32_t *reached, const TourStyle *style)
{
    if (style->format == FORMAT_GRID)
        write_number_grid(out, board, look_up, reached, board_squares(board), style->labels);
    else if (style->format == FORMAT_JSON)
        write_json(out, board, reached);
    fflush(out); /* before the summary; whoever closes the stream reports a failure */
    uint32_t complete = 0;
    for (Square square = 0; square < board_area(board); square++)
        complete += reached[square] == board_squares(board);
    say("%" PRIu32 " of %" PRIu32 " starts reach every square", complete, board_squares(board));
}

ktour_status survey_starts(FILE *out, const Problem *problem, const FindOptions *options,
                           const TourStyle *style, FindStats *stats, ktour_error *error)
{
    const Board *board = &problem->board;
    if (style->format != FORMAT_GRID && style->format != FORMAT_JSON &&
        style->format != FORMAT_NONE)
        return FAIL(error, KTOUR_BAD_INPUT, "--all-starts writes grid, json or none, not %s",
                    ktour_format_names[style->format]);
    const size_t bytes = board_area(board) * sizeof(uint32_t);
    TRY(ktour_require_memory(board, bytes + ktour_find_bytes(board, options), error));
    uint32_t *reached = malloc(bytes);
    if (!reached)
        return OUT_OF_MEMORY(error);
    const ktour_status status = ktour_try_all_starts(problem, options, reached, stats, error);
    if (status == KTOUR_OK || status == KTOUR_UNDECIDED)
        report(out, board, reached, style);
    free(reached);
    if (status == KTOUR_UNDECIDED)
        return FAIL(error, status, "%s; try a longer --time-limit", error->message);
    return status;
}
