#include "cli/problem_options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/machine.h"
#include "board/proof.h"
#include "board/square_name.h"
#include "cli/streams.h"
#include "ledger/ledger.h"
#include "plan/saved_plan.h"
#include "read/read.h"
#include "read_graph/graph_file.h"
#include "text/characters.h"
#include "text/spell.h"
#include "text/words.h"

#define AT(field) offsetof(ProblemArguments, field)

/* In the order of ktour_subgroups. */
static const char *const symmetry_names[] = {"none",      "half-turn", "quarter-turn", "flip-rows",
                                             "flip-cols", "diagonal",  "antidiagonal", NULL};

#define ONE_FILE "one file holds the whole problem"

const Option problem_options[] = {
    {"open", OPTION_FLAG, AT(open),
     .help = "every path through all squares, wherever it ends (default)"},
    {"closed", OPTION_FLAG, AT(closed), .help = "the last square is a move from the first"},
    {"strictly-open", OPTION_FLAG, AT(strictly_open), .help = "the paths that are not closed"},
    {"start", OPTION_TEXT, AT(start), "SQ",
     .help = "the first square: a1 is the bottom-left; or ROW,COL from 0 at the top-left",
     .if_repeated = "give one, or use --by-start in count and --all-starts in find"},
    {"end", OPTION_TEXT, AT(end), "SQ", .help = "the last square",
     .if_repeated = "a tour has one last square"},
    {"prefix", OPTION_TEXT, AT(prefix), "'SQ SQ ...'", .help = "the opening moves",
     .if_repeated = "write all its squares in one list, as in --prefix 'a1 b3'"},
    {"remove", OPTION_LIST, AT(remove), "'SQ SQ ...'",
     .help = "holes in the board; may be repeated"},
    {"require", OPTION_LIST, AT(require), "'SQ SQ'",
     .help = "a move that every tour makes, in either direction; more squares are a chain of "
             "moves; may be repeated"},
    {"forbid", OPTION_LIST, AT(forbid), "'SQ SQ'", .help = "likewise a move that no tour makes"},
    {"board", OPTION_PATH, AT(board), "FILE",
     .help = "a drawn board in place of a size: . for a square and # for a hole, or 1 and 0",
     .if_repeated = ONE_FILE},
    {"holes", OPTION_TEXT, AT(holes), "SIGNS",
     .help = "the characters that stand for holes in a file that uses others than #, or none; in a "
             "puzzle, every other cell without a number is then an unknown step",
     .if_repeated = "write all the signs in one word, as in --holes 'x-'"},
    {"leaper", OPTION_TEXT, AT(leaper), "A,B",
     .help =
         "another piece: its two steps, or knight (1,2, the default), camel, zebra, giraffe, "
         "wazir, fers, king or fiveleaper; several kinds of move are joined by +, as in 0,3+2,2",
     .if_repeated =
         "for a piece with both kinds of move, join them with +, as in --leaper knight+camel"},
    {"wrap", OPTION_CHOICE, AT(wrap), "EDGES",
     "join the left and right edges (cols), the top and bottom (rows), both for a torus, or none",
     .choices = ktour_wrap_names, .if_repeated = "for a torus, write --wrap both"},
    {"graph", OPTION_PATH, AT(graph), "FILE",
     .help =
         "any graph in place of a size: an edge list, adjacency lists, a matrix, graph6, DIMACS or "
         "TSPLIB; squares then go by the vertices' names",
     .if_repeated = ONE_FILE},
    {"graph-format", OPTION_CHOICE, AT(graph_format), "F",
     "where the file leaves a doubt: edges (every line is one), headed-edges (the first is not), "
     "adjacency, matrix, graph6 (and sparse6), dimacs or tsplib",
     .choices = ktour_graph_format_names, .if_repeated = "a file has one format"},
    {"symmetry", OPTION_CHOICE, AT(symmetry), "S",
     "only the tours whose moves S maps onto themselves: half-turn, quarter-turn, flip-rows (top "
     "and bottom), flip-cols, diagonal (through the top-left), antidiagonal, or none",
     .choices = symmetry_names,
     .if_repeated =
         "give one; with it, count --by-symmetry has a row for the tours that have both"},
    {"clues", OPTION_PATH, AT(clues), "FILE",
     .help = "a puzzle in place of a size: a grid with some step numbers from 1, . for the others "
             "and # for a hole",
     .if_repeated = ONE_FILE},
    {0},
};

