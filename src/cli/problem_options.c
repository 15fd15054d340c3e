#include "cli/problem_options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "board/square_name.h"
#include "cli/input.h"
#include "cli/message.h"
#include "count/ledger_reader.h"
#include "count/saved_plan.h"
#include "notation/characters.h"
#include "notation/drawing.h"
#include "notation/graph_file.h"
#include "notation/spell.h"
#include "notation/words.h"

#define AT(field) offsetof(ProblemArguments, field)

/* In the order of ktour_subgroups. */
static const char *const symmetry_names[] = {"none",      "half-turn", "quarter-turn", "flip-rows",
                                             "flip-cols", "diagonal",  "antidiagonal", NULL};

const Option problem_options[] = {
    {"open", OPTION_FLAG, AT(open),
     .help = "every path through all squares, wherever it ends (default)"},
    {"closed", OPTION_FLAG, AT(closed), .help = "the last square is a move from the first"},
    {"strictly-open", OPTION_FLAG, AT(strictly_open), .help = "the paths that are not closed"},
    {"start", OPTION_TEXT, AT(start), "SQ",
     .help = "the first square: a1 is the bottom-left; or ROW,COL from 0 at the top-left"},
    {"end", OPTION_TEXT, AT(end), "SQ", .help = "the last square"},
    {"prefix", OPTION_TEXT, AT(prefix), "'SQ SQ ...'", .help = "the opening moves"},
    {"remove", OPTION_LIST, AT(remove), "'SQ SQ ...'",
     .help = "holes in the board; may be repeated"},
    {"board", OPTION_PATH, AT(board), "FILE",
     .help = "a drawn board in place of a size: . for a square and # for a hole, or 1 and 0"},
    {"holes", OPTION_TEXT, AT(holes), "SIGNS",
     .help = "the characters that stand for holes in a file that uses others; or none, where every "
             "cell of a grid without a step is a square not yet visited"},
    {"leaper", OPTION_TEXT, AT(leaper), "A,B",
     .help =
         "another piece: its two steps, or knight (1,2, the default), camel, zebra, giraffe, "
         "wazir, fers, king or fiveleaper; several kinds of move are joined by +, as in 0,3+2,2"},
    {"wrap", OPTION_CHOICE, AT(wrap), "EDGES",
     "join the left and right edges (cols), the top and bottom (rows), both for a torus, or none",
     .choices = ktour_wrap_names},
    {"graph", OPTION_PATH, AT(graph), "FILE",
     .help = "any graph in place of a size: DIMACS, TSPLIB HCP, or two names of vertices a line; "
             "squares then go by those names"},
    {"symmetry", OPTION_CHOICE, AT(symmetry), "S",
     "only the tours whose moves S maps onto themselves: half-turn, quarter-turn, flip-rows (top "
     "and bottom), flip-cols, diagonal (through the top-left), antidiagonal, or none",
     .choices = symmetry_names},
    {"clues", OPTION_PATH, AT(clues), "FILE",
     .help = "a puzzle in place of a size: a grid with some step numbers from 1, . for the others "
             "and # for a hole"},
    {0},
};

/* Says which option a message is about. */
static ktour_status about(const Argument *argument, ktour_status status, ktour_error *error)
{
    if (status == KTOUR_BAD_INPUT)
        ktour_explain(error, "--%s: %s", argument->name, error->message);
    return status;
}

static ktour_status read_square(const Argument *argument, const Board *board, Square *square,
                                ktour_error *error)
{
    *square = NO_SQUARE;
    if (!argument->given)
        return KTOUR_OK;
    return about(argument, ktour_parse_square(board, argument->text, square, error), error);
}

static ktour_status read_holes(const Argument *remove, Board *board, ktour_error *error)
{
    if (!remove->given)
        return KTOUR_OK;
    Square *holes;
    uint32_t count;
    TRY(about(remove, ktour_parse_squares(board, remove->text, &holes, &count, error), error));
    ktour_status status = KTOUR_OK;
    for (uint32_t i = 0; i < count && status == KTOUR_OK; i++)
        status = ktour_board_remove(board, holes[i], error);
    free(holes);
    return status;
}

