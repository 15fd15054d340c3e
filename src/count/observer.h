/* How a count keeps its caller informed. All calls come on the caller's own thread. */
#ifndef KTOUR_COUNT_OBSERVER_H
#define KTOUR_COUNT_OBSERVER_H

#include "count/tally.h"

typedef struct {
    Standing standing;
    double share; /* done, from 0 to 1 */
    double seconds;
    double seconds_left; /* negative while unknown */
    bool is_recount;
} Progress;

typedef struct {
    void (*progress)(const Progress *progress, void *context); /* many times a second */
    void (*notice)(const char *message, void *context);
    void *context;
} Observer;

static inline void notify(const Observer *observer, const ktour_error *note)
{
    if (observer->notice)
        observer->notice(note->message, observer->context);
}

#endif
