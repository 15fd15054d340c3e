/* The stages of one half, as tables.
 *
 * A free vertex that has chosen its edges is *finished*: no later stage looks at it. So a pattern
 * here has only the degrees of the *active* vertices, those with edges on both sides of the stage,
 * and one table serves for all degrees of the finished ones. A pinned vertex is like an inner one,
 * but that it may leave an end. */
#ifndef KTOUR_HALVES_TRANSITIONS_H
#define KTOUR_HALVES_TRANSITIONS_H

#include "base/control.h"
#include "halves/bisection.h"
#include "states/pairing.h"

enum {
    NO_PLACE = UINT8_MAX,
    AT_ONCE = 4 /* so many transitions may be read from any place in a table */
};

/* One choice of edges for the stage's vertex, from one pattern. */
typedef struct {
    uint32_t target;
    uint8_t low, high; /* the new path's places among the ends but the finished; or NO_PLACE */
    uint8_t ends;      /* how many of those there are */
    uint8_t degree;    /* that a free vertex ends up with; 2 for others */
} Transition;

typedef struct {
    uint32_t source_count, target_count;
    uint32_t *first; /* for each source, and one more: where its transitions begin */
    Transition *transitions;
    size_t bytes;      /* of both, which are one block */
    bool is_branching; /* its vertex is free */
    bool only_picks;   /* and has no edges left: each source has one transition, and no splice */
    Scratch is_live;   /* a byte for each target; without data if all are, as without slices */
} Table;

/* What a half leaves for the other to match, beside the separator's degrees. */
typedef struct {
    uint8_t hub_degree;
    bool odd;
} Ending;

enum {
    MAX_ENDINGS = 6
};

typedef struct {
    uint32_t stage_count;
    Table stages[MAX_NETWORK];
    uint32_t stage_of[MAX_SEPARATOR + 1]; /* for each free vertex; then the count */
    uint32_t pinned_ends;
    Ending endings[MAX_ENDINGS]; /* the patterns after the last stage */
} HalfTables;

/* Keeps only the patterns that lie on a way from the start to an ending that the other half can
 * match. The tables may be freed whatever this returns. */
Outcome ktour_tables_build(HalfTables tables[HALVES], const Bisection *bisection, Budget *budget,
                           uint32_t threads, const Control *control);
void ktour_tables_free(HalfTables tables[HALVES], Budget *budget);

static inline bool endings_match(const Network *network, Ending first, Ending second)
{
    const uint32_t hub_degree = (uint32_t)first.hub_degree + second.hub_degree;
    return (hub_degree == 0 || hub_degree == 2) &&
           network->accepts[hub_degree / 2][first.odd != second.odd];
}

/* slice.c */
enum {
    MAX_SLICES = 10 /* each of which nearly doubles the work */
};

/* The tours whose pattern in one half, after one stage, has a number from `first` to before `past`.
 */
typedef struct {
    uint32_t half, stage, first, past;
} Slice;

/* The tours that lie in all of them. */
typedef struct {
    uint32_t count;
    Slice all[MAX_SLICES];
} Slices;

/* Marks the patterns of one half from which the slices can be reached. False if memory runs out. */
bool ktour_mark_live(HalfTables *tables, uint32_t half, const Slices *slices, Budget *budget);

#endif
