/* Finding small separators between halves of like size, with and without symmetry. */
#ifndef KTOUR_HALVES_SEPARATOR_H
#define KTOUR_HALVES_SEPARATOR_H

#include "halves/bisection.h"

enum {
    MAX_CANDIDATES = 12
};

/* Lists the most promising first, none an image of another, and returns how many. They have no
 * order yet. Each of the `tries` takes about a millisecond. */
uint32_t ktour_find_separators(const Network *network, uint32_t tries,
                               Bisection candidates[MAX_CANDIDATES]);

/* Whether one separator is the other, or its mirror image. */
bool ktour_have_like_separators(const Bisection *one, const Bisection *other);

#endif
