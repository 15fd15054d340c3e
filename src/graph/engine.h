/* What every way of counting offers: to plan a term, cut it into numbered units whose counts add up
 * to it, count those, and state them in a ledger.
 *
 * Times are those of one nominal core, worked out from sizes and never measured, so that the same
 * term and options give the same units on every machine. */
#ifndef KTOUR_GRAPH_ENGINE_H
#define KTOUR_GRAPH_ENGINE_H

#include <stdio.h>

#include <gmp.h>
#include <jansson.h>

#include "base/checkpoint.h"
#include "base/control.h"
#include "graph/term.h"

typedef struct {
    uint64_t memory;    /* that counting may take */
    double patience;    /* a plan that would take longer may be refused; may be INFINITY */
    double effort;      /* likewise one that takes longer than this to make; or it is made worse */
    const void *check;  /* a plan of the same engine and term, which this one must differ from */
    uint32_t processes; /* that will each make the plan and its tables; 0 means 1 */
} PlanLimits;

/* Who will share the units. */
typedef struct {
    double share; /* this term's, of the time of the whole count */
    bool for_ledger;
    uint32_t shards;
    uint32_t ranks, threads; /* in all; a ledger's units do not depend on them */
    bool has_depth;
    uint32_t depth;
} Sharing;

typedef struct {
    uint64_t units;
    double seconds;
    double longest_seconds; /* of the work that no cut can share among processes */
    double useful_threads;  /* for one unit; 0 for any number */
    double counter_bytes;   /* that a counter can put to use */
    uint64_t plan_bytes;    /* that the plan holds */
} Cost;

typedef enum {
    COUNTER_FOR_EACH_THREAD,
    ONE_COUNTER, /* on which each thread counts units of its own */
    ONE_UNIT,    /* at a time, on all threads */
    IN_TURN      /* likewise, but each continues the last, and is an answer of its own */
} Teamwork;

typedef struct {
    uint32_t threads;
    uint64_t memory;
    Control *control;
    Checkpoint *checkpoint; /* for units that take all threads; may be NULL */
    /* For ONE_COUNTER: `memory` that was zeroed, and which other processes with the same plan use
     * meanwhile; or NULL. */
    void *shared_memory;
} Resources;

typedef struct {
    const char *name;   /* as in --engine */
    const char *method; /* what tells it from others of that name */

    /* KTOUR_BAD_INPUT, with a cause, for a term that is past the limits. The term must outlive the
     * plan, which is NULL after a failure. */
    ktour_status (*plan)(const Term *term, const PlanLimits *limits, Control *control, void **plan,
                         ktour_error *error);
    ktour_status (*cut)(void *plan, const Sharing *sharing, Control *control, ktour_error *error);
    /* Frees all that counting can work out again. May be NULL. */
    void (*shed)(void *plan);
    void (*free)(void *plan);

    Cost (*cost)(const void *plan);
    double (*unit_seconds)(const void *plan, uint64_t unit);
    /* How a twin, or a plan made with `check`, differs from the first: "from the far end". */
    const char *(*difference)(const void *plan);

    /* A plan with the same units, each of which it counts another way. NULL if the engine can
     * check only whole terms. */
    ktour_status (*twin)(const void *plan, const Term *term, void **twin, ktour_error *error);

    /* NULL if memory runs out. Loading distrusts its input. */
    json_t *(*save)(const void *plan);
    bool (*recognises)(const json_t *saved); /* among those of its name; NULL for all */
    ktour_status (*load)(const Term *term, const json_t *saved, void **plan, ktour_error *error);
    /* A saved plan does not state its memory. This adds to the estimates of a loaded one, or of its
     * twin, what having only so much will cost. May be NULL. */
    void (*allow_for_memory)(void *plan, uint64_t memory);

    /* A counter keeps what serves from one unit to the next, within the resources' memory. The
     * resources' threads are those that will use it. After a stop or a failure, it is spent. */
    Teamwork (*teamwork)(const void *plan);
    ktour_status (*open)(void *plan, const Resources *resources, void **counter,
                         ktour_error *error);
    ktour_status (*count)(void *counter, uint64_t unit, mpz_t count, ktour_error *error);
    void (*close)(void *counter);
} Engine;

extern const Engine ktour_backtracker, ktour_solver, ktour_plain_sweep, ktour_halves;

#endif
