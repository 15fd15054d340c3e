/* The finished parts of one unit. No two overlap, so they cover it once just if their sizes add up
 * to its own. */
#ifndef KTOUR_LEDGER_DIVISION_H
#define KTOUR_LEDGER_DIVISION_H

#include "base/error.h"
#include "graph/subunit.h"

typedef struct {
    uint64_t unit;
    double seconds;        /* of processor time, in all the threads that worked on it */
    uint32_t rank, thread; /* thread 0 if it took all */
    PinCode pins;          /* unless 0, it is of that part alone */
    bool is_ceded;         /* and has no count */
    mpz_t count;
} UnitResult;

typedef struct {
    UnitResult result;
    uint32_t source; /* the ledger that it came from */
} CountedPart;

typedef struct {
    CountedPart *at;
    size_t count, capacity;
    uint64_t size; /* of them all; kept, since it is asked for after each part */
} Division;

/* How many lists of degrees it holds. Places that a unit lacks multiply all its parts alike. */
static inline uint64_t size_of_part(PinCode pins)
{
    uint64_t size = 1;
    for (uint32_t place = 0; place < MAX_PLACES; place++)
        size *= degree_at(pins, place) == FREE_PLACE ? 3 : 1;
    return size;
}

/* Two runs may divide a unit differently, so a part takes the place of those from other sources
 * that it overlaps. KTOUR_FAILURE if it overlaps one from its own, or has another count. */
ktour_status ktour_division_add(Division *division, const UnitResult *result, uint32_t source,
                                Error *error);

/* Whether the parts cover the unit. If so, adds their counts and times to `sum`. */
bool ktour_division_sum(const Division *division, UnitResult *sum);

typedef ktour_status (*GapSink)(void *context, Subunit gap, Error *error);

/* Passes on parts that cover once what is missing of the subunit. */
ktour_status ktour_division_gaps(const Division *division, Subunit within, GapSink sink,
                                 void *context, Error *error);
void ktour_division_free(Division *division);

/* A digit for each place up to the last that is pinned, and a dot for one that is free: "1.0". */
Text ktour_pin_text(PinCode pins);

/* 0 if the text is no part of a unit with so many places. */
PinCode ktour_parse_pins(const char *text, uint32_t places);

#endif
