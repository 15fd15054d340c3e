#include "cli/report.h"

#include <inttypes.h>

#include "base/clock.h"
#include "board/square_name.h"
#include "cli/message.h"
#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/tour_options.h"

#define AT(field) offsetof(ReportArguments, field)

static const char *const format_names[] = {"text", "json", "csv", "bfile", NULL};

const Option report_options[] = {
    {"quiet", OPTION_FLAG, AT(quiet), .help = "print one bare number", .letter = 'q'},
    {"format", OPTION_CHOICE, AT(format), "F",
     "text (default), json, csv, or bfile (for the OEIS); -o FILE.json and -o FILE.csv imply "
     "theirs",
     .choices = format_names},
    {"offset", OPTION_NUMBER, AT(offset), "N",
     "the first index in a b-file; default: the side that varies, divided by its step", .least = 0,
     .most = UINT32_MAX},
    {0},
};

static ktour_status check_table(const Report *report, const char *option, const char *table,
                                ktour_error *error)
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

static ReportFormat implied_format(const ReportArguments *arguments)
{
    const Argument *output = &arguments->output;
    for (ReportFormat format = REPORT_JSON; format <= REPORT_CSV; format++)
        if (!arguments->quiet.given && has_extension(output, format_names[format]))
            return format;
    warn_of_text_in(output);
    return REPORT_TEXT;
}

/* The n of 3 x n, or of 3 x 2n. */
static uint64_t natural_index(const Question *question, const Sizes *range)
{
    if (!range)
        return question->problem.board.cols;
    const Span *side = range->rows.first != range->rows.last ? &range->rows : &range->cols;
    return side->first / side->stride;
}

ktour_status prepare_report(Report *report, const ReportArguments *arguments,
                            const ConventionArguments *conventions, const Question *question,
                            const Sizes *sizes, ktour_error *error)
{
    const Sizes *range = sizes->is_range ? sizes : NULL;
    *report =
        (Report){.format = (ReportFormat)number_or(&arguments->format, implied_format(arguments)),
                 .is_range = range != NULL,
                 .offset = number_or(&arguments->offset, natural_index(question, range)),
                 .began = clock_seconds()};
    if (arguments->quiet.given && report->format == REPORT_TEXT)
        report->format = REPORT_QUIET;
    if (arguments->offset.given && report->format != REPORT_BFILE)
        return FAIL(error, KTOUR_BAD_INPUT, "--offset goes with --format bfile");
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

static ktour_status write_row(const Report *report, const Answer *answer, ktour_error *error)
{
    const Problem *problem = &answer->plan.question.problem;
    const mpz_srcptr count = total_of(&answer->totals, problem->kind, report->convention);
    if (report->format == REPORT_TEXT)
        return write_table_row(report, problem, count, error);
    if (report->format == REPORT_CSV)
        fprintf(report->out, "%s%" PRIu32 ",%" PRIu32 ",",
                report->boards_written ? "" : "rows,cols,count\n", problem->board.rows,
                problem->board.cols);
    if (report->format == REPORT_BFILE)
        fprintf(report->out, "%" PRIu64 " ", report->offset + report->boards_written);
    gmp_fprintf(report->out, "%Zd\n", count);
    return KTOUR_OK;
}

ktour_status write_report(Report *report, const Answer *answer, ktour_error *error)
{
    const Board *board = &answer->plan.question.problem.board;
    if (report->format == REPORT_JSON)
        TRY(write_json_report(report, answer, error));
    else if (!is_one_number(report))
        TRY(write_text_report(report, answer, error));
    else if (answer->plan.question.by_start)
        write_bare_grid(report->out, answer, report->format == REPORT_CSV);
    else if (answer->plan.question.by_symmetry)
        write_bare_symmetries(report->out, answer, report->format == REPORT_CSV);
    else
        TRY(write_row(report, answer, error));
    if (is_one_number(report) && answer->verification)
        say("%s is verified: %s", ktour_board_name(board).message, answer->verification);
    report->boards_written++;
    return KTOUR_OK;
}

ktour_status write_row_now(Answer *row, mpz_t *sums, void *context, ktour_error *error)
{
    (void)sums;
    Report *report = context;
    TRY(write_report(report, row, error));
    report->began = clock_seconds();
    return fflush(report->out) == 0 && !ferror(report->out) ? KTOUR_OK : KTOUR_UNDECIDED;
}
