#include "count/estimate.h"

#include <inttypes.h>

#include "backtrack/bits.h"
#include "base/duration.h"
#include "base/json.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/problem_options.h"
#include "cli/problem_report.h"
#include "cli/report_json.h"
#include "cli/report_text.h"

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    Argument by_start, workers, quiet, format;
    Argument output;
    EngineArguments engine;
} EstimateArguments;

#define AT(field) offsetof(EstimateArguments, field)

/* In the order of ReportFormat. */
static const char *const format_names[] = {"text", "json", NULL};

static const Option estimate_options[] = {
    {"by-start", OPTION_FLAG, AT(by_start), .help = "for a count by start square"},
    {"workers", OPTION_NUMBER, AT(workers), "N",
     "also the wall time on N cores, and how to split the count among them", .least = 1,
     .most = 10000000},
    {"quiet", OPTION_FLAG, AT(quiet), .help = "print the number of tours alone", .letter = 'q'},
    {"format", OPTION_CHOICE, AT(format), "F", "text (default) or json", .choices = format_names},
    {0},
};

typedef struct {
    const EstimateArguments *arguments;
    Question question;
    Convention convention;
    Estimate estimate;
} Request;

static ktour_error why_no_tours(const Estimate *estimate)
{
    ktour_error why;
    if (estimate->is_counted)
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
        fprintf(out, "tours      %s\n", why_no_tours(estimate).message);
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
    fprintf(out, "wall time  %s on %" PRIu64 " cores (%s to %s)\n",
            ktour_duration_text(estimate->wall_seconds.value).text, workers,
            ktour_duration_text(estimate->wall_seconds.low).text,
            ktour_duration_text(estimate->wall_seconds.high).text);
    if (estimate->processes == 1)
        fprintf(out, "split      one process with --threads %" PRIu32 "\n", estimate->threads);
    else
        fprintf(out,
                "split      %" PRIu32 " MPI ranks or shards (--shard I/%" PRIu32
                "), each with --threads %" PRIu32 "\n",
                estimate->processes, estimate->processes, estimate->threads);
}

static void write_text(FILE *out, const Request *request)
{
    const Estimate *estimate = &request->estimate;
    const Guess *seconds = &estimate->core_seconds;
    fprintf(out, "%s, estimated\n", problem_title(&request->question.problem).message);
    write_tours(out, request);
    fprintf(out, "engine     %s%s%s\n", estimate->engine,
            estimate->why_no_sweep.message[0] ? ", as " : "", estimate->why_no_sweep.message);
    fprintf(out, "work       %.2g core-hours (%.2g to %.2g): %s on one core\n",
            seconds->value / HOUR, seconds->low / HOUR, seconds->high / HOUR,
            ktour_duration_text(seconds->value).text);
    fprintf(out, "memory     %s for a process\n", ktour_bytes_text(estimate->bytes).text);
    if (request->arguments->workers.given)
        write_split(out, estimate, request->arguments->workers.number);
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
    if (!request->arguments->workers.given)
        return json;
    json = json_put(json, "wall_seconds", guess_json(estimate->wall_seconds));
    return json_put(json, "split",
                    json_pack("{si si}", "processes", (int)estimate->processes, "threads",
                              (int)estimate->threads));
}

static ktour_status write_estimate(FILE *out, Request *request, ktour_error *error)
{
    const EstimateArguments *arguments = request->arguments;
    const Problem *problem = &request->question.problem;
    TRY(read_convention(&arguments->convention, usual_convention(problem), &request->convention,
                        error));
    TRY(ktour_convention_check(problem, request->convention, error));
    Settings settings;
    TRY(read_engine_settings(&arguments->engine, 1, &settings, error));
    TRY(ktour_estimate(&request->question, request->convention, &settings,
                       (uint32_t)number_or(&arguments->workers, settings.means.threads),
                       &request->estimate, error));
    if (number_or(&arguments->format, REPORT_TEXT) == REPORT_JSON)
        return write_json(out, estimate_json(request), error);
    if (!arguments->quiet.given)
        write_text(out, request);
    else if (request->estimate.has_tours)
        fprintf(out, "%.3g\n", request->estimate.tours.value);
    else
        return FAIL(error, KTOUR_BAD_INPUT, "the tours are %s",
                    why_no_tours(&request->estimate).message);
    return KTOUR_OK;
}

static ktour_status run_estimate(const void *untyped, Operands operands, ktour_error *error)
{
    const EstimateArguments *arguments = untyped;
    Request request = {.arguments = arguments,
                       .question = {.by_start = arguments->by_start.given,
                                    .classes = arguments->convention.classes.given}};
    Output output;
    TRY(open_output(&output, arguments->output.text, error));
    ktour_status status =
        read_problem(&arguments->problem, operands, &request.question.problem, error);
    if (status == KTOUR_OK)
        status = write_estimate(output.stream, &request, error);
    ktour_problem_free(&request.question.problem);
    return finish_output(&output, status, error);
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, AT(problem)},
    {"What counts as one tour", convention_options, AT(convention)},
    {"Output", estimate_options, 0},
    {NULL, output_options, AT(output)},
    {"The engine", engine_options, AT(engine)},
    {0},
};

static const Example examples[] = {
    {"estimate 8x8", "the tours of the chessboard, and the time and memory to count them"},
    {"estimate 8x8 --closed --engine backtrack --workers 1000", "sizing a cluster job"},
    {0},
};

const Command estimate_command = {
    .name = "estimate",
    .operands = "BOARD",
    .summary = "about how many, and how long counting will take",
    .description = "Estimates the tours of BOARD from random probes, give or take two standard "
                   "errors, and the time and memory that count would need with the same options.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(EstimateArguments),
    .run = run_estimate,
};
