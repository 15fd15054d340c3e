/* The tours of a file, judged under the user's conditions: what check and show share. */
#ifndef KTOUR_CLI_CHECK_INPUT_TOURS_H
#define KTOUR_CLI_CHECK_INPUT_TOURS_H

#include "cli/problem_options.h"
#include "read/read.h"

typedef struct {
    Argument from, size, tour;
    ProblemArguments conditions;
} InputArguments;

/* All but the conditions, which are problem_options. */
extern const Option input_options[];

typedef struct {
    const InputArguments *arguments;
    ReadOptions options;
    ClueGrid stated; /* by --size, --board, --graph or --clues; without rows if by none */

    const char *path; /* of the file that is open */
    FILE *stream;
    TourReader reader;
    uint64_t number;      /* of the tours read */
    uint64_t puzzle_line; /* where the last of those starts, if it looks like a puzzle */
    bool has_fault;       /* in a tour so far */
} TourInput;

typedef struct {
    Reading reading; /* flawed unless it is a tour that meets the conditions */
    Problem problem; /* that it was held to */
    uint64_t number; /* in the file, from 1; 0 if there was no further tour */
} JudgedTour;

/* Reads the options. No files at all stand for standard input, unless that is a terminal. End the
 * input whatever this returns. */
ktour_status begin_input(TourInput *input, const InputArguments *arguments, Operands files,
                         Error *error);
void end_input(TourInput *input);

/* Closes the file before, if any. */
ktour_status open_tours(TourInput *input, const char *path, Error *error);

/* Frees what `tour` held, so start with it zeroed; and free it at last, whatever this returns. */
ktour_status next_tour(TourInput *input, JudgedTour *tour, Error *error);
void free_tour(JudgedTour *tour);

#endif