static ktour_status read_prefix(const Argument *prefix, Problem *problem, ktour_error *error)
{
    Square *squares;
    uint32_t count;
    TRY(about(prefix, ktour_parse_squares(&problem->board, prefix->text, &squares, &count, error),
              error));
    const ktour_status status = count ? ktour_problem_set_prefix(problem, squares, count, error)
                                      : FAIL(error, KTOUR_BAD_INPUT, "--prefix names no square");
    free(squares);
    return status;
}

static ktour_status read_fixed_squares(const ProblemArguments *arguments, Problem *problem,
                                       ktour_error *error)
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

ktour_status read_movement(const ProblemArguments *arguments, Movement *movement,
                           ktour_error *error)
{
    const Wrap wrap = (Wrap)number_or(&arguments->wrap, movement->wrap);
    if (arguments->leaper.given)
        TRY(ktour_parse_piece(arguments->leaper.text, movement, error));
    movement->wrap = wrap;
    return KTOUR_OK;
}

/* Once, although a range states a problem for each of its boards. */
static void warn_of_repeated_leaper(const Argument *leaper)
{
    static bool has_warned;
    if (leaper->replaced && !has_warned)
        say("warning: only the last --leaper counts; for a piece with both kinds of move, write "
            "--leaper %.40s+%.40s",
            leaper->replaced, leaper->text);
    has_warned = true;
}

ktour_status read_hole_signs(const ProblemArguments *arguments, const char **signs,
                             ktour_error *error)
{
    *signs = arguments->holes.text;
    for (const char *at = *signs; at && *at; at++)
        if (is_letter(at[0]) && is_digit(at[1]) && at[1] != '0')
            return FAIL(error, KTOUR_BAD_INPUT,
                        "--holes takes the signs that a file draws holes with; to make holes of "
                        "squares, use --remove");
    return KTOUR_OK;
}

ktour_status read_drawn_board(const ProblemArguments *arguments, Board *board, ktour_error *error)
{
    const char *path = arguments->board.text, *signs;
    FILE *stream;
    *board = (Board){0};
    TRY(read_hole_signs(arguments, &signs, error));
    TRY(open_input(path, &stream, error));
    const ktour_status status = ktour_read_drawing(stream, signs, board, error);
    close_input(stream);
    TRY(about_input(path, status, error));
    say("%.150s: %s square%s and %s hole%s on %" PRIu32 "x%" PRIu32, input_name(path),
        grouped(board_squares(board)).text, plural(board_squares(board)),
        grouped(board->hole_count).text, plural(board->hole_count), board->rows, board->cols);
    return KTOUR_OK;
}

ktour_status read_clue_grid(const ProblemArguments *arguments, ClueGrid *grid, ktour_error *error)
{
    const char *signs;
    Movement movement = {{KNIGHT}, WRAP_NONE};
    *grid = (ClueGrid){0};
    TRY(refuse_both(&arguments->clues, &arguments->board, error));
    TRY(refuse_both(&arguments->clues, &arguments->graph, error));
    TRY(read_hole_signs(arguments, &signs, error));
    TRY(read_movement(arguments, &movement, error));
    return read_clue_file(arguments->clues.text, signs, &movement, grid, error);
}

static ktour_status refuse_beside_graph(const ProblemArguments *arguments, ktour_error *error)
{
    const Argument *const others[] = {&arguments->board, &arguments->holes, &arguments->leaper,
                                      &arguments->wrap, &arguments->clues};
    for (size_t i = 0; i < LENGTH_OF(others); i++)
        TRY(refuse_both(&arguments->graph, others[i], error));
    return KTOUR_OK;
}

static ktour_status read_graph_file(const ProblemArguments *arguments, Board *board,
                                    ktour_error *error)
{
    const char *path = arguments->graph.text;
    FILE *stream;
    *board = (Board){0};
    TRY(refuse_beside_graph(arguments, error));
    TRY(open_input(path, &stream, error));
    const ktour_status status = ktour_read_graph(stream, board, error);
    close_input(stream);
    TRY(about_input(path, status, error));
    say("%.150s: %s", input_name(path), ktour_board_name(board).message);
    return KTOUR_OK;
}

