/* From a tour that was found to all the tours that it stands for. */
#ifndef KTOUR_COUNT_EXPAND_H
#define KTOUR_COUNT_EXPAND_H

#include "backtrack/roots.h"
#include "count/convention.h"

enum {
    MAX_EXPANDED = 4096 /* squares */
};

typedef struct {
    const Problem *problem;
    const Graph *graph;
    Convention convention;
    SymmetryGroup classes;
    uint16_t images[MAX_SYMMETRIES][MAX_EXPANDED];
} Expander;

void ktour_expander_init(Expander *expander, const Graph *graph, const Problem *problem,
                         Convention convention);

/* False ends the listing. */
typedef bool (*TourTaker)(const Square *tour, void *context);

/* Over all paths of all roots, each tour of the convention is taken exactly once. */
bool ktour_expand(const Expander *expander, const Forest *forest, const Root *root,
                  const uint8_t *path, TourTaker take, void *context);

/* Likewise over all the problem's undirected tours; or with a fixed square, its sequences. */
bool ktour_expand_tour(const Expander *expander, const Square *tour, TourTaker take, void *context);

#endif
