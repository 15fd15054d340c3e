/* Parts of a unit. Each tour of a unit that can be divided has a degree of 0, 1 or 2 at each of the
 * unit's *places*. A part holds the tours with given degrees at some places, which are *pinned*. */
#ifndef KTOUR_GRAPH_SUBUNIT_H
#define KTOUR_GRAPH_SUBUNIT_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

/* Two bits for each place, the first lowest: 0 if it is free, and else one more than its degree. */
typedef uint64_t PinCode;

enum {
    MAX_PLACES = 31,
    FREE_PLACE = UINT8_MAX
};

/* Without pins, the whole unit. */
typedef struct {
    uint64_t unit;
    PinCode pins;
} Subunit;

static inline uint8_t degree_at(PinCode pins, uint32_t place)
{
    return (uint8_t)((pins >> 2 * place & 3) - 1);
}

static inline PinCode with_pin(PinCode pins, uint32_t place, uint32_t degree)
{
    return pins | (PinCode)(degree + 1) << 2 * place;
}

/* Both bits of each place that is pinned. */
static inline PinCode pinned_places(PinCode pins)
{
    return ((pins | pins >> 1) & UINT64_C(0x5555555555555555)) * 3;
}

static inline uint32_t first_place(PinCode places)
{
    return (uint32_t)__builtin_ctzll(places) / 2;
}

static inline bool parts_overlap(PinCode one, PinCode other)
{
    return ((one ^ other) & pinned_places(one) & pinned_places(other)) == 0;
}

/* Of the work, roughly. */
static inline double share_of_degree(uint32_t degree)
{
    return degree == 1 ? 0.6 : 0.2;
}

static inline double share_of_pins(PinCode pins)
{
    double share = 1;
    for (; pins; pins >>= 2)
        share *= pins & 3 ? share_of_degree(degree_at(pins, 0)) : 1;
    return share;
}

/* Takes a subunit in parts that cover it once. Another thread may set the first two fields. */
typedef struct {
    _Atomic bool wants_counts; /* of the parts that are finished so far; the engine clears it */
    /* Unless 0, a part that has not begun is wanted for another process, if the work which that
     * repeats is at most so many times the work which stays here. The engine clears it. */
    _Atomic double price;
    /* A part without a count is *ceded*: it is left for others. */
    void (*take)(void *context, PinCode pins, mpz_srcptr count);
    void *context;
} PartSink;

#endif
