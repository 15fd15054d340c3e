#include "count/draw.h"

#include <errno.h>
#include <sys/random.h>

#include "backtrack/bits.h"
#include "cli/commands.h"
#include "cli/count_options.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/problem_options.h"
#include "cli/stop.h"
#include "cli/tour_options.h"
#include "notation/batch.h"

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    Argument format, first, limit, time_limit, random, seed;
    Argument output;
    EngineArguments engine;
} ListArguments;

#define AT(field) offsetof(ListArguments, field)

/* In the order of TourFormat. */
static const char *const format_names[] = {"grid", "moves", "coords", "json", NULL};

static const Option list_options[] = {
    {"format", OPTION_CHOICE, AT(format), "F",
     "moves (a1 b3 ...; the default), coords, grid, or json (one object a line); -o FILE.json "
     "implies that, and -o FILE.csv commas",
     .choices = format_names},
    {"first", OPTION_NUMBER, AT(first), "0|1", "the number of the first step in a grid (default 1)",
     .least = 0, .most = 1},
    {"limit", OPTION_NUMBER, AT(limit), "N", "stop after N tours", .least = 0, .most = INT64_MAX},
    {"random", OPTION_NUMBER, AT(random), "N",
     "N tours drawn from the list, uniformly and independently, even where it is too long to print",
     .least = 0, .most = INT64_MAX},
    {"seed", OPTION_NUMBER, AT(seed), "S", "to repeat a draw; default: another each time",
     .most = UINT64_MAX - 1},
    {"time-limit", OPTION_SECONDS, AT(time_limit), "T", .help = "stop by then, with status 75"},
    {0},
};

/* In the order of EngineChoice. */
static const char *const engine_names[] = {"auto", "backtrack", NULL};

static const Option listing_engine_options[] = {
    {"threads", OPTION_NUMBER, AT(engine.threads), "N",
     "default: OMP_NUM_THREADS, else the cores that this process may use", .least = 1,
     .most = MAX_THREADS},
    {"memory", OPTION_BYTES, AT(engine.memory), "SIZE",
     .help = "the most that the process may take, such as 4G; default: 3/4 of what is free"},
    {"engine", OPTION_CHOICE, AT(engine.engine), "E",
     "auto or backtrack, which are the same for a list", .choices = engine_names},
    {"split-depth", OPTION_NUMBER, AT(engine.split_depth), "D",
     "taken as count takes it; a list has no use for it", .least = 0, .most = MAX_VERTICES},
    {0},
};

typedef struct {
    Batch *batch;
    FILE *out;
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

static TourStyle list_style(const ListArguments *arguments)
{
    const Argument *output = &arguments->output;
    const bool is_json = has_extension(output, "json") || has_extension(output, "jsonl");
    const char *type = has_extension(output, "svg") ? "svg" : foreign_type(output);
    if (type && !arguments->format.given)
        say("warning: %.150s gets text, one tour a line, and will be no .%s file; `ktour show` "
            "draws a tour",
            output->text, type);
    return (TourStyle){
        .format = (TourFormat)number_or(&arguments->format, is_json ? FORMAT_JSON : FORMAT_MOVES),
        .first = (uint32_t)number_or(&arguments->first, 1),
        .commas = !arguments->format.given && has_extension(output, "csv")};
}

static ktour_status print_tours(const ListArguments *arguments, const Problem *problem,
                                Convention convention, Printer *printer, ktour_error *error)
{
    Settings settings;
    TRY(read_engine_settings(&arguments->engine, ALONE, &settings, error));
    const TourStyle style = list_style(arguments);
    TRY(ktour_check_format(&problem->board, style.format, error));
    if (arguments->seed.given && !arguments->random.given)
        return FAIL(error, KTOUR_BAD_INPUT, "--seed goes with --random");
    TRY(ktour_list_check(problem, convention, arguments->random.given, error));
    TRY(ktour_batch_new(&problem->board, &style, &printer->batch, error));
    TRY(stop_at_limit(&arguments->time_limit, error));
    const TourOutlet outlet = {ktour_batch_tour_bytes(printer->batch), encode, deliver, printer};
    const uint64_t limit = number_or(&arguments->limit, NO_LIMIT), draws = arguments->random.number;
    if (!arguments->random.given)
        return ktour_list_tours(problem, convention, limit, &settings.resources, &outlet, error);
    uint64_t seed = arguments->seed.number;
    if (!arguments->seed.given && getentropy(&seed, sizeof seed) != 0)
        return FAIL(error, KTOUR_FAILURE, "the system gives no random seed; give --seed");
    return ktour_draw_tours(problem, convention, draws < limit ? draws : limit, seed,
                            &settings.resources, &outlet, error);
}

static ktour_status list(const ListArguments *arguments, const Problem *problem, ktour_error *error)
{
    Convention convention;
    TRY(read_convention(&arguments->convention, usual_convention(problem), &convention, error));
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    /* Into a pipe, a signal must stay able to end a write that waits. */
    if (output.draft)
        stop_on_signals();
    Printer printer = {.out = output.stream};
    ktour_status status = print_tours(arguments, problem, convention, &printer, error);
    if (status == KTOUR_NO) {
        say("no tour: %s", error->message);
        status = KTOUR_OK;
    }
    ktour_batch_free(printer.batch);
    errno = printer.cause;
    return status == KTOUR_INCOMPLETE ? close_partial_output(&output, status, error)
                                      : finish_output(&output, status, error);
}

static ktour_status run_list(const void *untyped, Operands operands, ktour_error *error)
{
    const ListArguments *arguments = untyped;
    Problem problem = {0};
    ktour_status status = read_problem(&arguments->problem, operands, &problem, error);
    if (status == KTOUR_OK)
        status = list(arguments, &problem, error);
    ktour_problem_free(&problem);
    return status;
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, AT(problem)},
    {"What counts as one tour", convention_options, AT(convention)},
    {"Output", list_options, 0},
    {NULL, output_options, AT(output)},
    {"The engine", listing_engine_options, 0},
    {0},
};

static const Example examples[] = {
    {"list 5x5 --start a1", "the tours from a corner, one a line"},
    {"list 5x6 --closed --classes --format grid", "the closed tours that differ in shape"},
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
