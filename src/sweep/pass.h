/* One pass over a graph, layer by layer, on all threads. */
#ifndef KTOUR_SWEEP_PASS_H
#define KTOUR_SWEEP_PASS_H

#include "graph/engine.h"
#include "states/store.h"
#include "sweep/survey.h"

/* A pass under way, which is at one layer. */
typedef struct Pass Pass;

/* At layer 0. The context and the survey must outlive it. NULL if memory runs out. */
Pass *ktour_pass_new(const SweepContext *context, const Survey *survey, uint32_t threads);
void ktour_pass_free(Pass *pass);

uint32_t ktour_pass_layer(const Pass *pass);

/* That layer's lists: for each pattern by rank, one for each parity. */
const Run *const *ktour_pass_lists(const Pass *pass);

/* Goes on to the next layer; in spite of a stop, if it `must_finish`. A pass that fails is spent.
 */
Outcome ktour_pass_advance(Pass *pass, bool must_finish);

/* A state that is a cycle through just the vertices that are gone. */
typedef struct {
    uint64_t pattern;
    uint32_t parity;
    const Run *list; /* of that state alone */
} FinalState;

enum {
    MAX_FINAL_STATES = 3
};

/* Returns how many the layer has. */
uint32_t ktour_pass_final_states(const Pass *pass, FinalState states[MAX_FINAL_STATES]);

/* Adds their counts, times a factor. */
void ktour_pass_add_cycles(const Pass *pass, uint32_t factor, mpz_t total);

void ktour_pass_save(const Pass *pass, Checkpoint *checkpoint);

/* Reads which layer was saved. False if it is none of this pass. */
bool ktour_pass_find_layer(const Pass *pass, Checkpoint *checkpoint, uint32_t *layer);

/* Then takes a new pass to that layer. It is spent if that does not fit in memory. */
bool ktour_pass_restore(Pass *pass, Checkpoint *checkpoint, uint32_t layer);

/* history.c: the lists of a layer as a pass has them, and then their runs. */
typedef struct {
    const Run **lists;
    size_t bytes;
} KeptLayer;

typedef struct {
    SweepContext context;
    uint32_t threads;
    Survey survey; /* has the layers' patterns */
    Pass *pass;    /* at the latest layer that is at hand */
    KeptLayer *layers;
    uint32_t oldest; /* of the earlier ones that are kept */
    /* The survey's sizes were fitted to boards, and on a graph can be a thousand times too high.
     * Such a sweep is simply tried. */
    bool is_unforeseen;
} History;

/* It must not move, and may be freed whatever this returns. */
ktour_status ktour_history_init(History *history, const SweepContext *context, uint32_t threads,
                                Error *error);
void ktour_history_free(History *history);

/* The lists last until the next call. Refuses a sweep that does not fit even with no layer kept. */
ktour_status ktour_history_recall(History *history, uint32_t layer, const Run *const **lists,
                                  Error *error);

#endif
