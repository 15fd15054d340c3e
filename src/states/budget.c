#include "states/budget.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Larger blocks bypass malloc, which might keep them after they are freed. */
enum {
    LEAST_MAPPED = 128 * 1024
};

void *ktour_budget_take(Budget *budget, size_t bytes)
{
    void *block = NULL;
    if (atomic_fetch_add(&budget->used, bytes) + bytes <= budget->limit) {
        block = bytes < LEAST_MAPPED ? calloc(1, bytes) : ktour_map(bytes);
        if (!block)
            budget->system_refused = true;
    }
    if (!block)
        budget->used -= bytes;
    return block;
}

void ktour_budget_give(Budget *budget, void *block, size_t bytes)
{
    if (!block)
        return;
    if (bytes < LEAST_MAPPED)
        free(block);
    else
        ktour_unmap(block, bytes);
    budget->used -= bytes;
}

bool ktour_scratch_replace(Scratch *scratch, size_t bytes, Budget *budget)
{
    ktour_scratch_free(scratch, budget);
    const size_t roomy = bytes + bytes / 4;
    scratch->data = ktour_budget_take(budget, roomy);
    scratch->bytes = scratch->data ? roomy : 0;
    return scratch->data != NULL;
}

bool ktour_scratch_enlarge(Scratch *scratch, size_t bytes, Budget *budget)
{
    Scratch larger = {0};
    if (!ktour_scratch_replace(&larger, bytes, budget))
        return false;
    if (scratch->data)
        memcpy(larger.data, scratch->data, scratch->bytes);
    ktour_scratch_free(scratch, budget);
    *scratch = larger;
    return true;
}

void ktour_scratch_free(Scratch *scratch, Budget *budget)
{
    ktour_budget_give(budget, scratch->data, scratch->bytes);
    *scratch = (Scratch){0};
}

ktour_status ktour_refuse_for_memory(const Budget *budget, double bytes, Error *error)
{
    if (budget->system_refused)
        return OUT_OF_MEMORY(error);
    const Text limit = ktour_bytes_text((double)budget->limit);
    if (bytes <= (double)budget->limit)
        return REFUSE(error, CAUSE_MEMORY, "the sweep needs more than %s of memory", limit.text);
    return REFUSE(error, CAUSE_MEMORY,
                  "the sweep needs about %s of memory, and cannot be split to fit in %s",
                  ktour_bytes_text(bytes).text, limit.text);
}
