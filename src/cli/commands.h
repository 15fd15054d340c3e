/* The commands of ktour, each in a file of its name. */
#ifndef KTOUR_CLI_COMMANDS_H
#define KTOUR_CLI_COMMANDS_H

#include "cli/command.h"

extern const Command find_command;
extern const Command count_command;
extern const Command list_command;
extern const Command estimate_command;
extern const Command merge_command;
extern const Command check_command;
extern const Command show_command;

#endif
