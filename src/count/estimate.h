/* About how many tours there are, and what counting them takes. */
#ifndef KTOUR_COUNT_ESTIMATE_H
#define KTOUR_COUNT_ESTIMATE_H

#include "count/count.h"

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

typedef struct {
    bool is_counted, is_probed; /* neither, if the board is too large for both */
    bool has_tours;             /* false also if no probe reached one, or a double is too small */
    Guess tours;
    ktour_error proof, why_no_sweep;
    const char *engine;
    Guess core_seconds;
    double bytes; /* that a process can put to use */
    /* With a ledger, on the given number of cores: */
    Guess wall_seconds;
    uint32_t processes, threads; /* the suggested split */
} Estimate;

ktour_status ktour_estimate(const Question *question, Convention convention,
                            const Settings *settings, uint32_t workers, Estimate *estimate,
                            ktour_error *error);

#endif
