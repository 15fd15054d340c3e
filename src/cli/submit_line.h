/* The command that submits a count as it was estimated. */
#ifndef KTOUR_CLI_SUBMIT_LINE_H
#define KTOUR_CLI_SUBMIT_LINE_H

#include "cli/options.h"
#include "count/estimate.h"

/* Passes on the operands, and those options of `groups` that were given. `planned_memory` is the
 * most to ask for. The caller frees the line; NULL if memory runs out. */
char *submit_line(const Estimate *estimate, uint64_t planned_memory, Operands operands,
                  const OptionGroup *groups, const void *arguments);

#endif
