/* From a tour that the search found to all the tours that it stands for. */
#ifndef KTOUR_COUNT_EXPAND_H
#define KTOUR_COUNT_EXPAND_H

#include "backtrack/roots.h"
#include "count/convention.h"

typedef struct {
    const Forest *forest;
    TourKind kind;
    Convention convention;
    bool is_fixed;
    SymmetryGroup classes;
    uint8_t images[MAX_SYMMETRIES][MAX_VERTICES];
} Expander;

void ktour_expander_init(Expander *expander, const Forest *forest, const Graph *graph,
                         const Problem *problem, Convention convention);

/* False ends the listing. */
typedef bool (*TourTaker)(const Square *tour, void *context);

/* Over all paths of all roots, each tour of the convention is taken exactly once. */
bool ktour_expand(const Expander *expander, const Root *root, const uint8_t *path, TourTaker take,
                  void *context);

#endif
