/* How the process ends: in good order on a signal or at a time limit, or at once on a failure. */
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

/* Sets the control to stop a little before the limit, if one is given. Until the reading is ended,
 * a stop may end the process, since an input can be long or stall. */
ktour_status begin_reading(const Argument *time_limit, Error *error);
void end_reading(void);

/* guard.c: runs a program's `main`. If OpenMP cannot start a thread, or GMP or Jansson no memory,
 * the status is 4; a stack that is too small gives way to a larger one; SIGPIPE and SIGXFSZ are
 * ignored. */
int run_guarded(int (*program)(int argc, char **argv), int argc, char **argv);

/* Ends the process now, and leaves no draft. `line` may be NULL. Safe in a signal handler. */
_Noreturn void abandon(ktour_status status, const char *line);

/* malloc, as GMP and Jansson have it here. */
void *allocate_or_abandon(size_t size);

#endif
