/* How long a run has yet to go, by its recent pace. */
#include "run/run.h"

/* Less progress than this share, over the seconds so far, says little of the pace. */
static const double LEAST_FOR_A_PACE = 0.05;

/* The largest work goes first, and is the most apt to outlast its estimate. So the pace is that of
 * the last half to three quarters of the run. It never includes the first progress, which is a leap
 * if a unit resumes from a checkpoint. */
double ktour_seconds_left(Pace *pace, ProgressPoint now)
{
    if (now.share > pace->newer.share && now.seconds >= 2 * pace->newer.seconds)
        *pace = (Pace){pace->newer.seconds > 0 ? pace->newer : now, now};
    const double gain = now.share - pace->older.share;
    if (gain * (1 + now.seconds) <= LEAST_FOR_A_PACE)
        return -1;
    return (now.seconds - pace->older.seconds) * (1 - now.share) / gain;
}
