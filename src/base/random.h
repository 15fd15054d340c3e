/* Seeded pseudo-random numbers that are the same on every machine. */
#ifndef KTOUR_BASE_RANDOM_H
#define KTOUR_BASE_RANDOM_H

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood 2014). Any state is a good seed. */
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From 0 to bound - 1. */
static inline uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

#endif
