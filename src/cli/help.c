/* --help and --version. */
#include "cli/command.h"

#include <string.h>

#include "base/cpu.h"
#include "cli/output.h"

enum {
    PAGE_WIDTH = 80,
    HELP_COLUMN = 26
};

/* Fills lines from column `indent`, where the cursor already stands. */
static void write_wrapped(FILE *out, const char *text, int indent)
{
    int column = indent;
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    fputc('\n', out);
}

static void write_option(FILE *out, const Option *option)
{
    int column = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "  ");
    column += fprintf(out, "--%s", option->name);
    if (option->placeholder)
        column += fprintf(out, " %s", option->placeholder);
    if (column + 2 > HELP_COLUMN)
        fprintf(out, "\n%*s", HELP_COLUMN, "");
    else
        fprintf(out, "%*s", HELP_COLUMN - column, "");
    write_wrapped(out, option->help, HELP_COLUMN);
}

static void write_example(FILE *out, const Program *program, const Example *example)
{
    fprintf(out, "  %s %s\n      ", program->name, example->command_line);
    write_wrapped(out, example->meaning, 6);
}

static void write_command_help(FILE *out, const Program *program, const Command *command)
{
    fprintf(out, "Usage: %s %s %s [options]\n\n", program->name, command->name, command->operands);
    write_wrapped(out, command->description, 0);
    for (const OptionGroup *group = command->groups; group->options; group++) {
        if (group->title)
            fprintf(out, "\n%s:\n", group->title);
        for (const Option *option = group->options; option->name; option++)
            write_option(out, option);
    }
    fputs("\nExamples:\n", out);
    for (const Example *example = command->examples; example->command_line; example++)
        write_example(out, program, example);
}

static void write_program_help(FILE *out, const Program *program)
{
    fprintf(out, "%s: %s\n\nUsage:\n", program->name, program->summary);
    for (const Command *const *command = program->commands; *command; command++)
        fprintf(out, "  %s %-8s %-9s  %s\n", program->name, (*command)->name, (*command)->operands,
                (*command)->summary);
    fputs("\nExamples:\n", out);
    for (const Command *const *command = program->commands; *command; command++)
        write_example(out, program, (*command)->examples);
    fprintf(out, "\n`%s COMMAND --help` gives a command's options; `%s --version` the build.\n",
            program->name, program->name);
}

ktour_status show_help(const Program *program, const Command *command, Error *error)
{
    if (command)
        write_command_help(stdout, program, command);
    else
        write_program_help(stdout, program);
    return close_output(&STANDARD_OUTPUT, error);
}

ktour_status show_version(const Program *program, Error *error)
{
    static const char *const variants[] = {"portable", "avx2", "avx512"};
#ifdef _OPENMP
    const char *openmp = "yes";
#else
    const char *openmp = "no";
#endif
    printf("%s %s\nCPU variant: %s\nOpenMP: %s\n", program->name, PACKAGE_VERSION,
           variants[ktour_best_variant()], openmp);
    return close_output(&STANDARD_OUTPUT, error);
}
