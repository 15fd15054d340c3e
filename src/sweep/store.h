/* Where the states are kept. A state is a pairing of a pattern, with its count; the states of one
 * pattern are a list of runs, and runs lie in pages that are used again and again. */
#ifndef KTOUR_SWEEP_STORE_H
#define KTOUR_SWEEP_STORE_H

#include "sweep/counts.h"
#include "sweep/pairing.h"

enum {
    KEYS_LISTED = 0
};

typedef struct Run {
    const struct Run *next;
    uint32_t count, left; /* states in this run, and from here to the end of the list */
    Key first;            /* keys go up by one from this, unless it is KEYS_LISTED */
    uint32_t bits;        /* of the list's largest count */
    Word counts[];        /* of the size for `bits`, and then any keys */
} Run;

/* Where the keys begin after the counts. */
static inline size_t keys_offset(const Run *run)
{
    return (run->count * count_size(run->bits) + sizeof(Key) - 1) & -sizeof(Key);
}

static inline const Key *listed_keys(const Run *run)
{
    return (const Key *)(const void *)((const char *)run->counts + keys_offset(run));
}

typedef struct Page {
    struct Page *next;
} Page;

/* Threads share it. It keeps what it has taken until it is freed. */
typedef struct {
    Budget *budget;
    size_t page_bytes;
    Page *spare;
    struct Slab *slabs;
    char *fresh, *fresh_end; /* the part of the newest slab that was never used */
    uint64_t bytes;
    uint64_t reserve; /* it does not grow once the budget is down to this */
} Pool;

/* Its pages can hold counts of `most_bits`. */
Pool ktour_page_pool_new(Budget *budget, uint64_t most_bits);
void ktour_page_pool_free(Pool *pool);

/* Pages that are filled by one thread, and given back together. */
typedef struct {
    Page *newest, *oldest;
    uint32_t page_count;
    char *free, *end;
} Block;

bool ktour_block_extend(Block *block, Pool *pool);
void ktour_block_release(Block *block, Pool *pool);

/* Room for a run like `wanted`, with fewer states if the page ends. NULL if memory runs out.
 * Rounding up to the next run also covers the gap before the keys. */
static inline Run *block_add_run(Block *block, Pool *pool, const Run *wanted)
{
    const size_t state_bytes =
        count_size(wanted->bits) + (wanted->first == KEYS_LISTED ? sizeof(Key) : 0);
    if ((size_t)(block->end - block->free) < sizeof(Run) + state_bytes &&
        !ktour_block_extend(block, pool))
        return NULL;
    const size_t room = (size_t)(block->end - block->free) - sizeof(Run);
    Run *run = (Run *)(void *)block->free;
    *run = *wanted;
    if (run->count * state_bytes > room)
        run->count = (uint32_t)(room / state_bytes);
    block->free += (sizeof(Run) + run->count * state_bytes + _Alignof(Run) - 1) & -_Alignof(Run);
    return run;
}

#endif
