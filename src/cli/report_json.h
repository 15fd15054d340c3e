/* The answer of a count, for programs. */
#ifndef KTOUR_CLI_REPORT_JSON_H
#define KTOUR_CLI_REPORT_JSON_H

#include "cli/report.h"

/* On one line. Takes over the reference; NULL stands for a lack of memory. */
ktour_status write_json(FILE *out, json_t *value, ktour_error *error);

ktour_status write_json_report(const Report *report, const Answer *answer, ktour_error *error);

#endif
