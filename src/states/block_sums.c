/* The loops are written once, and compiled for each variant and size of sums. */
#include "states/block_sums.h"

#include <string.h>

#include "states/scatter.h"
#include "states/squeeze.h"

enum {
    MOST_GROUPS = BLOCK_KEYS / GROUP + 1,
    SMALL_BLOCK = 105, /* slots, whose zeros take little room */
    VECTOR = 32,       /* bytes */
    /* Looking at so many empty slots costs about what noting one that is met does. */
    SLOTS_FOR_A_NOTE = 16,
    SLOTS_FOR_A_NOTE_WITH_AVX = 64,
    MOST_NOTED = BLOCK_KEYS / SLOTS_FOR_A_NOTE
};

/* Sums of both sizes end at the same place, and are zero between blocks. Loops go past that place,
 * and so does a run that is too long for its page. Slot 1 begins a cache line. */
static char *end_of_sums(void *space)
{
    return (char *)space + -(uintptr_t)space % CACHE_LINE + CACHE_LINE +
           (size_t)LOOP_SLOT * MEDIUM_COUNT;
}

static char *sums_of(void *space, size_t size)
{
    return end_of_sums(space) - (LOOP_SLOT - GROUP + 1) * size;
}

/* The address of an array's element, which may lie before its start until a number is added. */
static inline char *moved(const void *array, int64_t elements, size_t size)
{
    return (char *)((uintptr_t)array + (uintptr_t)elements * size); // NOLINT: it is not read there
}

FOR_EACH_VARIANT void add_feed(char *all_sums, size_t sum_size, const Feed *feed, size_t size)
{
    const Array terms = {feed->counts, size}, numbers = {feed->numbers, sizeof(Slot)},
                in_turn = {NULL, 0};
    const Array table = {moved(feed->table, feed->first, sizeof(Slot)), sizeof(Slot)};
    char *const sums = moved(all_sums, feed->offset + (feed->table ? 0 : feed->first), sum_size);
    if (feed->table && feed->numbers)
        add_terms(sums, sum_size, terms, feed->count, numbers, table);
    else if (feed->table)
        add_terms(sums, sum_size, terms, feed->count, in_turn, table);
    else if (feed->numbers)
        add_terms(sums, sum_size, terms, feed->count, numbers, in_turn);
    else
        add_terms(sums, sum_size, terms, feed->count, in_turn, in_turn);
}

/* The slots of `count` of a feed's states, from `done` on. */
static void list_slots(const Feed *feed, size_t done, size_t count, Slot *restrict slots)
{
    const Slot *const table = feed->table, *const numbers = feed->numbers;
    const size_t first = (size_t)feed->first, offset = feed->offset;
    if (table && numbers) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            slots[i] = (Slot)(offset + table[first + numbers[done + i]]);
            __asm__("" : : "r"(i)); /* vectors, filled one by one, are slower here */
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t number = first + (numbers ? numbers[done + i] : done + i);
        slots[i] = (Slot)(offset + (table ? table[number] : number));
    }
}

static bool copy_feeds(const Block *block, void *space, ListWriter *writer)
{
    (void)space;
    for (uint32_t at = block->first_feed; at; at = block->feeds[at].next) {
        const Feed *feed = &block->feeds[at];
        const size_t size = count_size(feed->bits);
        for (uint32_t done = 0; done < feed->count;) {
            Run *run =
                list_add_run(writer, feed->count - done, block->base, feed->bits, sizeof(Slot));
            if (!run)
                return false;
            memcpy(run->counts, (const char *)feed->counts + done * size, run->count * size);
            list_slots(feed, done, run->count,
                       (Slot *)(void *)((char *)run->counts + keys_offset(run)));
            done += run->count;
        }
    }
    return true;
}

/* Notes the slots as they are met, and reads only those. */
static bool gather_few(const Block *block, void *space, ListWriter *writer)
{
    uint32_t *const restrict sums = (void *)sums_of(space, MEDIUM_COUNT);
    Slot slots[MOST_NOTED], met[1 + MOST_NOTED];
    uint32_t packed[1 + MOST_NOTED], next = 1, all = 0;
    for (uint32_t at = block->first_feed; at; at = block->feeds[at].next) {
        const Feed *feed = &block->feeds[at];
        list_slots(feed, 0, feed->count, slots);
        const size_t size = count_size(feed->bits);
        for (size_t i = 0, count = feed->count; i < count; i++) {
            const uint32_t term = (uint32_t)array_get(feed->counts, size, i), sum = sums[slots[i]];
            sums[slots[i]] = sum + term;
            met[next] = slots[i];
            next += (sum == 0) & (term != 0) & (slots[i] < LOOP_SLOT);
        }
    }
    for (size_t i = 1; i < next; i++) {
        all |= packed[i] = sums[met[i]];
        sums[met[i]] = 0;
    }
    return ktour_list_add_sums(writer, &(Sums){packed, MEDIUM_COUNT, next - 1}, bit_length(all),
                               block->base, met, sizeof(Slot), sizeof(Slot));
}

/* The groups of sums that are not all zero. */
typedef struct {
    uint32_t masks[MOST_GROUPS], firsts[MOST_GROUPS];
} UsedGroups;

/* Moves the sums of a mask to counts that may be shorter; all of them without `pack`. */
FOR_EACH_VARIANT void move_group(GroupPack *pack, void *restrict sums, size_t size, uint32_t mask,
                                 void *restrict counts, size_t count_size)
{
    uint16_t shorts[GROUP];
    for (size_t i = 0; count_size < size && i < GROUP; i++)
        shorts[i] = (uint16_t)array_get(sums, size, i);
    if (pack)
        pack(count_size < size ? shorts : sums, count_size, mask, counts);
    else
        memcpy(counts, count_size < size ? shorts : sums, GROUP * count_size);
    memset(sums, 0, GROUP * size);
}

