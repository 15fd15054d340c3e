/* One tour, or the reason that there is none. docs/find.md describes the methods. */
#ifndef KTOUR_FIND_FIND_H
#define KTOUR_FIND_FIND_H

#include "board/problem.h"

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

typedef struct {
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
    uint64_t reserve_bytes; /* memory that the caller will need beside the path */
} FindOptions;

#define DEFAULT_FIND_OPTIONS ((FindOptions){.rule = RULE_NONE, .lookahead = 1, .seconds = 10})

typedef struct {
    uint64_t moves, backtracks; /* tried, and taken back */
    uint64_t repairs;           /* changes to a walk that had stuck */
    uint64_t blocks;            /* small tours that were joined */
} FindStats;

typedef struct {
    Square *path;
    uint32_t length;
    uint32_t room; /* squares that `path` can hold */
    FindStats stats;
} Found;

/* KTOUR_OK: `found` holds a tour, which has passed the checker.
 * KTOUR_NO: it is proved that there is none, and `error` says how.
 * KTOUR_UNDECIDED: time ran out (the length is 0), or a greedy walk stuck (the path is the walk).
 * KTOUR_BAD_INPUT: the board will not fit in memory.
 * The same problem and options give the same tour. Free `found` whatever this returns. */
ktour_status ktour_find_tour(const Problem *problem, const FindOptions *options, Found *found,
                             ktour_error *error);
void ktour_found_free(Found *found);

/* The memory that a construction or a rule takes. Other searches ask for more when they begin. */
uint64_t ktour_find_bytes(const Board *board, const FindOptions *options);

#endif
