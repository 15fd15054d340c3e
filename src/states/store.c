#include "states/store.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

typedef struct Slab {
    struct Slab *older;
    size_t bytes;
} Slab;

enum {
    SMALL_PAGE = 4096,
    MEDIUM_PAGE = 16384,
    LARGE_PAGE = 65536,
    LEAST_SLAB = 96 * 1024,
    MOST_SLAB = 64 * MEBIBYTE,
    MOST_CACHED = 32
};

FOR_EACH_VARIANT void read_keys(const Run *run, size_t size, const NarrowKey *table,
                                Key *restrict keys)
{
    const void *listed = listed_keys(run);
    const size_t count = run->count, first = run->first;
    for (size_t i = 0; i < count; i++) {
        const Key key = first + (size ? array_get(listed, size, i) : i);
        keys[i] = table ? table[key] : key;
    }
}

void ktour_run_keys(const Run *run, const NarrowKey *table, Key *keys)
{
    if (run->key_size == 0)
        read_keys(run, 0, table, keys);
    else if (run->key_size == sizeof(uint16_t))
        read_keys(run, sizeof(uint16_t), table, keys);
    else if (run->key_size == sizeof(NarrowKey))
        read_keys(run, sizeof(NarrowKey), table, keys);
    else
        read_keys(run, sizeof(Key), NULL, keys);
}

void ktour_run_set_keys(Run *run, const void *keys, size_t size)
{
    ktour_narrow((char *)run->counts + keys_offset(run), run->key_size, keys, size, run->count);
}

bool ktour_list_add_sums(ListWriter *writer, const Sums *sums, uint32_t bits, NarrowKey base,
                         const void *keys, size_t key_size, uint32_t stored_key_size)
{
    for (uint32_t slot = 1; slot <= sums->count;) {
        Run *run = list_add_run(writer, sums->count + 1 - slot, keys ? base : base + slot, bits,
                                keys ? stored_key_size : 0);
        if (!run)
            return false;
        ktour_sums_copy(sums, slot, run->count, run->counts, count_size(bits));
        if (keys)
            ktour_run_set_keys(run, (const char *)keys + slot * key_size, key_size);
        slot += run->count;
    }
    return true;
}

bool ktour_list_add_copy(ListWriter *writer, const Run *from, const Key *keys, uint32_t key_size)
{
    const size_t size = count_size(from->bits), given_size = keys ? sizeof *keys : from->key_size;
    const char *given = keys ? (const void *)keys : listed_keys(from);
    for (uint32_t done = 0; done < from->count;) {
        Run *run = list_add_run(writer, from->count - done,
                                keys ? 0 : from->first + (given_size ? 0 : done), from->bits,
                                keys ? key_size : from->key_size);
        if (!run)
            return false;
        ktour_run_set_keys(run, given + done * given_size, given_size);
        memcpy(run->counts, (const char *)from->counts + done * size, run->count * size);
        done += run->count;
    }
    return true;
}

void ktour_page_pool_init(PagePool *pool, Budget *budget, uint64_t most_bits)
{
    size_t page_bytes = budget->limit < 64 * MEBIBYTE     ? SMALL_PAGE
                        : budget->limit < 4096 * MEBIBYTE ? MEDIUM_PAGE
                                                          : LARGE_PAGE;
    while (page_bytes < most_bits / 2)
        page_bytes *= 2;
    *pool = (PagePool){.budget = budget, .page_bytes = page_bytes};
    pthread_mutex_init(&pool->lock, NULL);
}

void ktour_page_pool_empty(PagePool *pool)
{
    INVARIANT(pool->pages_out == 0);
    while (pool->slabs) {
        Slab *slab = pool->slabs;
        pool->slabs = slab->older;
        ktour_budget_give(pool->budget, slab, slab->bytes);
    }
    memset(pool->sockets, 0, sizeof pool->sockets);
    pool->bytes = pool->socket_count = 0;
}

void ktour_page_pool_free(PagePool *pool)
{
    pool->pages_out = 0; /* the lists end with it */
    ktour_page_pool_empty(pool);
    pthread_mutex_destroy(&pool->lock);
}

/* Slabs double in size, but leave most of the remaining budget to others. */
static bool add_slab(PagePool *pool, uint32_t socket)
{
    if (budget_left(pool->budget) < pool->reserve)
        return false;
    uint64_t bytes = pool->bytes < LEAST_SLAB ? LEAST_SLAB : 2 * pool->bytes;
    if (bytes > MOST_SLAB)
        bytes = MOST_SLAB;
    if (bytes > budget_left(pool->budget) / 8)
        bytes = budget_left(pool->budget) / 8;
    const size_t usable = (bytes / pool->page_bytes + 1) * pool->page_bytes;
    bytes = usable + pool->page_bytes;
    Slab *slab = ktour_budget_take(pool->budget, bytes);
    if (!slab)
        return false;
    *slab = (Slab){pool->slabs, bytes};
    pool->slabs = slab;
    pool->bytes += bytes;
    SocketPages *own = &pool->sockets[socket];
    own->fresh = (char *)(slab + 1) + -(uintptr_t)(slab + 1) % pool->page_bytes;
    own->fresh_end = own->fresh + usable;
    pool->socket_count = socket < pool->socket_count ? pool->socket_count : socket + 1;
    return true;
}

