/* Many lengths of a graph in one plain sweep. */
#ifndef KTOUR_SWEEP_LENGTHS_H
#define KTOUR_SWEEP_LENGTHS_H

#include "graph/engine.h"

/* Takes the count for the first `size` vertices; any other status ends the sweep. */
typedef ktour_status (*SweepReceiver)(uint32_t size, const mpz_t count, void *context,
                                      ktour_error *error);

/* Counts the tours of the graph's first `first` vertices in its usual order, and of every `stride`
 * more: directed open tours, or undirected closed ones. */
ktour_status ktour_sweep_lengths(const Graph *graph, TourKind kind, uint32_t first, uint32_t stride,
                                 const Means *means, SweepReceiver receive, void *context,
                                 ktour_error *error);

#endif
