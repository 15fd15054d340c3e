/* Reading a graph: DIMACS, TSPLIB's HCP, or two names a line. docs/graphs.md has the forms. */
#ifndef KTOUR_NOTATION_GRAPH_FILE_H
#define KTOUR_NOTATION_GRAPH_FILE_H

#include <stdio.h>

#include "board/board.h"

/* The board may be freed whatever this returns. */
ktour_status ktour_read_graph(FILE *stream, Board *board, ktour_error *error);

#endif
