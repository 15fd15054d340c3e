/* About how many tours there are, and what counting them with a ledger takes. */
#ifndef KTOUR_COUNT_ESTIMATE_H
#define KTOUR_COUNT_ESTIMATE_H

#include "count/count.h"
#include "count/sample.h"
#include "count/schedule.h"

typedef struct {
    bool is_counted, is_probed; /* neither, for a range, or a board that is too large for both */
    bool has_tours;             /* false also if no probe reached one, or a double is too small */
    Guess tours;
    ktour_error proof, why_no_sweep;
    const char *engine;
    Guess core_seconds, wall_seconds;
    bool is_hopeless;
    uint64_t units;
    Schedule schedule;
    double bytes; /* that a process can put to use */
} Estimate;

typedef struct {
    Convention convention;
    uint32_t cores;
    uint32_t threads; /* for a process; 0 to have them chosen */
    double probing_seconds;
} EstimateOptions;

/* For a machine with the settings' stated memory, whatever this one has. `range` may be NULL. */
ktour_status ktour_estimate(const Question *question, Range *range, const Settings *settings,
                            const EstimateOptions *options, Estimate *estimate, ktour_error *error);

#endif
