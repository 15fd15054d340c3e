#include "cli/count/report.h"

#include <stdlib.h>

#include "base/clock.h"
#include "board/square_name.h"
#include "cli/streams.h"
#include "cli/tour_options.h"

#define AT(field) offsetof(ReportArguments, field)

static const char *const format_names[] = {"text", "json", "csv", "bfile", "svg", NULL};

const Option report_options[] = {
    {"quiet", OPTION_FLAG, AT(quiet), .help = "print one bare number", .letter = 'q'},
    {"format", OPTION_CHOICE, AT(format), "F",
     "text (default), json, csv, bfile (for the OEIS), or svg (a heat map); -o FILE.json, .csv and "
     ".svg imply "
     "theirs",
     .choices = format_names},
    {"offset", OPTION_NUMBER, AT(offset), "N",
     "the first index in a b-file; default: the side that varies, divided by its step", .least = 0,
     .most = UINT32_MAX},
    {0},
};

static ktour_status check_table(const Report *report, const char *option, const char *table,
                                Error *error)
{
    if (report->format == REPORT_BFILE || (report->is_range && report->format != REPORT_JSON))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--%s gives %s for each board, which only --format json can put in a row",
                    option, table);
    return KTOUR_OK;
}

void warn_of_text_in(const Argument *output)
{
    const char *type = has_extension(output, "svg") ? "svg" : foreign_type(output);
    if (type)
        say("warning: %.150s gets text, and will be no .%s file", output->text, type);
}

static ReportFormat implied_format(const ReportArguments *arguments, bool can_draw)
{
    const Argument *output = &arguments->output;
    for (ReportFormat format = REPORT_JSON; format <= REPORT_CSV; format++)
        if (!arguments->quiet.given && has_extension(output, format_names[format]))
            return format;
    if (can_draw && !arguments->quiet.given && has_extension(output, "svg"))
        return REPORT_SVG;
    warn_of_text_in(output);
    return REPORT_TEXT;
}

/* The n of 3 x n, or of 3 x 2n. */
static uint64_t natural_index(const Question *question, const Sizes *range)
{
    if (!range->is_range)
        return question->problem.board.cols;
    const Span *side = range->rows.first != range->rows.last ? &range->rows : &range->cols;
    return side->first / side->stride;
}

ktour_status prepare_report(Report *report, const ReportArguments *arguments,
                            const ConventionArguments *conventions, const Question *question,
                            const Sizes *sizes, Error *error)
{
    const bool can_draw = report->by_move || question->by_start;
    report->format = arguments->format.given ? (ReportFormat)arguments->format.number
                                             : implied_format(arguments, can_draw);
    report->is_range = sizes->is_range;
    report->offset = number_or(&arguments->offset, natural_index(question, sizes));
    report->began = clock_seconds();
    if (arguments->quiet.given && report->format == REPORT_TEXT)
        report->format = REPORT_QUIET;
    if (arguments->offset.given && report->format != REPORT_BFILE)
        return FAIL(error, KTOUR_BAD_INPUT, "--offset goes with --format bfile");
    if (report->format == REPORT_SVG && !can_draw)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "a picture shows the counts of --by-start or --by-move");
    if (report->format == REPORT_SVG)
        TRY(ktour_check_format(&question->problem.board, FORMAT_SVG, error));
    if (report->by_move && board_area(&question->problem.board) > MOST_BY_MOVE)
        return FAIL(error, KTOUR_BAD_INPUT, "--by-move takes up to %d squares", MOST_BY_MOVE);
    if (report->by_move)
        TRY(check_table(report, "by-move", "a table", error));
    TRY(read_convention(conventions,
                        question->classes ? CLASSES : usual_convention(&question->problem),
                        &report->convention, error));
    if (question->by_symmetry)
        TRY(ktour_question_check(question, error));
    TRY(ktour_convention_check(&question->problem, report->convention, error));
    if (report->convention == CLASSES && !question->classes)
        return FAIL(error, KTOUR_BAD_INPUT, "these tours were counted without --classes");
    if (question->by_symmetry && is_one_number(report) &&
        (question->by_start || report->convention != CLASSES))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "in this format --by-symmetry prints only classes, so no --%s",
                    question->by_start ? "by-start" : convention_name(report->convention));
    if (question->by_symmetry)
        TRY(check_table(report, "by-symmetry", "a table", error));
    if (!question->by_start)
        return KTOUR_OK;
    if (is_one_number(report) && (conventions->undirected.given || conventions->classes.given))
        return FAIL(error, KTOUR_BAD_INPUT, "--by-start counts directed tours, so no --%s",
                    conventions->classes.given ? "classes" : "undirected");
    return check_table(report, "by-start", "a grid", error);
}

bool is_one_number(const Report *report)
{
    return report->format != REPORT_JSON && (report->format != REPORT_TEXT || report->is_range);
}

static ktour_status draw_counts(const Report *report, const Answer *answer, Error *error)
{
    const Problem *problem = &answer->question.problem;
    const Board *board = &problem->board;
    const MoveCounts *moves = answer->by_move;
    const Text title =
        ktour_text("%s: the %s that %s", problem_title(problem).text,
                   tours_text(problem->kind, moves ? report->convention : DIRECTED).text,
                   moves ? "make each move" : "start on each square");
    Heat *starts = calloc(answer->totals.area + (size_t)1, sizeof *starts), *next = starts;
    if (!starts)
        return OUT_OF_MEMORY(error);
    for (Square square = 0; square < answer->totals.area; square++)
        if (!is_hole(board, square))
            *next++ =
                (Heat){{square, NO_SQUARE}, {*answer->totals.by_start[square]}}; /* borrowed */
    ktour_write_heat_map(report->out, board, moves ? moves->at : starts,
                         moves ? moves->count : (size_t)(next - starts), title.text);
    free(starts);
    return KTOUR_OK;
}

static ktour_status make_report(const Report *report, const Answer *answer, Error *error)
{
    if (report->format == REPORT_JSON)
        return write_json_report(report, answer, error);
    if (report->format == REPORT_SVG)
        return draw_counts(report, answer, error);
    if (is_one_number(report))
        write_bare_report(report, answer);
    else
        write_text_report(report, answer);
    return KTOUR_OK;
}

ktour_status write_report(Answer *answer, void *context, Error *error)
{
    Report *report = context;
    if (report->verification)
        answer->verification = report->verification;
    char *text = NULL;
    size_t length;
    report->out = open_memstream(&text, &length);
    if (!report->out)
        return OUT_OF_MEMORY(error);
    ktour_status status = make_report(report, answer, error);
    const bool has_failed = ferror(report->out);
    if ((fclose(report->out) != 0 || has_failed) && status == KTOUR_OK)
        status = OUT_OF_MEMORY(error);
    if (status == KTOUR_OK && is_one_number(report) && answer->verification)
        say("%s is verified: %s", ktour_board_name(&answer->question.problem.board).text,
            answer->verification);
    if (status == KTOUR_OK)
        status = write_costly_result(&report->output, text, error);
    free(text);
    report->boards_written++;
    report->began = clock_seconds();
    return status;
}
