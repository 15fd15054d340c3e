/* A plan of a sweep in halves: a bisection, and units that each begin with some degrees. */
#ifndef KTOUR_HALVES_PLAN_H
#define KTOUR_HALVES_PLAN_H

#include "graph/engine.h"
#include "halves/model.h"

enum {
    MAX_HALVES_UNITS = 1 << 15
};

typedef struct {
    Degrees degrees;
    double seconds, bytes;
} HalvesUnit;

typedef struct {
    Network network;
    Bisection bisection;
    Rules rules; /* of that bisection */
    Forecast whole;
    double memory;          /* that the units' estimates allow for */
    bool has_new_separator; /* of a plan that checks another */
    bool is_twin;
    uint32_t unit_count;
    size_t unit_capacity;
    HalvesUnit *units;
} HalvesPlan;

/* A plan with its network and no units. It must be freed whatever this returns. */
ktour_status ktour_halves_begin(const Term *term, void **made, Error *error);
ktour_status ktour_halves_add_unit(HalvesPlan *plan, const HalvesUnit *unit, Error *error);

/* With its estimates. */
HalvesUnit ktour_halves_unit(const HalvesPlan *plan, const Degrees *degrees);

/* Adds to the estimates of units that were made for any memory what having only so much costs. */
void ktour_halves_allow_for_memory(HalvesPlan *plan, uint64_t memory);

/* Whether some tour that begins so could have a weight. */
bool ktour_halves_could_count(const HalvesPlan *plan, const Degrees *degrees);

/* Refuses units that leave out a tour which could count, or have it twice. */
ktour_status ktour_halves_check_cover(const HalvesPlan *plan, Error *error);

json_t *ktour_halves_save(const void *untyped);
ktour_status ktour_halves_load(const Term *term, json_t *saved, uint64_t memory, void **made,
                               Error *error);

/* descent.c: a twin's counter avoids the usual orders. It must be closed whatever this returns. */
ktour_status ktour_halves_open(void *plan, const Resources *resources, void **counter,
                               Error *error);
void ktour_halves_close(void *counter);

/* counter.c */
ktour_status ktour_halves_count_parts(void *counter, Subunit subunit, PartSink *sink, Error *error);

#endif
