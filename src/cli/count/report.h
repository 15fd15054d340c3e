/* Printing the answer of a count in the form that the user chose. */
#ifndef KTOUR_CLI_COUNT_REPORT_H
#define KTOUR_CLI_COUNT_REPORT_H

#include <jansson.h>

#include "board/problem.h"
#include "cli/count/options.h"
#include "cli/output.h"
#include "run/statistics.h"
#include "text/words.h"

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
    REPORT_SVG,
    REPORT_QUIET
} ReportFormat;

typedef struct {
    Output output;
    FILE *out; /* holds a board's report while that is being made */
    ReportFormat format;
    Convention convention;
    bool is_range, by_move;
    uint64_t offset, boards_written;
    uint32_t threads, ranks; /* 0 in a merge, which did not count */
    double began;
    const char *verification;     /* of a merge; may be NULL */
    const Statistics *statistics; /* may be NULL */
} Report;

/* Sets `format`, `convention`, `is_range`, `offset` and `began`. Refuses a form that the question,
 * or `by_move`, cannot take. */
ktour_status prepare_report(Report *report, const ReportArguments *arguments,
                            const ConventionArguments *conventions, const Question *question,
                            const Sizes *sizes, Error *error);

/* If the name of -o promises a picture or a document. */
void warn_of_text_in(const Argument *output);

/* Whether it shows the problem's own kind of tour alone. */
bool is_one_number(const Report *report);

/* A Receiver, with the report as its context. The statuses are those of write_costly_result. */
ktour_status write_report(Answer *answer, void *context, Error *error);

/* report_text.c: "directed open tours". */
Text tours_text(TourKind kind, Convention convention);

void write_text_report(const Report *report, const Answer *answer);

/* The problem's own kind alone: its counts by move, start or symmetry, or else the board's row. */
void write_bare_report(const Report *report, const Answer *answer);

/* report_json.c */
ktour_status write_json_report(const Report *report, const Answer *answer, Error *error);

/* report_statistics.c */
void write_statistics(FILE *out, const Statistics *statistics, double wall_seconds);

/* NULL if memory runs out. */
json_t *statistics_json(const Statistics *statistics, double wall_seconds);

/* problem_report.c: "Knight's tours on 6x6 with 2 holes from a1". */
Text problem_title(const Problem *problem);

/* NULL if memory runs out. */
json_t *problem_json(const Problem *problem);
json_t *square_json(const Board *board, Square square);

#endif
