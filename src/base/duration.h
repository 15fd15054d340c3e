#ifndef KTOUR_BASE_DURATION_H
#define KTOUR_BASE_DURATION_H

/* In seconds. */
enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY + 6 * HOUR
};

typedef struct {
    char text[40];
} DurationText;

/* "0.25 s", "12 min", "3.5 hours", "2.1e+06 years". */
DurationText ktour_duration_text(double seconds);

#endif
