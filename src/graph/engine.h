/* What every way of counting offers: to plan a term, cut it into numbered units whose counts add up
 * to it, count those, and state them in a ledger.
 *
 * Times are those of one nominal core, worked out from sizes and never measured, so that the same
 * term and options give the same units on every machine. */
#ifndef KTOUR_GRAPH_ENGINE_H
#define KTOUR_GRAPH_ENGINE_H

#include <gmp.h>
#include <jansson.h>

#include "base/checkpoint.h"
#include "base/control.h"
#include "graph/subunit.h"
#include "graph/term.h"

typedef struct {
    uint64_t memory;           /* that counting may take */
    double most_count_seconds; /* a plan that would take longer may be refused; may be INFINITY */
    double most_plan_seconds;  /* likewise one that takes longer to make; or it is made worse */
    const void *check;  /* a plan of the same engine and term, which this one must differ from */
    uint32_t processes; /* that will each make the plan and its tables; 0 means 1 */
    uint64_t most_plan_bytes; /* unless 0: a larger plan drops what counting can work out again */
    uint32_t threads;         /* that may make it; the plan does not depend on them. 0 means 1 */
} PlanLimits;

/* Who will share the units. */
typedef struct {
    double share; /* this term's, of the time of the whole count */
    bool for_ledger;
    uint32_t shards;
    uint32_t threads; /* of all ranks; a ledger's units do not depend on them */
    bool has_depth;
    uint32_t depth;
} Sharing;

typedef enum {
    COUNTER_FOR_EACH_THREAD,
    ONE_COUNTER,  /* on which each thread counts units of its own */
    ONE_UNIT,     /* at a time, on all threads */
    CHAINED_UNITS /* likewise, but each continues the last, and is an answer of its own */
} Threading;

/* What an engine tells of one of its plans. */
typedef struct {
    uint64_t units;
    Threading threading;
    double seconds;
    double longest_seconds; /* of the work that no cut can share among processes */
    double span_seconds;    /* the part of them that no number of threads would shorten */
    double counter_bytes;   /* that a counter can put to use */
    uint64_t plan_bytes;    /* that the plan holds */
    /* How a twin, or a plan made with `check`, differs from the first: "from the far end". */
    const char *difference;
} Summary;

typedef struct {
    uint32_t threads;
    uint64_t memory;
    Control *control;
    Checkpoint *checkpoint; /* for units that take all threads; may be NULL */
    /* For ONE_COUNTER: `memory` that was zeroed, and which other processes with the same plan use
     * meanwhile; or NULL. */
    void *shared_memory;
} Resources;

/* Whatever `plan`, `twin`, `load` and `open` return, the caller frees or closes what they have
 * made, which may be NULL. A term must outlive its plan. */
typedef struct {
    const char *name;   /* as in --engine */
    const char *method; /* tells it from others of that name in a report, */
    const char *field;  /* and this in a ledger: only its saved plans have it */

    /* KTOUR_BAD_INPUT, with a cause, for a term that is past the limits. */
    ktour_status (*plan)(const Term *term, const PlanLimits *limits, Control *control, void **plan,
                         Error *error);
    /* NULL if a plan's units are those that it is made with. */
    ktour_status (*cut)(void *plan, const Sharing *sharing, Control *control, Error *error);
    /* A plan with the same units, each of which it counts another way. NULL if the engine can
     * check only whole terms. Its estimates are for counting within `memory`. */
    ktour_status (*twin)(const void *plan, const Term *term, uint64_t memory, void **twin,
                         Error *error);
    void (*free)(void *plan);

    Summary (*summary)(const void *plan);
    double (*unit_seconds)(const void *plan, uint64_t unit);

    /* NULL if memory runs out. Loading distrusts its input; `memory` is as for a twin. */
    json_t *(*save)(const void *plan);
    ktour_status (*load)(const Term *term, json_t *saved, uint64_t memory, void **plan,
                         Error *error);

    /* A counter keeps what serves from one unit to the next, within the resources' memory. The
     * resources' threads are those that will use it. After a stop or a failure, it is spent. */
    ktour_status (*open)(void *plan, const Resources *resources, void **counter, Error *error);
    ktour_status (*count)(void *counter, uint64_t unit, mpz_t count, Error *error);
    void (*close)(void *counter);

    /* An engine whose units a running count can divide has these in place of `count`. A part takes
     * 0 seconds if it is plainly empty. A stop or a failure still hands in the parts that are
     * finished. */
    uint32_t (*places)(const void *plan, uint64_t unit);
    double (*part_seconds)(const void *plan, Subunit part);
    ktour_status (*count_parts)(void *counter, Subunit subunit, PartSink *sink, Error *error);
} Engine;

extern const Engine ktour_backtracker, ktour_solver, ktour_plain_sweep, ktour_halves;

#endif
