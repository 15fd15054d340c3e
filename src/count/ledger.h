/* The file in which a count records each finished unit, and from which it resumes. */
#ifndef KTOUR_COUNT_LEDGER_H
#define KTOUR_COUNT_LEDGER_H

#include "count/observer.h"

typedef struct {
    const char *path;
    const Observer *observer;
    FILE *file; /* locked while open; NULL if the ledger does not exist yet */
    bool is_blank;
    uint32_t id, format;
    double synced_at;
    bool needs_sync;
} Ledger;

/* Locks the file if it exists, and changes nothing. May be closed whatever this returns. */
ktour_status ktour_ledger_open(Ledger *ledger, const char *path, const Observer *observer,
                               ktour_error *error);

/* For a ledger that is not blank: loads its plan and its records, if it is for this problem and
 * shard. The plan and the tally may be freed whatever this returns. */
ktour_status ktour_ledger_resume(Ledger *ledger, json_t *problem, Shard shard, Plan *plan,
                                 Tally *tally, ktour_error *error);

/* For a blank one: makes it appear with its whole header. */
ktour_status ktour_ledger_begin(Ledger *ledger, const Plan *plan, Shard shard, ktour_error *error);

ktour_status ktour_ledger_append(Ledger *ledger, const Plan *plan, const UnitResult *result,
                                 ktour_error *error);

/* Waits until the records are on disk, if `now` or if some have waited a few seconds. */
ktour_status ktour_ledger_sync(Ledger *ledger, bool now, ktour_error *error);

/* Removes the checkpoint of a unit that has been appended, once that is on disk. */
ktour_status ktour_ledger_drop_checkpoint(Ledger *ledger, uint64_t unit, ktour_error *error);

void ktour_ledger_close(Ledger *ledger);

#endif
