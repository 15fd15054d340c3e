/* Working through a plan: handing out units, and recording what comes back. */
#ifndef KTOUR_RUN_RUN_H
#define KTOUR_RUN_RUN_H

#include "ledger/ledger.h"
#include "run/pool.h"
#include "run/queue.h"

typedef struct CountRun CountRun;

/* Other processes that take units too. */
typedef struct Ranks {
    uint32_t count, threads; /* those of all of them */
    /* Tells them the plan and the setup, and adds the memory that this node's processes share. */
    ktour_status (*begin)(void *context, const Plan *plan, PoolSetup *setup, uint64_t memory,
                          Error *error);
    /* Answers those that have written, without waiting. `heard` tells whether any had, and `busy`
     * whether any still works. It is called until none does, even after a failure. */
    ktour_status (*serve)(void *context, CountRun *run, bool *heard, bool *busy, Error *error);
    void (*end)(void *context); /* after each `begin` that succeeded */
    void *context;
} Ranks;

struct CountRun {
    Tally *tally;
    const Settings *settings;
    Ledger *ledger; /* may be NULL */
    bool is_recount;
    /* Is called whenever units have been recorded, and ends the run if it fails; may be NULL. */
    ktour_status (*on_records)(void *context, Error *error);
    void *context;

    Completion completion;
    double share; /* of the work that is done, with that of the units under way */
    uint64_t next_unit, units_to_give; /* that are not yet queued or given */
    Queue queue;
    bool lacks_work; /* for the last rank that asked, and none has come since */
    bool cannot_record;
};

/* Counts the shard's unfinished units, with the fields before `completion` set. KTOUR_INCOMPLETE if
 * the control stops it first. */
ktour_status ktour_run(CountRun *run, Error *error);

/* Up to `wanted` subunits that nobody else has. If there are none, others may yet cede some. */
ktour_status ktour_run_give(CountRun *run, uint32_t wanted, Subunit *subunits, uint32_t *count,
                            Error *error);

/* A ResultSink, with the run as its context. */
ktour_status ktour_run_record(const UnitResult *result, void *context, Error *error);

/* pace.c */
typedef struct {
    double seconds; /* since the run began */
    double share;   /* of the work that is done */
} ProgressPoint;

typedef struct {
    ProgressPoint older, newer;
} Pace;

static inline Pace pace_from(double share)
{
    return (Pace){{0, share}, {0, share}};
}

/* To be called as the run goes on. Negative while unknown. */
double ktour_seconds_left(Pace *pace, ProgressPoint now);

#endif
