/* The degree patterns that are live in each layer: those that the edges before it can make, and the
 * edges after it can bring up to degree 2. Connections are ignored, so no tour is lost. */
#ifndef KTOUR_SWEEP_FILTER_H
#define KTOUR_SWEEP_FILTER_H

#include "base/control.h"
#include "sweep/diagram.h"

enum {
    MAX_CUTS = 40
};

/* Keeps the cycles in which the vertex has this degree in this layer. */
typedef struct {
    uint32_t vertex, layer, degree;
} Cut;

/* The cycles that pass all of some cuts. */
typedef struct {
    uint32_t count;
    Cut cuts[MAX_CUTS];
} Piece;

typedef struct {
    uint32_t layer_count;
    const Diagram **layers; /* layers that repeat share a diagram */
    Diagram *newest;
    uint64_t bytes, peak_bytes; /* kept, and taken while it was built */
    uint64_t work;              /* nodes looked up while it was built */
} Filter;

/* Gives up after `most_work`. A filter may be freed whatever this returns. */
Outcome ktour_filter_build(Filter *filter, const Multigraph *graph, const Piece *piece,
                           uint64_t most_work, Budget *budget, const Control *control);
void ktour_filter_free(Filter *filter, Budget *budget);

#endif
