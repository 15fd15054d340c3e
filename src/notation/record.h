/* Telling a tour from the text around it. A record is a line, or the lines that a bracket spans. */
#ifndef KTOUR_NOTATION_RECORD_H
#define KTOUR_NOTATION_RECORD_H

#include "notation/table.h"

typedef enum {
    RECORD_END,
    RECORD_BLANK, /* or a border */
    RECORD_PROSE,
    RECORD_FILES,          /* a b c ... */
    RECORD_FILES_REVERSED, /* ... c b a */
    RECORD_CELLS,
    RECORD_OBJECT /* the scanner stands inside a JSON object, before its first key */
} RecordKind;

/* Reads on from the scanner's place. A line that is mostly tour, but for a word in it, is refused:
 * to pass it over as prose would hide a slip of the pen. */
ktour_status ktour_read_record(Scanner *scanner, RecordKind *kind, Table *table,
                               ktour_error *error);

/* Reads a value in JSON: to the end of its brackets or quotes, or a lone number. */
ktour_status ktour_read_value(Scanner *scanner, Table *table, ktour_error *error);

#endif