static ktour_status problem_on_board(const ProblemArguments *arguments, const Board *board,
                                     Problem *problem, ktour_error *error)
{
    *problem = (Problem){.end = NO_SQUARE};
    TRY(refuse_both(&arguments->open, &arguments->closed, error));
    TRY(refuse_both(&arguments->open, &arguments->strictly_open, error));
    TRY(refuse_both(&arguments->closed, &arguments->strictly_open, error));
    Board model = *board;
    TRY(read_movement(arguments, &model.movement, error));
    warn_of_repeated_leaper(&arguments->leaper);
    TRY(ktour_board_copy(&problem->board, &model, error));
    problem->kind = arguments->closed.given          ? TOUR_CLOSED
                    : arguments->strictly_open.given ? TOUR_STRICTLY_OPEN
                                                     : TOUR_OPEN;
    TRY(read_holes(&arguments->remove, &problem->board, error));
    problem->symmetry = ktour_subgroups[arguments->symmetry.number].first;
    TRY(ktour_symmetry_check(problem, error));
    return read_fixed_squares(arguments, problem, error);
}

ktour_status problem_on_grid(const ProblemArguments *arguments, const ClueGrid *grid,
                             Problem *problem, ktour_error *error)
{
    TRY(problem_on_board(arguments, &grid->board, problem, error));
    return ktour_problem_set_clues(problem, grid->steps, error);
}

static bool has_board_file(const ProblemArguments *arguments)
{
    return arguments->board.given || arguments->graph.given || arguments->clues.given;
}

static ktour_status refuse_size(const ProblemArguments *arguments, ktour_error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "--%s takes the place of a size: give only one",
                arguments->graph.given   ? "graph"
                : arguments->clues.given ? "clues"
                                         : "board");
}

ktour_status problem_of_size(const ProblemArguments *arguments, uint64_t rows, uint64_t cols,
                             Problem *problem, ktour_error *error)
{
    *problem = (Problem){0};
    if (has_board_file(arguments))
        return refuse_size(arguments, error);
    if (arguments->holes.given)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--holes names the signs for holes in a --board file; to make holes of "
                    "squares, use --remove");
    Board board;
    TRY(ktour_board_init(&board, rows, cols, KNIGHT, error));
    return problem_on_board(arguments, &board, problem, error);
}

static ktour_status problem_of_clues(const ProblemArguments *arguments, Problem *problem,
                                     ktour_error *error)
{
    ClueGrid grid;
    ktour_status status = read_clue_grid(arguments, &grid, error);
    if (status == KTOUR_OK)
        status = problem_on_grid(arguments, &grid, problem, error);
    ktour_clue_grid_free(&grid);
    return status;
}

static ktour_status problem_of_file(const ProblemArguments *arguments, Problem *problem,
                                    ktour_error *error)
{
    if (arguments->clues.given)
        return problem_of_clues(arguments, problem, error);
    Board board;
    ktour_status status = arguments->graph.given ? read_graph_file(arguments, &board, error)
                                                 : read_drawn_board(arguments, &board, error);
    if (status == KTOUR_OK)
        status = problem_on_board(arguments, &board, problem, error);
    ktour_board_free(&board);
    return status;
}

ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          ktour_error *error)
{
    *problem = (Problem){0};
    if (has_board_file(arguments))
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

static ktour_status read_recorded_problem(const char *ledger, Problem *problem, ktour_error *error)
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
                                    const char *ledger, Problem *problem, ktour_error *error)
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
    if (status == KTOUR_OK && recorded.board.graph && !arguments->leaper.given &&
        !arguments->wrap.given) {
        say("the graph is that of %.150s", ledger);
        recorded.board.hole_count = 0; /* the options make those again */
        status = problem_on_board(arguments, &recorded.board, problem, error);
    } else if (status == KTOUR_OK) {
        status = read_problem(arguments, operands, problem, error);
    }
    ktour_problem_free(&recorded);
    return status;
}
