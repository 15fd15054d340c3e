/* How long a run has yet to go, by its recent pace. */
#ifndef KTOUR_COUNT_PACE_H
#define KTOUR_COUNT_PACE_H

typedef struct {
    double seconds; /* since the run began */
    double share;   /* of the work that is done */
} Milestone;

typedef struct {
    Milestone older, newer;
} Pace;

static inline Pace pace_from(double share)
{
    return (Pace){{0, share}, {0, share}};
}

/* To be called as the run goes on. Negative while unknown. */
double ktour_seconds_left(Pace *pace, Milestone now);

#endif
