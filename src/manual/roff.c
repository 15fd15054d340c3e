/* The parts of the manual pages that the tables hold, in the man macros of roff. */
#include "manual/manual.h"

#include <ctype.h>

/* Dashes and quotes stay ASCII, so that they can be pasted into a shell. `Code` becomes bold. */
static void write_text(FILE *out, const char *text)
{
    bool is_code = false;
    if (*text == '.')
        fputs("\\&", out);
    for (; *text; text++) {
        if (*text == '`') {
            is_code = !is_code;
            fputs(is_code ? "\\fB" : "\\fR", out);
        } else if (*text == '-') {
            fputs("\\-", out);
        } else if (*text == '\'') {
            fputs("\\(aq", out);
        } else if (*text == '\\') {
            fputs("\\e", out);
        } else {
            fputc(*text, out);
        }
    }
}

static void write_between(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    write_text(out, text);
    fputs(after, out);
}

static void write_usage(FILE *out, const Program *program, const Command *command)
{
    write_between(out, "\\fB", program->name, " ");
    write_text(out, command->name);
    write_between(out, "\\fR \\fI", command->operands, "\\fR [\\fIoptions\\fR]\n");
}

void write_roff_name(FILE *out, const Program *program)
{
    write_text(out, program->name);
    write_between(out, " \\- ", program->summary, "\n");
}

void write_roff_synopsis(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++) {
        fputs(".TP\n", out);
        write_usage(out, program, *command);
        write_between(out, "", (*command)->summary, "\n");
    }
}

static void write_option(FILE *out, const Option *option)
{
    fputs(".TP\n", out);
    if (option->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    write_between(out, "\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder)
        write_between(out, " \\fI", option->placeholder, "\\fR");
    write_between(out, "\n", option->help, "\n");
}

void write_roff_options(FILE *out, const Command *command)
{
    for (const OptionGroup *group = command->groups; group->options; group++) {
        if (group->title)
            write_between(out, ".SS ", group->title, "\n");
        for (const Option *option = group->options; option->name; option++)
            write_option(out, option);
    }
}

static void write_command(FILE *out, const Program *program, const Command *command)
{
    fputs(".SH ", out);
    for (const char *letter = command->name; *letter; letter++)
        fputc(toupper((unsigned char)*letter), out);
    fputc('\n', out);
    write_usage(out, program, command);
    write_between(out, ".PP\n", command->description, "\n");
    write_roff_options(out, command);
    fputs(".SS Examples\n", out);
    for (const Example *example = command->examples; example->command_line; example++) {
        write_between(out, ".TP\n\\fB", program->name, " ");
        write_text(out, example->command_line);
        write_between(out, "\\fR\n", example->meaning, "\n");
    }
}

void write_roff_commands(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++)
        write_command(out, program, *command);
}
