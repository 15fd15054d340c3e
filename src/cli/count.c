#include "cli/count.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/duration.h"
#include "cli/commands.h"
#include "cli/count_range.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/stop.h"

#define AT(field) offsetof(RunArguments, field)

static const Option question_options[] = {
    {"by-start", OPTION_FLAG, AT(by_start),
     .help = "also a grid of directed counts, one for each start square"},
    {"verify", OPTION_FLAG, AT(verify), .help = "count again by an independent route, and compare"},
    {0},
};

static const Option long_run_options[] = {
    {"ledger", OPTION_PATH, AT(ledger), "FILE",
     .help = "record each finished unit of work; the same command starts and resumes"},
    {"shard", OPTION_TEXT, AT(shard), "I/N",
     .help = "do piece I of N, from 0, into a ledger of its own; `ktour merge` adds them up"},
    {"time-limit", OPTION_SECONDS, AT(time_limit), "T",
     .help = "stop in good order by then: 90, 10m, 2h, or [D-]HH:MM:SS"},
    {"force", OPTION_FLAG, AT(force), .help = "start a count however long it is estimated to take"},
    {"progress", OPTION_FLAG, AT(progress),
     .help = "report progress even to a log; a terminal has a bar by default"},
    {"no-progress", OPTION_FLAG, AT(no_progress), .help = "report none"},
    {0},
};

typedef struct {
    const CountArguments *arguments;
    Sizes sizes;
    Question question; /* of the first board */
    Settings settings;
    Meter meter;
    Report report;
    Output output;
} Request;

static ktour_status read_shard(const RunArguments *run, Shard *shard, ktour_error *error)
{
    if (!run->shard.given)
        return KTOUR_OK;
    const char *text = run->shard.text;
    uint64_t index, count;
    if (!ktour_scan_number(&text, &index) || *text++ != '/' || !ktour_scan_number(&text, &count) ||
        *text || index >= count || count > MAX_SHARDS)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--shard takes I/N with I from 0 to N-1 and N up to %d, not '%.40s'",
                    MAX_SHARDS, run->shard.text);
    if (!run->ledger.given)
        return FAIL(error, KTOUR_BAD_INPUT, "--shard needs --ledger FILE, one for each shard");
    *shard = (Shard){(uint32_t)index, (uint32_t)count};
    return count > 1 ? refuse_both(&run->shard, &run->verify, error) : KTOUR_OK;
}

static ktour_status read_settings(Request *request, uint32_t processes, ktour_error *error)
{
    const RunArguments *run = &request->arguments->run;
    Settings *settings = &request->settings;
    TRY(read_engine_settings(&request->arguments->engine, processes, settings, error));
    TRY(read_shard(run, &settings->shard, error));
    TRY(refuse_both(&run->progress, &run->no_progress, error));
    if (request->sizes.is_range && run->ledger.given)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "a ledger is for one board; a range goes on if you start it at the first board "
                    "that is lacking");
    if (run->ledger.given && strcmp(run->ledger.text, "-") == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "--ledger takes a file, not standard input or output");
    if (run->ledger.given && is_same_file(run->ledger.text, request->arguments->report.output.text))
        return FAIL(error, KTOUR_BAD_INPUT, "--output would replace the ledger");
    settings->ledger = run->ledger.text;
    settings->verify = run->verify.given;
    settings->recount_seconds = request->sizes.is_range ? 1 : MINUTE;
    settings->is_bounded = run->time_limit.given && isfinite(run->time_limit.seconds);
    settings->force = run->force.given;
    request->meter.style = run->no_progress.given ? METER_OFF
                           : is_terminal(stderr)  ? METER_BAR
                           : run->progress.given  ? METER_LINES
                                                  : METER_OFF;
    settings->observer = meter_observer(&request->meter);
    return KTOUR_OK;
}

static ktour_status read_question(Request *request, Operands operands, ktour_error *error)
{
    const CountArguments *arguments = request->arguments;
    Question *question = &request->question;
    question->by_start = arguments->run.by_start.given;
    question->classes = arguments->convention.classes.given;
    if (operands.count == 1 && !arguments->problem.board.given)
        TRY(ktour_parse_sizes(operands.words[0], &request->sizes, error));
    if (request->sizes.is_range)
        TRY(problem_of_size(&arguments->problem, request->sizes.rows.first,
                            request->sizes.cols.first, &question->problem, error));
    else
        TRY(read_problem(&arguments->problem, operands, &question->problem, error));
    TRY(prepare_report(&request->report, &arguments->report, &arguments->convention, question,
                       request->sizes.is_range ? &request->sizes : NULL, error));
    question->open_only = question->problem.kind == TOUR_OPEN && is_one_number(&request->report);
    return KTOUR_OK;
}

