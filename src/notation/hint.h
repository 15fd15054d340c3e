/* The other way in which an invalid tour could have been meant. */
#ifndef KTOUR_NOTATION_HINT_H
#define KTOUR_NOTATION_HINT_H

#include "notation/read.h"

/* For a reading that was judged on `board` and found flawed. False if there is nothing to say. */
bool ktour_hint(const Reading *reading, const Board *board, ktour_error *hint);

#endif
