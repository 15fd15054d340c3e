/* The table that completion.bash reads. */
#ifndef KTOUR_MANUAL_COMPLETION_H
#define KTOUR_MANUAL_COMPLETION_H

#include <stdio.h>

#include "cli/command.h"

/* Lines of `COMMAND WORD TAKES [CHOICE...]`. WORD is an option, or `operand`; TAKES is `nothing`,
 * `file`, or `value`. */
void write_completion_words(FILE *out, const Program *program);

#endif