static ktour_status count_one(Request *request, ktour_error *error)
{
    const Settings *settings = &request->settings;
    Answer answer;
    ktour_answer_init(&answer);
    ktour_status status = ktour_answer(&request->question, settings, &answer, error);
    clear_meter(&request->meter);
    if (status == KTOUR_OK && answer.is_whole)
        status = write_report(&request->report, &answer, error);
    else if (status == KTOUR_OK)
        say("shard %" PRIu32 "/%" PRIu32
            " is finished; `ktour merge` adds up the ledgers of all shards",
            settings->shard.index, settings->shard.count);
    ktour_answer_free(&answer);
    if (status == KTOUR_BAD_INPUT && cause_of(error) == CAUSE_MEMORY && settings->ledger &&
        !settings->stated_memory)
        ktour_explain(error,
                      "%s; a count with a ledger is planned for 8 GB unless you give --memory",
                      error->message);
    if (status != KTOUR_INCOMPLETE)
        return status;
    if (settings->ledger && access(settings->ledger, F_OK) != 0)
        return FAIL(error, status, "%s, before the ledger was begun", error->message);
    if (settings->ledger)
        return FAIL(error, status, "%s; run the same command to resume from %s", error->message,
                    settings->ledger);
    return FAIL(error, status, "%s; with --ledger FILE a count can resume", error->message);
}

static ktour_status count_all(Request *request, ktour_error *error)
{
    const Crew *crew = request->settings.crew;
    stop_on_signals();
    TRY(stop_at_limit(&request->arguments->run.time_limit, error));
    TRY(open_output(&request->output, request->arguments->report.output.text, error));
    request->report.out = request->output.stream;
    request->report.ranks = crew ? crew->ranks : 1;
    request->report.threads = request->settings.means.threads;
    Range range = {&request->arguments->problem, request->sizes,   &request->question,
                   &request->settings,           &request->report, &request->meter};
    const ktour_status status =
        request->sizes.is_range ? count_range(&range, error) : count_one(request, error);
    clear_meter(&request->meter);
    if (request->report.boards_written == 0) {
        discard_output(&request->output);
        return status;
    }
    return status == KTOUR_OK ? close_output(&request->output, error)
                              : close_partial_output(&request->output, status, error);
}

ktour_status run_count_with(const CountArguments *arguments, Operands operands, const Crew *crew,
                            uint32_t processes, ktour_error *error)
{
    Request request = {.arguments = arguments};
    ktour_status status = read_question(&request, operands, error);
    if (status == KTOUR_OK)
        status = read_settings(&request, processes, error);
    request.settings.crew = crew;
    if (status == KTOUR_OK)
        status = count_all(&request, error);
    ktour_problem_free(&request.question.problem);
    return status;
}

static ktour_status run_count(const void *arguments, Operands operands, ktour_error *error)
{
    return run_count_with(arguments, operands, NULL, 1, error);
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, offsetof(CountArguments, problem)},
    {"What counts as one tour", convention_options, offsetof(CountArguments, convention)},
    {"Output", report_options, offsetof(CountArguments, report)},
    {NULL, output_options, offsetof(CountArguments, report.output)},
    {NULL, question_options, offsetof(CountArguments, run)},
    {"The engine", engine_options, offsetof(CountArguments, engine)},
    {"Long counts", long_run_options, offsetof(CountArguments, run)},
    {0},
};

static const Example examples[] = {
    {"count 6x6", "open and closed tours, under each convention"},
    {"count 5x5 --by-start", "how many tours start on each square"},
    {"count 3x10..40:2 --closed --format bfile", "a range of boards, for the OEIS"},
    {"count 8x8 --closed --ledger 8x8.jsonl", "a count that can be stopped and resumed"},
    {0},
};

const Command count_command = {
    .name = "count",
    .operands = "BOARD",
    .summary = "how many tours there are, exactly",
    .description = "Counts the tours of BOARD (5x6, or 8 for 8x8), or of each board in a range "
                   "(3x4..30, 3x10..40:2, 5..7). A count that is stopped prints no number, and "
                   "exits with status 75.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(CountArguments),
    .run = run_count,
};
