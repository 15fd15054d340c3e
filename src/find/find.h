/* One tour, or the reason that there is none. docs/internals/find.md describes the methods. */
#ifndef KTOUR_FIND_FIND_H
#define KTOUR_FIND_FIND_H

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

/* KTOUR_OK: `found` holds a tour, which has passed the checker.
 * KTOUR_NO: it is proved that there is none, and `error` says how.
 * KTOUR_UNDECIDED: time ran out (the length is 0), or a greedy walk stuck (the path is the walk).
 * KTOUR_BAD_INPUT: the board will not fit in memory.
 * The same problem and options give the same tour. Free `found` whatever this returns. */
ktour_status ktour_find_tour(const Problem *problem, const FindOptions *options, Found *found,
                             Error *error);
void ktour_found_free(Found *found);

/* The memory that a construction or a rule takes. Other searches ask for more when they begin. */
uint64_t ktour_find_bytes(const Board *board, const FindOptions *options);

/* puzzle.c: one of the problem's tours, by the options' seed, and for each square its clue or 0. No
 * other tour of the board, kind and symmetry has those clues. None is spare, except to make up
 * `keep` of them, or if it is the problem's own. The statuses and `found` are as above. */
ktour_status ktour_make_puzzle(const Problem *problem, const FindOptions *options, uint32_t keep,
                               Found *found, uint32_t *steps, Error *error);

/* starts.c */
#define UNDECIDED_START UINT32_MAX

/* Sets `reached`, for each square, to the length of the tour or greedy walk from it; to 0 on a hole
 * or if no tour starts there; or to UNDECIDED_START. The starts share the time limit, and the
 * status is KTOUR_UNDECIDED if it was too short for any. The problem's own start is ignored. */
ktour_status ktour_try_all_starts(const Problem *problem, const FindOptions *options,
                                  uint32_t *reached, FindStats *stats, Error *error);

#endif
