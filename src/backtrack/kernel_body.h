/* The one body of the counting kernels: depth-first search of the tree in node.h, with a memo. */
#include "backtrack/kernel.h"
#include "backtrack/node.h"

#ifdef AVX2_VARIANT
#define KERNEL_FOR(words) ktour_avx2_kernel_##words
#else
#define KERNEL_FOR(words) ktour_portable_kernel_##words
#endif
#define KERNEL_NAME(words) KERNEL_FOR(words) /* expands WORDS before it is pasted */

enum {
    TAG_BITS = 21,
    /* With fewer free squares, searching again is cheaper than looking up. */
    LEAST_TO_REMEMBER = 10,
    /* Among crowded squares, nine free ones can have 9! tours. */
    LEAST_IF_CROWDED = 5
};

typedef struct {
    Bits free;
    uint64_t count_and_tag;
} __attribute__((packed, aligned(8))) Entry;

typedef struct {
    SearchRules rules;
    Entry *entries;
    uint32_t hash_shift;
    uint32_t end_class;
    const Control *control;
    uint64_t nodes;
} KernelState;

/* The tours below a node depend on the free squares and on this alone: the unordered pair of head
 * and tail, or else the head and the allowed ends. Both are stored whole and compared whole, so a
 * hit is exact. No node has an empty set of free squares, so a zeroed entry matches none. */
INLINE uint32_t tag_of(const KernelState *search, const TreeNode *node)
{
    const Vertex head = node->head, tail = node->tail;
    if (tail == NO_VERTEX)
        return 1u << (TAG_BITS - 1) | search->end_class << 8 | head;
    return head < tail ? head << 8 | tail : tail << 8 | head;
}

INLINE Entry *entry_for(const KernelState *search, Bits free, uint32_t tag)
{
    uint64_t hash = tag * UINT64_C(0xc2b2ae3d27d4eb4f);
    for (int i = 0; i < WORDS; i++)
        hash = ((i ? hash ^ hash >> 32 : hash) + WORD(free, i)) * UINT64_C(0x9e3779b97f4a7c15);
    return &search->entries[hash >> search->hash_shift];
}

/* Intel and AMD guarantee that an aligned 16-byte move is atomic on every CPU with AVX. Then no
 * entry is ever seen torn, and threads may share a memo without locks. */
#if defined AVX2_VARIANT && WORDS == 1
typedef uint64_t WholeEntry __attribute__((vector_size(16), may_alias));

INLINE Entry read_entry(const void *place)
{
    WholeEntry whole;
    __asm__ volatile("vmovdqa %1, %0" : "=x"(whole) : "m"(*(const WholeEntry *)place));
    return (Entry){whole[0], whole[1]};
}

INLINE void write_entry(void *place, Entry entry)
{
    const WholeEntry whole = {entry.free, entry.count_and_tag};
    __asm__ volatile("vmovdqa %1, %0" : "=m"(*(WholeEntry *)place) : "x"(whole));
}
#else
INLINE Entry read_entry(const Entry *place)
{
    return *place;
}

INLINE void write_entry(void *place, Entry entry)
{
    *(Entry *)place = entry;
}
#endif

static Uint128 count_open_end(KernelState *search, const TreeNode *node);
static Uint128 count_both_ends(KernelState *search, const TreeNode *node);

INLINE bool is_few(const SearchRules *rules, const TreeNode *node)
{
    const uint32_t free = size_of(node->free);
    return free < LEAST_TO_REMEMBER &&
           (!MAY_BE_CROWDED || free < LEAST_IF_CROWDED || !any(rules->crowded));
}

/* Near the leaves: no memo, and at most LEAST_TO_REMEMBER factorial tours. */
static uint32_t count_few(const SearchRules *rules, const TreeNode *node)
{
    uint32_t tours = 0;
    for (Bits choices = node->choices; any(choices);) {
        TreeNode child = *node;
        advance(rules, &child, pop_lowest(&choices), NULL);
        const NodeKind outcome = settle_both_ends(rules, &child, NULL);
        tours += outcome == FORK ? count_few(rules, &child) : outcome == WHOLE_TOUR;
    }
    return tours;
}

typedef struct {
    TreeNode node;
    Entry *entry;
    uint32_t tag;
} Child;

