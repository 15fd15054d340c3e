/* The size of a search, from random probes. */
#ifndef KTOUR_BACKTRACK_PROBE_H
#define KTOUR_BACKTRACK_PROBE_H

#include "backtrack/roots.h"
#include "base/control.h"
#include "base/random.h"

typedef struct {
    double forks; /* as if there were no memo */
    double tours; /* with all that they stand for; 0 if too many to tell */
} TreeSize;

/* Fewer than `wanted` on a dense graph, where each probe has many children to weigh. */
static inline uint32_t ktour_probe_width(const Forest *forest, uint32_t wanted)
{
    const uint32_t moves = forest->graph.most_moves, usual = 2 * USUAL_MOVES;
    return moves > usual ? 1 + wanted * usual * usual / (moves * moves) : wanted;
}

/* One unbiased estimate, from `width` probes that go down together. Adds each root's forks to
 * `root_forks`, unless NULL. `control` may be NULL too. */
ktour_status ktour_probe(const Forest *forest, uint32_t width, Random *random,
                         const Control *control, TreeSize *size, double *root_forks, Error *error);

/* What a nominal core needs for a search of so many forks. */
double ktour_search_seconds(const Forest *forest, double forks);

#endif
