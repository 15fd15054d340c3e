/* A tour told a step to a line, each in the same words: "Move to b3", "Visiting (1, 2)". Searches
 * log their tries in just this way, so it counts only in a file that holds no other tour. */
#ifndef KTOUR_NOTATION_NARRATION_H
#define KTOUR_NOTATION_NARRATION_H

#include "notation/table.h"

typedef struct {
    Table steps;      /* the first run of lines that are worded alike */
    uint32_t runs;    /* that are long enough to be a tour */
    uint32_t lines;   /* in the latest run, long enough or not */
    uint32_t wording; /* of that run */
    size_t cells;     /* in each of its lines */
    bool squares;
    uint32_t step_lines;  /* in `steps` */
    uint64_t line_before; /* the last before them that gave a step in other words; or 0 */
} Narration;

/* Takes each line that is passed over as prose, and may use it up. Start with all zero. */
ktour_status ktour_narrate(Narration *narration, Table *line, ktour_error *error);

/* To check one of several runs would leave the others unchecked. */
static inline bool tells_tour(const Narration *narration)
{
    return narration->runs == 1;
}

#endif
