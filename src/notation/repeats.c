#include "notation/repeats.h"

#include <stdlib.h>

typedef struct {
    uint64_t first, second;
} Key;

static bool next_number(const Table *table, size_t *at, uint64_t *number)
{
    while (*at < table->count && !is_number(table->cells[*at].value))
        ++*at;
    if (*at == table->count)
        return false;
    *number = table->cells[(*at)++].value;
    return true;
}

static bool next_key(const Repeats *repeats, const Table *table, size_t *at, Key *key)
{
    key->first = 0;
    return (!repeats->paired || next_number(table, at, &key->first)) &&
           next_number(table, at, &key->second);
}

static uint64_t bound_for(uint64_t bound, uint64_t number)
{
    while (bound <= number)
        bound = bound ? 2 * bound : 1;
    return bound;
}

/* Bounds double, so the bits are made afresh only a few times. */
static ktour_status make_room(Repeats *repeats, const Table *tour, ktour_error *error)
{
    Repeats grown = {.firsts = repeats->firsts, .seconds = repeats->seconds};
    Key key;
    for (size_t at = repeats->taken; next_key(repeats, tour, &at, &key);) {
        grown.firsts = bound_for(grown.firsts, key.first);
        grown.seconds = bound_for(grown.seconds, key.second);
    }
    if (grown.firsts == repeats->firsts && grown.seconds == repeats->seconds)
        return KTOUR_OK;
    if (grown.firsts * grown.seconds > UINT64_C(8) * MAX_READ_AREA)
        return refuse_area(tour->first_line, error);
    grown.paired = repeats->paired;
    grown.bits = calloc(grown.firsts * grown.seconds / 8 + 1, 1);
    if (!grown.bits)
        return OUT_OF_MEMORY(error);
    free(repeats->bits);
    *repeats = grown;
    return KTOUR_OK;
}

static uint64_t bit_of(const Repeats *repeats, Key key)
{
    return key.first * repeats->seconds + key.second;
}

static bool holds(const Repeats *repeats, Key key)
{
    return key.first < repeats->firsts && key.second < repeats->seconds &&
           (repeats->bits[bit_of(repeats, key) / 8] >> bit_of(repeats, key) % 8 & 1);
}

ktour_status ktour_count_repeats(Repeats *repeats, const Table *tour, const Table *line,
                                 uint32_t *count, ktour_error *error)
{
    const bool paired = tour->squares || (tour->pairs && line->pairs);
    if (paired != repeats->paired)
        ktour_repeats_free(repeats);
    repeats->paired = paired;
    TRY(make_room(repeats, tour, error));
    *count = 0;
    if (!repeats->bits)
        return KTOUR_OK;
    Key key;
    while (next_key(repeats, tour, &repeats->taken, &key))
        if (paired || key.second > 0)
            repeats->bits[bit_of(repeats, key) / 8] |= (uint8_t)(1U << bit_of(repeats, key) % 8);
    for (size_t at = 0; next_key(repeats, line, &at, &key);)
        *count += holds(repeats, key);
    return KTOUR_OK;
}

void ktour_repeats_free(Repeats *repeats)
{
    free(repeats->bits);
    *repeats = (Repeats){0};
}
