#include "count/estimate.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "backtrack/bits.h"
#include "base/clock.h"
#include "base/json.h"
#include "cli/command.h"
#include "cli/count/count.h"
#include "cli/count/report.h"
#include "cli/output.h"
#include "cli/tour_options.h"

typedef struct {
    CountArguments count;
    Argument workers, nodes, probe;
} EstimateArguments;

#define AT(field) offsetof(EstimateArguments, field)

/* In the order of ReportFormat. */
static const char *const format_names[] = {"text", "json", NULL};

static const double PROBING_SECONDS = 0.7;

static const Option question_options[] = {
    {"by-start", OPTION_FLAG, AT(count.run.by_start), .help = "for a count by start square"},
    {"by-symmetry", OPTION_FLAG, AT(count.run.by_symmetry),
     .help = "for a count of classes by symmetry"},
    {0},
};

static const Option cluster_options[] = {
    {"threads", OPTION_NUMBER, AT(count.engine.threads), "N",
     "the cores for one process; default: up to 32", .least = 1, .most = MAX_THREADS},
    {"memory", OPTION_BYTES, AT(count.engine.memory), "SIZE",
     .help = "the memory for one process, whatever this machine has; default: 8G"},
    {"workers", OPTION_NUMBER, AT(workers), "N",
     "also the wall time on N cores, and how to split the count among them", .least = 1,
     .most = 10000000},
    {"nodes", OPTION_NUMBER, AT(nodes), "N",
     "the cost and wall time on just N nodes, with a process on each", .least = 1, .most = 100000},
    {0},
};

static const Option estimate_options[] = {
    {"probe", OPTION_SECONDS, AT(probe), "T",
     .help = "how long to probe for the number of tours; default: 0.7 s"},
    {"quiet", OPTION_FLAG, AT(count.report.quiet), .help = "print the number of tours alone",
     .letter = 'q'},
    {"format", OPTION_CHOICE, AT(count.report.format), "F", "text (default) or json",
     .choices = format_names},
    {0},
};

typedef struct {
    const EstimateArguments *arguments;
    Boards boards;
    Estimate estimate;
    char *submit;
} Request;

/* What a job must be told. */
static const OptionGroup groups_for_count[] = {
    {NULL, problem_options, AT(count.problem)},
    {NULL, convention_options, AT(count.convention)},
    {NULL, question_options, 0},
    {NULL, engine_options, AT(count.engine)},
    {0},
};

static Text why_no_tours(const Request *request)
{
    const Estimate *estimate = &request->estimate;
    if (request->boards.sizes.is_range)
        return ktour_text("not estimated for a range");
    if (estimate->is_counted)
        return ktour_text("over 1e308; `count` gives them at once");
    if (estimate->is_probed)
        return ktour_text("unknown: no probe reached one");
    return ktour_text("unknown: probes take up to %d squares", MAX_VERTICES);
}

static void write_tours(FILE *out, const Request *request)
{
    const Estimate *estimate = &request->estimate;
    const Text tours = tours_text(request->boards.first.problem.kind, estimate->convention);
    if (!estimate->has_tours)
        fprintf(out, "tours      %s\n", why_no_tours(request).text);
    else if (estimate->proof.text[0])
        fprintf(out, "tours      none: %s\n", estimate->proof.text);
    else if (estimate->is_counted)
        fprintf(out, "tours      %.3g %s (by counting)\n", estimate->tours.value, tours.text);
    else
        fprintf(out, "tours      %.3g %s (%.3g to %.3g)\n", estimate->tours.value, tours.text,
                estimate->tours.low, estimate->tours.high);
}

static bool asks_for_split(const Request *request)
{
    return (request->arguments->workers.given || request->arguments->nodes.given) &&
           !request->estimate.is_hopeless;
}

static double allocated_hours(const Estimate *estimate)
{
    return estimate->wall_seconds.value / HOUR * estimate->schedule.processes *
           estimate->schedule.threads;
}

