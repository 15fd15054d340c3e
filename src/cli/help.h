/* --help and --version. */
#ifndef KTOUR_CLI_HELP_H
#define KTOUR_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

void write_program_help(FILE *out, const Program *program);
void write_command_help(FILE *out, const Program *program, const Command *command);
void write_version(FILE *out, const Program *program);

#endif
