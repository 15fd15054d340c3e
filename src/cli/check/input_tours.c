#include "cli/check/input_tours.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/streams.h"
#include "text/characters.h"
#include "text/words.h"

#define AT(field) offsetof(InputArguments, field)

const Option input_options[] = {
    {"from", OPTION_CHOICE, AT(from), "F",
     "the notation, where it cannot be told: grid, moves, coords (ROW,COL), json, xy (COL,ROW) or "
     "numbers (of the squares, along the rows from the top-left)",
     .choices = ktour_notation_names},
    {"size", OPTION_TEXT, AT(size), "BOARD",
     .help = "the board, as ROWSxCOLS; by default the grid's, or the smallest that holds the moves",
     .if_repeated = "all tours of a run have one board"},
    {"tour", OPTION_NUMBER, AT(tour), "N", "only the Nth tour of the file", .least = 1,
     .most = INT64_MAX, .if_repeated = "give one, or none for all tours"},
    {0},
};

/* With the holes of --remove, which tell how long a tour is. */
static ktour_status read_stated_graph(TourInput *input, Error *error)
{
    const InputArguments *arguments = input->arguments;
    const Notation from = (Notation)number_or(&arguments->from, NOTATION_MOVES);
    if (from != NOTATION_MOVES && from != NOTATION_JSON)
        return FAIL(error, KTOUR_BAD_INPUT, "--from %s needs rows and columns, which a graph lacks",
                    ktour_notation_names[from]);
    Problem problem;
    ktour_status status = read_problem(&arguments->conditions, (Operands){0}, &problem, error);
    if (status == KTOUR_OK)
        status = ktour_board_copy(&input->stated.board, &problem.board, error);
    ktour_problem_free(&problem);
    input->options.graph = &input->stated.board;
    return status;
}

static ktour_status read_stated_board(TourInput *input, Operands files, Error *error)
{
    const InputArguments *arguments = input->arguments;
    const ProblemArguments *conditions = &arguments->conditions;
    const Argument *drawing = board_file(conditions);
    bool reads_stdin = files.count == 0;
    for (uint32_t i = 0; i < files.count; i++)
        reads_stdin |= strcmp(files.words[i], "-") == 0;
    TRY(refuse_both(&arguments->size, drawing, error));
    if (drawing->given && strcmp(drawing->text, "-") == 0 && reads_stdin)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the tour and --%s cannot both come from standard input", drawing->name);
    if (conditions->graph.given)
        return read_stated_graph(input, error);
    if (drawing->given)
        return read_grid_file(conditions, &input->stated, error);
    if (!arguments->size.given)
        return KTOUR_OK;
    uint64_t rows, cols;
    TRY(ktour_parse_size(arguments->size.text, &rows, &cols, error));
    return ktour_board_init_with(&input->stated.board, rows, cols, &input->options.movement, error);
}

ktour_status begin_input(TourInput *input, const InputArguments *arguments, Operands files,
                         Error *error)
{
    const ProblemArguments *conditions = &arguments->conditions;
    ReadOptions *options = &input->options;
    Board *stated = &input->stated.board;
    *input = (TourInput){.arguments = arguments};
    if (files.count == 0 && isatty(STDIN_FILENO))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the file is missing: name one, or - for standard input");
    for (uint32_t i = 1; i < files.count; i++) {
        uint64_t rows, cols;
        if (access(files.words[i], F_OK) != 0 &&
            ktour_parse_size(files.words[i], &rows, &cols, error) == KTOUR_OK)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "there is no file '%.40s'; a board goes after --size", files.words[i]);
    }
    TRY(read_hole_signs(conditions, &options->holes, error));
    options->movement.leapers[0] = KNIGHT;
    TRY(read_movement(conditions, &options->movement, error));
    TRY(read_stated_board(input, files, error));
    if (stated->rows && !stated->graph) {
        TRY(read_holes(&conditions->remove, stated, error));
        options->least_rows = ktour_list_open_lines(stated, true, NULL);
    }
    options->from = (Notation)number_or(&arguments->from, NOTATION_ANY);
    options->rows = stated->rows;
    options->cols = stated->cols;
    options->no_holes = names_no_holes(options->holes);
    options->holes = options->no_holes ? NULL : options->holes;
    options->holes_are_stated =
        conditions->remove.given || conditions->board.given || conditions->clues.given;
    return KTOUR_OK;
}

static void close_tours(TourInput *input)
{
    ktour_reader_free(&input->reader);
    close_input(input->stream);
    input->stream = NULL;
}

ktour_status open_tours(TourInput *input, const char *path, Error *error)
{
    close_tours(input);
    input->path = path;
    input->number = input->puzzle_line = 0;
    input->has_fault = false;
    TRY(open_input(path, &input->stream, error));
    ktour_reader_open(&input->reader, input->stream, &input->options);
    return KTOUR_OK;
}

void end_input(TourInput *input)
{
    close_tours(input);
    ktour_clue_grid_free(&input->stated);
}

/* No other condition means anything on a board of another size. */
static ktour_status judge_misfit(const Board *stated, JudgedTour *tour, Error *error)
{
    Reading *reading = &tour->reading;
    const Problem own = {.board = reading->board, .end = NO_SQUARE};
    TRY(ktour_problem_copy(&tour->problem, &own, error));
    ktour_explain(flaw_at(reading, reading->length, NO_SQUARE, NO_SQUARE),
                  "the board is %" PRIu32 "x%" PRIu32 ", not %" PRIu32 "x%" PRIu32,
                  reading->board.rows, reading->board.cols, stated->rows, stated->cols);
    return KTOUR_OK;
}

