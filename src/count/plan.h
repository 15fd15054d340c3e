/* A count as numbered units of work. A question is answered by a few terms; each term goes to an
 * engine, which cuts it into units; threads, ranks, shards and ledgers all deal in those. */
#ifndef KTOUR_COUNT_PLAN_H
#define KTOUR_COUNT_PLAN_H

#include "graph/engine.h"

typedef struct {
    Problem problem;
    bool by_start;
    bool classes;
    bool open_only; /* may spare the closed tours, which a report on open ones also shows */
} Question;

/* Refuses a question that makes no sense or is past a limit. */
ktour_status ktour_question_check(const Question *question, ktour_error *error);

/* Refuses a board that is too large to count on, unless a proof spares the counting. */
ktour_status ktour_check_counted_area(const Board *board, ktour_error *error);

/* Whether the open or the closed tours are counted in a term for each start. */
bool ktour_is_by_start(const Question *question, TourKind kind);

/* The symmetries that give two starts the same number of tours. */
SymmetryGroup ktour_symmetries_of_starts(const Problem *problem);

typedef enum {
    ENGINE_AUTO,
    ENGINE_BACKTRACK,
    ENGINE_SWEEP
} EngineChoice;

/* In that order, then NULL. */
extern const char *const ktour_engine_names[];

/* A term, and how it is counted. */
typedef struct {
    char name[56];
    Square start; /* for --by-start, the one that this term fixes; else NO_SQUARE */
    Term term;    /* borrows from the plan's problem and graph */
    const Engine *engine;
    void *plan; /* the engine's */
    uint64_t first_unit;
} Part;

typedef struct {
    Question question;
    Graph graph;              /* of its board; empty if there is nothing to count */
    ktour_error proof;        /* why there is no tour at all, if a proof says so */
    ktour_error why_no_sweep; /* of a long search that `auto` would rather have swept */
    uint32_t part_count;
    Part **parts; /* terms that a proof shows to be 0 are left out */
    uint64_t unit_count;
    char version[24]; /* of the ktour that made it */
} Plan;

/* All that a plan may depend on beside the question. */
typedef struct {
    EngineChoice engine;
    uint64_t memory; /* for a unit of a sweep */
    uint64_t room;   /* for the plan itself; may refuse a plan, but never shapes one */
    double patience; /* core-seconds */
    double recount_seconds;
    Sharing sharing;
} Strategy;

#define MAX_UNITS (UINT64_C(1) << 26)

/* A plan with no parts yet, and its own copy of the question. It must not move, and may be freed
 * whatever this returns. */
ktour_status ktour_plan_init(Plan *plan, const Question *question, ktour_error *error);
void ktour_plan_free(Plan *plan);

/* Makes the graph, which the engines need. Refuses a board that is too large. */
ktour_status ktour_plan_graph(Plan *plan, ktour_error *error);

/* Appends the part for a term of the plan's problem, as yet without an engine. */
ktour_status ktour_plan_add(Plan *plan, TourKind kind, Square start, Symmetry symmetry,
                            ktour_error *error);

/* Adds all the terms that the question needs. */
ktour_status ktour_plan_terms(Plan *plan, ktour_error *error);

/* Gives each part an engine, after which the plan has a cost. Refuses as CAUSE_HOPELESS as soon as
 * the parts so far exceed the patience. */
ktour_status ktour_plan_engines(Plan *plan, const Strategy *strategy, Control *control,
                                ktour_error *error);

/* Adds the terms of `first`, each with an engine that goes another way. */
ktour_status ktour_plan_other_engines(Plan *plan, const Plan *first, const Strategy *strategy,
                                      Control *control, ktour_error *error);

/* Cuts the parts into units. */
ktour_status ktour_plan_cut(Plan *plan, const Strategy *strategy, Control *control,
                            ktour_error *error);

/* Numbers the units of parts that are cut. */
ktour_status ktour_plan_number_units(Plan *plan, ktour_error *error);

uint32_t ktour_part_of_unit(const Plan *plan, uint64_t unit);

static inline bool takes_all_threads(const Part *part)
{
    return part->engine->teamwork(part->plan) == ONE_UNIT;
}

/* The memory that a part holds while it waits to be counted. */
uint64_t ktour_part_bytes(const Part *part);

/* Times are estimates for a nominal core. */
double ktour_part_seconds(const Part *part);
double ktour_plan_seconds(const Plan *plan);
double ktour_unit_seconds(const Plan *plan, uint64_t unit);

/* "backtrack", "sweep", "backtrack+sweep", or "proof" if nothing needs counting. */
const char *ktour_plan_engine_name(const Plan *plan);

/* "open", "closed", "strictly_open". */
const char *ktour_kind_name(TourKind kind);

#endif
