/* The last few levels of a diagram, spelt out: for each node there, a list of its patterns. Lists
 * are matched much faster than diagrams are walked. */
#ifndef KTOUR_SWEEP_TAILS_H
#define KTOUR_SWEEP_TAILS_H

#include "sweep/diagram.h"

/* Two bits for each degree, the last level lowest. */
typedef uint16_t Tail;

enum {
    TAIL_LEVELS = 7,
    TAIL_VALUES = 1 << 2 * TAIL_LEVELS
};

typedef struct {
    uint32_t height; /* levels from the node on */
    uint32_t start;  /* of its list */
} TailPlace;

typedef struct {
    Scratch places, lists;
} Tails;

/* For the last levels of a stage: of the layer after it, or of the one before, with degree 0 at
 * the entering levels. False if memory runs out. */
bool ktour_tails_list(Tails *tails, const Diagram *diagram, const Stage *stage, bool before,
                      Budget *budget);
void ktour_tails_free(Tails *tails, Budget *budget);

/* In the order of their ranks. */
static inline const Tail *tails_of(const Tails *tails, NodeId node)
{
    return (const Tail *)tails->lists.data + ((const TailPlace *)tails->places.data)[node].start;
}

static inline uint32_t head_levels(const Stage *stage)
{
    return stage->width > TAIL_LEVELS ? stage->width - (uint32_t)TAIL_LEVELS : 0;
}

#endif
