/* Adding up the states of one block of keys, in sums that stay in the cache. */
#ifndef KTOUR_STATES_BLOCK_SUMS_H
#define KTOUR_STATES_BLOCK_SUMS_H

#include "states/store.h"

enum {
    /* Of working space, which starts as zeros. */
    BLOCK_SUMS_BYTES = LOOP_SLOT * MEDIUM_COUNT + BLOCK_KEYS * (MEDIUM_COUNT + sizeof(Slot)) + 1024
};

/* States that go to one block. Each has a number, listed or going up by one from `first`, and its
 * slot is `offset` more than that or than its entry in the table. */
typedef struct {
    const void *counts;
    const Slot *numbers;
    const Slot *table;
    uint32_t next; /* of the same block; 0 for none */
    uint32_t count;
    int32_t first; /* is added to listed numbers too */
    Slot offset;
    uint8_t bits;
} Feed;

/* What leads to one block. No sum may pass 32 bits. */
typedef struct {
    const Feed *feeds;
    uint32_t first_feed, states;
    uint32_t slot_count; /* fewer than a whole block's, if there are fewer keys */
    NarrowKey base;      /* a key is so much more than its slot */
    bool is_short;       /* no sum can pass 16 bits, and no feed has more */
    bool is_copied;      /* no two states have one slot, and none is a loop */
} Block;

/* Appends the block's states. False if memory runs out. */
bool ktour_gather_block(Variant variant, const Block *block, void *space, ListWriter *writer);

#endif
