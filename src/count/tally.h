/* Which units of a plan are finished, and what they add up to. */
#ifndef KTOUR_COUNT_TALLY_H
#define KTOUR_COUNT_TALLY_H

#include "count/plan.h"

typedef struct {
    uint64_t unit;
    double seconds; /* of all the threads that worked on it */
    mpz_t count;
} UnitResult;

typedef struct {
    const Plan *plan;
    mpz_t *sums;          /* one for each part */
    uint64_t *signatures; /* of each unit's count; 0 while it is unfinished */
    uint64_t finished;
    double seconds;
} Tally;

/* May be freed whatever this returns. */
ktour_status ktour_tally_init(Tally *tally, const Plan *plan, ktour_error *error);
void ktour_tally_free(Tally *tally);

/* A unit that comes again counts once. KTOUR_FAILURE if it comes with another count. */
ktour_status ktour_tally_add(Tally *tally, const UnitResult *result, ktour_error *error);

static inline bool is_finished(const Tally *tally, uint64_t unit)
{
    return tally->signatures[unit] != 0;
}

/* Piece `index` of `count` owns the units whose numbers leave that remainder. */
typedef struct {
    uint32_t index, count;
} Shard;

#define WHOLE_COUNT ((Shard){0, 1})

enum {
    MAX_SHARDS = 100000
};

typedef struct {
    uint64_t units, units_done;
    double work, work_done; /* in nominal seconds */
} Standing;

Standing ktour_standing(const Tally *tally, Shard shard);

static inline double share_done(const Standing *standing)
{
    return standing->work > 0 ? standing->work_done / standing->work : 1;
}

#endif
