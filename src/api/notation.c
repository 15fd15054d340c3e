/* Boards, squares and tours as text. */
#include <stdlib.h>

#include "api/query.h"
#include "board/traits.h"
#include "read/read.h"
#include "text/words.h"
#include "write/write.h"

_Static_assert((int)KTOUR_SVG == FORMAT_SVG && (int)KTOUR_CHAIN == SQUARE_CHAIN,
               "both pass as they are");

void ktour_free(void *made)
{
    free(made);
}

/* It is only read, whatever fmemopen's type says. */
static FILE *open_text(const char *text, size_t size)
{
    const union {
        const char *given;
        void *bytes;
    } buffer = {text};
    return fmemopen(buffer.bytes, size, "r");
}

/* Free the reading whatever this returns. */
static ktour_status read_one_tour(const char *text, size_t size, const ReadOptions *options,
                                  Reading *reading, Error *error)
{
    FILE *stream = open_text(text, size);
    if (!stream)
        return OUT_OF_MEMORY(error);
    TourReader reader;
    bool found;
    ktour_reader_open(&reader, stream, options);
    ktour_status status = ktour_read_tour(&reader, reading, &found, error);
    if (status == KTOUR_OK && !reading->stops_early)
        status = ktour_skip_tour(&reader, &found, error);
    ktour_reader_free(&reader);
    fclose(stream);
    return status == KTOUR_OK && found && !reading->stops_early
               ? FAIL(error, KTOUR_BAD_INPUT, "the text holds several tours")
               : status;
}

static ktour_status read_problem(ktour_source source, const char *text, size_t size,
                                 const char *holes, Problem *problem, Error *error)
{
    const Movement knight = {{KNIGHT}, WRAP_NONE};
    if (source == KTOUR_SIZE) {
        const Text word = ktour_text("%.*s", size < TEXT_BYTES ? (int)size : TEXT_BYTES, text);
        uint64_t rows, cols;
        TRY(ktour_parse_size(word.text, &rows, &cols, error));
        return ktour_problem_init(problem, rows, cols, KNIGHT, error);
    }
    if (source == KTOUR_TOUR) {
        Reading reading = {0};
        ktour_status status = read_one_tour(
            text, size, &(ReadOptions){NOTATION_ANY, .movement = knight}, &reading, error);
        if (status == KTOUR_OK)
            status = ktour_board_copy(&problem->board, &reading.board, error);
        ktour_reading_free(&reading);
        return status;
    }
    FILE *stream = open_text(text, size);
    if (!stream)
        return OUT_OF_MEMORY(error);
    ClueGrid grid = {0};
    ktour_status status = source == KTOUR_DRAWING
                              ? ktour_read_drawing(stream, holes, &grid.board, error)
                              : ktour_read_clues(stream, holes, &knight, &grid, error);
    fclose(stream);
    problem->board = grid.board;
    if (status == KTOUR_OK)
        status = ktour_problem_set_clues(problem, grid.steps, error);
    free(grid.steps);
    return status;
}

ktour_status ktour_query_read(ktour_source source, const char *text, size_t size, const char *holes,
                              ktour_query **query, ktour_error *error)
{
    REQUIRE(query, error);
    *query = NULL;
    REQUIRE(text, error);
    if ((uint32_t)source > KTOUR_TOUR)
        return BAD_CALL(error, "%d is not a source", (int)source);
    Problem problem = {.end = NO_SQUARE};
    Error cause;
    const ktour_status status = read_problem(source, text, size, holes, &problem, &cause);
    return ktour_query_of(&problem, status, &cause, query, error);
}

ktour_status ktour_read_squares(const ktour_query *query, ktour_listing listing, const char *text,
                                ktour_square **squares, uint32_t *count, ktour_error *error)
{
    REQUIRE(squares, error);
    *squares = NULL;
    REQUIRE(query && text && count, error);
    Error cause;
    return pass_on(ktour_parse_squares(&query->problem.board, text, (SquareList)listing, squares,
                                       count, &cause),
                   &cause, error);
}

static ktour_status judge_text(const Problem *problem, const char *text, size_t size,
                               Reading *reading, Error *error)
{
    const Board *board = &problem->board;
    TRY(ktour_symmetry_check(problem, error));
    TRY(read_one_tour(text, size,
                      &(ReadOptions){NOTATION_ANY, board->rows, board->cols, board->movement,
                                     .graph = board->graph ? board : NULL},
                      reading, error));
    if (reading->board.rows != board->rows || reading->board.cols != board->cols)
        return FAIL(error, KTOUR_NO, "the board is %ux%u, not %ux%u", reading->board.rows,
                    reading->board.cols, board->rows, board->cols);
    const ktour_status status = ktour_judge(reading, problem, error);
    return status == KTOUR_NO ? FAIL(error, status, "%s", reading->flaw.reason.message) : status;
}

ktour_status ktour_read_path(const ktour_query *query, const char *text, size_t size,
                             ktour_square **tour, ktour_error *error)
{
    REQUIRE(tour, error);
    *tour = NULL;
    REQUIRE(query && text, error);
    Error cause;
    Reading reading = {0};
    const ktour_status status = judge_text(&query->problem, text, size, &reading, &cause);
    if (status == KTOUR_OK) {
        *tour = reading.path;
        reading.path = NULL;
    }
    ktour_reading_free(&reading);
    return pass_on(status, &cause, error);
}

ktour_status ktour_write(const ktour_query *query, const ktour_square *path, uint32_t length,
                         const uint32_t *steps, uint32_t format, char **text, ktour_error *error)
{
    REQUIRE(text, error);
    *text = NULL;
    REQUIRE(query, error);
    if (length > 0)
        REQUIRE(path, error);
    TRY(require_on_board(&query->problem.board, path, length, error));
    const uint32_t bare = format & ~(uint32_t)(KTOUR_PLAIN | KTOUR_LINES | KTOUR_ANIMATED);
    if (bare > KTOUR_SVG)
        return BAD_CALL(error, "%u is not a format", format);
    const TourStyle style = {(TourFormat)bare,
                             1,
                             .plain = format & KTOUR_PLAIN,
                             .lines = format & KTOUR_LINES,
                             .animated = format & KTOUR_ANIMATED,
                             .clues = steps,
                             .puzzle = steps ? &query->problem : NULL};
    Error cause;
    size_t size;
    FILE *out = open_memstream(text, &size);
    ktour_status status =
        out ? ktour_write_tour(out, &query->problem.board, path, length, &style, &cause) : KTOUR_OK;
    const bool has_failed = !out || ferror(out);
    if ((out && fclose(out) != 0) || has_failed)
        status = OUT_OF_MEMORY(&cause);
    if (status != KTOUR_OK) {
        free(*text);
        *text = NULL;
    }
    return pass_on(status, &cause, error);
}

ktour_status ktour_describe(const ktour_query *query, const ktour_square *path, uint32_t length,
                            char **json, ktour_error *error)
{
    REQUIRE(json, error);
    *json = NULL;
    TRY(ktour_check(query, path, length, NULL, error));
    const Board *board = &query->problem.board;
    json_t *traits = ktour_traits_json(board, path, closes(board, path, length));
    *json = json_dumps(traits, JSON_COMPACT);
    json_decref(traits);
    Error cause;
    return *json ? KTOUR_OK : pass_on(OUT_OF_MEMORY(&cause), &cause, error);
}
