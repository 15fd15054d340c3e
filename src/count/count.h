/* A count from question to answer. */
#ifndef KTOUR_COUNT_COUNT_H
#define KTOUR_COUNT_COUNT_H

#include "count/run.h"
#include "count/totals.h"

typedef struct {
    EngineChoice engine;
    bool has_depth;
    uint32_t depth;
    uint64_t stated_memory; /* the user's limit, if any: the only one that may shape a ledger */
    const char *ledger;     /* may be NULL */
    Shard shard;
    bool verify;
    double recount_seconds; /* what the other engine may take in any case */
    bool is_bounded;        /* by a time limit, so that a long count is no trap */
    bool force;
    Means means;
    const Crew *crew; /* may be NULL */
    Observer observer;
} Settings;

typedef struct {
    Plan plan;
    Totals totals;
    const char *engine; /* as ktour_plan_engine_name says it */
    bool is_whole;      /* false for a shard, whose totals stay unknown */
    Standing standing;
    double core_seconds; /* of all units, those of earlier runs included */
    char *verification;  /* how it was checked; NULL if it was not */
} Answer;

/* The memory to use when none is stated: well inside what is free, shared by `processes`. */
uint64_t ktour_default_memory(uint32_t processes);

Strategy ktour_strategy(const Settings *settings);

/* Refuses so many core-seconds if they come to over a day, and nothing would end or save them. */
ktour_status ktour_check_wall_time(double seconds, const Settings *settings, ktour_error *error);

void ktour_answer_init(Answer *answer);
void ktour_answer_free(Answer *answer);

/* Fills a fresh answer. */
ktour_status ktour_answer(const Question *question, const Settings *settings, Answer *answer,
                          ktour_error *error);

/* The same, from the ledgers of a count's pieces. */
ktour_status ktour_merge(const char *const *paths, uint32_t count, const Observer *observer,
                         Answer *answer, ktour_error *error);

#endif
