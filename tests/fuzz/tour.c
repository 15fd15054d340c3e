/* Any bytes as a file of tours, and as a grid of clues. What is called valid must be a tour, and
 * both must survive being written. */
#include "fuzz.h"
#include "read/read.h"

enum {
    MOST_WRITTEN = 256 /* squares; a larger board only slows the search */
};

/* By arithmetic alone, so that the checker is not its own witness. */
static void require_tour(const Board *board, const Square *path, uint32_t length)
{
    REQUIRE(length == board_squares(board));
    for (uint32_t step = 0; step < length; step++) {
        REQUIRE(!is_hole(board, path[step]));
        for (uint32_t earlier = 0; earlier < step; earlier++)
            REQUIRE(path[earlier] != path[step]);
        if (step == 0)
            continue;
        const long down = labs((long)row_of(board, path[step]) - row_of(board, path[step - 1]));
        const long across = labs((long)col_of(board, path[step]) - col_of(board, path[step - 1]));
        const Leaper leaper = board->movement.leapers[0];
        REQUIRE(is_plain_board(board) ? down + across == (long)leaper.shorter + leaper.longer &&
                                            down * across == (long)leaper.shorter * leaper.longer
                                      : ktour_is_move(board, path[step - 1], path[step]));
    }
}

static void require_read_back(const char *text, size_t size, const Reading *tour, Notation from)
{
    const Board *board = &tour->board;
    const ReadOptions options = {from, board->rows, board->cols, board->movement, .holes = NULL};
    FILE *stream = stream_of(text, size);
    Error error;
    TourReader reader;
    Reading again;
    bool found;
    ktour_reader_open(&reader, stream, &options);
    REQUIRE(ktour_read_tour(&reader, &again, &found, &error) == KTOUR_OK && found);
    REQUIRE(!again.flawed && again.length == tour->length);
    REQUIRE(memcmp(again.path, tour->path, tour->length * sizeof *tour->path) == 0);
    ktour_reading_free(&again);
    ktour_reader_free(&reader);
    fclose(stream);
}

static void show(const Reading *tour, TourFormat format)
{
    const TourStyle style = {format, 1, .flaw = tour->flawed ? &tour->flaw : NULL,
                             .plain = tour->length % 2, .clues = tour->clues};
    Error error;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out);
    REQUIRE(ktour_write_tour(out, &tour->board, tour->path, tour->length, &style, &error) ==
            KTOUR_OK);
    REQUIRE(fclose(out) == 0);
    if (!tour->flawed && format != FORMAT_SVG)
        require_read_back(text, size, tour, (Notation)format);
    free(text);
}

static void check(Reading *tour, TourFormat format)
{
    const Board *board = &tour->board;
    for (uint32_t step = 0; step < tour->length; step++)
        REQUIRE(tour->path[step] < board_area(board));
    if (board_area(board) > MOST_WRITTEN)
        return;
    const Problem problem = {.board = *board, .end = NO_SQUARE};
    Error error;
    const ktour_status status = ktour_judge(tour, &problem, &error);
    if (status == KTOUR_BAD_INPUT) {
        REQUIRE(tour->flawed ? tour->doubt.kind != DOUBT_TEXT
                             : tour->length > board_squares(board) || tour->doubtful_holes > 0 ||
                                   tour->dash_line);
        require_printable(&error);
        return;
    }
    REQUIRE(status == (tour->flawed ? KTOUR_NO : KTOUR_OK));
    if (tour->flawed)
        require_printable(&tour->flaw.reason);
    else
        require_tour(board, tour->path, tour->length);
    show(tour, format);
}

static void read_all(const uint8_t *data, size_t size, const ReadOptions *options,
                     TourFormat format)
{
    FILE *stream = stream_of(data, size);
    Error error = {0};
    TourReader reader;
    ktour_reader_open(&reader, stream, options);
    for (bool found = true; found;) {
        Reading tour;
        found = is_taken(ktour_read_tour(&reader, &tour, &found, &error), &error) && found;
        if (found)
            check(&tour, format);
        for (uint32_t to = reader.block.cut_count; found && to > 0; to--) {
            for (uint32_t from = 0; from < to; from++) {
                ktour_reading_free(&tour);
                if (ktour_read_between(&reader, from, to, &tour, &error) == KTOUR_OK && tour.path)
                    check(&tour, format);
            }
        }
        ktour_reading_free(&tour);
    }
    ktour_reader_free(&reader);
    fclose(stream);
}

static bool read_clues(const void *bytes, size_t size, const char *holes, const Movement *movement,
                       ClueGrid *grid)
{
    FILE *stream = stream_of(bytes, size);
    Error error = {0};
    const bool taken = is_taken(ktour_read_clues(stream, holes, movement, grid, &error), &error);
    fclose(stream);
    return taken;
}

/* A wazir's puzzle has no labels, so it is read back just as it is written. */
static void require_clues_read_back(const ClueGrid *grid)
{
    const Board *board = &grid->board;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out);
    REQUIRE(ktour_write_tour(out, board, NULL, 0, &(TourStyle){.first = 1, .clues = grid->steps},
                             NULL) == KTOUR_OK);
    REQUIRE(fclose(out) == 0);
    ClueGrid again;
    REQUIRE(read_clues(text, size, NULL, &(Movement){.leapers = {{0, 1}}}, &again));
    REQUIRE(again.board.rows == board->rows && again.board.cols == board->cols &&
            again.count == grid->count);
    for (Square square = 0; square < board_area(board); square++)
        REQUIRE(again.steps[square] == grid->steps[square] &&
                grid->steps[square] <= board_squares(board) &&
                is_hole(&again.board, square) == is_hole(board, square));
    ktour_clue_grid_free(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const holes[] = {NULL, "0", ". ", "-1o■"};
    static const Leaper leapers[] = {{1, 2}, {0, 1}};
    static const uint32_t sizes[][2] = {{0, 0}, {4, 5}, {3, 3}, {1, 4}};
    const uint32_t choice = choice_for(data, size);
    const TourFormat format = (TourFormat)(choice / 256 % FORMAT_NONE);
    read_all(data, size, &(ReadOptions){.from = NOTATION_ANY, .movement.leapers = {KNIGHT}},
             format);
    const uint32_t from = choice / 32 % 8;
    const ReadOptions options = {
        from < NOTATION_ANY ? (Notation)from : NOTATION_ANY,
        sizes[choice % 4][0],
        sizes[choice % 4][1],
        {{leapers[choice / 4 % 2]}, choice / 256 % 4 ? WRAP_NONE : WRAP_BOTH},
        holes[choice / 8 % 4],
        .no_holes = choice / 2048 % 4 == 0,
        .holes_are_stated = choice / 8192 % 2};
    read_all(data, size, &options, format);
    ClueGrid grid;
    if (read_clues(data, size, options.holes, &options.movement, &grid))
        require_clues_read_back(&grid);
    ktour_clue_grid_free(&grid);
    return 0;
}
