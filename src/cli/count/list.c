#include "list/list.h"

#include <errno.h>

#include "cli/command.h"
#include "cli/count/report.h"
#include "cli/output.h"
#include "cli/problem_options.h"
#include "cli/stop.h"
#include "cli/streams.h"
#include "cli/tour_options.h"
#include "write/write.h"

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    TourArguments tour;
    Argument limit, time_limit, random, seed;
    Argument output;
    EngineArguments engine;
} ListArguments;

#define AT(field) offsetof(ListArguments, field)

/* In the order of TourFormat. */
static const char *const format_names[] = {"grid", "moves", "coords", "json", "svg", NULL};

static const Option list_options[] = {
    {"format", OPTION_CHOICE, AT(tour.format), "F",
     "moves (a1 b3 ...; the default), coords, grid, json (one object a line), or svg (a sheet of "
     "pictures); -o FILE.json and -o FILE.svg "
     "imply theirs, and -o FILE.csv commas",
     .choices = format_names},
    {"first", OPTION_NUMBER, AT(tour.first), "0|1",
     "the number of the first step in a grid (default 1)", .least = 0, .most = 1},
    {"limit", OPTION_NUMBER, AT(limit), "N", "stop after N tours", .least = 0, .most = INT64_MAX},
    {"random", OPTION_NUMBER, AT(random), "N",
     "N tours drawn from the list, uniformly and independently, even where it is too long to print",
     .least = 0, .most = INT64_MAX},
    {"seed", OPTION_NUMBER, AT(seed), "S", "to repeat a draw; default: another each time",
     .most = UINT64_MAX - 1},
    {"time-limit", OPTION_SECONDS, AT(time_limit), "T", .help = "stop by then, with status 75"},
    {0},
};

typedef struct {
    Batch *batch;
    FILE *out;
    const Board *board;
    TourStyle style;
    Sheet sheet;
    ktour_status status; /* of the sheet */
    Error error;
    int cause; /* of a failed write: errno belongs to whichever thread made it */
} Printer;

static char *encode(const Square *tour, char *out, void *context)
{
    const Printer *printer = context;
    return ktour_batch_write(printer->batch, tour, out);
}

static bool deliver(const char *bytes, size_t size, void *context)
{
    Printer *printer = context;
    if (fwrite(bytes, 1, size, printer->out) == size && fflush(printer->out) == 0)
        return true;
    printer->cause = errno;
    return false;
}

static bool add_to_sheet(const char *bytes, size_t size, void *context)
{
    Printer *printer = context;
    for (size_t at = 0; at < size && printer->status == KTOUR_OK;
         at += bytes_of_tour(printer->board))
        printer->status =
            ktour_sheet_add(&printer->sheet, printer->board, (const void *)(bytes + at),
                            board_squares(printer->board), printer->style, &printer->error);
    return printer->status == KTOUR_OK;
}

static TourStyle list_style(const ListArguments *arguments, FILE *out)
{
    const Argument *output = &arguments->output;
    TourStyle style = tour_style(&arguments->tour, output, out);
    style.labels = false;
    if (!arguments->tour.format.given && style.format == FORMAT_GRID) {
        warn_of_text_in(output);
        style.format = has_extension(output, "jsonl") ? FORMAT_JSON : FORMAT_MOVES;
    }
    return style;
}

static ktour_status print_tours(const ListArguments *arguments, const Problem *problem,
                                Convention convention, Printer *printer, Error *error)
{
    Settings settings;
    TRY(read_engine_settings(&arguments->engine, ALONE, &settings, error));
    TRY(fit_style(&arguments->tour, &problem->board, &printer->style, error));
    if (arguments->seed.given && !arguments->random.given)
        return FAIL(error, KTOUR_BAD_INPUT, "--seed goes with --random");
    TRY(ktour_list_check(problem, convention, arguments->random.given, error));
    TourOutlet outlet = {bytes_of_tour(&problem->board), NULL, add_to_sheet, printer};
    if (printer->style.format != FORMAT_SVG) {
        TRY(ktour_batch_new(&problem->board, &printer->style, &printer->batch, error));
        outlet = (TourOutlet){ktour_batch_tour_bytes(printer->batch), encode, deliver, printer};
    }
    const uint64_t limit = number_or(&arguments->limit, NO_LIMIT), draws = arguments->random.number;
    if (!arguments->random.given)
        return ktour_list_tours(problem, convention, limit, &settings.resources, &outlet, error);
    uint64_t seed;
    TRY(read_seed(&arguments->seed, &seed, error));
    return ktour_draw_tours(problem, convention, MIN(draws, limit), seed, &settings.resources,
                            &outlet, error);
}

static ktour_status list(const ListArguments *arguments, const Problem *problem, Error *error)
{
    Convention convention;
    TRY(read_convention(&arguments->convention, usual_convention(problem), &convention, error));
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    /* Into a pipe, a signal must stay able to end a write that waits. */
    if (output.draft.file)
        stop_on_signals();
    Printer printer = {.out = output.stream,
                       .board = &problem->board,
                       .style = list_style(arguments, output.stream)};
    ktour_status status = print_tours(arguments, problem, convention, &printer, error);
    if (printer.status != KTOUR_OK)
        status = FAIL(error, printer.status, "%s; --limit N gives fewer", printer.error.message);
    if (printer.style.format == FORMAT_SVG)
        status = ktour_sheet_finish(&printer.sheet, output.stream, status, error);
    if (status == KTOUR_NO) {
        say("no tour: %s", error->message);
        status = KTOUR_OK;
    }
    ktour_batch_free(printer.batch);
    errno = printer.cause;
    return status == KTOUR_INCOMPLETE ? close_partial_output(&output, status, error)
                                      : finish_output(&output, status, error);
}

static ktour_status run_list(const void *untyped, Operands operands, Error *error)
{
    const ListArguments *arguments = untyped;
    Problem problem = {0};
    TRY(begin_reading(&arguments->time_limit, error));
    ProblemArguments stated = arguments->problem;
    stated.room = room_under(arguments->engine.memory.number);
    ktour_status status = read_problem(&stated, operands, &problem, error);
    end_reading();
    if (status == KTOUR_OK)
        status = list(arguments, &problem, error);
    ktour_problem_free(&problem);
    return status;
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, AT(problem)},
    {"What counts as one tour", convention_options, AT(convention)},
    {"Output", list_options, 0},
    {NULL, picture_options, AT(tour)},
    {NULL, output_options, AT(output)},
    {"The machine", machine_options, AT(engine)},
    {0},
};

static const Example examples[] = {
    {"list 5x5 --start a1", "the tours from a corner, one a line"},
    {"list 5x6 --closed --classes --format grid", "the closed tours that differ in shape"},
    {"list 6x6 --closed --classes --symmetry quarter-turn --style lines -o five.svg",
     "a sheet of their patterns"},
    {"list 8x8 --limit 5", "a few of very many"},
    {"list 7x7 --random 1000 --seed 1", "a fair sample of them"},
    {0},
};

const Command list_command = {
    .name = "list",
    .operands = "BOARD",
    .summary = "every tour, streamed",
    .description = "Prints the tours of BOARD: as many as `count -q` gives for the same options, "
                   "and in the same order on any number of threads.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(ListArguments),
    .run = run_list,
};
