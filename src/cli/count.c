#include "cli/count.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "cli/commands.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/report_statistics.h"
#include "cli/stop.h"

#define AT(field) offsetof(RunArguments, field)

static const Option question_options[] = {
    {"by-start", OPTION_FLAG, AT(by_start),
     .help = "also a grid of directed counts, one for each start square"},
    {"by-symmetry", OPTION_FLAG, AT(by_symmetry),
     .help = "the classes of --classes, sorted by the symmetries that their tours have"},
    {"verify", OPTION_FLAG, AT(verify), .help = "count again by an independent route, and compare"},
    {"stats", OPTION_FLAG, AT(stats),
     .help = "report the nodes or states, the memory, and what each thread and rank did"},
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
    Range range;
    Question question; /* of the first board */
    Settings settings;
    Statistics statistics;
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

static ktour_status read_settings(Request *request, Seating seating, ktour_error *error)
{
    const RunArguments *run = &request->arguments->run;
    Settings *settings = &request->settings;
    TRY(read_engine_settings(&request->arguments->engine, seating, settings, error));
    TRY(read_shard(run, &settings->shard, error));
    TRY(refuse_both(&run->progress, &run->no_progress, error));
    if (run->ledger.given && strcmp(run->ledger.text, "-") == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "--ledger takes a file, not standard input or output");
    if (run->ledger.given && is_same_file(run->ledger.text, request->arguments->report.output.text))
        return FAIL(error, KTOUR_BAD_INPUT, "--output would replace the ledger");
    settings->ledger = run->ledger.text;
    settings->verify = run->verify.given;
    settings->recount_seconds = request->range.sizes.is_range ? 1 : MINUTE;
    settings->is_bounded = run->time_limit.given && isfinite(run->time_limit.seconds);
    settings->statistics = run->stats.given ? &request->statistics : NULL;
    settings->force = run->force.given;
    request->meter = meter_for(&run->progress, &run->no_progress);
    settings->observer = meter_observer(&request->meter);
    return KTOUR_OK;
}

static ktour_status problem_of(const void *arguments, uint64_t rows, uint64_t cols,
                               Problem *problem, ktour_error *error)
{
    return problem_of_size(arguments, rows, cols, problem, error);
}

ktour_status read_boards(const ProblemArguments *arguments, Operands operands, const char *ledger,
                         Problem *first, Range *range, ktour_error *error)
{
    *range = (Range){.problem_of = problem_of, .context = arguments};
    *first = (Problem){0};
    if (operands.count == 1 && !arguments->board.given && !arguments->graph.given)
        TRY(ktour_parse_sizes(operands.words[0], &range->sizes, error));
    if (!range->sizes.is_range)
        return read_problem_or_ledger(arguments, operands, ledger, first, error);
    /* So that a range that is too long is refused before its first row. */
    uint64_t rows, cols;
    Board last;
    ktour_size_at(&range->sizes, ktour_sizes_count(&range->sizes) - 1, &rows, &cols);
    TRY(ktour_board_init(&last, rows, cols, KNIGHT, error));
    TRY(ktour_check_counted_area(&last, error));
    return problem_of_size(arguments, range->sizes.rows.first, range->sizes.cols.first, first,
                           error);
}

ktour_status blame_board(const Range *range, ktour_status status, ktour_error *error)
{
    uint64_t rows, cols;
    ktour_size_at(&range->sizes, range->board, &rows, &cols);
    if (status != KTOUR_OK && range->sizes.is_range &&
        range->board < ktour_sizes_count(&range->sizes))
        ktour_explain(error, "%" PRIu64 "x%" PRIu64 ": %s", rows, cols, error->message);
    return status;
}

static ktour_status read_question(Request *request, Operands operands, ktour_error *error)
{
    const CountArguments *arguments = request->arguments;
    Question *question = &request->question;
    question->by_start = arguments->run.by_start.given;
    question->by_symmetry = arguments->run.by_symmetry.given;
    question->classes = arguments->convention.classes.given || question->by_symmetry;
    TRY(read_boards(&arguments->problem, operands, arguments->run.ledger.text, &question->problem,
                    &request->range, error));
    TRY(prepare_report(&request->report, &arguments->report, &arguments->convention, question,
                       &request->range.sizes, error));
    question->open_only = question->problem.kind == TOUR_OPEN && is_one_number(&request->report);
    return KTOUR_OK;
}

static ktour_status count_one(Request *request, ktour_error *error)
{
    Answer answer;
    ktour_answer_init(&answer);
    ktour_status status = ktour_answer(&request->question, &request->settings, &answer, error);
    clear_meter(&request->meter);
    request->report.statistics = request->settings.statistics;
    if (status == KTOUR_OK && answer.is_whole)
        status = write_report(&request->report, &answer, error);
    ktour_answer_free(&answer);
    return status;
}

static ktour_status write_next_row(Answer *row, mpz_t *sums, void *context, ktour_error *error)
{
    Request *request = context;
    clear_meter(&request->meter);
    return write_row_now(row, sums, &request->report, error);
}

static ktour_status count_range(Request *request, ktour_error *error)
{
    const ktour_status status = ktour_answer_range(
        &request->question, &request->range, &request->settings, write_next_row, request, error);
    if (status == KTOUR_UNDECIDED)
        return KTOUR_OK;
    /* A ledger's troubles are no board's. */
    const bool is_a_boards =
        !request->settings.ledger || (status == KTOUR_BAD_INPUT && request->range.board > 0);
    return is_a_boards ? blame_board(&request->range, status, error) : status;
}

/* Says what to do next. */
static ktour_status conclude(const Settings *settings, ktour_status status, ktour_error *error)
{
    if (status == KTOUR_OK && settings->shard.count > 1)
        say("shard %" PRIu32 "/%" PRIu32
            " is finished; `ktour merge` adds up the ledgers of all shards",
            settings->shard.index, settings->shard.count);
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
    const Settings *settings = &request->settings;
    const double began = request->report.began;
    stop_on_signals();
    TRY(stop_at_limit(&request->arguments->run.time_limit, error));
    TRY(open_output(&request->output, request->arguments->report.output.text, error));
    request->report.out = request->output.stream;
    request->report.ranks = settings->crew ? settings->crew->ranks : 1;
    request->report.threads = settings->resources.threads;
    ktour_status status = (request->range.sizes.is_range ? count_range : count_one)(request, error);
    clear_meter(&request->meter);
    if (settings->statistics && (status == KTOUR_OK || status == KTOUR_INCOMPLETE))
        write_statistics(stderr, settings->statistics, clock_seconds() - began);
    status = conclude(settings, status, error);
    if (request->report.boards_written == 0) {
        discard_output(&request->output);
        return status;
    }
    return status == KTOUR_OK ? close_output(&request->output, error)
                              : close_partial_output(&request->output, status, error);
}

ktour_status run_count_with(const CountArguments *arguments, Operands operands, const Crew *crew,
                            Seating seating, ktour_error *error)
{
    Request request = {.arguments = arguments};
    ktour_status status = read_question(&request, operands, error);
    if (status == KTOUR_OK)
        status = read_settings(&request, seating, error);
    request.settings.crew = crew;
    if (status == KTOUR_OK)
        status = count_all(&request, error);
    ktour_problem_free(&request.question.problem);
    free(request.statistics.threads);
    return status;
}

static ktour_status run_count(const void *arguments, Operands operands, ktour_error *error)
{
    return run_count_with(arguments, operands, NULL, ALONE, error);
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, offsetof(CountArguments, problem)},
    {"What counts as one tour", convention_options, offsetof(CountArguments, convention)},
    {"Output", report_options, offsetof(CountArguments, report)},
    {NULL, output_options, offsetof(CountArguments, report.output)},
    {NULL, question_options, offsetof(CountArguments, run)},
    {"The engine", engine_options, offsetof(CountArguments, engine)},
    {NULL, machine_options, offsetof(CountArguments, engine)},
    {"Long counts", long_run_options, offsetof(CountArguments, run)},
    {0},
};

static const Example examples[] = {
    {"count 6x6", "open and closed tours, under each convention"},
    {"count 5x5 --by-start", "how many tours start on each square"},
    {"count 6x6 --closed --by-symmetry", "how many shapes there are, and how many are symmetric"},
    {"count --clues puzzle.txt -q", "1 if the puzzle's solution is unique"},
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
