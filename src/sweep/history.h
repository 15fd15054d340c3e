/* The layers of a sweep, to be read from the last to the first. Those that do not fit in memory are
 * made again, from the beginning, when they are needed. */
#ifndef KTOUR_SWEEP_HISTORY_H
#define KTOUR_SWEEP_HISTORY_H

#include "sweep/pass.h"

/* The lists of a layer as a pass has them, and then their runs. */
typedef struct {
    const Run **lists;
    size_t bytes;
} KeptLayer;

typedef struct {
    Site site;
    uint32_t threads;
    Survey survey; /* has the layers' patterns */
    Pass *pass;    /* at the latest layer that is at hand */
    KeptLayer *layers;
    uint32_t oldest; /* of the earlier ones that are kept */
} History;

/* It must not move, and may be freed whatever this returns. */
ktour_status ktour_history_init(History *history, const Site *site, uint32_t threads,
                                ktour_error *error);
void ktour_history_free(History *history);

/* The lists last until the next call. Refuses a sweep that does not fit even with no layer kept. */
ktour_status ktour_history_recall(History *history, uint32_t layer, const Run *const **lists,
                                  ktour_error *error);

#endif
