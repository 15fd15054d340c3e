/* Running the kernel on one unit after another. */
#include "backtrack/backtrack.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    LEAST_LOG_SIZE = 6,
    /* Beyond this, measured times no longer fall. */
    MOST_LOG_SIZE = 24,
    /* Up to this, a memo costs next to nothing. */
    FREE_LOG_SIZE = 18,
    /* From this on, a memo outgrows a core's own cache: entries are dearer, and sharing is free. */
    LARGE_LOG_SIZE = 19,
    FORKS_FOR_AN_ENTRY = 16,
    FORKS_FOR_A_DEAR_ENTRY = 128,
    MEMO_FORESIGHT = 8
};

/* The means of counting the units of one plan. Its memo lasts from unit to unit. */
typedef struct {
    const BacktrackPlan *plan;
    Kernel *kernel;
    Memo memo;
    uint32_t words, most_log_size;
    double forks_taken;
    bool is_shared, is_borrowed;
    Control *control;
} Searcher;

static Kernel *kernel_for(Variant variant, uint32_t words)
{
    static Kernel *const kernels[][3] = {
        {ktour_portable_kernel_1, ktour_portable_kernel_2, ktour_portable_kernel_4},
#ifdef HAVE_AVX2_VARIANT
        {ktour_avx2_kernel_1, ktour_avx2_kernel_2, ktour_avx2_kernel_4},
#endif
    };
    return kernels[variant >= VARIANT_AVX2][words / 2];
}

static uint32_t log_size_for(double forks)
{
    uint32_t log_size = LEAST_LOG_SIZE;
    while (log_size < MOST_LOG_SIZE &&
           (double)(2u << log_size) *
                   (log_size > LARGE_LOG_SIZE ? FORKS_FOR_A_DEAR_ENTRY : FORKS_FOR_AN_ENTRY) <=
               forks)
        log_size++;
    return log_size;
}

static size_t memo_bytes(uint32_t words, uint32_t log_size)
{
    return (words + 1) * sizeof(uint64_t) << log_size;
}

uint64_t ktour_useful_memo_bytes(const BacktrackPlan *plan)
{
    return memo_bytes(ktour_words_for(&plan->forest.graph), log_size_for(plan->forks));
}

ktour_status ktour_searcher_open(const BacktrackPlan *plan, Variant variant, uint32_t words,
                                 const Resources *resources, void **made, Error *error)
{
    Searcher *searcher = *made = malloc(sizeof *searcher);
    if (!searcher)
        return OUT_OF_MEMORY(error);
    words = words ? words : ktour_words_for(&plan->forest.graph);
    uint32_t log_size = log_size_for(plan->forks);
    while (log_size > 1 && memo_bytes(words, log_size) > resources->memory)
        log_size--;
    *searcher = (Searcher){.plan = plan,
                           .kernel = kernel_for(variant, words),
                           .memo = {resources->shared_memory, log_size},
                           .words = words,
                           .most_log_size = log_size,
                           .is_shared = resources->threads != 1 || resources->shared_memory,
                           .is_borrowed = resources->shared_memory != NULL,
                           .control = resources->control};
    /* A memo that threads share cannot grow later, so it is as large as the system allows. */
    for (; searcher->is_shared && !searcher->memo.entries; log_size--) {
        if (log_size == 0)
            return OUT_OF_MEMORY(error);
        searcher->memo = (Memo){ktour_map(memo_bytes(words, log_size)), log_size};
    }
    return KTOUR_OK;
}

static void drop_memo(const Searcher *searcher)
{
    if (!searcher->is_borrowed)
        ktour_unmap(searcher->memo.entries, memo_bytes(searcher->words, searcher->memo.log_size));
}

void ktour_searcher_close(void *searcher)
{
    if (searcher)
        drop_memo(searcher);
    free(searcher);
}

/* Only one kernel reads and writes its entries atomically: see kernel_body.h. */
bool ktour_is_worth_sharing(const BacktrackPlan *plan)
{
#ifdef HAVE_AVX2_VARIANT
    if (!__builtin_cpu_is("intel") && !__builtin_cpu_is("amd"))
        return false;
#endif
    return ktour_best_variant() >= VARIANT_AVX2 && ktour_words_for(&plan->forest.graph) == 1 &&
           log_size_for(plan->forks) >= LARGE_LOG_SIZE;
}

/* Fresh memory is slow to come by, so the memo grows with the work that this thread has taken on:
 * one of many workers, or a job that is soon stopped, never pays for the full size. */
static ktour_status fit_memo(Searcher *searcher, uint64_t unit, Error *error)
{
    searcher->forks_taken += searcher->plan->forks * ktour_backtrack_share(searcher->plan, unit);
    const uint32_t earned = log_size_for(MEMO_FORESIGHT * searcher->forks_taken);
    uint32_t log_size = searcher->most_log_size;
    while (log_size > earned && log_size > FREE_LOG_SIZE)
        log_size -= 2;
    if (searcher->memo.entries && log_size == searcher->memo.log_size)
        return KTOUR_OK;
    drop_memo(searcher);
    searcher->memo = (Memo){ktour_map(memo_bytes(searcher->words, log_size)), log_size};
    return searcher->memo.entries ? KTOUR_OK : OUT_OF_MEMORY(error);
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

/* The tours that continue an opening are the paths through the squares that it leaves, from one of
 * its ends to a neighbour of its last square. That square settles where they may end. */
static Uint128 search_backward(const Searcher *searcher, KernelTask task)
{
    const Opening *forward = task.opening;
    Opening backward = *forward;
    task.opening = &backward;
    task.end_class = forward->path[forward->length - 1];
    VertexSet left = task.graph->all;
    for (uint32_t i = 0; i < forward->length; i++)
        left ^= bit(forward->path[i]);
    backward.length++;
    backward.double_ends = NO_BITS;
    backward.ends = task.graph->neighbours[task.end_class];
    Uint128 tours = 0;
    for (VertexSet ends = forward->ends & left; any(ends);) {
        const Vertex end = pop_lowest(&ends);
        backward.path[forward->length] = (uint8_t)end;
        tours += searcher->kernel(&task) << has(forward->double_ends, end);
    }
    return tours;
}

ktour_status ktour_search(void *untyped, uint64_t unit, mpz_t count, Error *error)
{
    Searcher *searcher = untyped;
    if (!searcher->is_shared)
        TRY(fit_memo(searcher, unit, error));
    const Forest *forest = &searcher->plan->forest;
    const Prefixes *prefixes = &searcher->plan->prefixes;
    const Opening opening = ktour_prefix(prefixes, unit);
    uint64_t nodes = 0;
    const KernelTask task = {&forest->graph, &opening,          end_class_of(forest, &opening),
                             searcher->memo, searcher->control, &nodes};
    const Uint128 tours = searcher->plan->is_reversed && opening.length < forest->graph.size
                              ? search_backward(searcher, task)
                              : searcher->kernel(&task);
    searcher->control->nodes += nodes;
    mpz_import(count, 1, 1, sizeof tours, 0, 0, &tours);
    mpz_mul_ui(count, count, forest->roots[ktour_root_of_prefix(prefixes, unit)].weight);
    return should_stop(searcher->control) ? was_stopped(error) : KTOUR_OK;
}
