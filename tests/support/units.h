/* Counting one unit, by any engine. */
#ifndef KTOUR_TESTS_UNITS_H
#define KTOUR_TESTS_UNITS_H

#include "graph/engine.h"

static inline void add_part(void *sum, PinCode pins, mpz_srcptr count)
{
    (void)pins;
    mpz_add(sum, sum, count);
}

static inline ktour_status count_whole_unit(const Engine *engine, void *counter, uint64_t unit,
                                            mpz_t count, Error *error)
{
    if (engine->count)
        return engine->count(counter, unit, count, error);
    mpz_set_ui(count, 0);
    return engine->count_parts(counter, (Subunit){unit, 0},
                               &(PartSink){.take = add_part, .context = count}, error);
}

#endif
