#include "count/tally.h"

#include <stdlib.h>

#include "base/memory.h"

static size_t signature_bytes(const Plan *plan)
{
    return (plan->unit_count + 1) * sizeof(uint64_t);
}

ktour_status ktour_tally_init(Tally *tally, const Plan *plan, ktour_error *error)
{
    *tally = (Tally){.plan = plan, .sums = malloc((plan->sum_count + 1) * sizeof(mpz_t))};
    for (uint32_t i = 0; tally->sums && i < plan->sum_count; i++)
        mpz_init(tally->sums[i]);
    tally->signatures = ktour_map(signature_bytes(plan));
    return tally->sums && tally->signatures ? KTOUR_OK : OUT_OF_MEMORY(error);
}

void ktour_tally_free(Tally *tally)
{
    if (!tally->plan)
        return;
    for (uint32_t i = 0; tally->sums && i < tally->plan->sum_count; i++)
        mpz_clear(tally->sums[i]);
    free(tally->sums);
    ktour_unmap(tally->signatures, signature_bytes(tally->plan));
    *tally = (Tally){0};
}

/* The remainder by the largest 64-bit prime: the count itself, unless it is huge. */
uint64_t ktour_signature_of(const mpz_t count)
{
    return 1 + mpz_fdiv_ui(count, UINT64_MAX - 58);
}

ktour_status ktour_tally_add(Tally *tally, const UnitResult *result, ktour_error *error)
{
    const uint64_t signature = ktour_signature_of(result->count);
    if (is_finished(tally, result->unit)) {
        if (tally->signatures[result->unit] == signature)
            return KTOUR_OK;
        return FAIL(error, KTOUR_FAILURE, "two records of unit %llu disagree",
                    (unsigned long long)result->unit);
    }
    tally->signatures[result->unit] = signature;
    const Part *part = part_of_unit(tally->plan, result->unit);
    mpz_ptr sum = tally->sums[part->first_sum + result->unit - first_in_turn(part, result->unit)];
    mpz_add(sum, sum, result->count);
    tally->finished++;
    tally->seconds += result->seconds;
    return KTOUR_OK;
}

uint64_t ktour_next_unit_of(const Plan *plan, Shard shard, uint64_t unit)
{
    while (unit < plan->unit_count && shard_of_unit(plan, unit, shard.count) != shard.index) {
        const Part *part = part_of_unit(plan, unit);
        const uint64_t past = part->first_unit + part->unit_count;
        const uint64_t own = unit + (shard.index + shard.count - unit % shard.count) % shard.count;
        unit = part->teamwork == IN_TURN || own > past ? past : own;
    }
    return unit;
}

Standing ktour_standing(const Tally *tally, Shard shard)
{
    Standing standing = {0};
    for (uint64_t unit = 0;
         (unit = ktour_next_unit_of(tally->plan, shard, unit)) < tally->plan->unit_count; unit++) {
        const double work = ktour_unit_seconds(tally->plan, unit);
        standing.units++;
        standing.work += work;
        standing.units_done += is_finished(tally, unit);
        standing.work_done += is_finished(tally, unit) ? work : 0;
    }
    return standing;
}
