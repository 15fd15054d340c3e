/* What the methods share while they work on one request. */
#ifndef KTOUR_SOLVER_SEARCH_H
#define KTOUR_SOLVER_SEARCH_H

#include "base/control.h"
#include "base/random.h"
#include "board/problem.h"

typedef struct {
    uint64_t moves, backtracks; /* tried, and taken back */
    uint64_t repairs;           /* changes to a walk that had stuck */
    uint64_t blocks;            /* small tours that were joined */
} FindStats;

/* Methods take turns by work, about one unit for each square looked at. The clock only ever ends
 * the whole search, so the tour does not depend on the machine's speed. */
typedef struct {
    const struct FindOptions *options; /* of `find`; the solver has no use for them */
    FindStats *stats;
    Random random;
    bool by_lot; /* the last ties are not settled by the move order */
    uint64_t work, work_at_last_look;
    uint64_t most_work; /* 0 for no limit */
    double deadline;
    const Control *control; /* may be NULL */
    bool out_of_time;
} FindContext;

#define UNLIMITED_WORK UINT64_MAX
#define SEARCH_FOUND_NONE "a complete search tried every possibility"

enum {
    WORK_BETWEEN_LOOKS = 1 << 16
};

/* Counts work, and now and then looks at the clock. False once time has run out. */
static inline bool spend(FindContext *search, uint64_t work)
{
    search->work += work;
    if (search->work - search->work_at_last_look >= WORK_BETWEEN_LOOKS) {
        search->work_at_last_look = search->work;
        const uint64_t most = search->most_work;
        search->out_of_time |= clock_seconds() > search->deadline ||
                               (most && search->work > most) ||
                               heed_stop(search->control, NULL) != KTOUR_OK;
    }
    return !search->out_of_time;
}

#endif