static void write_split(FILE *out, const Estimate *estimate, uint64_t workers)
{
    const uint32_t processes = estimate->schedule.processes, threads = estimate->schedule.threads;
    fprintf(out, "wall time  %s on %" PRIu32 " core%s (%s to %s)%s\n",
            ktour_duration_text(estimate->wall_seconds.value).text, processes * threads,
            plural((uint64_t)processes * threads),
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
    const Sizes *sizes = &request->boards.sizes;
    fputs(problem_title(&request->boards.first.problem).text, out);
    if (sizes->is_range)
        fprintf(out, " and the %" PRIu64 " boards after it", ktour_sizes_count(sizes) - 1);
    fputs(", estimated\n", out);
    write_tours(out, request);
    fprintf(out, "engine     %s%s%s\n", estimate->engine,
            estimate->why_no_sweep.text[0] ? ", as " : "", estimate->why_no_sweep.text);
    fprintf(out, "work       %s%.3g core-hours (%.3g to %.3g): %s on one core\n",
            estimate->is_hopeless && sizes->is_range ? "at least " : "", seconds->value / HOUR,
            seconds->low / HOUR, seconds->high / HOUR, ktour_duration_text(seconds->value).text);
    if (estimate->is_hopeless) {
        fputs("\nAt that cost the count is hopeless, so there is no job to submit.\n", out);
        return;
    }
    fprintf(out, "units      %" PRIu64 "\n", estimate->units);
    fprintf(out, "memory     %s for a process\n", ktour_bytes_text(estimate->bytes).text);
    if (asks_for_split(request))
        write_split(out, estimate, request->arguments->workers.number);
    if (request->arguments->nodes.given)
        fprintf(out, "cost       %.3g core-hours of the allocation, busy or not\n",
                allocated_hours(estimate));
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
        "{so ss so ss so sf ss}", "problem", problem_json(&request->boards.first.problem),
        "convention", convention_name(estimate->convention), "tours",
        estimate->has_tours ? guess_json(estimate->tours) : json_null(), "engine", estimate->engine,
        "core_hours", guess_json(scaled(estimate->core_seconds, 1.0 / HOUR)), "memory_bytes",
        estimate->bytes, "version", PACKAGE_VERSION);
    json = json_put(json, "units", json_integer((json_int_t)estimate->units));
    json = json_put(json, "submit", request->submit ? json_string(request->submit) : json_null());
    if (estimate->why_no_sweep.text[0])
        json = json_put(json, "why_no_sweep", json_string(estimate->why_no_sweep.text));
    if (!asks_for_split(request))
        return json;
    json = json_put(json, "allocated_core_hours", json_real(allocated_hours(estimate)));
    json = json_put(json, "wall_seconds", guess_json(estimate->wall_seconds));
    return json_put(json, "split",
                    json_pack("{si si}", "processes", (int)estimate->schedule.processes, "threads",
                              (int)estimate->schedule.threads));
}

static ktour_status prepare_estimate(Request *request, Operands operands, Error *error)
{
    const EstimateArguments *arguments = request->arguments;
    const Question *question = &request->boards.first;
    Convention convention;
    TRY(refuse_both(&arguments->workers, &arguments->nodes, error));
    TRY(read_boards(&arguments->count, operands, 0, &request->boards, error));
    TRY(read_convention(&arguments->count.convention,
                        question->classes ? CLASSES : usual_convention(&question->problem),
                        &convention, error));
    TRY(ktour_convention_check(&question->problem, convention, error));
    /* The threads are another machine's. */
    EngineArguments engine = arguments->count.engine;
    engine.threads = (Argument){0};
    Settings settings;
    TRY(read_engine_settings(&engine, ALONE, &settings, error));
    const uint32_t threads = (uint32_t)arguments->count.engine.threads.number;
    const EstimateOptions options = {
        convention,
        (uint32_t)number_or(&arguments->workers, threads ? threads : settings.resources.threads),
        (uint32_t)arguments->nodes.number, threads,
        arguments->probe.given ? fmin(arguments->probe.seconds, YEAR) : PROBING_SECONDS};
    TRY(blame_board(
        &request->boards,
        ktour_make_estimate(&request->boards, &settings, &options, &request->estimate, error),
        error));
    if (request->estimate.is_hopeless)
        return KTOUR_OK;
    request->submit = submit_line(&request->estimate, number_or(&engine.memory, LEDGER_MEMORY),
                                  operands, groups_for_count, arguments);
    return request->submit ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static ktour_status write_estimate(FILE *out, const Request *request, Error *error)
{
    const ReportArguments *arguments = &request->arguments->count.report;
    const bool is_json = has_extension(&arguments->output, "json") && !arguments->quiet.given;
    if (number_or(&arguments->format, is_json ? REPORT_JSON : REPORT_TEXT) == REPORT_JSON)
        return write_json(out, estimate_json(request), error);
    warn_of_text_in(&arguments->output);
    if (!arguments->quiet.given)
        write_text(out, request);
    else if (request->estimate.has_tours)
        fprintf(out, "%.3g\n", request->estimate.tours.value);
    else
        return FAIL(error, KTOUR_BAD_INPUT, "the tours are %s", why_no_tours(request).text);
    return KTOUR_OK;
}

static ktour_status run_estimate(const void *arguments, Operands operands, Error *error)
{
    Request request = {.arguments = arguments};
    Output output;
    TRY(open_output(&output, request.arguments->count.report.output.text, error));
    ktour_status status = prepare_estimate(&request, operands, error);
    if (status == KTOUR_OK)
        status = write_estimate(output.stream, &request, error);
    ktour_problem_free(&request.boards.first.problem);
    free(request.submit);
    return finish_output(&output, status, error);
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, AT(count.problem)},
    {"What counts as one tour", convention_options, AT(count.convention)},
    {"Output", question_options, 0},
    {NULL, estimate_options, 0},
    {NULL, output_options, AT(count.report.output)},
    {"The engine", engine_options, AT(count.engine)},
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
