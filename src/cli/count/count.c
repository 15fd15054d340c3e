#include "cli/count/count.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/command.h"
#include "cli/count/report.h"
#include "cli/output.h"
#include "cli/stop.h"
#include "cli/streams.h"

#define AT(field) offsetof(RunArguments, field)

static const Option question_options[] = {
    {"by-start", OPTION_FLAG, AT(by_start),
     .help = "also a grid of directed counts, one for each start square"},
    {"by-move", OPTION_FLAG, AT(by_move),
     .help = "also, for each move, how many of the tours make it; -o FILE.svg draws either as a "
             "heat map"},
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
     .help = "do piece I of N, from 0, into a ledger of its own; `ktour merge` adds them up",
     .if_repeated = "a run does one shard"},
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
    Boards boards;
    Settings settings;
    Statistics statistics;
    Report report;
} Request;

static ktour_status read_shard(const RunArguments *run, Shard *shard, Error *error)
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

static ktour_status read_settings(Request *request, NodeShare share, Error *error)
{
    const RunArguments *run = &request->arguments->run;
    Settings *settings = &request->settings;
    TRY(read_engine_settings(&request->arguments->engine, share, settings, error));
    TRY(read_shard(run, &settings->shard, error));
    TRY(refuse_both(&run->progress, &run->no_progress, error));
    TRY(refuse_both(&request->arguments->engine.other_sweep, &run->verify, error));
    if (run->ledger.given && strcmp(run->ledger.text, "-") == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "--ledger takes a file, not standard input or output");
    settings->ledger = run->ledger.text;
    settings->verify = run->verify.given;
    settings->recount_seconds = request->boards.sizes.is_range ? 1 : MINUTE;
    settings->may_take_days =
        run->force.given || (run->time_limit.given && isfinite(run->time_limit.seconds));
    settings->statistics = run->stats.given ? &request->statistics : NULL;
    if (run->force.given)
        settings->most_seconds = INFINITY;
    if (!run->no_progress.given)
        settings->observer = meter_observer(run->progress.given);
    return KTOUR_OK;
}

ktour_status read_boards(const CountArguments *arguments, Operands operands, uint64_t room,
                         Boards *boards, Error *error)
{
    const RunArguments *run = &arguments->run;
    ProblemArguments stated = arguments->problem;
    stated.room = room;
    *boards = (Boards){.problem_of = problem_of_size, .context = &arguments->problem};
    boards->first.by_start = run->by_start.given;
    boards->first.by_symmetry = run->by_symmetry.given;
    boards->first.classes = arguments->convention.classes.given || run->by_symmetry.given;
    Sizes *sizes = &boards->sizes;
    Problem *first = &boards->first.problem;
    if (operands.count == 1 && !stated.board.given && !stated.graph.given)
        TRY(ktour_parse_sizes(operands.words[0], sizes, error));
    if (!sizes->is_range)
        return read_problem_or_ledger(&stated, operands, run->ledger.text, first, error);
    /* So that a range that is too long is refused before its first row. */
    uint64_t rows, cols;
    Board last;
    ktour_size_at(sizes, ktour_sizes_count(sizes) - 1, &rows, &cols);
    TRY(ktour_board_init(&last, rows, cols, KNIGHT, error));
    TRY(ktour_check_counted_area(&last, error));
    return problem_of_size(&stated, sizes->rows.first, sizes->cols.first, first, error);
}

ktour_status blame_board(const Boards *boards, ktour_status status, Error *error)
{
    if (!boards->sizes.is_range || boards->next >= ktour_sizes_count(&boards->sizes))
        return status;
    uint64_t rows, cols;
    ktour_size_at(&boards->sizes, boards->next, &rows, &cols);
    return about("", ktour_text("%" PRIu64 "x%" PRIu64, rows, cols).text, status, error);
}

