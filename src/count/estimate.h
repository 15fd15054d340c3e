/* About how many tours there are, and what counting them with a ledger takes. */
#ifndef KTOUR_COUNT_ESTIMATE_H
#define KTOUR_COUNT_ESTIMATE_H

#include "count/count.h"

typedef struct {
    uint32_t processes, threads;
    double seconds;      /* of wall time, on nominal cores */
    double core_seconds; /* of work, with what dividing the units repeats */
} Schedule;

typedef struct {
    bool is_counted, is_probed; /* neither, for a range, or a board that is too large for both */
    bool has_tours;             /* false also if no probe reached one, or a double is too small */
    Convention convention;
    Guess tours;
    Text proof, why_no_sweep;
    const char *engine;
    Guess core_seconds, wall_seconds;
    bool is_hopeless; /* it then has no units and no schedule, and may leave out some boards */
    uint64_t units;
    Schedule schedule;
    double bytes; /* that a process can put to use */
} Estimate;

typedef struct {
    Convention convention;
    uint32_t cores;   /* of which only those that pay are used */
    uint32_t nodes;   /* unless 0, just so many processes in their place */
    uint32_t threads; /* for a process; 0 to have them chosen */
    double probing_seconds;
} EstimateOptions;

/* For a machine with the settings' stated memory, whatever this one has. */
ktour_status ktour_make_estimate(Boards *boards, const Settings *settings,
                                 const EstimateOptions *options, Estimate *estimate, Error *error);

/* schedule.c */
ktour_status ktour_schedule(const Plan *plan, const EstimateOptions *options, Schedule *schedule,
                            Error *error);

#endif
