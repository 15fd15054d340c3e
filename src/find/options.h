/* How a tour is to be sought, and what comes of it. */
#ifndef KTOUR_FIND_OPTIONS_H
#define KTOUR_FIND_OPTIONS_H

#include "solver/search.h"

typedef enum {
    RULE_ORDER,
    RULE_WARNSDORFF,
    RULE_LOOKAHEAD,
    RULE_POHL,
    RULE_ROTH,
    RULE_RANDOM,
    RULE_NONE /* whatever answers soonest */
} OrderingRule;

enum {
    MAX_LOOKAHEAD = 64
};

typedef struct StepObserver StepObserver; /* see rule.h */

typedef struct FindOptions {
    OrderingRule rule;             /* any but RULE_NONE: backtrack in exactly its order */
    uint32_t lookahead;            /* levels of RULE_LOOKAHEAD, up to MAX_LOOKAHEAD */
    bool greedy;                   /* with a rule: never back up */
    const StepObserver *observer;  /* with a rule: is told of every step; may be NULL */
    bool has_move_order;           /* else the last tie-break is the order of the board's steps */
    uint8_t move_order[MAX_MOVES]; /* each index into those once */
    bool seeded;                   /* the last ties are settled by lot instead */
    uint64_t seed;
    double seconds;         /* for the cases that need search; may be INFINITY */
    uint64_t most_work;     /* unless 0, another limit on those, the same on every machine */
    const Control *control; /* may end any search, as if its time had run out; or NULL */
    uint64_t reserve_bytes; /* memory that the caller will need beside the path */
} FindOptions;

#define DEFAULT_FIND_OPTIONS ((FindOptions){.rule = RULE_NONE, .lookahead = 1, .seconds = 10})

static inline const uint8_t *move_order_of(const FindOptions *options)
{
    return options->has_move_order ? options->move_order : NULL;
}

typedef struct {
    Square *path;
    uint32_t length;
    uint32_t room; /* squares that `path` can hold */
    FindStats stats;
} Found;

#endif
