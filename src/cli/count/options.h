/* The options that count shares with list, estimate and merge. */
#ifndef KTOUR_CLI_COUNT_OPTIONS_H
#define KTOUR_CLI_COUNT_OPTIONS_H

#include "cli/options.h"
#include "count/count.h"
#include "run/run.h"

typedef struct {
    Argument directed, undirected, numbered, classes;
} ConventionArguments;

extern const Option convention_options[];

/* The one that is named, else `usual`. */
ktour_status read_convention(const ConventionArguments *arguments, Convention usual,
                             Convention *convention, Error *error);

typedef struct {
    Argument engine, other_sweep, threads, split_depth, memory;
} EngineArguments;

extern const Option engine_options[], machine_options[];

/* A process's share of its machine. */
typedef struct {
    uint32_t processes; /* that share the machine's memory */
    uint32_t default_threads;
} NodeShare;

#define ALONE ((NodeShare){1, ktour_default_threads()})

/* What a limit on the process leaves now; 0 for no limit. */
uint64_t room_under(uint64_t memory);

/* `threads` and `memory` are 0 where the user stated none. */
ktour_status share_of_machine(uint64_t threads, uint64_t memory, NodeShare share,
                              Resources *resources, Error *error);

/* Settings for a whole count without a ledger. */
ktour_status read_engine_settings(const EngineArguments *arguments, NodeShare share,
                                  Settings *settings, Error *error);

/* progress.c: observers that write to stderr. The meter adds progress, as a bar on a terminal. */
extern const Observer WARNINGS_ALONE;
Observer meter_observer(bool even_to_a_log);

/* Wipes the bar, before anything else is written. */
void clear_meter(void);

#endif
