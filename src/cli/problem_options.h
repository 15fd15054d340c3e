/* The options that state a problem, the same in every command. */
#ifndef KTOUR_CLI_PROBLEM_OPTIONS_H
#define KTOUR_CLI_PROBLEM_OPTIONS_H

#include "board/problem.h"
#include "cli/options.h"
#include "notation/clues.h"

typedef struct {
    Argument open, closed, strictly_open;
    Argument start, end, prefix;
    Argument remove, leaper, wrap;
    Argument board, holes, graph;
    Argument symmetry, clues;
} ProblemArguments;

extern const Option problem_options[];

/* The problem that the options and the one operand, BOARD, state; --board, --graph or --clues
 * stands for the operand. Free it whatever this returns. */
ktour_status read_problem(const ProblemArguments *arguments, Operands operands, Problem *problem,
                          ktour_error *error);

/* The same for a count with a ledger, which may be NULL. If that exists, it stands in for a graph
 * file that is missing; and for the whole problem, if none is stated. */
ktour_status read_problem_or_ledger(const ProblemArguments *arguments, Operands operands,
                                    const char *ledger, Problem *problem, ktour_error *error);

/* The same on a board of the given size. */
ktour_status problem_of_size(const ProblemArguments *arguments, uint64_t rows, uint64_t cols,
                             Problem *problem, ktour_error *error);

/* The same on a copy of the grid's board, whose piece and edges give way to --leaper and --wrap.
 * Its steps, unless NULL, are the clues. */
ktour_status problem_on_grid(const ProblemArguments *arguments, const ClueGrid *grid,
                             Problem *problem, ktour_error *error);

/* Reads --board, and says on stderr what it found. Free the board whatever this returns. */
ktour_status read_drawn_board(const ProblemArguments *arguments, Board *board, ktour_error *error);

/* Likewise for --clues. */
ktour_status read_clue_grid(const ProblemArguments *arguments, ClueGrid *grid, ktour_error *error);

/* Changes what --leaper and --wrap name. */
ktour_status read_movement(const ProblemArguments *arguments, Movement *movement,
                           ktour_error *error);

/* NULL, unless --holes is given. */
ktour_status read_hole_signs(const ProblemArguments *arguments, const char **signs,
                             ktour_error *error);

#endif
