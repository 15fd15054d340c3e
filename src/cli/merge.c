#include <unistd.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "count/verify.h"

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

static ktour_status verify(const MergeArguments *arguments, Answer *answer, ktour_error *error)
{
    Settings settings;
    TRY(read_engine_settings(&arguments->engine, ALONE, &settings, error));
    Meter meter = meter_for(&arguments->progress, &(Argument){0});
    settings.observer = meter_observer(&meter);
    const uint64_t fresh_seed = (uint64_t)(1e9 * clock_seconds()) ^ (uint64_t)getpid() << 48;
    const ktour_status status = ktour_verify_units(
        &answer->tally, number_or(&arguments->sample, UINT64_MAX),
        number_or(&arguments->seed, fresh_seed), &settings, &answer->verification, error);
    clear_meter(&meter);
    return status;
}

static ktour_status report_on(Answer *answer, FILE *out, const MergeArguments *arguments,
                              ktour_error *error)
{
    Report report;
    TRY(prepare_report(&report, &arguments->report, &arguments->convention, &answer->plan.question,
                       &answer->plan.range.sizes, error));
    report.out = out;
    if (arguments->verify.given)
        TRY(verify(arguments, answer, error));
    if (!is_range(&answer->plan))
        return write_report(&report, answer, error);
    if (answer->verification)
        say("verified: %s", answer->verification);
    const ktour_status status =
        ktour_pass_on_rows(&(Rows){answer, write_row_now, .context = &report}, error);
    return status == KTOUR_UNDECIDED ? KTOUR_OK : status;
}

/* What is finished of a count can be checked before the rest is. */
static ktour_status merge_into(FILE *out, const MergeArguments *arguments, Operands operands,
                               Answer *answer, ktour_error *error)
{
    if (!arguments->verify.given && (arguments->sample.given || arguments->seed.given))
        return FAIL(error, KTOUR_BAD_INPUT, "--%s goes with --verify",
                    arguments->sample.given ? "sample" : "seed");
    Meter meter = {0};
    const Observer observer = meter_observer(&meter);
    const ktour_status status =
        ktour_merge((const char *const *)operands.words, operands.count, &observer, answer, error);
    if (status == KTOUR_OK)
        return report_on(answer, out, arguments, error);
    if (status != KTOUR_INCOMPLETE || !arguments->verify.given || answer->tally.finished == 0)
        return status;
    const ktour_error gaps = *error;
    TRY(verify(arguments, answer, error));
    say("verified so far: %s", answer->verification);
    *error = gaps;
    return status;
}

static ktour_status run_merge(const void *untyped, Operands operands, ktour_error *error)
{
    const MergeArguments *arguments = untyped;
    for (uint32_t i = 0; i < operands.count; i++)
        if (is_same_file(operands.words[i], arguments->report.output.text))
            return FAIL(error, KTOUR_BAD_INPUT, "--output would replace the ledger %s",
                        operands.words[i]);
    Output output;
    TRY(open_output(&output, arguments->report.output.text, error));
    Answer answer;
    ktour_answer_init(&answer);
    const ktour_status status = merge_into(output.stream, arguments, operands, &answer, error);
    ktour_answer_free(&answer);
    return finish_output(&output, status, error);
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
                   "counts once. The status is 75 if units are lacking, 2 for ledgers of different "
                   "problems or plans, and 4 if two counts of a unit disagree.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(MergeArguments),
    .run = run_merge,
};