static ktour_status read_square(const Argument *argument, const Board *board, Square *square,
                                Error *error)
{
    *square = NO_SQUARE;
    if (!argument->given)
        return KTOUR_OK;
    return about("--", argument->name, ktour_parse_square(board, argument->text, square, error),
                 error);
}

ktour_status read_holes(const Argument *remove, Board *board, Error *error)
{
    if (!remove->given)
        return KTOUR_OK;
    Square *holes;
    uint32_t count;
    TRY(about("--", remove->name,
              ktour_parse_squares(board, remove->text, SQUARE_SET, &holes, &count, error), error));
    ktour_status status = KTOUR_OK;
    for (uint32_t i = 0; i < count && status == KTOUR_OK; i++)
        status = ktour_board_remove(board, holes[i], error);
    free(holes);
    return status;
}

static ktour_status read_chain(const char *text, MoveRule rule, Board *board, Error *error)
{
    Square *squares;
    uint32_t count;
    TRY(ktour_parse_squares(board, text, SQUARE_CHAIN, &squares, &count, error));
    ktour_status status = KTOUR_OK;
    for (uint32_t i = 1; i < count && status == KTOUR_OK; i++)
        status = ktour_board_mark(board, squares[i - 1], squares[i], rule, error);
    free(squares);
    return status;
}

/* Each line is a chain. */
static ktour_status read_marks(const Argument *chains, MoveRule rule, Board *board, Error *error)
{
    for (const char *line = chains->text; line; line = line[0] ? line + 1 : NULL) {
        char *chain = strndup(line, strcspn(line, "\n"));
        const ktour_status status =
            chain ? read_chain(chain, rule, board, error) : OUT_OF_MEMORY(error);
        free(chain);
        TRY(about("--", chains->name, status, error));
        line += strcspn(line, "\n");
    }
    return KTOUR_OK;
}

static ktour_status read_prefix(const Argument *prefix, Problem *problem, Error *error)
{
    Square *squares;
    uint32_t count;
    TRY(about(
        "--", prefix->name,
        ktour_parse_squares(&problem->board, prefix->text, SQUARE_PATH, &squares, &count, error),
        error));
    const ktour_status status = count ? ktour_problem_set_prefix(problem, squares, count, error)
                                      : FAIL(error, KTOUR_BAD_INPUT, "--prefix names no square");
    free(squares);
    return status;
}

static ktour_status read_fixed_squares(const ProblemArguments *arguments, Problem *problem,
                                       Error *error)
{
    const Board *board = &problem->board;
    Square start, end;
    TRY(read_square(&arguments->start, board, &start, error));
    TRY(read_square(&arguments->end, board, &end, error));
    if (arguments->prefix.given)
        TRY(read_prefix(&arguments->prefix, problem, error));
    else if (start != NO_SQUARE)
        TRY(ktour_problem_set_prefix(problem, &start, 1, error));
    if (start != NO_SQUARE && start != problem_start(problem))
        return FAIL(error, KTOUR_BAD_INPUT, "--start is %s, but --prefix starts on %s",
                    ktour_square_name(board, start).text,
                    ktour_square_name(board, problem_start(problem)).text);
    return ktour_problem_set_end(problem, end, error);
}

ktour_status read_movement(const ProblemArguments *arguments, Movement *movement, Error *error)
{
    const Wrap wrap = (Wrap)number_or(&arguments->wrap, movement->wrap);
    if (arguments->leaper.given)
        TRY(ktour_parse_piece(arguments->leaper.text, movement, error));
    movement->wrap = wrap;
    return KTOUR_OK;
}

ktour_status read_hole_signs(const ProblemArguments *arguments, const char **signs, Error *error)
{
    *signs = arguments->holes.text;
    for (const char *at = *signs; at && *at; at++)
        if (is_letter(at[0]) && is_digit(at[1]) && at[1] != '0')
            return FAIL(error, KTOUR_BAD_INPUT,
                        "--holes takes the signs that a file draws holes with; to make holes of "
                        "squares, use --remove");
    return KTOUR_OK;
}

