#include <stdlib.h>

#include "cli/command.h"
#include "cli/count/report.h"
#include "cli/output.h"
#include "cli/streams.h"
#include "count/count.h"

typedef struct {
    ConventionArguments convention;
    ReportArguments report;
    Argument verify, sample, seed, progress;
    EngineArguments engine;
} MergeArguments;

#define AT(field) offsetof(MergeArguments, field)

static const Option verify_options[] = {
    {"verify", OPTION_FLAG, AT(verify),
     .help = "count each unit again by another route, and compare"},
    {"sample", OPTION_NUMBER, AT(sample), "N", "only N units, drawn at random", .least = 1,
     .most = INT64_MAX},
    {"seed", OPTION_NUMBER, AT(seed), "S", "to repeat a draw; default: another each time",
     .least = 0, .most = INT64_MAX},
    {"progress", OPTION_FLAG, AT(progress),
     .help = "report progress even to a log; a terminal has a bar by default"},
    {0},
};

typedef struct {
    const MergeArguments *arguments;
    Report report;
    Merger merger;
    char *verification;
} Request;

static ktour_status verify(Request *request, Error *error)
{
    const MergeArguments *arguments = request->arguments;
    Settings settings;
    TRY(read_engine_settings(&arguments->engine, ALONE, &settings, error));
    settings.observer = meter_observer(arguments->progress.given);
    uint64_t seed;
    TRY(read_seed(&arguments->seed, &seed, error));
    const ktour_status status =
        ktour_verify_units(&request->merger.tally, number_or(&arguments->sample, UINT64_MAX), seed,
                           &settings, &request->verification, error);
    clear_meter();
    return status;
}

static ktour_status report_on(Request *request, Error *error)
{
    const MergeArguments *arguments = request->arguments;
    const Plan *plan = &request->merger.plan;
    TRY(prepare_report(&request->report, &arguments->report, &arguments->convention,
                       &plan->sections[0]->question, &plan->sizes, error));
    TRY(arguments->verify.given ? verify(request, error) : KTOUR_OK);
    if (plan->range && request->verification)
        say("verified: %s", request->verification);
    else
        request->report.verification = request->verification;
    return ktour_pass_on_answers(
        &(Answers){&request->merger.tally, write_report, .context = &request->report}, error);
}

/* What is finished of a count can be checked before the rest is. */
static ktour_status merge(Request *request, Operands operands, Error *error)
{
    const MergeArguments *arguments = request->arguments;
    if (!arguments->verify.given && (arguments->sample.given || arguments->seed.given))
        return FAIL(error, KTOUR_BAD_INPUT, "--%s goes with --verify",
                    arguments->sample.given ? "sample" : "seed");
    const ktour_status status = ktour_merge(&request->merger, (const char *const *)operands.words,
                                            operands.count, &WARNINGS_ALONE, error);
    if (status == KTOUR_OK)
        return report_on(request, error);
    if (status != KTOUR_INCOMPLETE || !arguments->verify.given ||
        request->merger.tally.finished == 0)
        return status;
    const Error gaps = *error;
    TRY(verify(request, error));
    say("verified so far: %s", request->verification);
    *error = gaps;
    return status;
}

static ktour_status run_merge(const void *arguments, Operands operands, Error *error)
{
    Request request = {.arguments = arguments};
    TRY(open_output_for_later(&request.report.output, request.arguments->report.output.text,
                              error));
    const ktour_status status = merge(&request, operands, error);
    ktour_merger_free(&request.merger);
    free(request.verification);
    return status == KTOUR_UNDECIDED ? KTOUR_OK
                                     : finish_output(&request.report.output, status, error);
}

static const OptionGroup groups[] = {
    {"What counts as one tour", convention_options, offsetof(MergeArguments, convention)},
    {"Output", report_options, offsetof(MergeArguments, report)},
    {NULL, output_options, offsetof(MergeArguments, report.output)},
    {"Checking", verify_options, 0},
    {NULL, machine_options, AT(engine)},
    {0},
};

static const Example examples[] = {
    {"merge shard-*.jsonl", "the total, or which shards are unfinished"},
    {"merge 8x8.jsonl --format json", "the result of a finished ledger, in another form"},
    {"merge shard-*.jsonl --verify --sample 20", "a spot check of someone else's count"},
    {0},
};

const Command merge_command = {
    .name = "merge",
    .operands = "LEDGER...",
    .summary = "add up and audit the pieces of a split count",
    .description = "Prints what count would have, from the ledgers of its shards. A repeated unit "
                   "counts once. Finished counts of one problem by different plans are compared. "
                   "The status is 75 if units are lacking, 2 for ledgers of different problems or "
                   "unfinished ones of different plans, and 4 if two counts disagree.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(MergeArguments),
    .operand_files = "ledger",
    .run = run_merge,
};
