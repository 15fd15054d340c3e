/* Finding an order of the vertices in which a sweep has narrow frontiers. */
#ifndef KTOUR_GRAPH_ORDER_H
#define KTOUR_GRAPH_ORDER_H

#include "graph/graph.h"

/* Replaces both of the graph's orders. The first must hold some order, which is one of the starts.
 * The result is the same on every machine, and the work is a small part of the sweep's. */
ktour_status ktour_improve_orders(Graph *graph, ktour_error *error);

/* The most vertices in a frontier of the first order. */
ktour_status ktour_widest_frontier(const Graph *graph, uint32_t *width, ktour_error *error);

#endif
