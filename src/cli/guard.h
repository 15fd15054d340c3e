/* What the libraries would otherwise answer with a crash, or with a status that means something
 * else. */
#ifndef KTOUR_CLI_GUARD_H
#define KTOUR_CLI_GUARD_H

#include "base/error.h"

/* Runs a program's `main`. If OpenMP cannot start a thread, or GMP or Jansson no memory, the status
 * is 4; and a stack that is too small gives way to a larger one. */
int run_guarded(int (*program)(int argc, char **argv), int argc, char **argv);

/* Ends the process now, and leaves no draft. `line` may be NULL. Safe in a signal handler. */
_Noreturn void abandon(ktour_status status, const char *line);

#endif
