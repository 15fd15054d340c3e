#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"

typedef struct {
    ConventionArguments convention;
    ReportArguments report;
} MergeArguments;

static ktour_status merge_into(FILE *out, const MergeArguments *arguments, Operands operands,
                               Answer *answer, ktour_error *error)
{
    Meter meter = {0};
    const Observer observer = meter_observer(&meter);
    TRY(ktour_merge((const char *const *)operands.words, operands.count, &observer, answer, error));
    Report report;
    TRY(prepare_report(&report, &arguments->report, &arguments->convention, &answer->plan.question,
                       NULL, error));
    report.out = out;
    return write_report(&report, answer, error);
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
    {0},
};

static const Example examples[] = {
    {"merge shard-*.jsonl", "the total, or which shards are unfinished"},
    {"merge 8x8.jsonl --format json", "the result of a finished ledger, in another form"},
    {0},
};

const Command merge_command = {
    .name = "merge",
    .operands = "LEDGER...",
    .summary = "add up and audit the pieces of a split count",
    .description = "Prints what count would have, from the ledgers of its shards. A repeated unit "
                   "counts once. The status is 75 if units are lacking, 2 for ledgers of different "
                   "problems or plans, and 4 if two records of a unit disagree.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(MergeArguments),
    .run = run_merge,
};
