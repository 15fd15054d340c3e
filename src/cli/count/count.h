/* The count command, as far as ktour-mpi and estimate share it. */
#ifndef KTOUR_CLI_COUNT_COUNT_H
#define KTOUR_CLI_COUNT_COUNT_H

#include "cli/count/report.h"
#include "cli/options.h"
#include "cli/problem_options.h"
#include "count/estimate.h"

typedef struct {
    Argument by_start, by_move, by_symmetry, verify, stats, ledger, shard, time_limit, force,
        progress, no_progress;
} RunArguments;

typedef struct {
    ProblemArguments problem;
    ConventionArguments convention;
    ReportArguments report;
    EngineArguments engine;
    RunArguments run;
} CountArguments;

/* Their problem may be freed whatever this returns. The arguments must outlive the boards. `room`
 * is as in ProblemArguments. */
ktour_status read_boards(const CountArguments *arguments, Operands operands, uint64_t room,
                         Boards *boards, Error *error);

/* Puts the board that a range failed at before the message. */
ktour_status blame_board(const Boards *boards, ktour_status status, Error *error);

/* `ranks` is NULL in a lone process. */
ktour_status run_count_with(const CountArguments *arguments, Operands operands, const Ranks *ranks,
                            NodeShare share, Error *error);

/* submit_line.c: passes on the operands, and those options of `groups` that were given.
 * `planned_memory` is the most to ask for. The caller frees the line; NULL if memory runs out. */
char *submit_line(const Estimate *estimate, uint64_t planned_memory, Operands operands,
                  const OptionGroup *groups, const void *arguments);

#endif
