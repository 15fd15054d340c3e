/* A number for each square, laid out like the board. */
#ifndef KTOUR_CLI_FIND_GRID_H
#define KTOUR_CLI_FIND_GRID_H

#include <stdio.h>

#include "notation/style.h"

#define UNKNOWN_NUMBER UINT32_MAX

typedef uint32_t (*NumberOfSquare)(const void *context, Square square);

/* No number is above `most`. A hole shows as #, and UNKNOWN_NUMBER as a question mark. A graph
 * gets a line for each vertex, with its name and its number. */
void write_number_grid(FILE *out, const Board *board, NumberOfSquare number_of, const void *context,
                       uint32_t most, const TourStyle *style);

#endif
