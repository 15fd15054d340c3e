/* Which units of a plan are finished, and what they add up to. */
#ifndef KTOUR_LEDGER_TALLY_H
#define KTOUR_LEDGER_TALLY_H

#include "ledger/division.h"
#include "plan/settings.h"

typedef struct {
    const Plan *plan;
    mpz_t *sums;          /* as the parts number them */
    uint64_t *signatures; /* of each unit's count; 0 while it is unfinished */
    Division *divisions;  /* of the units that can be divided */
    uint32_t source;      /* numbers the ledgers, as they are read */
    uint64_t finished;
    double seconds;
} Tally;

/* May be freed whatever this returns. */
ktour_status ktour_tally_init(Tally *tally, const Plan *plan, Error *error);
void ktour_tally_free(Tally *tally);

/* A unit that comes again counts once. KTOUR_FAILURE if it comes with another count, or in parts
 * that overlap. */
ktour_status ktour_tally_add(Tally *tally, const UnitResult *result, Error *error);

/* NULL if the unit cannot be divided. */
static inline Division *division_of(const Tally *tally, uint64_t unit)
{
    const Part *part = ktour_part_of_unit(tally->plan, unit);
    return is_divisible(part) ? &tally->divisions[part->first_divisible + unit - part->first_unit]
                              : NULL;
}

/* Marks a unit as finished without a count, so that a run passes it over. */
static inline void leave_out(Tally *tally, uint64_t unit)
{
    tally->signatures[unit] = 1;
}

static inline bool is_finished(const Tally *tally, uint64_t unit)
{
    return tally->signatures[unit] != 0;
}

Completion ktour_completion(const Tally *tally, Shard shard);

/* "3 of 8 units done, about 41.0% of the work"; or about `share` of it, if that is more. */
Text ktour_completion_text(const Completion *completion, double share);

#endif