ktour_status read_grid_file(const ProblemArguments *arguments, ClueGrid *grid, Error *error)
{
    const Argument *clues = &arguments->clues;
    const char *path = clues->given ? clues->text : arguments->board.text, *signs;
    Board *board = &grid->board;
    Movement movement = {{KNIGHT}, WRAP_NONE};
    FILE *stream;
    *grid = (ClueGrid){0};
    TRY(refuse_both(clues, &arguments->board, error));
    TRY(refuse_both(clues, &arguments->graph, error));
    TRY(read_hole_signs(arguments, &signs, error));
    TRY(clues->given ? read_movement(arguments, &movement, error) : KTOUR_OK);
    TRY(open_input(path, &stream, error));
    const ktour_status status = clues->given
                                    ? ktour_read_clues(stream, signs, &movement, grid, error)
                                    : ktour_read_drawing(stream, signs, board, error);
    close_input(stream);
    TRY(about_input(path, status, error));
    const Text steps = ktour_text("%s clue%s, ", grouped(grid->count).text, plural(grid->count));
    say("%.150s: %s%s square%s and %s hole%s on %" PRIu32 "x%" PRIu32, input_name(path),
        clues->given ? steps.text : "", grouped(board_squares(board)).text,
        plural(board_squares(board)), grouped(board->hole_count).text, plural(board->hole_count),
        board->rows, board->cols);
    return KTOUR_OK;
}

static ktour_status refuse_beside_graph(const ProblemArguments *arguments, Error *error)
{
    const Argument *const others[] = {&arguments->board, &arguments->holes, &arguments->leaper,
                                      &arguments->wrap, &arguments->clues};
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        TRY(refuse_both(&arguments->graph, others[i], error));
    return KTOUR_OK;
}

static ktour_status read_graph_file(const ProblemArguments *arguments, Board *board, Error *error)
{
    const char *path = arguments->graph.text;
    FILE *stream;
    TRY(refuse_beside_graph(arguments, error));
    TRY(open_input(path, &stream, error));
    GraphFile file;
    const ktour_status status = ktour_read_graph(
        stream, (GraphFormat)number_or(&arguments->graph_format, GRAPH_ANY),
        arguments->room ? arguments->room : ktour_memory_available(), &file, error);
    *board = file.board;
    close_input(stream);
    TRY(about_input(path, status, error));
    say("%.150s: %s, read as %s and taken as undirected", input_name(path),
        ktour_board_name(board).text, ktour_graph_format_names[file.format]);
    if (file.remark)
        say("warning: %.150s: %s", input_name(path), file.remark);
    return KTOUR_OK;
}

ktour_status problem_on_grid(const ProblemArguments *arguments, const ClueGrid *grid,
                             Problem *problem, Error *error)
{
    *problem = (Problem){.end = NO_SQUARE};
    if (arguments->graph_format.given && !grid->board.graph)
        return FAIL(error, KTOUR_BAD_INPUT, "--graph-format goes with --graph");
    TRY(refuse_both(&arguments->open, &arguments->closed, error));
    TRY(refuse_both(&arguments->open, &arguments->strictly_open, error));
    TRY(refuse_both(&arguments->closed, &arguments->strictly_open, error));
    Board model = grid->board;
    TRY(read_movement(arguments, &model.movement, error));
    TRY(ktour_board_copy(&problem->board, &model, error));
    problem->kind = arguments->closed.given          ? TOUR_CLOSED
                    : arguments->strictly_open.given ? TOUR_STRICTLY_OPEN
                                                     : TOUR_OPEN;
    TRY(read_holes(&arguments->remove, &problem->board, error));
    problem->symmetry = ktour_subgroups[arguments->symmetry.number].first;
    TRY(read_marks(&arguments->require, MOVE_REQUIRED, &problem->board, error));
    TRY(read_marks(&arguments->forbid, MOVE_FORBIDDEN, &problem->board, error));
    TRY(ktour_mark_images(problem, error));
    TRY(read_fixed_squares(arguments, problem, error));
    return ktour_problem_set_clues(problem, grid->steps, error);
}

const Argument *board_file(const ProblemArguments *arguments)
{
    return arguments->graph.given   ? &arguments->graph
           : arguments->clues.given ? &arguments->clues
                                    : &arguments->board;
}

static ktour_status refuse_size(const ProblemArguments *arguments, Error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "--%s takes the place of a size: give only one",
                board_file(arguments)->name);
}

ktour_status problem_of_size(const void *context, uint64_t rows, uint64_t cols, Problem *problem,
                             Error *error)
{
    const ProblemArguments *arguments = context;
    *problem = (Problem){0};
    if (board_file(arguments)->given)
        return refuse_size(arguments, error);
    if (arguments->holes.given)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--holes names the signs for holes in a --board file; to make holes of "
                    "squares, use --remove");
    ClueGrid grid = {0};
    TRY(ktour_board_init(&grid.board, rows, cols, KNIGHT, error));
    return problem_on_grid(arguments, &grid, problem, error);
}

