/* About how many tours there are, from random probes. */
#ifndef KTOUR_COUNT_SAMPLE_H
#define KTOUR_COUNT_SAMPLE_H

#include "board/problem.h"

typedef struct {
    double value, low, high;
} Guess;

static inline Guess scaled(Guess guess, double factor)
{
    return (Guess){guess.value * factor, guess.low * factor, guess.high * factor};
}

/* The problem's tours in its usual convention, from about `seconds` of random probes. The range is
 * two standard errors either way. Takes the boards that backtracking does. */
ktour_status ktour_estimate_tours(const Problem *problem, double seconds, Guess *tours,
                                  ktour_error *error);

#endif
