/* Text that tells a step to a line in the same words: "Move to b3". */
#ifndef KTOUR_NOTATION_TOLD_H
#define KTOUR_NOTATION_TOLD_H

#include "notation/reading.h"

typedef struct {
    CellTable table; /* of the first run of such lines that is long enough for a tour */
    Doubt doubt;
    uint32_t runs;            /* of that length */
    uint32_t length, wording; /* of the latest run */
} ToldSteps;

/* Takes the next line of text, and may take its cells away. */
ktour_status ktour_note_told(ToldSteps *told, TourLine *line, ktour_error *error);

#endif
