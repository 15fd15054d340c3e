/* The tours of a file, judged under the user's conditions: what check and show share. */
#ifndef KTOUR_CLI_INPUT_TOURS_H
#define KTOUR_CLI_INPUT_TOURS_H

#include "cli/problem_options.h"
#include "notation/read.h"

typedef struct {
    Argument from, size, tour;
    ProblemArguments conditions;
} InputArguments;

/* All but the conditions, which are problem_options. */
extern const Option input_options[];

typedef struct {
    const InputArguments *arguments;
    const char *path;
    FILE *stream;
    Reader *reader;
    Board stated;    /* by --size or --board; without rows if by neither */
    uint64_t number; /* of the tours read */
} TourInput;

typedef struct {
    Reading reading; /* flawed unless it is a tour that meets the conditions */
    Problem problem; /* that it was held to */
    uint64_t number; /* in the file, from 1; 0 if there was no further tour */
} JudgedTour;

/* Opens the one operand, FILE, or else standard input unless that is a terminal. Close it whatever
 * this returns. */
ktour_status open_tours(TourInput *input, const InputArguments *arguments, Operands operands,
                        ktour_error *error);
void close_tours(TourInput *input);

/* Frees what `tour` held, so start with it zeroed; and free it at last, whatever this returns. */
ktour_status next_tour(TourInput *input, JudgedTour *tour, ktour_error *error);
void free_tour(JudgedTour *tour);

#endif
