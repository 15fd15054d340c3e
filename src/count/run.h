/* Working through a plan: handing out units, and recording what comes back. */
#ifndef KTOUR_COUNT_RUN_H
#define KTOUR_COUNT_RUN_H

#include "count/ledger.h"
#include "count/pool.h"

typedef struct CountRun CountRun;

/* Other processes that take units too. */
typedef struct {
    uint32_t ranks;   /* this one included */
    uint32_t threads; /* of all of them */
    /* Tells them the plan and the setup, and adds the memory that this node's processes share. */
    ktour_status (*begin)(void *context, const Plan *plan, PoolSetup *setup, uint64_t memory,
                          ktour_error *error);
    /* Answers those that have written, without waiting. `heard` tells whether any had, and `busy`
     * whether any still works. It is called until none does, even after a failure. */
    ktour_status (*serve)(void *context, CountRun *run, bool *heard, bool *busy,
                          ktour_error *error);
    void (*end)(void *context); /* after each `begin` that succeeded */
    void *context;
} Crew;

struct CountRun {
    Tally *tally;
    Shard shard;
    Ledger *ledger;   /* may be NULL */
    const Crew *crew; /* likewise */
    Resources resources;
    const Observer *observer;
    bool is_recount;
    Statistics *statistics; /* is added to; may be NULL */
    /* Is called whenever units have been recorded, and ends the run if it fails; may be NULL. */
    ktour_status (*on_records)(void *context, ktour_error *error);
    void *context;

    Standing standing;
    uint64_t next_unit, units_to_give;
    bool cannot_record;
};

/* Counts the shard's unfinished units, with the fields before `standing` set. KTOUR_INCOMPLETE if
 * the control stops it first. */
ktour_status ktour_run(CountRun *run, ktour_error *error);

/* Up to `wanted` units that nobody else has. None means that no more will come. */
uint32_t ktour_run_give(CountRun *run, uint32_t wanted, uint64_t *units);

/* A ResultSink, with the run as its context. */
ktour_status ktour_run_record(const UnitResult *result, void *context, ktour_error *error);

#endif
