#include "manual/completion.h"

#include <string.h>

static void write_value(FILE *out, const Option *option)
{
    fputs(option->type == OPTION_FLAG   ? "nothing"
          : option->type == OPTION_PATH ? "file"
                                        : "value",
          out);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        fprintf(out, " %s", *choice);
    fputc('\n', out);
}

static void write_option(FILE *out, const Command *command, const Option *option)
{
    fprintf(out, "%s --%s ", command->name, option->name);
    write_value(out, option);
    if (option->letter) {
        fprintf(out, "%s -%c ", command->name, option->letter);
        write_value(out, option);
    }
}

static void write_command(FILE *out, const Command *command)
{
    fprintf(out, "%s operand %s\n%s --help nothing\n", command->name,
            strcmp(command->operands, "BOARD") == 0 ? "value" : "file", command->name);
    for (const OptionGroup *group = command->groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            write_option(out, command, option);
}

void write_completion_words(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++)
        write_command(out, *command);
}
