/* Which units of a plan are finished, and what they add up to. */
#ifndef KTOUR_COUNT_TALLY_H
#define KTOUR_COUNT_TALLY_H

#include "count/plan.h"

typedef struct {
    uint64_t unit;
    double seconds;        /* of processor time, in all the threads that worked on it */
    uint32_t rank, thread; /* thread 0 if it took all */
    mpz_t count;
} UnitResult;

typedef struct {
    const Plan *plan;
    mpz_t *sums;          /* as the parts number them */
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

/* What stands for a unit's count, so that a million need little room. */
uint64_t ktour_signature_of(const mpz_t count);

/* Piece `index` of `count` owns the units whose numbers leave that remainder. Units that continue
 * each other all go with the first. */
typedef struct {
    uint32_t index, count;
} Shard;

#define WHOLE_COUNT ((Shard){0, 1})

enum {
    MAX_SHARDS = 100000
};

static inline uint32_t shard_of_unit(const Plan *plan, uint64_t unit, uint32_t shards)
{
    return (uint32_t)(first_in_turn(part_of_unit(plan, unit), unit) % shards);
}

/* The shard's first unit from `unit` on; or a number past all units. */
uint64_t ktour_next_unit_of(const Plan *plan, Shard shard, uint64_t unit);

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
