#include "cli/problem_options.h"

#include <inttypes.h>
#include <stdlib.h>

#include "board/square_name.h"
#include "cli/input.h"
#include "cli/message.h"
#include "notation/characters.h"
#include "notation/drawing.h"
#include "notation/spell.h"
#include "notation/words.h"

#define AT(field) offsetof(ProblemArguments, field)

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
     .help = "the characters that stand for holes in a file that uses others"},
    {"leaper", OPTION_TEXT, AT(leaper), "A,B",
     .help = "another piece: its two steps, or knight (1,2, the default), camel, zebra, giraffe or "
             "wazir"},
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

ktour_status read_leaper(const ProblemArguments *arguments, Leaper *leaper, ktour_error *error)
{
    *leaper = KNIGHT;
    return arguments->leaper.given ? ktour_parse_leaper(arguments->leaper.text, leaper, error)
                                   : KTOUR_OK;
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

ktour_status problem_on_board(const ProblemArguments *arguments, const Board *board,
                              Problem *problem, ktour_error *error)
{
    *problem = (Problem){.end = NO_SQUARE};
    TRY(refuse_both(&arguments->open, &arguments->closed, error));
    TRY(refuse_both(&arguments->open, &arguments->strictly_open, error));
    TRY(refuse_both(&arguments->closed, &arguments->strictly_open, error));
    Board model = *board;
    if (arguments->leaper.given)
        TRY(read_leaper(arguments, &model.leaper, error));
    TRY(ktour_board_copy(&problem->board, &model, error));
    problem->kind = arguments->closed.given          ? TOUR_CLOSED
                    : arguments->strictly_open.given ? TOUR_STRICTLY_OPEN
                                                     : TOUR_OPEN;
    TRY(read_holes(&arguments->remove, &problem->board, error));
    return read_fixed_squares(arguments, problem, error);
}

static ktour_status refuse_size(ktour_error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "--board takes the place of a size: give only one");
}

ktour_status problem_of_size(const ProblemArguments *arguments, uint64_t rows, uint64_t cols,
                             Problem *problem, ktour_error *error)
{
    *problem = (Problem){0};
    if (arguments->board.given)
        return refuse_size(error);
    if (arguments->holes.given)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--holes names the signs for holes in a --board file; to make holes of "
                    "squares, use --remove");
    Board board;
    TRY(ktour_board_init(&board, rows, cols, KNIGHT, error));
    return problem_on_board(arguments, &board, problem, error);
}

static ktour_status problem_of_drawing(const ProblemArguments *arguments, Problem *problem,
                                       ktour_error *error)
{
    Board board;
    ktour_status status = read_drawn_board(arguments, &board, error);
    if (status == KTOUR_OK)
        status = problem_on_board(arguments, &board, problem, error);
    ktour_board_free(&board);
    return status;
}

ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          ktour_error *error)
{
    *problem = (Problem){0};
    if (arguments->board.given)
        return operands.count ? refuse_size(error) : problem_of_drawing(arguments, problem, error);
    if (operands.count == 0)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the board is missing: give a size such as 6x6, or --board FILE");
    if (operands.count > 1)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "one board is expected, but '%.40s' follows '%.40s'; write a size as 5x6, and "
                    "put quotes around a list of squares",
                    operands.words[1], operands.words[0]);
    uint64_t rows, cols;
    TRY(ktour_parse_size(operands.words[0], &rows, &cols, error));
    return problem_of_size(arguments, rows, cols, problem, error);
}
