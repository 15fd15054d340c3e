/* Pairings that are spelt out, to check the arithmetic on keys against. */
#ifndef KTOUR_TESTS_PAIRING_HELPERS_H
#define KTOUR_TESTS_PAIRING_HELPERS_H

#include "base/random.h"
#include "states/pairing.h"

enum {
    PLACES = 4 * MAX_PAIRS + 2,
    NO_MATE = UINT8_MAX
};

/* The mate of each place. A second new end in one gap cannot have a place, so all are doubled. */
typedef struct {
    uint8_t of[2 * PLACES];
} Mates;

static inline void join(Mates *mates, uint32_t a, uint32_t b)
{
    mates->of[a] = (uint8_t)b;
    mates->of[b] = (uint8_t)a;
}

static inline Mates spell(Key key, uint32_t pairs)
{
    Mates mates;
    uint32_t ends[2 * MAX_PAIRS];
    Key rest = key - FIRST_KEY;
    for (uint32_t i = 0; i < 2 * PLACES; i++)
        mates.of[i] = NO_MATE;
    for (uint32_t i = 0; i < 2 * MAX_PAIRS; i++)
        ends[i] = 2 * (2 * i + 1);
    for (; pairs > 0; rest %= pairing_count(pairs)) {
        const uint32_t mate = 1 + (uint32_t)(rest / pairing_count(--pairs));
        join(&mates, ends[0], ends[mate]);
        for (uint32_t i = 0; i < 2 * pairs; i++)
            ends[i] = ends[i + 1 + (i + 1 >= mate)];
    }
    return mates;
}

static inline Key key_of(const Mates *mates)
{
    Key number = 0;
    for (uint32_t end = 0; end < 2 * PLACES; end++) {
        if (mates->of[end] == NO_MATE || mates->of[end] < end)
            continue;
        uint32_t later = 0, before_mate = 0;
        for (uint32_t other = end + 1; other < 2 * PLACES; other++)
            if (mates->of[other] != NO_MATE && mates->of[other] >= end) {
                later++;
                before_mate += other < mates->of[end];
            }
        number = number * later + before_mate;
    }
    return FIRST_KEY + number;
}

static inline Key random_key(Random *random, uint32_t pairs)
{
    return FIRST_KEY + random_next(random) % pairing_count(pairs);
}

#endif
