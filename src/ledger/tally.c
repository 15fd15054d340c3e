#include "ledger/tally.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static size_t signature_bytes(const Plan *plan)
{
    return (plan->unit_count + 1) * sizeof(uint64_t);
}

ktour_status ktour_tally_init(Tally *tally, const Plan *plan, Error *error)
{
    *tally = (Tally){.plan = plan, .sums = malloc((plan->sum_count + 1) * sizeof(mpz_t))};
    for (uint32_t i = 0; tally->sums && i < plan->sum_count; i++)
        mpz_init(tally->sums[i]);
    tally->signatures = ktour_map(signature_bytes(plan));
    tally->divisions = calloc(plan->divisible_count + 1, sizeof(Division));
    return tally->sums && tally->signatures && tally->divisions ? KTOUR_OK : OUT_OF_MEMORY(error);
}

void ktour_tally_free(Tally *tally)
{
    if (!tally->plan)
        return;
    for (uint32_t i = 0; tally->sums && i < tally->plan->sum_count; i++)
        mpz_clear(tally->sums[i]);
    free(tally->sums);
    for (uint64_t i = 0; tally->divisions && i < tally->plan->divisible_count; i++)
        ktour_division_free(&tally->divisions[i]);
    free(tally->divisions);
    ktour_unmap(tally->signatures, signature_bytes(tally->plan));
    *tally = (Tally){0};
}

/* The remainder by the largest 64-bit prime: the count itself, unless it is huge. */
static uint64_t signature_of(const mpz_t count)
{
    return 1 + mpz_fdiv_ui(count, UINT64_MAX - 58);
}

static ktour_status add_unit(Tally *tally, const UnitResult *result, Error *error)
{
    const uint64_t signature = signature_of(result->count);
    if (is_finished(tally, result->unit)) {
        if (tally->signatures[result->unit] == signature)
            return KTOUR_OK;
        return FAIL(error, KTOUR_FAILURE, "two records of unit %llu disagree",
                    (unsigned long long)result->unit);
    }
    tally->signatures[result->unit] = signature;
    const Part *part = ktour_part_of_unit(tally->plan, result->unit);
    mpz_ptr sum = tally->sums[part->first_sum + result->unit - first_of_chain(part, result->unit)];
    mpz_add(sum, sum, result->count);
    tally->finished++;
    tally->seconds += result->seconds;
    return KTOUR_OK;
}

ktour_status ktour_tally_add(Tally *tally, const UnitResult *result, Error *error)
{
    Division *division = division_of(tally, result->unit);
    if (!division)
        return add_unit(tally, result, error);
    TRY(ktour_division_add(division, result, tally->source, error));
    UnitResult sum = {.unit = result->unit};
    mpz_init(sum.count);
    const ktour_status status =
        ktour_division_sum(division, &sum) ? add_unit(tally, &sum, error) : KTOUR_OK;
    mpz_clear(sum.count);
    return status;
}

static double share_done(const Tally *tally, uint64_t unit)
{
    const Division *division = division_of(tally, unit);
    double share = 0;
    for (size_t i = 0; division && i < division->count; i++)
        share += share_of_pins(division->at[i].result.pins);
    return share;
}

Completion ktour_completion(const Tally *tally, Shard shard)
{
    Completion completion = {0};
    for (uint64_t unit = 0;
         (unit = next_unit_of(tally->plan, shard, unit)) < tally->plan->unit_count; unit++) {
        const double work = ktour_unit_seconds(tally->plan, unit);
        completion.units++;
        completion.work += work;
        completion.units_done += is_finished(tally, unit);
        completion.work_done += is_finished(tally, unit) ? work : work * share_done(tally, unit);
    }
    return completion;
}

Text ktour_completion_text(const Completion *completion, double share)
{
    return ktour_text("%" PRIu64 " of %" PRIu64 " units done, about %.1f%% of the work",
                      completion->units_done, completion->units,
                      floor(1000 * fmax(share, completion->work_done / completion->work)) / 10);
}
