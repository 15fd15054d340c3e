/* A tour as a JSON object. Jansson would hold a path at over a hundred bytes a square, so objects
 * go through the same scanner as all else. That reads Python's dictionaries too. */
#ifndef KTOUR_NOTATION_JSON_H
#define KTOUR_NOTATION_JSON_H

#include "notation/read.h"
#include "notation/table.h"

/* Reads from the first key to the closing brace. The two tables are only for work. */
ktour_status ktour_read_object(Scanner *scanner, const ReadOptions *options, Table *path,
                               Table *value, Reading *reading, ktour_error *error);

#endif
