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
    Forecast whole;
    double memory;          /* that the units' estimates allow for */
    bool has_new_separator; /* of a plan that checks another */
    bool is_twin;
    uint32_t unit_count, unit_capacity;
    HalvesUnit *units;
} HalvesPlan;

/* A plan with its network and no units. It must be freed whatever this returns. */
ktour_status ktour_halves_begin(const Term *term, HalvesPlan **plan, ktour_error *error);
ktour_status ktour_halves_add_unit(HalvesPlan *plan, const HalvesUnit *unit, ktour_error *error);

/* With its estimates. */
HalvesUnit ktour_halves_unit(const HalvesPlan *plan, const Degrees *degrees);

/* Whether some tour that begins so could have a weight. */
bool ktour_halves_could_count(const Bisection *bisection, const Degrees *degrees);

ktour_status ktour_halves_plan(const Term *term, const PlanLimits *limits, Control *control,
                               void **untyped, ktour_error *error);
ktour_status ktour_halves_cut(void *untyped, const Sharing *sharing, Control *control,
                              ktour_error *error);
ktour_status ktour_halves_twin(const void *untyped, const Term *term, void **made,
                               ktour_error *error);
void ktour_halves_allow_for_memory(void *untyped, uint64_t memory);
Cost ktour_halves_cost(const void *untyped);
void ktour_halves_free(void *untyped);

json_t *ktour_halves_save(const void *untyped);
bool ktour_halves_recognises(const json_t *saved);
ktour_status ktour_halves_load(const Term *term, const json_t *saved, void **untyped,
                               ktour_error *error);

#endif