static ktour_status read_question(Request *request, Operands operands, Error *error)
{
    const CountArguments *arguments = request->arguments;
    Question *question = &request->boards.first;
    TRY(read_boards(arguments, operands, room_under(arguments->engine.memory.number),
                    &request->boards, error));
    const Argument *by_move = &arguments->run.by_move;
    const Argument *const rivals[] = {&arguments->run.ledger, &arguments->run.by_start,
                                      &arguments->run.by_symmetry, &arguments->convention.classes};
    for (size_t i = 0; i < LENGTH_OF(rivals); i++)
        TRY(refuse_both(by_move, rivals[i], error));
    request->report.by_move = by_move->given;
    TRY(prepare_report(&request->report, &arguments->report, &arguments->convention, question,
                       &request->boards.sizes, error));
    question->open_only = question->problem.kind == TOUR_OPEN && is_one_number(&request->report);
    return KTOUR_OK;
}

static ktour_status write_answer(Answer *answer, void *context, Error *error)
{
    Request *request = context;
    MoveCounts moves = {0};
    ktour_status status = KTOUR_OK;
    if (request->report.by_move) {
        status = ktour_count_by_move(answer, request->report.convention, &request->settings, &moves,
                                     error);
        answer->by_move = &moves;
    }
    clear_meter();
    if (status == KTOUR_OK)
        status = write_report(answer, &request->report, error);
    answer->by_move = NULL;
    ktour_move_counts_free(&moves);
    return status;
}

/* Says what to do next. */
static ktour_status conclude(const Settings *settings, ktour_status status, Error *error)
{
    if (status == KTOUR_OK && settings->shard.count > 1)
        say("shard %" PRIu32 "/%" PRIu32
            " is finished; `ktour merge` adds up the ledgers of all shards",
            settings->shard.index, settings->shard.count);
    if (status == KTOUR_BAD_INPUT && error->cause == CAUSE_MEMORY && settings->ledger &&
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

static ktour_status count_all(Request *request, Error *error)
{
    const Settings *settings = &request->settings;
    const double began = request->report.began;
    Output *output = &request->report.output;
    TRY(open_output_for_later(output, request->arguments->report.output.text, error));
    request->report.ranks = 1 + settings->other_ranks;
    request->report.threads = settings->resources.threads;
    request->report.statistics = request->boards.sizes.is_range ? NULL : settings->statistics;
    ktour_status status = ktour_answer(&request->boards, settings, write_answer, request, error);
    /* A ledger's troubles are no board's. */
    if (!settings->ledger || (status == KTOUR_BAD_INPUT && request->boards.next > 0))
        status = blame_board(&request->boards, status, error);
    clear_meter();
    if (settings->statistics && (status == KTOUR_OK || status == KTOUR_INCOMPLETE))
        write_statistics(stderr, settings->statistics, clock_seconds() - began);
    status = request->report.by_move ? status : conclude(settings, status, error);
    if (output->costly_bytes == 0 || status == KTOUR_UNDECIDED) {
        discard_output(output);
        return status == KTOUR_UNDECIDED ? KTOUR_OK : status;
    }
    return status == KTOUR_OK ? close_output(output, error)
                              : close_partial_output(output, status, error);
}

ktour_status run_count_with(const CountArguments *arguments, Operands operands, const Ranks *ranks,
                            NodeShare share, Error *error)
{
    Request request = {.arguments = arguments};
    stop_on_signals();
    TRY(begin_reading(&arguments->run.time_limit, error));
    ktour_status status = read_question(&request, operands, error);
    end_reading();
    if (status == KTOUR_OK)
        status = read_settings(&request, share, error);
    request.settings.ranks = ranks;
    request.settings.other_ranks = ranks ? ranks->count : 0;
    request.settings.their_threads = ranks ? ranks->threads : 0;
    if (status == KTOUR_OK)
        status = count_all(&request, error);
    ktour_problem_free(&request.boards.first.problem);
    free(request.statistics.threads);
    return status;
}

static ktour_status run_count(const void *arguments, Operands operands, Error *error)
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
    {"count 6x6 --closed --by-move -o heat.svg", "how often each move is made, as a picture"},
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
