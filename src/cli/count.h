/* The count command, as far as ktour-mpi and estimate share it. */
#ifndef KTOUR_CLI_COUNT_H
#define KTOUR_CLI_COUNT_H

#include "cli/problem_options.h"
#include "cli/progress.h"
#include "cli/report.h"

typedef struct {
    Argument by_start, by_symmetry, verify, stats, ledger, shard, time_limit, force, progress,
        no_progress;
} RunArguments;

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    ReportArguments report;
    EngineArguments engine;
    RunArguments run;
} CountArguments;

/* One board, or the first of a range; `range->sizes` tell which. The problem may be freed whatever
 * this returns. The arguments must outlive the range. `ledger` may be NULL. */
ktour_status read_boards(const ProblemArguments *arguments, Operands operands, const char *ledger,
                         Problem *first, Range *range, ktour_error *error);

/* Puts the board that a range failed at before the message. */
ktour_status blame_board(const Range *range, ktour_status status, ktour_error *error);

/* `crew` is NULL in a lone process. */
ktour_status run_count_with(const CountArguments *arguments, Operands operands, const Crew *crew,
                            Seating seating, ktour_error *error);

#endif
