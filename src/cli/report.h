/* Printing the answer of a count in the form that the user chose. */
#ifndef KTOUR_CLI_REPORT_H
#define KTOUR_CLI_REPORT_H

#include "cli/count_options.h"
#include "notation/words.h"

typedef struct {
    Argument quiet, format, offset;
    Argument output;
} ReportArguments;

extern const Option report_options[];

typedef enum {
    REPORT_TEXT,
    REPORT_JSON,
    REPORT_CSV,
    REPORT_BFILE,
    REPORT_QUIET
} ReportFormat;

typedef struct {
    FILE *out;
    ReportFormat format;
    Convention convention;
    bool is_range;
    uint64_t offset, boards_written;
    uint32_t threads, ranks; /* 0 in a merge, which did not count */
    double began;
    const Statistics *statistics; /* may be NULL */
} Report;

/* Sets all but `out`, `threads` and `ranks`, and refuses a form that the question cannot take.
 */
ktour_status prepare_report(Report *report, const ReportArguments *arguments,
                            const ConventionArguments *conventions, const Question *question,
                            const Sizes *sizes, ktour_error *error);

/* If the name of -o promises a picture or a document. */
void warn_of_text_in(const Argument *output);

/* Whether it shows the problem's own kind of tour alone. */
bool is_one_number(const Report *report);

/* Of a whole answer; in a range, once for each board. */
ktour_status write_report(Report *report, const Answer *answer, ktour_error *error);

/* A RowReceiver, with the report as its context. KTOUR_UNDECIDED, with no message, once nothing
 * more can be written; the failure is left in the stream. */
ktour_status write_row_now(Answer *row, mpz_t *sums, void *context, ktour_error *error);

#endif
