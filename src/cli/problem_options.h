/* The options that state a problem, the same in every command. */
#ifndef KTOUR_CLI_PROBLEM_OPTIONS_H
#define KTOUR_CLI_PROBLEM_OPTIONS_H

#include "board/problem.h"
#include "cli/options.h"
#include "read/read.h"

typedef struct {
    Argument open, closed, strictly_open;
    Argument start, end, prefix;
    Argument remove, require, forbid, leaper, wrap;
    Argument board, holes, graph, graph_format;
    Argument symmetry, clues;
    uint64_t room; /* the memory that reading them may take; 0 for any */
} ProblemArguments;

extern const Option problem_options[];

/* The problem that the options and the one operand, BOARD, state; --board, --graph or --clues
 * stands for the operand. Free it whatever this returns. */
ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          Error *error);

/* The same for a count with a ledger, which may be NULL. If that exists, it stands in for a graph
 * file that is missing; and for the whole problem, if none is stated. */
ktour_status read_problem_or_ledger(const ProblemArguments *arguments, Operands operands,
                                    const char *ledger, Problem *problem, Error *error);

/* The same on a board of the given size, with the arguments as its context. */
ktour_status problem_of_size(const void *context, uint64_t rows, uint64_t cols, Problem *problem,
                             Error *error);

/* The same on a copy of the grid's board, whose piece and edges give way to --leaper and --wrap.
 * Its steps, unless NULL, are the clues. */
ktour_status problem_on_grid(const ProblemArguments *arguments, const ClueGrid *grid,
                             Problem *problem, Error *error);

/* The one of --graph, --clues and --board that is given; or else the last. */
const Argument *board_file(const ProblemArguments *arguments);

/* Reads --clues, or else --board, which has no steps, and says on stderr what it found. Free the
 * grid whatever this returns. */
ktour_status read_grid_file(const ProblemArguments *arguments, ClueGrid *grid, Error *error);

/* Makes the holes of --remove. */
ktour_status read_holes(const Argument *remove, Board *board, Error *error);

/* Changes what --leaper and --wrap name. */
ktour_status read_movement(const ProblemArguments *arguments, Movement *movement, Error *error);

/* NULL, unless --holes is given. */
ktour_status read_hole_signs(const ProblemArguments *arguments, const char **signs, Error *error);

#endif