/* A tour that closes is symmetric with its closing move, unless the user asks for another kind. */
static void settle_kind(const ProblemArguments *conditions, JudgedTour *tour)
{
    const Board *board = &tour->problem.board;
    if (tour->problem.symmetry != IDENTITY && tour->problem.kind == TOUR_OPEN &&
        !conditions->open.given && tour->reading.length >= board_squares(board) &&
        closes(board, tour->reading.path, board_squares(board)))
        tour->problem.kind = TOUR_CLOSED;
}

/* The user's holes and piece take the place of the file's. */
static ktour_status judge(const TourInput *input, JudgedTour *tour, Error *error)
{
    const ProblemArguments *conditions = &input->arguments->conditions;
    const Board *stated = &input->stated.board, *own = &tour->reading.board;
    TRY(ktour_restore_hole_lines(&tour->reading, stated, error));
    if (stated->rows && (stated->rows != own->rows || stated->cols != own->cols))
        return judge_misfit(stated, tour, error);
    const bool is_drawn = conditions->board.given || conditions->clues.given;
    ClueGrid grid = {is_drawn ? *stated : *own, .steps = input->stated.steps};
    grid.board.movement = own->movement;
    grid.board.marks = stated->marks; /* a graph's fixed edges */
    if (conditions->remove.given && !is_drawn)
        grid.board.hole_count = 0;
    ktour_status status = problem_on_grid(conditions, &grid, &tour->problem, error);
    if (status == KTOUR_BAD_INPUT && tour->reading.size_is_inferred &&
        error->cause == CAUSE_OFF_BOARD)
        ktour_explain(error, "%s; --size gives a larger one", error->message);
    if (status != KTOUR_OK)
        return status == KTOUR_NO ? KTOUR_OK : status;
    if (input->options.holes_are_stated)
        tour->reading.hole_cells = tour->reading.doubtful_holes = 0;
    if (stated->rows)
        tour->reading.dash_line = 0;
    settle_kind(conditions, tour);
    status = ktour_judge(&tour->reading, &tour->problem, error);
    return about_input(input->path, status == KTOUR_NO ? KTOUR_OK : status, error);
}

/* A nearly empty grid is an early stage if an unfinished tour follows it. Before a whole one, it
 * may be a failure or the puzzle that was set. */
static ktour_status refuse_puzzle(TourInput *input, const Reading *reading, Error *error)
{
    const uint64_t line = input->puzzle_line;
    input->puzzle_line = reading->is_puzzle && reading->flawed ? reading->first_line : 0;
    if (!line || reading->flawed)
        return KTOUR_OK;
    return BAD_LINE(error, line,
                    "this grid could be a failed tour, or the puzzle that the next one solves; "
                    "--tour %" PRIu64 " checks that one alone",
                    input->number);
}

/* Refuses the last tour if it has no sure fault when read between two of its block's cuts. */
static ktour_status try_cuts(const TourInput *input, uint32_t from, uint32_t to, Error *error)
{
    const CellBlock *block = &input->reader.block;
    JudgedTour rest = {0};
    ktour_status status = ktour_read_between(&input->reader, from, to, &rest.reading, error);
    const bool has_path = rest.reading.path != NULL, has_tail = to < block->cut_count;
    if (status == KTOUR_OK && has_path)
        status = judge(input, &rest, error);
    const bool is_sound = status == KTOUR_BAD_INPUT || (status == KTOUR_OK && !rest.reading.flawed);
    free_tour(&rest);
    if (!is_sound)
        return status == KTOUR_FAILURE ? status : KTOUR_OK;
    if (from == 0 && !has_tail && has_path)
        return BAD_LINE(error, block->cuts[0].line,
                        "this grid is a tour only if its blanks are holes; if so, write them as #");
    return BAD_LINE(error, block->cuts[from == 0 && has_path ? to : 0].line,
                    "this could be a square or a row that spoils the tour, or other numbers, such "
                    "as a size or a heading; remove the line");
}

/* A fault stands only if it is not owed to the way in which the lines were read. */
static ktour_status refuse_doubtful_fault(const TourInput *input, Error *error)
{
    const uint32_t cuts = input->reader.block.cut_count;
    for (uint32_t to = cuts; to > 0; to--)
        for (uint32_t from = 0; from < to; from++)
            TRY(about_input(input->path, try_cuts(input, from, to, error), error));
    return KTOUR_OK;
}

ktour_status next_tour(TourInput *input, JudgedTour *tour, Error *error)
{
    const Argument *only = &input->arguments->tour;
    free_tour(tour);
    if (only->given && input->number == only->number)
        return KTOUR_OK;
    bool found = true;
    for (; found && input->number + 1 < only->number; input->number += found)
        TRY(about_input(input->path, ktour_skip_tour(&input->reader, &found, error), error));
    if (found)
        TRY(about_input(input->path, ktour_read_tour(&input->reader, &tour->reading, &found, error),
                        error));
    input->number += found;
    if (!found && only->given)
        return FAIL(error, KTOUR_BAD_INPUT, "--tour is %" PRIu64 ", but %.150s holds only %" PRIu64,
                    only->number, input_name(input->path), input->number);
    if (!found)
        return KTOUR_OK;
    tour->number = input->number;
    TRY(judge(input, tour, error));
    /* After one fault, the file is invalid however this tour is read. */
    if (tour->reading.flawed && !tour->reading.stops_early && !input->has_fault)
        TRY(refuse_doubtful_fault(input, error));
    input->has_fault |= tour->reading.flawed;
    return about_input(input->path, refuse_puzzle(input, &tour->reading, error), error);
}

void free_tour(JudgedTour *tour)
{
    ktour_reading_free(&tour->reading);
    ktour_problem_free(&tour->problem);
    tour->number = 0;
}
