/* One stage, for a range of the patterns that it leads to: finds the sources of each by walking
 * the two layers' diagrams side by side, and gathers its states.
 *
 * Say that v leaves a frontier (v, a, b), and has moves to a and b. The new pattern (a, b) = (1, 2)
 * comes from the old ones (2, 1, 2) by no move, (1, 0, 2) by the move to a, and (1, 1, 1) by that
 * to b; and from (0, 0, 1) by both. Each choice of moves has a cursor in the old diagram. Where the
 * walk takes degree d at a level, a cursor takes d too, or d - 1 if its choice has a move there. A
 * cursor that runs into the empty set is dropped, with all below it. */
#ifndef KTOUR_SWEEP_SOURCES_H
#define KTOUR_SWEEP_SOURCES_H

#include "base/control.h"
#include "states/gather.h"
#include "sweep/diagram.h"

/* Two bits for the degree at each level, the last level lowest. */
typedef uint64_t Pattern;

/* Where a new path ends, as masks for the pattern that it leads to. */
typedef struct {
    Pattern ends_before; /* set in a pattern by degree 1 at an earlier level */
    Pattern filled;      /* set by degree 2 at its own; none for the vertex, which is always full */
} EndMasks;

/* The links that the vertex takes to reach degree 2. */
typedef struct {
    uint32_t levels; /* a bit for each link's */
    uint32_t weight;
    Pattern gain;
    EndMasks low, high;
    uint32_t links; /* a bit for each, by its place in the stage */
    uint8_t degree; /* that the vertex had */
    bool odd;
} Choice;

typedef struct {
    const Stage *stage;
    bool is_first;
    uint32_t parities; /* lists to a pattern: 2 if odd edges are counted */
    const Diagram *from, *to;
    const Tails *from_tails, *to_tails;
    const Run *const *from_lists;
    const Run **to_lists;
    const Control *control;
    uint32_t choice_count;
    Choice choices[MAX_CHOICES];
} StageView;

void ktour_list_choices(StageView *view);

/* One thread's working space. */
typedef struct {
    Gatherer gatherer;
    Scratch matches;
    uint16_t slot_of_tail[TAIL_VALUES]; /* 0 between uses */
} Walker;

/* Makes the lists of the patterns with ranks in [begin, end). False if stopped or out of memory. */
bool ktour_walk_patterns(const StageView *view, uint32_t begin, uint32_t end, Walker *walker);

/* Where one pattern's states of one parity come from by a choice, and the pattern there. False if
 * from nowhere. Needs neither the new layer nor the tails. */
bool ktour_source_of(const StageView *view, uint32_t choice, Pattern pattern, uint32_t parity,
                     Source *source, Pattern *before);

/* The sources in which the vertex has `degree` are a range of ranks. This is the part of it that
 * no pattern from `rank` on needs. */
void ktour_spent_sources(const StageView *view, uint32_t rank, uint32_t degree, uint32_t *begin,
                         uint32_t *end);

#endif
