/* Running the kernel on one unit after another. */
#include "backtrack/backtrack.h"

#include "base/memory.h"

enum {
    LEAST_LOG_SIZE = 6,
    /* Beyond this, measured times no longer fall. */
    MOST_LOG_SIZE = 24,
    FORKS_FOR_AN_ENTRY = 32
};

static uint32_t useful_log_size(const BacktrackPlan *plan)
{
    uint32_t log_size = LEAST_LOG_SIZE;
    while (log_size < MOST_LOG_SIZE && (double)(2u << log_size) * FORKS_FOR_AN_ENTRY <= plan->forks)
        log_size++;
    return log_size;
}

static size_t entry_bytes(uint32_t words)
{
    return (words + 1) * sizeof(uint64_t);
}

uint64_t ktour_useful_memo_bytes(const BacktrackPlan *plan)
{
    return entry_bytes(ktour_words_for(&plan->forest.graph)) << useful_log_size(plan);
}

ktour_status ktour_searcher_init(Searcher *searcher, const BacktrackPlan *plan, Variant variant,
                                 uint32_t words, uint64_t memory, const Control *control,
                                 ktour_error *error)
{
    words = words ? words : ktour_words_for(&plan->forest.graph);
    uint32_t log_size = useful_log_size(plan);
    while (log_size > 1 && entry_bytes(words) << log_size > memory)
        log_size--;
    const size_t bytes = entry_bytes(words) << log_size;
    *searcher = (Searcher){
        plan, ktour_kernel(variant, words), {ktour_map(bytes), log_size}, bytes, control};
    return searcher->memo.entries ? KTOUR_OK : OUT_OF_MEMORY(error);
}

void ktour_searcher_free(Searcher *searcher)
{
    ktour_unmap(searcher->memo.entries, searcher->memo_bytes);
    *searcher = (Searcher){0};
}

/* The first root with the same ends, so that those roots share what they remember. */
static uint32_t end_class_of(const Forest *forest, const Opening *opening)
{
    const Root *root = forest->roots;
    while (any((root->opening.ends ^ opening->ends) |
               (root->opening.double_ends ^ opening->double_ends)))
        root++;
    return (uint32_t)(root - forest->roots);
}

bool ktour_search(Searcher *searcher, uint64_t unit, mpz_t count)
{
    const Forest *forest = &searcher->plan->forest;
    const Prefixes *prefixes = &searcher->plan->prefixes;
    const Opening opening = ktour_prefix(prefixes, unit);
    const Uint128 tours =
        searcher->kernel(&(KernelTask){&forest->graph, &opening, end_class_of(forest, &opening),
                                       searcher->memo, searcher->control});
    mpz_import(count, 1, 1, sizeof tours, 0, 0, &tours);
    mpz_mul_ui(count, count, forest->roots[ktour_root_of_prefix(prefixes, unit)].weight);
    return !should_stop(searcher->control);
}
