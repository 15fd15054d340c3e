/* One pass over a graph, layer by layer, on all threads. */
#ifndef KTOUR_SWEEP_PASS_H
#define KTOUR_SWEEP_PASS_H

#include "graph/engine.h"
#include "sweep/store.h"
#include "sweep/survey.h"

/* A pass under way, which is at one layer. */
typedef struct Pass Pass;

/* At layer 0. The site and the survey must outlive it. NULL if memory runs out. */
Pass *ktour_pass_new(const Site *site, const Survey *survey, uint32_t threads);
void ktour_pass_free(Pass *pass);

uint32_t ktour_pass_layer(const Pass *pass);

/* That layer's lists: for each pattern by rank, one for each parity. */
const Run *const *ktour_pass_lists(const Pass *pass);

/* Goes on to the next layer; in spite of a stop, if it `must_finish`. A pass that fails is spent.
 */
Outcome ktour_pass_advance(Pass *pass, bool must_finish);

/* Adds the cycles through just the vertices that are gone. */
void ktour_pass_add_cycles(const Pass *pass, mpz_t total);

void ktour_pass_save(const Pass *pass, Checkpoint *checkpoint);

/* For a new pass. It is spent if the layer is not one of its own, or does not fit in memory. */
bool ktour_pass_restore(Pass *pass, Checkpoint *checkpoint);

#endif
