/* Problems for tests. The caller frees them. */
#ifndef KTOUR_TESTS_PROBLEMS_H
#define KTOUR_TESTS_PROBLEMS_H

#include "base/random.h"
#include "board/problem.h"

/* A knight's problem. `holes`, `prefix` and `end` are squares as typed, or NULL. */
Problem make_problem(const char *size, TourKind kind, const char *holes, const char *prefix,
                     const char *end);

/* A problem small enough for the reference search: any leaper and kind, often with holes, symmetric
 * holes, ends or a prefix. About half have tours. */
Problem random_problem(Random *random);

/* As above, without fixed squares. */
Problem random_free_problem(Random *random);

/* Likewise for any piece, on a flat or a wrapped board, or for a graph. */
Problem random_general_problem(Random *random);

/* The square itself if it has no move. */
Square random_neighbour(Random *random, const Board *board, Square square);

/* Requires or forbids a few moves, now and then with their images under a symmetry of the board. */
void mark_some_moves(Random *random, Problem *problem);

/* Up to 40 squares, which is past the reach of the reference search. */
Problem random_larger_problem(Random *random);

/* The problem as command-line arguments, for the message of a failed test. */
Text problem_text(const Problem *problem);

#endif
