#include <inttypes.h>

#include "cli/check/input_tours.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/streams.h"
#include "cli/tour_options.h"

typedef struct {
    InputArguments input;
    TourArguments style;
    Argument output;
} ShowArguments;

typedef struct {
    TourInput input;
    JudgedTour tour, next;
    Sheet sheet;
    bool may_renumber;
    uint64_t invalid;
    Text first_fault;
} Showing;

/* A grid with gaps in its numbers, and a number on half of its squares at most, was never meant as
 * a tour. */
static bool is_puzzle(const Reading *reading, TourFormat format)
{
    uint32_t given = 0;
    for (Square square = 0; reading->clues && square < board_area(&reading->board); square++)
        given += reading->clues[square] > 0;
    return given > 0 && reading->first == 1 && 2 * given <= board_squares(&reading->board) &&
           (format == FORMAT_GRID || format == FORMAT_SVG);
}

static ktour_status write_puzzle(FILE *out, const Problem *puzzle, const uint32_t *clues,
                                 TourStyle style, Error *error)
{
    if (style.format != FORMAT_GRID && style.format != FORMAT_SVG && style.format != FORMAT_NONE)
        return FAIL(error, KTOUR_BAD_INPUT, "clues can be shown as a grid or in svg, but not in %s",
                    ktour_format_names[style.format]);
    TRY(ktour_check_clues(&puzzle->board, clues, error));
    style.clues = clues;
    style.puzzle = puzzle;
    return ktour_write_tour(out, &puzzle->board, NULL, 0, &style, error);
}

static ktour_status show_one(Showing *showing, bool is_alone, FILE *out, TourStyle style,
                             Error *error)
{
    const Reading *reading = &showing->tour.reading;
    const Board *board = &showing->tour.problem.board;
    if (is_alone && is_puzzle(reading, style.format))
        return about_input(showing->input.path,
                           write_puzzle(out, &showing->tour.problem, reading->clues, style, error),
                           error);
    if (reading->flawed && showing->invalid++ == 0) {
        const Text place = ktour_text("tour %" PRIu64 ", line %" PRIu64 ": ", showing->tour.number,
                                      reading->first_line);
        showing->first_fault =
            ktour_text("invalid: %s%s", is_alone ? "" : place.text, reading->flaw.reason.message);
    }
    style.flaw = reading->flawed ? &reading->flaw : NULL;
    style.clues = reading->clues;
    if (style.clues || (style.flaw && style.format == FORMAT_SVG && showing->may_renumber))
        style.first = first_step(reading); /* as in the clues and the caption */
    if (!is_alone && style.format == FORMAT_SVG)
        return ktour_sheet_add(&showing->sheet, board, reading->path, reading->length, style,
                               error);
    TRY(ktour_write_tour(out, board, reading->path, reading->length, &style, error));
    if (!is_alone && (style.format == FORMAT_GRID || style.format == FORMAT_COORDS))
        fputc('\n', out);
    return KTOUR_OK;
}

/* Reads one tour ahead, to know whether there are several. */
static ktour_status show_all(Showing *showing, FILE *out, TourStyle style, Error *error)
{
    const JudgedTour *tour = &showing->tour;
    TRY(next_tour(&showing->input, &showing->tour, error));
    for (bool is_first = true; tour->number && !ferror(out); is_first = false) {
        TRY(next_tour(&showing->input, &showing->next, error));
        const bool is_alone = is_first && !showing->next.number;
        TRY(show_one(showing, is_alone, out, style, error));
        const JudgedTour shown = showing->tour;
        showing->tour = showing->next;
        showing->next = shown;
    }
    return KTOUR_OK;
}

static ktour_status show_into(const ShowArguments *arguments, Showing *showing, Error *error)
{
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    TourStyle style = tour_style(&arguments->style, &arguments->output, output.stream);
    ktour_status status = fit_style(&arguments->style, &showing->input.stated.board, &style, error);
    const Problem *puzzle = &showing->tour.problem;
    if (status == KTOUR_OK)
        status = showing->input.path ? show_all(showing, output.stream, style, error)
                                     : write_puzzle(output.stream, puzzle,
                                                    showing->input.stated.steps, style, error);
    if (showing->sheet.pictures)
        status = ktour_sheet_finish(&showing->sheet, output.stream, status, error);
    TRY(finish_output(&output, status, error));
    if (showing->invalid > 1)
        ktour_append(&showing->first_fault, "; and %" PRIu64 " more", showing->invalid - 1);
    return showing->invalid ? FAIL(error, KTOUR_NO, "%s", showing->first_fault.text) : KTOUR_OK;
}

/* --clues without a file of tours shows the puzzle itself. */
static ktour_status open_source(const InputArguments *arguments, Operands operands,
                                Showing *showing, Error *error)
{
    TourInput *input = &showing->input;
    if (operands.count == 0 && arguments->conditions.clues.given) {
        TRY(read_grid_file(&arguments->conditions, &input->stated, error));
        TRY(refuse_both(&arguments->size, &arguments->conditions.clues, error));
        return problem_on_grid(&arguments->conditions, &input->stated, &showing->tour.problem,
                               error);
    }
    TRY(begin_input(input, arguments, operands, error));
    return open_tours(input, operands.count ? operands.words[0] : "-", error);
}

static ktour_status run_show(const void *untyped, Operands operands, Error *error)
{
    const ShowArguments *arguments = untyped;
    TRY(refuse_foreign_format(&arguments->style, &arguments->output, error));
    if (operands.count > 1)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "one file is expected, but '%.40s' follows '%.40s'; a board goes after --size",
                    operands.words[1], operands.words[0]);
    Showing showing = {.may_renumber = !arguments->style.first.given};
    ktour_status status = open_source(&arguments->input, operands, &showing, error);
    if (status == KTOUR_OK)
        status = show_into(arguments, &showing, error);
    free_tour(&showing.tour);
    free_tour(&showing.next);
    end_input(&showing.input);
    return status;
}

static const OptionGroup groups[] = {
    {"Output", tour_options, offsetof(ShowArguments, style)},
    {NULL, picture_options, offsetof(ShowArguments, style)},
    {NULL, output_options, offsetof(ShowArguments, output)},
    {"Reading", input_options, offsetof(ShowArguments, input)},
    {"Further conditions", problem_options, offsetof(ShowArguments, input.conditions)},
    {0},
};

static const Example examples[] = {
    {"show tour.txt -o tour.svg", "a picture of the tour, or of where it goes wrong"},
    {"show grid.csv --format moves", "the same tour as a1 b3 c5 ..."},
    {"show --clues puzzle.txt --plain -o sheet.svg", "a worksheet to print"},
    {"show tours.txt --tour 12", "one of many, as a grid"},
    {0},
};

const Command show_command = {
    .name = "show",
    .operands = "FILE",
    .summary = "the same tour in another notation, or as a picture",
    .description =
        "Reads FILE as `ktour check` does, and writes its tours as `ktour find` does. A "
        "faulty or unfinished tour is written as far as it can be, and its picture marks "
        "the place; the fault then goes to standard error, and the exit status is 1. A grid of "
        "clues is drawn with all its numbers; give it as FILE, or with --clues in place of FILE.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(ShowArguments),
    .operand_files = "tour",
    .run = run_show,
};
