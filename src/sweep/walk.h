/* One stage, for a range of the patterns that it leads to: finds the sources of each by walking
 * the two layers' diagrams side by side, and gathers its states. */
#ifndef KTOUR_SWEEP_WALK_H
#define KTOUR_SWEEP_WALK_H

#include "base/control.h"
#include "sweep/gather.h"
#include "sweep/tails.h"

/* Two bits for the degree at each level, the last level lowest. */
typedef uint64_t Pattern;

/* Where a new path ends, as masks for the pattern that it leads to. */
typedef struct {
    Pattern ends_before; /* set in a pattern by degree 1 at an earlier level */
    Pattern filled;      /* set by degree 2 at its own; none for the vertex, which is always full */
} EndMasks;

/* The links that the vertex takes to reach degree 2. */
typedef struct {
    uint32_t levels; /* a bit for each link */
    uint32_t weight;
    Pattern gain;
    EndMasks low, high;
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
} Passage;

void ktour_list_choices(Passage *passage);

/* One thread's working space. */
typedef struct {
    Gatherer gatherer;
    Scratch matches;
    uint16_t slot_of_tail[TAIL_VALUES]; /* 0 between uses */
} Walker;

/* Makes the lists of the patterns with ranks in [begin, end). False if stopped or out of memory. */
bool ktour_walk_patterns(const Passage *passage, uint32_t begin, uint32_t end, Walker *walker);

/* The sources in which the vertex has `degree` are a range of ranks. This is the part of it that
 * no pattern from `rank` on needs. */
void ktour_spent_sources(const Passage *passage, uint32_t rank, uint32_t degree, uint32_t *begin,
                         uint32_t *end);

#endif
