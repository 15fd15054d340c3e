/* A tour as a JSON object. Jansson would hold a path at over a hundred bytes a square, so objects
 * go through the same scanner as all else. That reads Python's dictionaries too. */
#ifndef KTOUR_NOTATION_JSON_H
#define KTOUR_NOTATION_JSON_H

#include "board/movement.h"
#include "notation/cells.h"

/* The members beside the tour itself. Numbers that the object lacks are 0. */
typedef struct {
    uint32_t rows, cols;
    Movement movement;
    bool has_wrap, closed;
    bool is_path; /* the tour is the member "path" */
    CellTable holes, number;
} TourObject;

/* Reads from the first key to the closing brace. `line` is where the object starts. */
ktour_status ktour_read_object(Scanner *scanner, uint64_t line, TourObject *object, CellTable *tour,
                               ktour_error *error);

#endif
