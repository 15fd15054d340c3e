/* Some of a bisection's tours, told by their patterns, and the patterns that can lead to them. */
#ifndef KTOUR_HALVES_SLICE_H
#define KTOUR_HALVES_SLICE_H

#include "halves/transitions.h"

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

/* Of one half. */
typedef struct {
    uint32_t stage_count;         /* after later stages, all patterns are live */
    Scratch is_live[MAX_NETWORK]; /* a byte for each target of each stage */
} LivePatterns;

/* Marks the patterns from which the slices can be reached. False if memory runs out. */
bool ktour_mark_live(LivePatterns *live, const Slices *slices, const HalfTables *tables,
                     uint32_t half, Budget *budget);
void ktour_live_patterns_free(LivePatterns *live, Budget *budget);

#endif
