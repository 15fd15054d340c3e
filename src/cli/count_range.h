/* Counting on each board of a range. */
#ifndef KTOUR_CLI_COUNT_RANGE_H
#define KTOUR_CLI_COUNT_RANGE_H

#include "cli/problem_options.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "notation/words.h"

typedef struct {
    const ProblemArguments *arguments;
    Sizes sizes;
    const Question *first; /* the others differ from it in size alone */
    const Settings *settings;
    Report *report;
    Meter *meter;
} Range;

/* Writes each row as soon as it is known. A failed write ends it, and is left in the stream. */
ktour_status count_range(Range *range, ktour_error *error);

#endif
