/* A knight's tour of a large board in linear time, from tours of small blocks. */
#ifndef KTOUR_FIND_CONSTRUCT_H
#define KTOUR_FIND_CONSTRUCT_H

#include "find/search.h"

/* The problem must have passed ktour_rule_out, and have a start if it has an end. KTOUR_UNDECIDED
 * if the construction does not suit it: this never proves that there is no tour. Takes a byte for
 * each square. */
ktour_status ktour_construct(const Problem *problem, FindContext *search, Square *tour,
                             ktour_error *error);

#endif
