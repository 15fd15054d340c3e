/* find --all-starts. */
#include "cli/find/find.h"

#include <inttypes.h>
#include <stdlib.h>

#include "board/proof.h"
#include "cli/streams.h"
#include "find/methods.h"
#include "text/vertex_names.h"
#include "write/grid.h"

typedef struct {
    const Board *board;
    const uint32_t *reached;
} Survey;

static char *write_cell(Sink *sink, const void *context, Square square, uint32_t width)
{
    const Survey *survey = context;
    if (is_hole(survey->board, square))
        return spell_sign(sink->at, HOLE_SIGN, width);
    return survey->reached[square] == UNDECIDED_START
               ? spell_sign(sink->at, '?', width)
               : spell_cell(sink->at, survey->reached[square], width);
}

static void write_board_json(FILE *out, const Board *board, const uint32_t *reached)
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

static void write_graph_json(FILE *out, const Board *board, const uint32_t *reached)
{
    const char *joint = "{\"reached\":{";
    for (Square vertex = 0; vertex < board_area(board) && !ferror(out); vertex++) {
        if (is_hole(board, vertex))
            continue;
        char name[MAX_NAME_SPELLING];
        *ktour_spell_vertex(name, board, vertex, FORMAT_JSON, false) = '\0';
        if (reached[vertex] == UNDECIDED_START)
            fprintf(out, "%s%s:null", joint, name);
        else
            fprintf(out, "%s%s:%" PRIu32, joint, name, reached[vertex]);
        joint = ",";
    }
    fputs("}}\n", out);
}

/* A rule cannot be blamed for the starts that have no tour. */
static void summarise(const Problem *problem, const FindOptions *options, const uint32_t *reached)
{
    static const char *const ENDINGS[] = {
        [TOUR_OPEN] = "", [TOUR_CLOSED] = " and close", [TOUR_STRICTLY_OPEN] = " and do not close"};
    const Board *board = &problem->board;
    uint32_t complete = 0, barren = 0;
    for (Square start = 0; start < board_area(board); start++) {
        const Problem started = from_start(problem, &start);
        if (reached[start] == board_squares(board))
            complete++;
        else if (!is_hole(board, start))
            barren += reached[start] == 0 || ktour_rule_out(&started, NULL) == KTOUR_NO;
    }
    Text rest = {""};
    if (barren > 0 && complete + barren < board_squares(board))
        rest = ktour_text("; %" PRIu32 " of the other %" PRIu32 " are known to have no tour at all",
                          barren, board_squares(board) - complete);
    else if (barren > 0)
        rest = ktour_text("; no tour starts on the other %" PRIu32, barren);
    say("%" PRIu32 " of %" PRIu32 " starts reach every %s%s%s%s", complete, board_squares(board),
        square_word(board), ENDINGS[problem->kind], options->greedy ? " without backing up" : "",
        rest.text);
}

static void report(FILE *out, const Board *board, const uint32_t *reached, const TourStyle *style)
{
    Sink sink;
    ktour_sink_open(&sink, out);
    if (style->format == FORMAT_JSON)
        (board->graph ? write_graph_json : write_board_json)(out, board, reached);
    else if (style->format != FORMAT_NONE)
        print_grid(&sink, board, write_cell, &(Survey){board, reached},
                   digit_count(board_squares(board)), style);
    ktour_sink_flush(&sink);
    fflush(out); /* before the summary; whoever closes the stream reports a failure */
}

ktour_status survey_starts(FILE *out, const Problem *problem, const FindOptions *options,
                           const TourStyle *style, FindStats *stats, Error *error)
{
    const Board *board = &problem->board;
    if (style->format != (board->graph ? FORMAT_MOVES : FORMAT_GRID) &&
        style->format != FORMAT_JSON && style->format != FORMAT_NONE)
        return FAIL(error, KTOUR_BAD_INPUT, "--all-starts writes grid, json or none, not %s",
                    ktour_format_names[style->format]);
    const size_t bytes = board_area(board) * sizeof(uint32_t);
    TRY(ktour_require_memory(board, bytes + ktour_find_bytes(board, options), error));
    uint32_t *reached = malloc(bytes);
    if (!reached)
        return OUT_OF_MEMORY(error);
    const ktour_status status = ktour_try_all_starts(problem, options, reached, stats, error);
    if (status == KTOUR_OK || status == KTOUR_UNDECIDED) {
        report(out, board, reached, style);
        summarise(problem, options, reached);
    }
    free(reached);
    if (status == KTOUR_UNDECIDED)
        return FAIL(error, status, "%s; try a longer --time-limit", error->message);
    return status;
}
