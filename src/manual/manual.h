/* What is generated from the option tables. */
#ifndef KTOUR_MANUAL_MANUAL_H
#define KTOUR_MANUAL_MANUAL_H

#include "cli/command.h"

/* roff.c */
void write_roff_name(FILE *out, const Program *program);
void write_roff_synopsis(FILE *out, const Program *program);

/* A section for each command. */
void write_roff_commands(FILE *out, const Program *program);

/* A subsection for each group. */
void write_roff_options(FILE *out, const Command *command);

/* completion.c: lines of `COMMAND WORD TAKES [CHOICE...]`. WORD is an option, or `operand`; TAKES
 * is `nothing`, `file`, or `value`. */
void write_completion_words(FILE *out, const Program *program);

#endif
