/* A program is a list of commands. */
#ifndef KTOUR_CLI_COMMAND_H
#define KTOUR_CLI_COMMAND_H

#include "cli/options.h"

typedef struct {
    const char *command_line; /* what follows the program's name */
    const char *meaning;
} Example;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;  /* a few words */
    const char *description;
    const OptionGroup *groups;
    const Example *examples; /* ends with an empty one */
    size_t arguments_size;
    /* The status becomes the exit status. A message left in `error` goes to stderr. */
    ktour_status (*run)(const void *arguments, Operands operands, ktour_error *error);
} Command;

typedef struct {
    const char *name;
    const char *summary;
    const Command *const *commands; /* ends with NULL */
} Program;

/* Runs the command that argv names, or answers --help or --version. Returns the exit status. */
ktour_status run_program(const Program *program, int argc, char **argv);

#endif
