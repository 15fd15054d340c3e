/* A count as numbered units of work. A question is answered by a few terms; each term goes to an
 * engine, which cuts it into units; threads, ranks, shards and ledgers all deal in those. */
#ifndef KTOUR_COUNT_PLAN_H
#define KTOUR_COUNT_PLAN_H

#include "graph/engine.h"
#include "notation/words.h"

typedef struct {
    Problem problem;
    bool by_start;
    bool classes;
    bool open_only;   /* may spare the closed tours, which a report on open ones also shows */
    bool by_symmetry; /* the classes */
} Question;

/* Refuses a question that makes no sense or is past a limit. */
ktour_status ktour_question_check(const Question *question, ktour_error *error);

/* Refuses a board that is too large to count on, unless a proof spares the counting. */
ktour_status ktour_check_counted_area(const Board *board, ktour_error *error);

/* Whether the open or the closed tours are counted in a term for each start. */
bool ktour_is_by_start(const Question *question, TourKind kind);

/* Whether the question needs a term for the tours that have more symmetry than the problem's. */
bool ktour_needs_symmetric(const Question *question, TourKind kind, Symmetry symmetry,
                           Symmetry second);

/* The strictly open tours are then no difference of the open and the closed ones. */
static inline bool counts_kinds_apart(const Problem *problem)
{
    return ktour_acting_symmetry(&problem->board, problem->symmetry) != IDENTITY;
}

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
    /* Once the units are numbered: */
    uint64_t first_unit, unit_count;
    uint32_t first_sum; /* a part has one sum, or if its units go IN_TURN, one for each */
    Teamwork teamwork;
    uint64_t first_board; /* its place in a range */
} Part;

/* The boards of a range, in sections that each have a plan: one board, or all that one sweep
 * serves.
 */
typedef struct {
    Sizes sizes;
    json_t *problem;                  /* as a ledger states it */
    uint64_t first_board, past_board; /* of those that are planned */
    uint32_t section_count;
    struct Plan **sections;
} RangePlan;

typedef struct Plan {
    Question question;        /* of the first board */
    Graph graph;              /* of its board; empty if there is nothing to count */
    ktour_error proof;        /* why there is no tour at all, if a proof says so */
    ktour_error why_no_sweep; /* of a long search that `auto` would rather have swept */
    uint32_t part_count;
    Part **parts; /* terms that a proof shows to be 0 are left out */
    uint64_t unit_count;
    uint32_t sum_count;
    uint32_t lengths; /* how many boards a section's sweep serves; 0 for one board */
    RangePlan range;  /* if it has sections, the parts are theirs */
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

/* Appends the part for a term of the plan's problem, as yet without an engine. The IDENTITY
 * stands for the problem's own symmetry. */
ktour_status ktour_plan_add(Plan *plan, TourKind kind, Square start, Symmetry symmetry,
                            Symmetry second, ktour_error *error);

/* Adds all the terms that the question needs. */
ktour_status ktour_plan_terms(Plan *plan, ktour_error *error);

/* Gives each part an engine, after which the plan has a cost. Refuses as CAUSE_HOPELESS as soon as
 * the parts so far exceed the patience. */
ktour_status ktour_plan_engines(Plan *plan, const Strategy *strategy, Control *control,
                                ktour_error *error);

/* Adds the term of a part of another plan of this question, with an engine that goes another way;
 * if `keeps_units`, which takes an engine with twins, through the same units. */
ktour_status ktour_plan_check(Plan *plan, const Part *first, bool keeps_units,
                              const Strategy *strategy, Control *control, ktour_error *error);

/* Cuts the parts into units. */
ktour_status ktour_plan_cut(Plan *plan, const Strategy *strategy, Control *control,
                            ktour_error *error);

/* Numbers the units of parts that are cut. */
ktour_status ktour_plan_number_units(Plan *plan, ktour_error *error);

uint32_t ktour_part_of_unit(const Plan *plan, uint64_t unit);

static inline bool takes_all_threads(const Part *part)
{
    return part->teamwork == ONE_UNIT || part->teamwork == IN_TURN;
}

static inline bool is_range(const Plan *plan)
{
    return plan->range.sizes.is_range;
}

static inline const Part *part_of_unit(const Plan *plan, uint64_t unit)
{
    return plan->parts[ktour_part_of_unit(plan, unit)];
}

/* The first of the units that continue each other, or else the unit itself. */
static inline uint64_t first_in_turn(const Part *part, uint64_t unit)
{
    return part->teamwork == IN_TURN ? part->first_unit : unit;
}

static inline bool has_next_in_turn(const Part *part, uint64_t unit)
{
    return part->teamwork == IN_TURN && unit + 1 < part->first_unit + part->unit_count;
}

/* The memory that a part holds while it waits to be counted. */
uint64_t ktour_part_bytes(const Part *part);

/* Brings the estimates of a loaded plan into line with those of one that is made for this memory.
 */
void ktour_plan_allow_for_memory(Plan *plan, uint64_t memory);

/* Times are estimates for a nominal core. */
double ktour_part_seconds(const Part *part);
double ktour_plan_seconds(const Plan *plan);
double ktour_unit_seconds(const Plan *plan, uint64_t unit);

/* "backtrack", "sweep", "backtrack+sweep", or "proof" if nothing needs counting. */
const char *ktour_plan_engine_name(const Plan *plan);

/* "open", "closed", "strictly_open". */
const char *ktour_kind_name(TourKind kind);

#endif
