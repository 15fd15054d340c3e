/* The count command, as far as ktour-mpi and the ranges of boards share it. */
#ifndef KTOUR_CLI_COUNT_H
#define KTOUR_CLI_COUNT_H

#include "cli/problem_options.h"
#include "cli/progress.h"
#include "cli/report.h"

typedef struct {
    Argument by_start, verify, ledger, shard, time_limit, force, progress, no_progress;
} RunArguments;

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    ReportArguments report;
    EngineArguments engine;
    RunArguments run;
} CountArguments;

/* `crew` is NULL in a lone process, which then is the only one of `processes` on its machine. */
ktour_status run_count_with(const CountArguments *arguments, Operands operands, const Crew *crew,
                            uint32_t processes, ktour_error *error);

#endif
