#include "sweep/store.h"

#include "base/memory.h"

typedef struct Slab {
    struct Slab *older;
    size_t bytes;
} Slab;

enum {
    SMALL_PAGE = 4096,
    LARGE_PAGE = 16384,
    LEAST_SLAB = 96 * 1024,
    MOST_SLAB = 64 * MEBIBYTE
};

Pool ktour_page_pool_new(Budget *budget, uint64_t most_bits)
{
    size_t page_bytes = budget->limit < 64 * MEBIBYTE ? SMALL_PAGE : LARGE_PAGE;
    while (page_bytes < most_bits / 2)
        page_bytes *= 2;
    return (Pool){.budget = budget, .page_bytes = page_bytes};
}

void ktour_page_pool_free(Pool *pool)
{
    while (pool->slabs) {
        Slab *slab = pool->slabs;
        pool->slabs = slab->older;
        ktour_budget_give(pool->budget, slab, slab->bytes);
    }
}

/* Slabs double in size, but leave most of the remaining budget to others. */
static bool add_slab(Pool *pool)
{
    if (budget_left(pool->budget) < pool->reserve)
        return false;
    uint64_t bytes = pool->bytes < LEAST_SLAB ? LEAST_SLAB : 2 * pool->bytes;
    if (bytes > MOST_SLAB)
        bytes = MOST_SLAB;
    if (bytes > budget_left(pool->budget) / 8)
        bytes = budget_left(pool->budget) / 8;
    bytes = sizeof(Slab) + (bytes / pool->page_bytes + 1) * pool->page_bytes;
    Slab *slab = ktour_budget_take(pool->budget, bytes);
    if (!slab)
        return false;
    *slab = (Slab){pool->slabs, bytes};
    pool->slabs = slab;
    pool->bytes += bytes;
    pool->fresh = (char *)(slab + 1);
    pool->fresh_end = (char *)slab + bytes;
    return true;
}

static Page *take_page(Pool *pool)
{
    Page *page = pool->spare;
    if (page) {
        pool->spare = page->next;
    } else if (pool->fresh != pool->fresh_end || add_slab(pool)) {
        page = (Page *)(void *)pool->fresh;
        pool->fresh += pool->page_bytes;
    }
    return page;
}

bool ktour_block_extend(Block *block, Pool *pool)
{
    Page *page;
#pragma omp critical(ktour_pool)
    page = take_page(pool);
    if (!page)
        return false;
    page->next = block->newest;
    block->newest = page;
    if (block->page_count++ == 0)
        block->oldest = page;
    block->free = (char *)(page + 1);
    block->end = (char *)page + pool->page_bytes;
    return true;
}

void ktour_block_release(Block *block, Pool *pool)
{
    if (block->page_count == 0)
        return;
#pragma omp critical(ktour_pool)
    {
        block->oldest->next = pool->spare;
        pool->spare = block->newest;
    }
    *block = (Block){0};
}
