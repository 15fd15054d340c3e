/* The counting kernel, compiled for each width of bitboard and each CPU variant. */
#ifndef KTOUR_BACKTRACK_KERNEL_H
#define KTOUR_BACKTRACK_KERNEL_H

#include "backtrack/bitboards.h"
#include "base/control.h"
#include "base/cpu.h"

enum {
    MAX_END_CLASSES = 4096
};

/* Counts of subtrees seen on one graph. An entry is a bitboard and a word. */
typedef struct {
    void *entries; /* zeroed at first, and aligned to a page */
    uint32_t log_size;
} Memo;

typedef struct {
    const Bitboards *graph;
    const Opening *opening;
    /* Openings that share a memo and this number must have the same ends and double ends. */
    uint32_t end_class;
    Memo memo;
    const Control *control;
    uint64_t *nodes; /* gains the nodes that were branched on, bar the last few levels */
} KernelTask;

/* The tours that continue the opening. If the control says stop, the result is void, but the memo
 * stays sound. It cannot wrap: a step adds under 2^44, and nobody takes 2^84 steps. */
typedef Uint128 Kernel(const KernelTask *task);

Kernel ktour_portable_kernel_1, ktour_portable_kernel_2, ktour_portable_kernel_4;
Kernel ktour_avx2_kernel_1, ktour_avx2_kernel_2, ktour_avx2_kernel_4;

/* Of the narrowest kernel that takes the graph. */
static inline uint32_t ktour_words_for(const Bitboards *graph)
{
    if (graph->most_moves > USUAL_MOVES)
        return 4;
    return graph->size <= 64 ? 1 : graph->size <= 128 ? 2 : 4;
}

#endif
