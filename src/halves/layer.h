/* The states of one half for given degrees of its finished vertices, and the stage that leads from
 * one such layer to the next. */
#ifndef KTOUR_HALVES_LAYER_H
#define KTOUR_HALVES_LAYER_H

#include "halves/transitions.h"
#include "states/gather.h"

typedef struct {
    uint32_t pattern;
    uint16_t source_count; /* while it is being made */
    uint16_t uses;         /* that the next layer will still make of the list */
    const Run *list;
} Entry;

typedef struct {
    Scratch entries;
    uint32_t count;
    uint64_t states;
    PageList pages;
} HalfLayer;

/* What becomes of the old layer in a stage. */
typedef enum {
    KEPT,
    BORROWED, /* it outlives the new one, which may point into it */
    CONSUMED  /* each list makes room as soon as it is read */
} SourceOwnership;

/* One thread's working space. */
typedef struct {
    Gatherer gatherer;
    Scratch sources_of_pattern, has_sources; /* all zero between stages */
    Scratch links, sources, origins;
    Scratch dealt, places, pieces; /* of a stage that all threads take */
} Stepper;

typedef struct {
    const Table *table;
    uint32_t degree;        /* that the vertex must end up with */
    uint32_t finished_ends; /* finished vertices of degree 1, the first ends of every pairing */
    SourceOwnership ownership;
    bool is_shared; /* by all threads, if it is large */
    const Control *control;
    atomic_bool *is_too_wide; /* set if a pattern has more pairs than there are keys for */
} StageRequest;

/* Fills an empty layer, on `threads` steppers. False if stopped, too wide or out of memory. */
bool ktour_step(const StageRequest *request, HalfLayer *from, HalfLayer *to,
                Stepper *const *steppers, uint32_t threads);

/* Makes an empty layer the one before any edge. */
bool ktour_layer_begin(HalfLayer *layer, Stepper *stepper);
void ktour_layer_empty(HalfLayer *layer, Stepper *stepper);
void ktour_layer_free(HalfLayer *layer, Stepper *stepper);
void ktour_stepper_trim(Stepper *stepper);

#endif
