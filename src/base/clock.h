#ifndef KTOUR_BASE_CLOCK_H
#define KTOUR_BASE_CLOCK_H

#include <time.h>

/* In seconds. */
enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY + 6 * HOUR
};

static inline double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds since an arbitrary moment; never runs backward. */
static inline double clock_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

/* Processor time: of all threads, and of this one. */
static inline double process_seconds(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

static inline double thread_seconds(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

#endif