static Page *take_page_of(PagePool *pool, uint32_t socket, bool may_be_fresh)
{
    SocketPages *pages = &pool->sockets[socket];
    Page *page = pages->spare;
    if (page) {
        pages->spare = page->next;
    } else if (may_be_fresh && pages->fresh != pages->fresh_end) {
        page = (Page *)(void *)pages->fresh;
        page->socket = socket;
        pages->fresh += pool->page_bytes;
    }
    return page;
}

static Page *take_any_page(PagePool *pool, bool may_be_fresh)
{
    Page *page = NULL;
    for (uint32_t socket = 0; !page && socket < pool->socket_count; socket++)
        page = take_page_of(pool, socket, may_be_fresh);
    return page;
}

/* A near page is faster, but a far one that is spare goes before more memory. */
static Page *take_page(PagePool *pool, uint32_t socket)
{
    Page *page = take_page_of(pool, socket, true);
    page = page ? page : take_any_page(pool, false);
    if (!page)
        page =
            add_slab(pool, socket) ? take_page_of(pool, socket, true) : take_any_page(pool, true);
    pool->pages_out += page != NULL;
    return page;
}

static void push_page(PageList *pages, Page *page)
{
    page->next = pages->newest;
    pages->newest = page;
    if (pages->page_count++ == 0)
        pages->oldest = page;
}

/* A pool that is still small may be all that there is room for, and gives one page at a time. */
static void refill_cache(PageCache *cache)
{
    PagePool *pool = cache->pool;
    const uint32_t socket = ktour_own_socket() % MOST_SOCKETS;
    pthread_mutex_lock(&pool->lock);
    const uint32_t wanted = pool->bytes < 16 * MEBIBYTE ? 1 : MOST_CACHED / 2;
    for (Page *page; cache->pages.page_count < wanted && (page = take_page(pool, socket));)
        push_page(&cache->pages, page);
    pthread_mutex_unlock(&pool->lock);
}

bool ktour_pages_extend(PageList *pages, PageCache *cache)
{
    if (cache->pages.page_count == 0)
        refill_cache(cache);
    Page *page = cache->pages.newest;
    if (!page)
        return false;
    cache->pages.newest = page->next;
    cache->pages.page_count--;
    push_page(pages, page);
    page->runs = 0;
    pages->free = (char *)(page + 1);
    pages->end = (char *)page + cache->pool->page_bytes;
    return true;
}

static bool has_its_count(const PageList *pages)
{
    const Page *page = pages->newest;
    for (uint32_t i = 1; i < pages->page_count && page != pages->oldest; i++)
        if ((page = page->next) == pages->oldest)
            return i + 1 == pages->page_count;
    return pages->page_count == 1 && page == pages->oldest;
}

void ktour_pages_return(PageList *pages, PagePool *pool)
{
    if (pages->page_count == 0)
        return;
    INVARIANT(has_its_count(pages));
    pthread_mutex_lock(&pool->lock);
    pool->pages_out -= pages->page_count;
    /* With one socket, the list need not be taken apart. */
    for (Page *first = pages->newest, *next; first; first = next) {
        Page *last = pool->socket_count > 1 ? first : pages->oldest;
        next = last == pages->oldest ? NULL : last->next;
        last->next = pool->sockets[first->socket].spare;
        pool->sockets[first->socket].spare = first;
    }
    pthread_mutex_unlock(&pool->lock);
    *pages = (PageList){0};
}

void ktour_pages_release(PageList *pages, PageCache *cache)
{
    if (cache->pages.page_count + pages->page_count <= MOST_CACHED)
        pages_take_over(&cache->pages, pages);
    else
        ktour_pages_return(pages, cache->pool);
}

void ktour_list_release(const Run *list, PageCache *cache)
{
    while (list) {
        Page *page = (Page *)((uintptr_t)list & -cache->pool->page_bytes); // NOLINT: it is aligned
        list = list->next;
        INVARIANT(__atomic_load_n(&page->runs, __ATOMIC_RELAXED) > 0);
        if (__atomic_sub_fetch(&page->runs, 1, __ATOMIC_ACQ_REL) == 0) {
            page->next = NULL;
            ktour_pages_release(&(PageList){page, page, .page_count = 1}, cache);
        }
    }
}

const Run *ktour_first_list(PageList *pages, PageCache *cache)
{
    Run *run = list_add_run(&(ListWriter){pages, cache, .head = NULL}, 1, FIRST_KEY, 1, 0);
    if (run)
        memcpy(run->counts, &(uint16_t){1}, sizeof(uint16_t));
    return run;
}
