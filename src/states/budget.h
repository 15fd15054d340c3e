/* Memory under a limit. All that a sweep allocates is charged to one budget. */
#ifndef KTOUR_STATES_BUDGET_H
#define KTOUR_STATES_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    uint64_t limit;
    _Atomic uint64_t used;
    atomic_bool system_refused; /* an allocation failed although it was within the limit */
} Budget;

/* Zeroed memory; NULL if the limit or the system refuses. Any thread may call these. */
void *ktour_budget_take(Budget *budget, size_t bytes);
void ktour_budget_give(Budget *budget, void *block, size_t bytes);

static inline uint64_t budget_left(const Budget *budget)
{
    const uint64_t used = budget->used;
    return used < budget->limit ? budget->limit - used : 0;
}

/* The refusal of work that needs about `bytes`; 0 if that is not known. */
ktour_status ktour_refuse_for_memory(const Budget *budget, double bytes, Error *error);

/* Working space that only grows. */
typedef struct {
    void *data;
    size_t bytes;
} Scratch;

bool ktour_scratch_replace(Scratch *scratch, size_t bytes, Budget *budget);
bool ktour_scratch_enlarge(Scratch *scratch, size_t bytes, Budget *budget);
void ktour_scratch_free(Scratch *scratch, Budget *budget);

/* Makes room for `bytes`. If it has to grow, zeros take the place of the contents. */
static inline bool scratch_reserve(Scratch *scratch, size_t bytes, Budget *budget)
{
    return bytes <= scratch->bytes || ktour_scratch_replace(scratch, bytes, budget);
}

/* Likewise, but the contents stay. */
static inline bool scratch_extend(Scratch *scratch, size_t bytes, Budget *budget)
{
    return bytes <= scratch->bytes || ktour_scratch_enlarge(scratch, bytes + bytes / 2, budget);
}

/* How a piece of a sweep's work ended. */
typedef enum {
    DONE,
    STOPPED,
    NO_ROOM,
    TOO_SLOW,
    TOO_WIDE,
    UNSUITED /* to this way of doing it, so it was not begun */
} Outcome;

#endif
