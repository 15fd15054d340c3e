/* Counting by backtracking: a term cut into prefixes, each of which one thread searches.
 * Meeting in the middle by sets of squares is 7.6 times as slow on 6x6. Four nodes at a time in
 * vector lanes leave no place for the memo, which saves more. */
#ifndef KTOUR_BACKTRACK_BACKTRACK_H
#define KTOUR_BACKTRACK_BACKTRACK_H

#include "backtrack/kernel.h"
#include "backtrack/prefixes.h"
#include "base/random.h"
#include "graph/engine.h"

#define MAX_PREFIXES (UINT64_C(1) << 24)

typedef struct {
    Forest forest;
    Prefixes prefixes;  /* none until the plan is cut */
    double forks;       /* estimated, the same on every machine */
    double seconds;     /* of a nominal core, likewise */
    double *root_share; /* of the forks, roughly */
    bool is_reversed;   /* for a twin: each unit is searched from its tours' ends to its prefix */
} BacktrackPlan;

/* Into at most `most` prefixes. Keeps the old cut unless the new one succeeds. */
ktour_status ktour_backtrack_cut_at(BacktrackPlan *plan, Reach reach, uint64_t most,
                                    const Control *control, Error *error);

/* Fills in the estimates of a plan that has its roots. */
ktour_status ktour_backtrack_weigh(BacktrackPlan *plan, const Control *control, Error *error);

/* About what part of the plan's work a unit is. */
double ktour_backtrack_share(const BacktrackPlan *plan, uint64_t unit);

json_t *ktour_backtrack_plan_save(const void *untyped);
ktour_status ktour_backtrack_plan_load(const Term *term, json_t *saved, uint64_t memory,
                                       void **made, Error *error);

/* The memo that the plan can put to use. */
uint64_t ktour_useful_memo_bytes(const BacktrackPlan *plan);

/* Whether threads can search the plan with one memo, and gain by it. */
bool ktour_is_worth_sharing(const BacktrackPlan *plan);

/* The engine's `open`, with a choice of kernel. `words` is 0 for as few as will do. For several
 * threads or shared memory, the plan must be worth sharing and the variant the best. */
ktour_status ktour_searcher_open(const BacktrackPlan *plan, Variant variant, uint32_t words,
                                 const Resources *resources, void **made, Error *error);
void ktour_searcher_close(void *searcher);

/* The unit's part of the term, weights applied. */
ktour_status ktour_search(void *untyped, uint64_t unit, mpz_t count, Error *error);

/* probe.c: the size of a search, from random probes. */
typedef struct {
    double forks; /* as if there were no memo */
    double tours; /* with all that they stand for; 0 if too many to tell */
} TreeSize;

/* One unbiased estimate, from up to `width` probes that go down together. Sets each root's forks
 * in `root_forks`, unless NULL. `control` may be NULL too. */
ktour_status ktour_probe(const Forest *forest, uint32_t width, Random *random,
                         const Control *control, TreeSize *size, double *root_forks, Error *error);

/* What a nominal core needs for a search of so many forks. */
double ktour_search_seconds(const Forest *forest, double forks);

#endif
