/* From the cells of one tour to its board and path. */
#ifndef KTOUR_NOTATION_MEANING_H
#define KTOUR_NOTATION_MEANING_H

#include "notation/layout.h"

typedef enum {
    FILES_UNLABELLED,
    FILES_FORWARD,
    FILES_REVERSED
} FileLabels;

/* Tells the notation, or refuses to guess it. The table holds a number, and is used up. */
ktour_status ktour_interpret(Table *table, const ReadOptions *options, FileLabels labels,
                             Reading *reading, ktour_error *error);

/* For the two readers below: an empty board, and room for a path of `length` squares. */
ktour_status ktour_begin_reading(Reading *reading, uint64_t rows, uint64_t cols, Leaper leaper,
                                 size_t length, ktour_error *error);

ktour_status ktour_read_grid(const Layout *layout, const ReadOptions *options, FileLabels labels,
                             Reading *reading, ktour_error *error);

/* Two columns of moves, coords or xy, or one of numbers, as `reading->notation` says. */
ktour_status ktour_read_list(const Layout *layout, const ReadOptions *options, Reading *reading,
                             ktour_error *error);

/* A square of the reading's board as a list in numbers gives it, such as "2,1". Empty for a grid or
 * moves. */
ktour_error ktour_own_name(const Reading *reading, Square square);

/* Ends the path before step `sound`. The caller gives the reason. */
static inline ktour_error *flaw_at(Reading *reading, uint32_t sound, Square one, Square other)
{
    reading->length = sound;
    reading->flawed = true;
    reading->flaw = (Flaw){.sound = sound, .squares = {one, other}};
    return &reading->flaw.reason;
}

#endif
