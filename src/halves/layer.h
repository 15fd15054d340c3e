/* The states of one half for given degrees of its finished vertices, and the stage that leads from
 * one such layer to the next. */
#ifndef KTOUR_HALVES_LAYER_H
#define KTOUR_HALVES_LAYER_H

#include "halves/transitions.h"
#include "sweep/gather.h"

typedef struct {
    uint32_t pattern;
    uint32_t first_source; /* while it is being made */
    const Run *list;
} Entry;

typedef struct {
    Scratch entries;
    uint32_t count;
    uint64_t states;
    Block block;
} HalfLayer;

/* One thread's working space. */
typedef struct {
    Gatherer gatherer;
    Scratch sources_of_pattern, has_sources; /* all zero between stages */
    Scratch links;
} Stepper;

typedef struct {
    const Table *table;
    const uint8_t *is_live; /* for each target; NULL if all are */
    uint32_t degree;        /* that the vertex must end up with */
    uint32_t finished_ends; /* finished vertices of degree 1, the first ends of every pairing */
    bool may_borrow;        /* the old layer outlives the new one, which may point into it */
    const Control *control;
} StageRequest;

/* Fills an empty layer, on `threads` steppers. False if stopped or out of memory. */
bool ktour_step(const StageRequest *request, const HalfLayer *from, HalfLayer *to, Stepper *const *steppers,
                uint32_t threads);

/* Makes an empty layer the one before any edge. */
bool ktour_layer_begin(HalfLayer *layer, Stepper *stepper);
void ktour_layer_empty(HalfLayer *layer, Stepper *stepper);
void ktour_layer_free(HalfLayer *layer, Stepper *stepper);
void ktour_stepper_trim(Stepper *stepper);

#endif
