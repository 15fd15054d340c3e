/* Progress and warnings of a count, on stderr. */
#ifndef KTOUR_CLI_COUNT_PROGRESS_H
#define KTOUR_CLI_COUNT_PROGRESS_H

#include "cli/options.h"
#include "plan/settings.h"

typedef enum {
    METER_OFF,
    METER_BAR,  /* redrawn, for a terminal */
    METER_LINES /* now and then, for a log */
} MeterStyle;

typedef struct {
    MeterStyle style;
    double shown_at; /* seconds into the run */
    bool is_on_screen;
} Meter;

/* A bar on a terminal, unless the flags say otherwise. */
Meter meter_for(const Argument *progress, const Argument *no_progress);

Observer meter_observer(Meter *meter);

/* Wipes the bar, before anything else is written. */
void clear_meter(Meter *meter);

#endif
