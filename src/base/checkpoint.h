/* How far a long unit has come, in a file beside the ledger. The engine says what is in it.
 *
 * It only ever saves time. One that cannot be written, or is damaged, or comes from another count
 * or version, is reported, and the count goes on without it. */
#ifndef KTOUR_BASE_CHECKPOINT_H
#define KTOUR_BASE_CHECKPOINT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

#include "base/error.h"

/* Set the first four fields, and zero the others. */
typedef struct {
    const char *ledger;
    uint32_t ledger_id;
    void (*warn)(const ktour_error *warning, void *context);
    void *context;

    uint64_t unit;
    double run_began, saved_at, cost; /* by the clock; the cost is the last save's or load's */
    double seconds_before;            /* the unit's processor time, less that of this process */
    FILE *file;                       /* being written or read */
    uint32_t checksum;
    bool has_failed, has_warned;
    char buffer[1 << 16];
} Checkpoint;

/* Before each unit. Units that continue each other give the number of their first. */
void ktour_checkpoint_attend(Checkpoint *checkpoint, uint64_t unit);

/* The processor time since then, and that of the runs which the unit was resumed from. */
double ktour_checkpoint_seconds(const Checkpoint *checkpoint);

/* Early in a run that is every half second, and later every three minutes. False for NULL. */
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

bool ktour_checkpoint_exists(const char *ledger, uint64_t unit);
void ktour_checkpoint_remove(const char *ledger, uint64_t unit);

#endif
