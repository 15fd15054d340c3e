/* The options that say how `find` searches. */
#ifndef KTOUR_CLI_FIND_OPTIONS_H
#define KTOUR_CLI_FIND_OPTIONS_H

#include "cli/options.h"
#include "find/find.h"

typedef struct {
    Argument seed, time_limit, all_starts, stats;
    Argument rule, lookahead, move_order, greedy, explain;
} MethodArguments;

extern const Option search_options[], rule_options[];

/* Indexed by OrderingRule. */
extern const char *const rule_names[];

ktour_status read_find_options(const MethodArguments *arguments, const Board *board,
                               FindOptions *options, ktour_error *error);

#endif
