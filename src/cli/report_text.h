/* The answer of a count, for people. */
#ifndef KTOUR_CLI_REPORT_TEXT_H
#define KTOUR_CLI_REPORT_TEXT_H

#include "cli/report.h"

/* "directed open tours". */
ktour_error tours_text(TourKind kind, Convention convention);

ktour_status write_text_report(const Report *report, const Answer *answer, ktour_error *error);

/* One board of a range; the first comes under a heading. */
ktour_status write_table_row(const Report *report, const Problem *problem, mpz_srcptr count,
                             ktour_error *error);

/* The counts by start, in columns or as CSV. */
void write_bare_grid(FILE *out, const Answer *answer, bool as_csv);

/* A line for each row: its name, and the classes of the problem's kind. */
void write_bare_symmetries(FILE *out, const Answer *answer, bool as_csv);

#endif
