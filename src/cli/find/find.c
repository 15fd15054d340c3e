#include <inttypes.h>

#include "cli/command.h"
#include "cli/find/find.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/problem_options.h"
#include "cli/tour_options.h"

typedef struct {
    ProblemArguments problem;
    MethodArguments method;
    TourArguments tour;
    Argument output;
} FindArguments;

typedef struct {
    const FindArguments *arguments;
    Problem problem;
    FindOptions options;
    TourStyle style;
    Output output;
    bool has_result; /* perhaps a partial one, under KTOUR_UNDECIDED */
} FindRequest;

static void report_stats(const FindRequest *request, const FindStats *stats, double began)
{
    if (request->arguments->method.stats.given)
        say("%" PRIu64 " moves tried, %" PRIu64 " backtracks, %" PRIu64 " repairs, %" PRIu64
            " blocks, %.6f s",
            stats->moves, stats->backtracks, stats->repairs, stats->blocks,
            clock_seconds() - began);
}

static ktour_status write_answer(FindRequest *request, const Found *found, ktour_status status,
                                 Error *error)
{
    FILE *out = request->output.stream;
    if (status == KTOUR_OK || (status == KTOUR_UNDECIDED && found->length > 0)) {
        TRY(ktour_write_tour(out, &request->problem.board, found->path, found->length,
                             &request->style, error));
        request->has_result = true;
        return status;
    }
    if (status != KTOUR_NO && status != KTOUR_UNDECIDED)
        return status;
    if (request->style.format == FORMAT_JSON && out == stdout)
        TRY(write_json(out,
                       json_pack("{ssss}", "status", status == KTOUR_NO ? "no tour" : "undecided",
                                 "reason", error->message),
                       error));
    if (status == KTOUR_NO)
        return FAIL(error, status, "no tour: %s", error->message);
    return FAIL(error, status, "%s; try a longer --time-limit%s", error->message,
                request->options.rule == RULE_NONE ? "" : ", or no --rule");
}

static ktour_status find_one(FindRequest *request, Error *error)
{
    /* The explanation must not get into a tour that a program will read. */
    const TourFormat format = request->style.format;
    const bool is_data =
        request->output.stream == stdout && format != FORMAT_GRID && format != FORMAT_NONE;
    Narrator narrator = {.out = is_data ? stderr : stdout, .first = request->style.first};
    const StepObserver observer = narrating_observer(&narrator);
    FindOptions options = request->options;
    options.observer = request->arguments->method.explain.given ? &observer : NULL;
    options.reserve_bytes = ktour_write_tour_bytes(&request->problem.board, format);

    const double began = clock_seconds();
    Found found;
    ktour_status status = ktour_find_tour(&request->problem, &options, &found, error);
    report_stats(request, &found.stats, began);
    if (options.observer && found.length > 0)
        fputc('\n', narrator.out);
    status = write_answer(request, &found, status, error);
    ktour_found_free(&found);
    return status;
}

static ktour_status find_from_all(FindRequest *request, Error *error)
{
    const FindArguments *arguments = request->arguments;
    const Argument *all_starts = &arguments->method.all_starts;
    TRY(refuse_both(all_starts, &arguments->problem.start, error));
    TRY(refuse_both(all_starts, &arguments->problem.prefix, error));
    TRY(refuse_both(all_starts, &arguments->method.explain, error));
    const double began = clock_seconds();
    FindStats stats;
    const ktour_status status = survey_starts(request->output.stream, &request->problem,
                                              &request->options, &request->style, &stats, error);
    request->has_result = status == KTOUR_OK || status == KTOUR_UNDECIDED;
    if (request->has_result)
        report_stats(request, &stats, began);
    return status;
}

static ktour_status answer(FindRequest *request, Error *error)
{
    const FindArguments *arguments = request->arguments;
    TRY(read_find_options(&arguments->method, &request->problem.board, &request->options, error));
    TRY(refuse_foreign_format(&arguments->tour, &arguments->output, error));
    TRY(open_output(&request->output, arguments->output.text, error));
    request->style = tour_style(&arguments->tour, &arguments->output, request->output.stream);
    ktour_status status =
        fit_style(&arguments->tour, &request->problem.board, &request->style, error);
    if (status == KTOUR_OK)
        status = (arguments->method.all_starts.given ? find_from_all : find_one)(request, error);
    if (request->has_result && request->style.format != FORMAT_NONE &&
        request->output.stream != stdout)
        TRY(close_output(&request->output, error));
    discard_output(&request->output);
    /* Standard output may hold an explanation or a refusal, wherever the tour went. */
    TRY(close_output(&STANDARD_OUTPUT, error));
    return status;
}

static ktour_status run_find(const void *arguments, Operands operands, Error *error)
{
    FindRequest request = {.arguments = arguments};
    ktour_status status =
        read_problem(&request.arguments->problem, operands, &request.problem, error);
    if (status == KTOUR_OK)
        status = answer(&request, error);
    ktour_problem_free(&request.problem);
    return status;
}

static const OptionGroup groups[] = {
    {"The problem", problem_options, offsetof(FindArguments, problem)},
    {"Output", tour_options, offsetof(FindArguments, tour)},
    {NULL, picture_options, offsetof(FindArguments, tour)},
    {NULL, output_options, offsetof(FindArguments, output)},
    {"The search", search_options, offsetof(FindArguments, method)},
    {"Studying the rules", rule_options, offsetof(FindArguments, method)},
    {0},
};

static const Example examples[] = {
    {"find 8x8 --start a1", "a tour from the corner, as a grid of step numbers"},
    {"find 50 --closed -o tour.svg", "a picture of a closed tour of 50x50"},
    {"find 8 --leaper king --wrap both --closed", "another piece, on a torus"},
    {"find 10 --closed --symmetry quarter-turn -o tour.svg",
     "a tour that looks the same from all four sides"},
    {"find --clues puzzle.txt", "a tour with the step numbers that a grid gives"},
    {"find 5x5 --all-starts", "the squares on which a tour can start"},
    {"find 8x8 --start e3 --explain", "how Warnsdorff's rule with lookahead chooses each step"},
    {0},
};

const Command find_command = {
    .name = "find",
    .operands = "BOARD",
    .summary = "one tour, fast",
    .description = "Prints one checked tour of BOARD (5x6, or 8 for 8x8). If there is none, it "
                   "gives the reason and exits with status 1; if a search runs out of time, with "
                   "status 3.",
    .groups = groups,
    .examples = examples,
    .arguments_size = sizeof(FindArguments),
    .run = run_find,
};
