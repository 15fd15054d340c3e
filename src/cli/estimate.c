#include "count/estimate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "backtrack/bits.h"
#include "base/duration.h"
#include "base/json.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/count.h"
#include "cli/output.h"
#include "cli/problem_report.h"
#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/submit_line.h"
#include "cli/tour_options.h"

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    Argument by_start, by_symmetry, workers, probe, quiet, format;
    Argument output;
    EngineArguments engine;
} EstimateArguments;

#define AT(field) offsetof(EstimateArguments, field)

/* In the order of ReportFormat. */
static const char *const format_names[] = {"text", "json", NULL};

static const double PROBING_SECONDS = 0.7;

static const Option question_options[] = {
    {"by-start", OPTION_FLAG, AT(by_start), .help = "for a count by start square"},
    {"by-symmetry", OPTION_FLAG, AT(by_symmetry), .help = "for a count of classes by symmetry"},
    {0},
};

static const Option cluster_options[] = {
    {"threads", OPTION_NUMBER, AT(engine.threads), "N",
     "the cores for one process; default: up to 32", .least = 1, .most = MAX_THREADS},
    {"memory", OPTION_BYTES, AT(engine.memory), "SIZE",
     .help = "the memory for one process, whatever this machine has; default: 8G"},
    {"workers", OPTION_NUMBER, AT(workers), "N",
     "also the wall time on N cores, and how to split the count among them", .least = 1,
     .most = 10000000},
    {0},
};

static const Option estimate_options[] = {
    {"probe", OPTION_SECONDS, AT(probe), "T",
     .help = "how long to probe for the number of tours; default: 0.7 s"},
    {"quiet", OPTION_FLAG, AT(quiet), .help = "print the number of tours alone", .letter = 'q'},
    {"format", OPTION_CHOICE, AT(format), "F", "text (default) or json", .choices = format_names},
    {0},
};

typedef struct {
    const EstimateArguments *arguments;
    Question question;
    Range range;
    Convention convention;
    Estimate estimate;
    char *submit;
} Request;

/* What a job must be told. */
static const OptionGroup groups_for_count[] = {
    {NULL, problem_options, AT(problem)},
    {NULL, convention_options, AT(convention)},
    {NULL, question_options, 0},
    {NULL, engine_options, AT(engine)},
    {0},
};

static ktour_error why_no_tours(const Request *request)
{
    const Estimate *estimate = &request->estimate;
    ktour_error why;
    if (request->range.sizes.is_range)
        ktour_explain(&why, "not estimated for a range");
    else if (estimate->is_counted)
        ktour_explain(&why, "over 1e308; `count` gives them at once");
    else if (estimate->is_probed)
        ktour_explain(&why, "unknown: no probe reached one");
    else
        ktour_explain(&why, "unknown: probes take up to %d squares", MAX_VERTICES);
    return why;
}

static void write_tours(FILE *out, const Request *request)
{
    const Estimate *estimate = &request->estimate;
    const ktour_error tours = tours_text(request->question.problem.kind, request->convention);
    if (!estimate->has_tours)
        fprintf(out, "tours      %s\n", why_no_tours(request).message);
    else if (estimate->proof.message[0])
        fprintf(out, "tours      none: %s\n", estimate->proof.message);
    else if (estimate->is_counted)
        fprintf(out, "tours      %.3g %s (by counting)\n", estimate->tours.value, tours.message);
    else
        fprintf(out, "tours      %.3g %s (%.3g to %.3g)\n", estimate->tours.value, tours.message,
                estimate->tours.low, estimate->tours.high);
}

static void write_split(FILE *out, const Estimate *estimate, uint64_t workers)
{
    const uint32_t processes = estimate->schedule.processes, threads = estimate->schedule.threads;
    fprintf(out, "wall time  %s on %" PRIu32 " core%s (%s to %s)%s\n",
            ktour_duration_text(estimate->wall_seconds.value).text, processes * threads,
            processes * threads > 1 ? "s" : "",
            ktour_duration_text(estimate->wall_seconds.low).text,
            ktour_duration_text(estimate->wall_seconds.high).text,
            workers >= (processes + UINT64_C(1)) * threads ? "; more would gain little" : "");
    if (processes == 1)
        fprintf(out, "split      one process with --threads %" PRIu32 "\n", threads);
    else
        fprintf(out,
                "split      %" PRIu32 " MPI ranks or shards (--shard I/%" PRIu32
                "), each with --threads %" PRIu32 "\n",
                processes, processes, threads);
}

static void write_text(FILE *out, const Request *request)
{
    const Estimate *estimate = &request->estimate;
    const Guess *seconds = &estimate->core_seconds;
    const Sizes *sizes = &request->range.sizes;
    fputs(problem_title(&request->question.problem).message, out);
    if (sizes->is_range)
        fprintf(out, " and the %" PRIu64 " boards after it", ktour_sizes_count(sizes) - 1);
    fputs(", estimated\n", out);
    write_tours(out, request);
    fprintf(out, "engine     %s%s%s\n", estimate->engine,
            estimate->why_no_sweep.message[0] ? ", as " : "", estimate->why_no_sweep.message);
    fprintf(out, "work       %.3g core-hours (%.3g to %.3g): %s on one core\n",
            seconds->value / HOUR, seconds->low / HOUR, seconds->high / HOUR,
            ktour_duration_text(seconds->value).text);
    fprintf(out, "units      %" PRIu64 "\n", estimate->units);
    fprintf(out, "memory     %s for a process\n", ktour_bytes_text(estimate->bytes).text);
    if (request->arguments->workers.given)
        write_split(out, estimate, request->arguments->workers.number);
    fprintf(out, "\nAs a Slurm job, with ktour's jobs/ on PATH:\n%s\n", request->submit);
}

