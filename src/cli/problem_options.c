#include "cli/problem_options.h"

#include <stdlib.h>

#include "board/square_name.h"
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

ktour_status problem_of_size(const ProblemArguments *arguments, uint64_t rows, uint64_t cols,
                             Problem *problem, ktour_error *error)
{
    *problem = (Problem){0};
    TRY(refuse_both(&arguments->open, &arguments->closed, error));
    TRY(refuse_both(&arguments->open, &arguments->strictly_open, error));
    TRY(refuse_both(&arguments->closed, &arguments->strictly_open, error));
    Leaper leaper = KNIGHT;
    if (arguments->leaper.given)
        TRY(ktour_parse_leaper(arguments->leaper.text, &leaper, error));
    TRY(ktour_problem_init(problem, rows, cols, leaper, error));
    problem->kind = arguments->closed.given          ? TOUR_CLOSED
                    : arguments->strictly_open.given ? TOUR_STRICTLY_OPEN
                                                     : TOUR_OPEN;
    TRY(read_holes(&arguments->remove, &problem->board, error));
    return read_fixed_squares(arguments, problem, error);
}

ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          ktour_error *error)
{
    *problem = (Problem){0};
    if (operands.count == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "the board is missing: give a size such as 6x6");
    if (operands.count > 1)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "one board is expected, but '%.40s' follows '%.40s'; write a size as 5x6, and "
                    "put quotes around a list of squares",
                    operands.words[1], operands.words[0]);
    uint64_t rows, cols;
    TRY(ktour_parse_size(operands.words[0], &rows, &cols, error));
    return problem_of_size(arguments, rows, cols, problem, error);
}
