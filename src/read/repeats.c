#include "read/blocks.h"

typedef struct RepeatSlot {
    uint64_t group, bits; /* free while it has no bits */
} RepeatSlot;

static bool next_key(const CellTable *table, bool paired, size_t *at, uint64_t *key)
{
    *key = 0;
    for (uint32_t wanted = paired ? 2 : 1; *at < table->count;) {
        const uint32_t value = table->cells[(*at)++].value;
        if (!is_number(value) || (value == 0 && !paired))
            continue;
        *key = *key << 32 | value;
        if (--wanted == 0)
            return true;
    }
    return false;
}

static RepeatSlot *slot_for(const Repeats *repeats, uint64_t group)
{
    size_t at = (size_t)(group * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (repeats->size - 1);
    while (repeats->slots[at].bits && repeats->slots[at].group != group)
        at = (at + 1) & (repeats->size - 1);
    return &repeats->slots[at];
}

/* The table catches up with the block only when asked, which a file of one tour seldom does. */
ktour_status ktour_count_repeats(TourReader *reader, bool paired, uint32_t *count, Error *error)
{
    Repeats *repeats = &reader->repeats;
    uint64_t key;
    while (next_key(&reader->block.table, paired, &repeats->taken, &key)) {
        if (2 * repeats->used >= repeats->size) { /* start again in a larger table */
            free(repeats->slots);
            *repeats = (Repeats){.size = repeats->size ? 4 * repeats->size : 32};
            if (!(repeats->slots = calloc(repeats->size, sizeof *repeats->slots)))
                return OUT_OF_MEMORY(error);
            continue;
        }
        RepeatSlot *slot = slot_for(repeats, key / 64);
        repeats->used += !slot->bits;
        *slot = (RepeatSlot){key / 64, slot->bits | UINT64_C(1) << key % 64};
    }
    *count = 0;
    for (size_t at = 0; repeats->used && next_key(&reader->line.table, paired, &at, &key);)
        *count += (slot_for(repeats, key / 64)->bits >> key % 64 & 1) != 0;
    return KTOUR_OK;
}
