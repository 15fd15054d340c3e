/* The options that state a problem, the same in every command. */
#ifndef KTOUR_CLI_PROBLEM_OPTIONS_H
#define KTOUR_CLI_PROBLEM_OPTIONS_H

#include "board/problem.h"
#include "cli/options.h"

typedef struct {
    Argument open, closed, strictly_open;
    Argument start, end, prefix;
    Argument remove, leaper;
} ProblemArguments;

extern const Option problem_options[];

/* The problem that the options and the one operand, BOARD, state. Free it whatever this returns. */
ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          ktour_error *error);

/* The same on a board of the given size. */
ktour_status problem_of_size(const ProblemArguments *arguments, uint64_t rows, uint64_t cols,
                             Problem *problem, ktour_error *error);

#endif