FOR_EACH_VARIANT void fill_run(GroupPack *pack, Run *run, size_t count_size, char *sums,
                               size_t size, const UsedGroups *used, uint32_t groups)
{
    char *counts = (char *)run->counts;
    if (run->key_size == 0) {
        for (size_t first = 0, past = run->count; first < past; first += GROUP)
            move_group(NULL, sums + first * size, size, 0, counts + first * count_size, count_size);
        return;
    }
    Slot *keys = (Slot *)(void *)(counts + keys_offset(run));
    for (uint32_t i = 0; i < groups;
         counts += count_size * (size_t)__builtin_popcount(used->masks[i++]))
        move_group(pack, sums + used->firsts[i] * size, size, used->masks[i], counts, count_size);
    for (uint32_t i = 0; i < groups; keys += __builtin_popcount(used->masks[i++])) {
        Slot slots[GROUP];
        for (uint32_t j = 0; j < GROUP; j++)
            slots[j] = (Slot)((Slot)(used->firsts[i] + FIRST_KEY) + (Slot)j);
        pack(slots, sizeof *slots, used->masks[i], keys);
    }
}

/* The sums are first measured, so that they can go straight to their run. */
FOR_EACH_VARIANT bool write_sums(GroupMask *mask_of, GroupPack *pack, const Block *block,
                                 void *space, size_t size, ListWriter *writer)
{
    char *const sums = sums_of(space, size) + size;
    const uint32_t slots = block->slot_count;
    UsedGroups used;
    uint32_t groups = 0, count = 0, all = 0;
    uint32_t any __attribute__((vector_size(VECTOR))) = {0},
                 part __attribute__((vector_size(VECTOR)));
    for (uint32_t first = 0; first < slots; first += GROUP) {
        const uint32_t mask = used.masks[groups] = mask_of(sums + first * size, size);
        used.firsts[groups] = first;
        groups += mask != 0;
        count += (uint32_t)__builtin_popcount(mask);
        for (size_t at = 0; at < GROUP * size; at += sizeof part) {
            memcpy(&part, sums + first * size + at, sizeof part);
            any |= part;
        }
    }
    if (count == 0)
        return true;
    for (size_t i = 0; i < VECTOR / sizeof all; i++)
        all |= any[i];
    const uint32_t bits = bit_length(size == SHORT_COUNT ? (all | all >> 16) & UINT16_MAX : all);
    const bool is_dense = (slots <= SMALL_BLOCK ? 3 : 2) * count >= slots;
    const Run wanted = run_of(is_dense ? slots : count, block->base + is_dense * FIRST_KEY, bits,
                              is_dense ? 0 : sizeof(Slot));
    /* Whole groups are written, which may reach past the run. */
    const bool fits =
        (size_t)(writer->pages->end - writer->pages->free) >= run_bytes(&wanted) + GROUP * size;
    Run *const run = fits ? list_take_run(writer, wanted.count, wanted.first, bits, wanted.key_size)
                          : (Run *)(void *)end_of_sums(space);
    if (!fits)
        *run = wanted;
    if (size == SHORT_COUNT || bits <= 16)
        fill_run(pack, run, SHORT_COUNT, sums, size, &used, groups);
    else
        fill_run(pack, run, MEDIUM_COUNT, sums, size, &used, groups);
    return fits || ktour_list_add_copy(writer, run, NULL, 0);
}

FOR_EACH_VARIANT bool gather_all(GroupMask *mask_of, GroupPack *pack, const Block *block,
                                 void *space, ListWriter *writer)
{
    const Feed *const feeds = block->feeds;
    if (block->is_short) {
        for (uint32_t at = block->first_feed; at; at = feeds[at].next)
            add_feed(sums_of(space, SHORT_COUNT), SHORT_COUNT, &feeds[at], SHORT_COUNT);
        return write_sums(mask_of, pack, block, space, SHORT_COUNT, writer);
    }
    for (uint32_t at = block->first_feed; at; at = feeds[at].next)
        if (count_size(feeds[at].bits) == SHORT_COUNT)
            add_feed(sums_of(space, MEDIUM_COUNT), MEDIUM_COUNT, &feeds[at], SHORT_COUNT);
        else
            add_feed(sums_of(space, MEDIUM_COUNT), MEDIUM_COUNT, &feeds[at], MEDIUM_COUNT);
    return write_sums(mask_of, pack, block, space, MEDIUM_COUNT, writer);
}

static bool gather_portable(const Block *block, void *space, ListWriter *writer)
{
    return gather_all(mask_portable, pack_portable, block, space, writer);
}

AVX2_FUNCTION static bool gather_avx2(const Block *block, void *space, ListWriter *writer)
{
    return gather_all(mask_avx2, pack_avx2, block, space, writer);
}

AVX512_FUNCTION static bool gather_avx512(const Block *block, void *space, ListWriter *writer)
{
    return gather_all(mask_avx512, pack_avx512, block, space, writer);
}

bool ktour_gather_block(Variant variant, const Block *block, void *space, ListWriter *writer)
{
    static bool (*const gather[])(const Block *, void *,
                                  ListWriter *) = {gather_portable, gather_avx2, gather_avx512};
    const bool is_sparse =
        (uint64_t)block->states *
            (variant == VARIANT_PORTABLE ? SLOTS_FOR_A_NOTE : SLOTS_FOR_A_NOTE_WITH_AVX) <
        block->slot_count;
    return (block->is_copied ? copy_feeds
            : is_sparse      ? gather_few
                             : gather[variant])(block, space, writer);
}
