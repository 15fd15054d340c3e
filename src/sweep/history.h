/* The layers of a sweep, kept so that they can be read from the last to the first.
 *
 * Those that do not fit in memory are made again when they are needed. By then only the states that
 * lead to a few known patterns matter, so the last layers of such a sweep are nearly empty. */
#ifndef KTOUR_SWEEP_HISTORY_H
#define KTOUR_SWEEP_HISTORY_H

#include "graph/engine.h"
#include "sweep/store.h"
#include "sweep/survey.h"

typedef struct {
    const Run **lists; /* as in a pass; NULL unless the layer is kept. The runs follow them */
    size_t bytes;
} KeptLayer;

/* Set the first four fields. */
typedef struct {
    const Multigraph *graph;
    Budget *budget;
    Control *control;
    uint32_t threads;
    Survey survey; /* has the layers' patterns */
    KeptLayer *layers;
} History;

/* Sweeps the whole graph, and keeps the last layer and as many before it as fit. */
ktour_status ktour_history_sweep(History *history, ktour_error *error);

/* Likewise for the layers before one whose states are wanted only in the `goals`. */
ktour_status ktour_history_recall(History *history, uint32_t layer, const Pattern *goals,
                                  uint32_t goal_count, ktour_error *error);

void ktour_history_free(History *history);

#endif
