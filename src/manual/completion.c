/* The table that completion.bash reads. */
#include "manual/manual.h"

#include <string.h>

static void write_word(FILE *out, const Command *command, Text word, const Option *option)
{
    fprintf(out, "%s %s %s", command->name, word.text,
            option->type == OPTION_FLAG   ? "nothing"
            : option->type == OPTION_PATH ? "file"
                                          : "value");
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        fprintf(out, " %s", *choice);
    fputc('\n', out);
}

static void write_command(FILE *out, const Command *command)
{
    fprintf(out, "%s operand %s\n%s --help nothing\n", command->name,
            strcmp(command->operands, "BOARD") == 0 ? "value" : "file", command->name);
    for (const OptionGroup *group = command->groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++) {
            write_word(out, command, ktour_text("--%s", option->name), option);
            if (option->letter)
                write_word(out, command, ktour_text("-%c", option->letter), option);
        }
}

void write_completion_words(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++)
        write_command(out, *command);
}
