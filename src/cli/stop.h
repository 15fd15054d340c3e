/* Stopping a count in good order, on a signal or at a time limit. */
#ifndef KTOUR_CLI_STOP_H
#define KTOUR_CLI_STOP_H

#include "base/control.h"
#include "cli/options.h"

/* The one control of this process. */
Control *process_control(void);

/* TERM, INT, USR1 and HUP then stop the control, however often they come. */
void stop_on_signals(void);

/* For a program that is slow to start: the time limit then runs from now. */
void start_stop_clock(void);

/* Stops the control a little before the limit, if one is given. */
ktour_status stop_at_limit(const Argument *time_limit, ktour_error *error);

#endif
