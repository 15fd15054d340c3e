/* How far a long unit has come, in a file beside the ledger. The engine says what is in it.
 *
 * One that cannot be written, or is damaged, or comes from another count or version, is reported,
 * and the count goes on without it. A sound one is never replaced by one that holds less. */
#ifndef KTOUR_BASE_CHECKPOINT_H
#define KTOUR_BASE_CHECKPOINT_H

#include <gmp.h>

#include "base/draft.h"
#include "base/error.h"

/* Set the first four fields, and zero the others. */
typedef struct {
    const char *ledger;
    uint32_t ledger_id;
    void (*warn)(const char *warning, void *context);
    void *context;

    uint64_t unit;
    double run_began, saved_at, cost; /* by the clock; the cost is the last save's or load's */
    double seconds_before;            /* the unit's processor time, less that of this process */
    Draft draft;                      /* being written */
    FILE *file;                       /* being read */
    uint64_t memory; /* that the saved work had: the engine sets it, and opening reads it */
    uint32_t checksum;
    uint32_t seal; /* of the file as this run last left or found it */
    bool has_failed, has_warned;
    char buffer[1 << 16];
} Checkpoint;

/* Before each unit. Units that continue each other give the number of their first. Fails if
 * the unit has a file that this run may not read. */
ktour_status ktour_checkpoint_attend(Checkpoint *checkpoint, uint64_t unit, Error *error);

/* The processor time since then, and that of the runs which the unit was resumed from. */
double ktour_checkpoint_seconds(const Checkpoint *checkpoint);

/* How much work may go unsaved in a run that has taken so long: from half a second to three
 * minutes. */
double ktour_seconds_at_risk(double run_seconds);

/* False for NULL. */
bool ktour_checkpoint_is_due(const Checkpoint *checkpoint);

/* What is put between these two replaces the file, whole or not at all. */
void ktour_checkpoint_begin(Checkpoint *checkpoint);
void ktour_checkpoint_put(Checkpoint *checkpoint, const void *bytes, size_t size);
void ktour_checkpoint_put_number(Checkpoint *checkpoint, const mpz_t number);
void ktour_checkpoint_commit(Checkpoint *checkpoint);

/* False if it is NULL, or there is no sound file for the unit. Else it must be closed. */
bool ktour_checkpoint_open(Checkpoint *checkpoint);
bool ktour_checkpoint_get(Checkpoint *checkpoint, void *bytes, size_t size);
bool ktour_checkpoint_get_number(Checkpoint *checkpoint, mpz_t number);
void ktour_checkpoint_close(Checkpoint *checkpoint, bool was_of_use);

/* The refusal of a run that has too little memory to go on from it. */
ktour_status ktour_checkpoint_refuse(const Checkpoint *checkpoint, double lacking_bytes,
                                     Error *error);

bool ktour_checkpoint_exists(const char *ledger, uint64_t unit);
void ktour_checkpoint_remove(const char *ledger, uint64_t unit);

#endif
