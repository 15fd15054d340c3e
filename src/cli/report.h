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
} Report;

/* Sets all but `out`, `threads` and `ranks`, and refuses a form that the question cannot take.
 * `range` is NULL for one board. */
ktour_status prepare_report(Report *report, const ReportArguments *arguments,
                            const ConventionArguments *conventions, const Question *question,
                            const Sizes *range, ktour_error *error);

/* Whether it shows the problem's own kind of tour alone. */
bool is_one_number(const Report *report);

/* Of a whole answer; in a range, once for each board. */
ktour_status write_report(Report *report, const Answer *answer, ktour_error *error);

#endif
