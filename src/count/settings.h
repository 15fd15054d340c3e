/* How a count is to be done, whatever its question. */
#ifndef KTOUR_COUNT_SETTINGS_H
#define KTOUR_COUNT_SETTINGS_H

#include "count/run.h"

/* What a ledger's plan is made for, unless the user states a limit. */
#define LEDGER_MEMORY (UINT64_C(8) << 30)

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
    Resources resources;
    const Crew *crew;       /* may be NULL */
    Statistics *statistics; /* likewise; is added to */
    Observer observer;
} Settings;

Strategy ktour_strategy(const Settings *settings);

#endif
