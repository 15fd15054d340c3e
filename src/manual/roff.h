/* The parts of the manual pages that the tables hold, in the man macros of roff. */
#ifndef KTOUR_MANUAL_ROFF_H
#define KTOUR_MANUAL_ROFF_H

#include <stdio.h>

#include "cli/command.h"

void write_roff_name(FILE *out, const Program *program);
void write_roff_synopsis(FILE *out, const Program *program);

/* A section for each command. */
void write_roff_commands(FILE *out, const Program *program);

/* A subsection for each group. */
void write_roff_options(FILE *out, const Command *command);

#endif
