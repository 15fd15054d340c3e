/* Reading tours of a graph: lists of its vertices' names, as text or in JSON.
 *
 * A line begins a new tour, unless the tour before it has room for all of its names. An empty line
 * always ends a tour. */
#ifndef KTOUR_NOTATION_GRAPH_TOUR_H
#define KTOUR_NOTATION_GRAPH_TOUR_H

#include "notation/reading.h"

/* Start with all zero but `board` and the stream of the lines. */
typedef struct {
    const Board *board; /* with the holes that the user has stated */
    Lines lines;
    bool holds_line; /* which belongs to the next tour */
    size_t given;    /* bytes of the line that JSON has taken */
} GraphTourReader;

/* Leaves the reading, which must be zeroed, without a path at the end of the stream. */
ktour_status ktour_read_graph_tour(GraphTourReader *reader, Reading *reading, ktour_error *error);

#endif