INLINE Uint128 count_remembering(KernelState *search, const Child *child, bool end_is_open)
{
    const Entry entry = read_entry(child->entry);
    if (!any(entry.free ^ child->node.free) &&
        (entry.count_and_tag & ((1u << TAG_BITS) - 1)) == child->tag)
        return entry.count_and_tag >> TAG_BITS;
    const Uint128 tours = end_is_open && child->node.tail == NO_VERTEX
                              ? count_open_end(search, &child->node)
                              : count_both_ends(search, &child->node);
    if (tours >> (64 - TAG_BITS) == 0 && !should_stop(search->control))
        write_entry(child->entry,
                    (Entry){child->node.free, (uint64_t)tours << TAG_BITS | child->tag});
    return tours;
}

/* A square that the head passes over is stranded if it is scarce. One at most may be, and only an
 * allowed end. So the head must go to a scarce square that is none, and to one of any two. */
INLINE Bits hopeful_choices(const SearchRules *rules, const TreeNode *node)
{
    const Bits at_risk = confirmed(rules, node, node->choices & scarce(node));
    const Bits no_ends = at_risk & ~rules->ends;
    return any(no_ends) ? no_ends : several(at_risk) ? at_risk : node->choices;
}

/* Half the forks with an open end have one hopeful choice, and are not worth remembering. */
INLINE NodeKind play_on(const SearchRules *rules, TreeNode *node, Vertex choice)
{
    for (;;) {
        const NodeKind outcome = play(rules, node, choice, NULL);
        if (outcome != FORK || node->tail != NO_VERTEX || several(hopeful_choices(rules, node)))
            return outcome;
        choice = lowest(hopeful_choices(rules, node));
    }
}

/* A knight's children are all settled before any is looked up, which gives their entries time to
 * arrive from memory. A tour's worth is applied where its end is decided, and is no part of what
 * lies below. */
INLINE Uint128 count_some_children(KernelState *search, const TreeNode *node, Bits *choices,
                                   bool end_is_open)
{
    Child children[USUAL_MOVES];
    Child *last = children;
    Uint128 tours = 0;
    while (any(*choices) && (!MAY_BE_CROWDED || last < children + USUAL_MOVES)) {
        TreeNode child = *node;
        NodeKind outcome;
        if (end_is_open) {
            outcome = play_on(&search->rules, &child, pop_lowest(choices));
        } else {
            advance(&search->rules, &child, pop_lowest(choices), NULL);
            outcome = settle_both_ends(&search->rules, &child, NULL);
            child.worth = 1;
        }
        if (outcome != FORK) {
            tours += outcome == WHOLE_TOUR ? child.worth : 0;
            continue;
        }
        last->node = child;
        if (!end_is_open && is_few(&search->rules, &child)) {
            tours += count_few(&search->rules, &last->node);
            continue;
        }
        last->tag = tag_of(search, &child);
        last->entry = entry_for(search, child.free, last->tag);
        __builtin_prefetch(last->entry);
        last++;
    }
    for (const Child *child = children; child < last; child++)
        tours +=
            count_remembering(search, child, end_is_open) * (end_is_open ? child->node.worth : 1);
    return tours;
}

INLINE Uint128 count_children(KernelState *search, const TreeNode *node, bool end_is_open)
{
    if (should_stop(search->control))
        return 0;
    search->nodes++;
    Uint128 tours = 0;
    Bits choices = end_is_open ? hopeful_choices(&search->rules, node) : node->choices;
    do
        tours += count_some_children(search, node, &choices, end_is_open);
    while (MAY_BE_CROWDED && any(choices));
    return tours;
}

static Uint128 count_open_end(KernelState *search, const TreeNode *node)
{
    return count_children(search, node, true);
}

static Uint128 count_both_ends(KernelState *search, const TreeNode *node)
{
    return count_children(search, node, false);
}

Uint128 KERNEL_NAME(WORDS)(const KernelTask *task)
{
    KernelState search;
    rules_init(&search.rules, task->graph, task->opening);
    search.entries = task->memo.entries;
    search.hash_shift = 64 - task->memo.log_size;
    search.end_class = task->end_class;
    search.control = task->control;
    search.nodes = 0;

    Child root;
    const NodeKind outcome = open_with(&search.rules, task->graph, task->opening, &root.node, NULL);
    if (outcome != FORK)
        return outcome == WHOLE_TOUR ? root.node.worth : 0;
    root.tag = tag_of(&search, &root.node);
    root.entry = entry_for(&search, root.node.free, root.tag);
    const Uint128 tours = count_remembering(&search, &root, true) * root.node.worth;
    *task->nodes += search.nodes;
    return tours;
}