/* Hidato and Numbrix grids look just like a knight's. */
static void hint_at_piece(const Problem *problem)
{
    static const char *const pieces[] = {"wazir", "king"};
    Error reason;
    const bool clashes = ktour_rule_out_by_clues(problem, &reason) == KTOUR_NO;
    for (size_t i = 0; clashes && i < LENGTH_OF(pieces); i++) {
        Problem model = *problem, other = {0};
        model.board.marks = (Marks){0};
        const bool suits =
            ktour_parse_piece(pieces[i], &model.board.movement, &reason) == KTOUR_OK &&
            ktour_problem_copy(&other, &model, &reason) == KTOUR_OK &&
            ktour_rule_out_by_clues(&other, &reason) == KTOUR_OK;
        ktour_problem_free(&other);
        if (suits) {
            say("note: these clues clash for the %s, but not with --leaper %s",
                ktour_piece_name(&problem->board.movement).text, pieces[i]);
            return;
        }
    }
}

static ktour_status problem_of_file(const ProblemArguments *arguments, Problem *problem,
                                    Error *error)
{
    ClueGrid grid = {0};
    ktour_status status = arguments->graph.given && !arguments->clues.given
                              ? read_graph_file(arguments, &grid.board, error)
                              : read_grid_file(arguments, &grid, error);
    if (status == KTOUR_OK)
        status = problem_on_grid(arguments, &grid, problem, error);
    if (status == KTOUR_OK && arguments->clues.given)
        hint_at_piece(problem);
    ktour_clue_grid_free(&grid);
    return status;
}

ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          Error *error)
{
    *problem = (Problem){0};
    if (board_file(arguments)->given)
        return operands.count ? refuse_size(arguments, error)
                              : problem_of_file(arguments, problem, error);
    if (operands.count == 0)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the board is missing: give a size such as 6x6, --board FILE or --graph FILE");
    if (operands.count > 1)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "one board is expected, but '%.40s' follows '%.40s'; write a size as 5x6, and "
                    "put quotes around a list of squares",
                    operands.words[1], operands.words[0]);
    uint64_t rows, cols;
    TRY(ktour_parse_size(operands.words[0], &rows, &cols, error));
    return problem_of_size(arguments, rows, cols, problem, error);
}

static ktour_status read_recorded_problem(const char *ledger, Problem *problem, Error *error)
{
    FILE *stream;
    TRY(open_input(ledger, &stream, error));
    LedgerReader reader;
    Question question = {0};
    ktour_status status = ktour_ledger_reader_init(&reader, stream, ledger, error);
    if (status == KTOUR_OK)
        status = about_input(
            ledger,
            ktour_question_load(&question, json_object_get(reader.header.json, "problem"), error),
            error);
    *problem = question.problem;
    ktour_ledger_reader_free(&reader);
    close_input(stream);
    return status;
}

static bool states_nothing(const ProblemArguments *arguments)
{
    for (const Option *option = problem_options; option->name; option++)
        if (((const Argument *)((const char *)arguments + option->offset))->given)
            return false;
    return true;
}

static bool is_missing(const char *path)
{
    return strcmp(path, "-") != 0 && access(path, F_OK) != 0;
}

ktour_status read_problem_or_ledger(const ProblemArguments *arguments, Operands operands,
                                    const char *ledger, Problem *problem, Error *error)
{
    *problem = (Problem){0};
    if (!ledger || operands.count > 0 || arguments->board.given || arguments->clues.given ||
        access(ledger, F_OK) != 0 || (arguments->graph.given && !is_missing(arguments->graph.text)))
        return read_problem(arguments, operands, problem, error);
    if (states_nothing(arguments))
        return read_recorded_problem(ledger, problem, error);
    TRY(refuse_beside_graph(arguments, error));
    Problem recorded = {0};
    ktour_status status = read_recorded_problem(ledger, &recorded, error);
    if (status == KTOUR_OK && recorded.board.graph) {
        say("the graph is that of %.150s", ledger);
        ClueGrid grid = {.board = recorded.board};
        grid.board.hole_count = grid.board.marks.count = 0; /* the options make those again */
        status = problem_on_grid(arguments, &grid, problem, error);
    } else if (status == KTOUR_OK) {
        status = read_problem(arguments, operands, problem, error);
    }
    ktour_problem_free(&recorded);
    return status;
}
