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
    const char *operand_files; /* what they hold, if the operands are files to read; else NULL */
    /* The status becomes the exit status. A message left in `error` goes to stderr. */
    ktour_status (*run)(const void *arguments, Operands operands, Error *error);
} Command;

typedef struct {
    const char *name;
    const char *summary;
    const Command *const *commands; /* ends with NULL */
} Program;

/* Runs the command that argv names, or answers --help or --version. Returns the exit status. */
ktour_status run_program(const Program *program, int argc, char **argv);

/* The commands of ktour, each in a file of its name. */
extern const Command find_command;
extern const Command puzzle_command;
extern const Command count_command;
extern const Command list_command;
extern const Command estimate_command;
extern const Command merge_command;
extern const Command check_command;
extern const Command show_command;

/* help.c: on standard output. Without a command, the help is the program's. */
ktour_status show_help(const Program *program, const Command *command, Error *error);
ktour_status show_version(const Program *program, Error *error);

#endif
