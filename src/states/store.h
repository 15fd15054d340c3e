/* Where the states are kept. A state is a pairing of a pattern, with its count; the states of one
 * pattern are a list of runs, and runs lie in pages that are used again and again. */
#ifndef KTOUR_STATES_STORE_H
#define KTOUR_STATES_STORE_H

#include <pthread.h>

#include "states/counts.h"
#include "states/pairing.h"

typedef struct Run {
    const struct Run *next;
    uint32_t count, total; /* states in this run; and in the list, if this is its first */
    NarrowKey first;       /* keys go up by one from this, or are listed as their excess over it */
    uint32_t bits : 28;    /* no count has more; a square adds fewer than 16 */
    uint32_t key_size : 4; /* 2 for the slots of a block, 4 or 8; 0 if they are not listed */
    Word counts[];         /* of the size for `bits`, and then any keys */
} Run;

static inline Run run_of(uint32_t count, NarrowKey first, uint32_t bits, uint32_t key_size)
{
    return (Run){NULL, count, 0, first, bits & 0xfffffff, key_size & 0xf};
}

static inline uint32_t list_bits(const Run *list)
{
    uint32_t bits = 0;
    for (const Run *run = list; run; run = run->next)
        bits = run->bits > bits ? run->bits : bits;
    return bits;
}

static inline uint32_t key_size_for(uint32_t pairs)
{
    return pairs <= 6 ? sizeof(uint16_t) : pairs <= 10 ? sizeof(NarrowKey) : sizeof(Key);
}

/* Where the keys begin after the counts. */
static inline size_t keys_offset(const Run *run)
{
    return (run->count * count_size(run->bits) + sizeof(Key) - 1) & -sizeof(Key);
}

static inline size_t run_bytes(const Run *run)
{
    return sizeof *run + keys_offset(run) + (size_t)run->count * run->key_size;
}

static inline const void *listed_keys(const Run *run)
{
    return (const char *)run->counts + keys_offset(run);
}

static inline Key key_at(const Run *run, uint32_t i)
{
    return run->first + (run->key_size ? array_get(listed_keys(run), run->key_size, i) : i);
}

/* Writes out the run's keys, listed or not; or their entries in a table, unless that is NULL. */
void ktour_run_keys(const Run *run, const NarrowKey *table, Key *keys);

/* From keys that are no smaller than the run's. */
void ktour_run_set_keys(Run *run, const void *keys, size_t size);

/* Its address is a multiple of its size. */
typedef struct Page {
    struct Page *next;
    uint32_t runs;
    uint32_t socket; /* of the thread that first wrote to its slab, where the system puts that */
} Page;

/* Pages that are filled by one thread, and given back together. */
typedef struct {
    Page *newest, *oldest;
    uint32_t page_count;
    char *free, *end;
} PageList;

enum {
    CACHE_LINE = 64,
    MOST_SOCKETS = 16 /* further ones are mixed with these */
};

/* The pages of one socket. */
typedef struct {
    Page *spare;
    char *fresh, *fresh_end; /* the part of its newest slab that was never used */
} SocketPages;

/* Threads share it. It keeps what it has taken until it is emptied. */
typedef struct {
    Budget *budget;
    size_t page_bytes;
    uint64_t reserve;     /* it does not grow once the budget is down to this */
    pthread_mutex_t lock; /* guards all below */
    SocketPages sockets[MOST_SOCKETS];
    uint32_t socket_count; /* past the last that has a slab */
    struct Slab *slabs;
    uint64_t bytes, pages_out;
} PagePool;

/* Its pages can hold counts of `most_bits`. */
void ktour_page_pool_init(PagePool *pool, Budget *budget, uint64_t most_bits);
void ktour_page_pool_free(PagePool *pool);

/* Gives all pages back to the budget. None may be in a list or a cache. */
void ktour_page_pool_empty(PagePool *pool);

/* A few spare pages of one thread, which spare it the pool's lock and stay in its cache. */
typedef struct {
    PagePool *pool;
    PageList pages;
} PageCache;

bool ktour_pages_extend(PageList *pages, PageCache *cache);
void ktour_pages_release(PageList *pages, PageCache *cache);
void ktour_pages_return(PageList *pages, PagePool *pool); /* past any cache */

/* Gives up a list, and releases the pages that it was the last to use. They must be in no PageList
 * any longer. Threads may do this side by side. */
void ktour_list_release(const Run *list, PageCache *cache);

/* Leaves `other` empty. Nothing more can be added to the last page of either. */
static inline void pages_take_over(PageList *pages, PageList *other)
{
    if (other->page_count == 0)
        return;
    other->oldest->next = pages->newest;
    *pages = (PageList){other->newest, pages->newest ? pages->oldest : other->oldest,
                        pages->page_count + other->page_count, NULL, NULL};
    *other = (PageList){0};
}

/* A list while it is written. */
typedef struct {
    PageList *pages;
    PageCache *cache;
    Run *head, *last;
} ListWriter;

/* Appends a run for which the last page has room. Its states are yet to be written. */
FOR_EACH_VARIANT Run *list_take_run(ListWriter *writer, uint32_t count, NarrowKey first,
                                    uint32_t bits, uint32_t key_size)
{
    Run *run = (Run *)(void *)writer->pages->free;
    *run = run_of(count, first, bits, key_size);
    writer->pages->free += (run_bytes(run) + sizeof(Key) - 1) & -sizeof(Key);
    writer->pages->newest->runs++;
    if (writer->last)
        writer->last->next = run;
    else
        writer->head = run;
    writer->head->total += count;
    return writer->last = run;
}

/* Likewise on any page, with fewer states if that ends. NULL if memory runs out. */
FOR_EACH_VARIANT Run *list_add_run(ListWriter *writer, uint32_t count, NarrowKey first,
                                   uint32_t bits, uint32_t key_size)
{
    PageList *pages = writer->pages;
    const size_t state_bytes = count_size(bits) + key_size;
    const size_t overhead = sizeof(Run) + (key_size ? sizeof(Key) : 0);
    if ((size_t)(pages->end - pages->free) < overhead + state_bytes &&
        !ktour_pages_extend(pages, writer->cache))
        return NULL;
    const size_t room = (size_t)(pages->end - pages->free) - overhead;
    if (__builtin_expect(count * state_bytes > room, false))
        count = (uint32_t)(room / state_bytes);
    return list_take_run(writer, count, first, bits, key_size);
}

/* Appends the sums from slot 1 on, of at most `bits`, as the keys past `base` that are listed in
 * `keys` from 1; or, if that is NULL, as the next ones. False if memory runs out. */
bool ktour_list_add_sums(ListWriter *writer, const Sums *sums, uint32_t bits, NarrowKey base,
                         const void *keys, size_t key_size, uint32_t stored_key_size);

/* Appends the run's states: as they are, or with other `keys`, each of 8 bytes and to be stored in
 * `key_size`. False if memory runs out. */
bool ktour_list_add_copy(ListWriter *writer, const Run *run, const Key *keys, uint32_t key_size);

/* The one state before any edge is chosen. NULL if memory runs out. */
const Run *ktour_first_list(PageList *pages, PageCache *cache);

#endif