static json_t *guess_json(Guess guess)
{
    return json_pack("{sf sf sf}", "estimate", guess.value, "low", guess.low, "high", guess.high);
}

static json_t *estimate_json(const Request *request)
{
    const Estimate *estimate = &request->estimate;
    json_t *json = json_pack(
        "{so ss so ss so sf ss}", "problem", problem_json(&request->question.problem), "convention",
        convention_name(request->convention), "tours",
        estimate->has_tours ? guess_json(estimate->tours) : json_null(), "engine", estimate->engine,
        "core_hours", guess_json(scaled(estimate->core_seconds, 1.0 / HOUR)), "memory_bytes",
        estimate->bytes, "version", PACKAGE_VERSION);
    json = json_put(json, "units", json_integer((json_int_t)estimate->units));
    /* A file's name need not be UTF-8, as JSON must. */
    json = json_put(json, "submit", json_pack("o?", json_string(request->submit)));
    if (!request->arguments->workers.given)
        return json;
    json = json_put(json, "wall_seconds", guess_json(estimate->wall_seconds));
    return json_put(json, "split",
                    json_pack("{si si}", "processes", (int)estimate->schedule.processes, "threads",
                              (int)estimate->schedule.threads));
}

static ktour_status make_estimate(Request *request, Operands operands, ktour_error *error)
{
    const EstimateArguments *arguments = request->arguments;
    Problem *problem = &request->question.problem;
    TRY(read_boards(&arguments->problem, operands, NULL, problem, &request->range, error));
    TRY(read_convention(&arguments->convention,
                        request->question.classes ? CLASSES : usual_convention(problem),
                        &request->convention, error));
    TRY(ktour_convention_check(problem, request->convention, error));
    /* The threads are another machine's. */
    EngineArguments engine = arguments->engine;
    engine.threads = (Argument){0};
    Settings settings;
    Meter meter = {0};
    TRY(read_engine_settings(&engine, ALONE, &settings, error));
    settings.observer = meter_observer(&meter);
    const uint32_t threads = (uint32_t)arguments->engine.threads.number;
    const EstimateOptions options = {
        request->convention,
        (uint32_t)number_or(&arguments->workers, threads ? threads : settings.resources.threads),
        threads, arguments->probe.given ? fmin(arguments->probe.seconds, YEAR) : PROBING_SECONDS};
    Range *range = request->range.sizes.is_range ? &request->range : NULL;
    TRY(blame_board(
        &request->range,
        ktour_estimate(&request->question, range, &settings, &options, &request->estimate, error),
        error));
    request->submit = submit_line(&request->estimate, number_or(&engine.memory, LEDGER_MEMORY),
                                  operands, groups_for_count, arguments);
    return request->submit ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static ktour_status write_estimate(FILE *out, const Request *request, ktour_error *error)
{
    const EstimateArguments *arguments = request->arguments;
    const bool is_json = has_extension(&arguments->output, "json") && !arguments->quiet.given;
    if (number_or(&arguments->format, is_json ? REPORT_JSON : REPORT_TEXT) == REPORT_JSON)
        return write_json(out, estimate_json(request), error);
    warn_of_text_in(&arguments->output);
    if (!arguments->quiet.given)
        write_text(out, request);
    else if (request->estimate.has_tours)
        fprintf(out, "%.3g\n", request->estimate.tours.value);
    else
        return FAIL(error, KTOUR_BAD_INPUT, "the tours are %s", why_no_tours(request).message);
    return KTOUR_OK;
}

static ktour_status run_estimate(const void *untyped, Operands operands, ktour_error *error)
{
    const EstimateArguments *arguments = untyped;
    Request request = {
        .arguments = arguments,
        .question = {.by_start = arguments->by_start.given,
                     .classes = arguments->convention.classes.given || arguments->by_symmetry.given,
                     .by_symmetry = arguments->by_symmetry.given}};
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    ktour_status status = make_estimate(&request, operands, error);
    if (status == KTOUR_OK)
        status = write_estimate(output.stream, &request, error);
    ktour_problem_free(&request.question.problem);
    free(request.submit);
    return finish_output(&output, status, error);
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, AT(problem)},
    {"What counts as one tour", convention_options, AT(convention)},
    {"Output", question_options, 0},
    {NULL, estimate_options, 0},
    {NULL, output_options, AT(output)},
    {"The engine", engine_options, AT(engine)},
    {"The machines", cluster_options, 0},
    {0},
};

static const Example examples[] = {
    {"estimate 8x8", "the tours of the chessboard, and the time and memory to count them"},
    {"estimate 8x9 --workers 256 --memory 64G", "sizing a cluster job"},
    {0},
};

const Command estimate_command = {
    .name = "estimate",
    .operands = "BOARD",
    .summary = "about how many, and how long counting will take",
    .description =
        "Estimates the tours of BOARD from random probes, give or take two standard "
        "errors, and the time and memory that count would need with the same options and a ledger. "
        "It ends with the command that submits that as a job. BOARD may be a range.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(EstimateArguments),
    .run = run_estimate,
};
