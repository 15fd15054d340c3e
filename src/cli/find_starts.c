#include "cli/find_starts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "board/square_name.h"
#include "cli/message.h"
#include "find/solve.h"
#include "find/starts.h"

static void write_grid(FILE *out, const Board *board, const uint32_t *reached, bool labels)
{
    const int margin = snprintf(NULL, 0, "%" PRIu32, board->rows);
    const int digits = snprintf(NULL, 0, "%" PRIu32, board_squares(board));
    const int letters = labels ? (int)strlen(ktour_file_name(board->cols - 1).text) : 0;
    const int width = digits > letters ? digits : letters;
    for (Square square = 0; square < board_area(board) && !ferror(out); square++) {
        if (labels && col_of(board, square) == 0)
            fprintf(out, "%*" PRIu32 " | ", margin, board->rows - row_of(board, square));
        if (is_hole(board, square) || reached[square] == UNDECIDED_START)
            fprintf(out, "%*c", width, is_hole(board, square) ? '#' : '?');
        else
            fprintf(out, "%*" PRIu32, width, reached[square]);
        fputc(col_of(board, square) + 1 < board->cols ? ' ' : '\n', out);
    }
    if (!labels)
        return;
    fprintf(out, "%*s", margin + 2, "");
    for (uint32_t col = 0; col < board->cols; col++)
        fprintf(out, " %*s", width, ktour_file_name(col).text);
    fputc('\n', out);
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
        write_grid(out, board, reached, style->labels);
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
    return status;
}
