#include <inttypes.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/problem_options.h"
#include "cli/streams.h"
#include "cli/tour_options.h"
#include "find/find.h"
#include "solver/steps.h"

typedef struct {
    ProblemArguments problem;
    Argument seed, keep, time_limit, key, output;
    TourArguments tour;
} PuzzleArguments;

#define AT(field) offsetof(PuzzleArguments, field)

static const char *const format_names[] = {"grid", "svg", NULL};

static const Option puzzle_options[] = {
    {"seed", OPTION_NUMBER, AT(seed), "N",
     "to make the same puzzle again; default: another each time", .most = UINT64_MAX - 1},
    {"keep", OPTION_NUMBER, AT(keep), "N",
     "an easier puzzle, with N clues in all; default: none that it can do without",
     .most = MAX_PUZZLE_SQUARES},
    {"time-limit", OPTION_SECONDS, AT(time_limit), "T",
     .help = "give up by then, with status 3 (default 1 minute)"},
    {"key", OPTION_PATH, AT(key), "FILE",
     .help = "the answer, with a * after each clue; or in FILE.svg, with the clues shaded"},
    {"format", OPTION_CHOICE, AT(tour.format), "F",
     "grid (the default), or svg for a worksheet, which -o FILE.svg implies",
     .choices = format_names},
    {"plain", OPTION_FLAG, AT(tour.plain), .help = "draw in black and white, for printing"},
    {0},
};

/* The worksheet, or with a tour its key. */
static ktour_status write_page(Output *output, const Argument *name, bool is_picture,
                               TourStyle style, const Square *tour, Error *error)
{
    const Board *board = &style.puzzle->board;
    style.format = is_picture ? FORMAT_SVG : FORMAT_GRID;
    style.commas = has_extension(name, "csv");
    return ktour_write_tour(output->stream, board, tour, tour ? board_squares(board) : 0, &style,
                            error);
}

static ktour_status make_puzzle(const PuzzleArguments *arguments, const Problem *problem,
                                Found *found, uint32_t *steps, Output *sheet, Output *key,
                                Error *error)
{
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.seeded = true;
    options.seconds = arguments->time_limit.given ? arguments->time_limit.seconds : MINUTE;
    TRY(read_seed(&arguments->seed, &options.seed, error));
    const ktour_status status =
        ktour_make_puzzle(problem, &options, (uint32_t)arguments->keep.number, found, steps, error);
    if (status == KTOUR_NO)
        return FAIL(error, status, "no tour: %s", error->message);
    if (status == KTOUR_UNDECIDED)
        return FAIL(error, status, "%s; try a longer --time-limit, or more clues with --keep",
                    error->message);
    TRY(status);
    TRY(open_output(sheet, arguments->output.text, error));
    TRY(arguments->key.given ? open_output(key, arguments->key.text, error) : KTOUR_OK);
    uint32_t clues = 0;
    for (Square square = 0; square < board_area(&problem->board); square++)
        clues += steps[square] > 0;
    if (arguments->keep.given && clues > arguments->keep.number)
        say("note: this puzzle cannot do with fewer than its %" PRIu32 " clues", clues);
    const TourStyle style = {
        .first = 1, .plain = arguments->tour.plain.given, .clues = steps, .puzzle = problem};
    TRY(write_page(sheet, &arguments->output,
                   number_or(&arguments->tour.format, has_extension(&arguments->output, "svg")),
                   style, NULL, error));
    return arguments->key.given
               ? write_page(key, &arguments->key, has_extension(&arguments->key, "svg"), style,
                            found->path, error)
               : KTOUR_OK;
}

static ktour_status run_puzzle(const void *untyped, Operands operands, Error *error)
{
    const PuzzleArguments *arguments = untyped;
    const Argument *key = &arguments->key;
    TRY(refuse_foreign_format(&arguments->tour, &arguments->output, error));
    TRY(refuse_foreign_format(&(TourArguments){0}, key, error));
    const Argument *const others[] = {&arguments->problem.board, &arguments->problem.clues};
    for (size_t i = 0; key->given && i < LENGTH_OF(others); i++)
        if (others[i]->given && would_replace(key->text, others[i]->text))
            return FAIL(error, KTOUR_BAD_INPUT, "--key and --%s name the same file",
                        others[i]->name);
    Problem problem;
    Found found = {0};
    Output sheet = {0}, answer = {0};
    ktour_status status = read_problem(&arguments->problem, operands, &problem, error);
    uint32_t *steps = calloc(board_area(&problem.board) + (size_t)1, sizeof *steps);
    if (status == KTOUR_OK)
        status = steps ? make_puzzle(arguments, &problem, &found, steps, &sheet, &answer, error)
                       : OUT_OF_MEMORY(error);
    status = answer.stream ? finish_output(&answer, status, error) : status;
    status = sheet.stream ? finish_output(&sheet, status, error) : status;
    free(steps);
    ktour_found_free(&found);
    ktour_problem_free(&problem);
    return status;
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, AT(problem)},
    {"The puzzle", puzzle_options, 0},
    {NULL, output_options, AT(output)},
    {0},
};

static const Example examples[] = {
    {"puzzle 8x8 --seed 1", "a knight's puzzle, which `find --clues` solves"},
    {"puzzle 7 --leaper king -o sheet.svg --key key.svg", "a Hidato to print, and its answer"},
    {"puzzle 9 --leaper wazir --keep 30", "an easy Numbrix"},
    {0},
};

const Command puzzle_command = {
    .name = "puzzle",
    .operands = "BOARD",
    .summary = "a grid of clues with exactly one solution",
    .description = "Takes a random tour of BOARD, and prints as few of its step numbers as leave "
                   "no other tour. Solve it with the same piece, kind of tour, symmetry and moves.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(PuzzleArguments),
    .run = run_puzzle,
};
