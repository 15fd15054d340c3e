/* A count as numbered units of work. A question is answered by a few terms; each term goes to an
 * engine, which cuts it into units; threads, ranks, shards and ledgers all deal in those. */
#ifndef KTOUR_PLAN_PLAN_H
#define KTOUR_PLAN_PLAN_H

#include "graph/engine.h"
#include "text/words.h"

typedef struct {
    Problem problem;
    bool by_start;
    bool classes;
    bool open_only;   /* may spare the closed tours, which a report on open ones also shows */
    bool by_symmetry; /* the classes */
} Question;

/* Refuses a question that makes no sense or is past a limit. */
ktour_status ktour_question_check(const Question *question, Error *error);

/* Refuses a board that is too large to count on, unless a proof spares the counting. */
ktour_status ktour_check_counted_area(const Board *board, Error *error);

/* The strictly open tours are then no difference of the open and the closed ones. */
static inline bool counts_kinds_apart(const Problem *problem)
{
    return ktour_acting_symmetry(&problem->board, problem->symmetry) != IDENTITY;
}

/* With marks, the kinds do not follow from each other, since the closing move counts in just one.
 */
static inline bool answers_one_kind(const Question *question)
{
    return question->open_only || question->problem.kind == TOUR_CLOSED ||
           question->problem.board.marks.count > 0;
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
    Term term;    /* borrows from the section's problem and graph */
    const Engine *engine;
    void *plan;           /* the engine's */
    uint64_t first_board; /* its section's */
    /* Once the units are numbered: */
    uint64_t first_unit, unit_count;
    uint32_t first_sum;       /* a part has a sum for each board of its section */
    uint64_t first_divisible; /* among the units that can be divided */
    Threading threading;
} Part;

typedef struct {
    Part **at;
    uint32_t count;
    size_t capacity;
} Parts;

/* The terms of one board; or of all those in a range that one sweep serves, each as one unit. */
typedef struct {
    Question question; /* of its first board */
    uint64_t first_board;
    uint32_t boards;
    Graph graph;       /* of its last; empty if there is nothing to count */
    Text proof;        /* why there is no tour at all, if a proof says so */
    Text why_no_sweep; /* of a long search that `auto` would rather have swept */
    Parts parts;       /* terms that a proof shows to be 0 are left out */
} Section;

/* A lone board has one section. A plan begins as all zeros, and is then fit to be freed. */
typedef struct {
    Sizes sizes;
    json_t *range;                    /* if it is one, its problem as a ledger states that */
    uint64_t first_board, past_board; /* of those that are planned */
    Section **sections;
    size_t section_count, section_capacity;
    Parts parts; /* of all the sections */
    uint64_t unit_count, divisible_count;
    uint32_t sum_count;
    /* If it was loaded: */
    char version[24]; /* of the ktour that made it */
    json_t *stated;   /* its JSON, which that version may have written otherwise than this one */
} Plan;

#define MAX_UNITS (UINT64_C(1) << 26)

/* For one board, with no parts yet and its own copy of the question. Free it whatever this returns.
 */
ktour_status ktour_section_new(const Question *question, Section **section, Error *error);
void ktour_section_free(Section *section);

/* Makes the graph, which the engines need. Refuses a board that is too large, or needs more memory
 * than `room`. */
ktour_status ktour_section_graph(Section *section, const Board *board, uint64_t room,
                                 const Control *control, Error *error);

/* The question of the section's board of that index. It borrows from the section. */
Question ktour_question_of(const Section *section, const Sizes *sizes, uint32_t index);

/* Takes over a section for the next boards, if making it has gone well; else frees it. Returns the
 * status of the whole. */
ktour_status ktour_plan_add(Plan *plan, Section *section, ktour_status status, Error *error);
void ktour_plan_free(Plan *plan);

/* Numbers the units of parts that are cut. */
ktour_status ktour_plan_number_units(Plan *plan, Error *error);

const Part *ktour_part_of_unit(const Plan *plan, uint64_t unit);

static inline bool takes_all_threads(const Part *part)
{
    return part->threading == ONE_UNIT || part->threading == CHAINED_UNITS;
}

static inline bool is_divisible(const Part *part)
{
    return part->engine->count_parts != NULL;
}

/* 0 if the unit cannot be divided. */
uint32_t ktour_places_of(const Plan *plan, uint64_t unit);

/* The first of the units that continue each other, or else the unit itself. */
static inline uint64_t first_of_chain(const Part *part, uint64_t unit)
{
    return part->threading == CHAINED_UNITS ? part->first_unit : unit;
}

static inline bool has_next_in_chain(const Part *part, uint64_t unit)
{
    return part->threading == CHAINED_UNITS && unit + 1 < part->first_unit + part->unit_count;
}

/* Times are estimates for a nominal core. */
static inline Summary summary_of(const Part *part)
{
    return part->engine ? part->engine->summary(part->plan) : (Summary){0};
}

double ktour_seconds_of(const Parts *parts);
double ktour_unit_seconds(const Plan *plan, uint64_t unit);

/* The memory that the parts hold while they wait to be counted. */
uint64_t ktour_bytes_of(const Parts *parts);

/* "backtrack", "sweep", "backtrack+sweep", or "proof" if nothing needs counting. */
const char *ktour_engine_of(const Parts *parts);

/* "open", "closed", "strictly_open". */
const char *ktour_kind_name(TourKind kind);

#endif
