/* Counting by backtracking: a term cut into prefixes, each of which one thread searches. */
#ifndef KTOUR_BACKTRACK_BACKTRACK_H
#define KTOUR_BACKTRACK_BACKTRACK_H

#include <stdio.h>

#include <gmp.h>
#include <jansson.h>

#include "backtrack/prefixes.h"
#include "backtrack/variant.h"

#define MAX_PREFIXES (UINT64_C(1) << 24)

typedef struct {
    Forest forest;
    Prefixes prefixes;  /* none until the plan is cut */
    double forks;       /* estimated, the same on every machine */
    double seconds;     /* of a nominal core, likewise */
    double *root_share; /* of the forks, roughly */
    bool
        is_reversed; /* each unit is searched from its tours' ends back to its prefix, as a check */
} BacktrackPlan;

/* Finds the roots and the cost. `other_way` is as for a Forest. */
ktour_status ktour_backtrack_plan(const Term *term, bool other_way, BacktrackPlan **plan,
                                  ktour_error *error);
void ktour_backtrack_plan_free(BacktrackPlan *plan);

ktour_status ktour_backtrack_cut_at(BacktrackPlan *plan, Reach reach, const Control *control,
                                    ktour_error *error);

/* Cuts into at least so many units of like size, or as near as the limits allow. */
ktour_status ktour_backtrack_cut_into(BacktrackPlan *plan, uint64_t units, const Control *control,
                                      ktour_error *error);

/* Fills in the estimates of a plan that has its roots. */
ktour_status ktour_backtrack_weigh(BacktrackPlan *plan, ktour_error *error);

/* About what part of the plan's work a unit is. */
double ktour_backtrack_share(const BacktrackPlan *plan, uint64_t unit);

/* What the units are, as a ledger states it; NULL if memory runs out. Loading distrusts its input.
 */
json_t *ktour_backtrack_plan_save(const BacktrackPlan *plan);
ktour_status ktour_backtrack_plan_load(const Term *term, const json_t *saved, BacktrackPlan **plan,
                                       ktour_error *error);

/* The means of counting the units of one plan. Its memo lasts from unit to unit. */
typedef struct {
    const BacktrackPlan *plan;
    Kernel *kernel;
    Memo memo;
    uint32_t words, most_log_size;
    double forks_taken;
    bool is_shared, is_borrowed;
    Control *control;
} Searcher;

/* The memo that the plan can put to use. */
uint64_t ktour_useful_memo_bytes(const BacktrackPlan *plan);

/* The memo takes at most `memory`. `words` is 0 for as few as will do. */
void ktour_searcher_init(Searcher *searcher, const BacktrackPlan *plan, Variant variant,
                         uint32_t words, uint64_t memory, Control *control);
void ktour_searcher_free(Searcher *searcher);

/* Whether threads can search the plan with one memo, and gain by it. */
bool ktour_is_worth_sharing(const BacktrackPlan *plan);

/* Makes a searcher of such a plan, with the best variant, fit for any number of threads at once.
 * Its memo is the `borrowed` memory, unless that is NULL. False if memory runs out. */
bool ktour_searcher_share(Searcher *searcher, void *borrowed);

/* The unit's part of the term, weights applied. */
ktour_status ktour_search(Searcher *searcher, uint64_t unit, mpz_t count, ktour_error *error);

#endif
