/* generate OUTPUT <TEMPLATE: copies a template, filling each @MARKER@ from ktour's own tables.
 * It is ktour's main() linked with this run_program in place of the real one, so it sees exactly
 * the commands that ktour has. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/streams.h"

/* Dashes and quotes stay ASCII, so that they can be pasted into a shell. `Code` becomes bold. */
static void write_roff(FILE *out, const char *text)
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
    write_roff(out, text);
    fputs(after, out);
}

static void write_roff_usage(FILE *out, const Program *program, const Command *command)
{
    write_between(out, "\\fB", program->name, " ");
    write_roff(out, command->name);
    write_between(out, "\\fR \\fI", command->operands, "\\fR [\\fIoptions\\fR]\n");
}

static void write_roff_name(FILE *out, const Program *program)
{
    write_roff(out, program->name);
    write_between(out, " \\- ", program->summary, "\n");
}

static void write_roff_synopsis(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++) {
        fputs(".TP\n", out);
        write_roff_usage(out, program, *command);
        write_between(out, "", (*command)->summary, "\n");
    }
}

static void write_roff_option(FILE *out, const Option *option)
{
    fputs(".TP\n", out);
    if (option->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    write_between(out, "\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder)
        write_between(out, " \\fI", option->placeholder, "\\fR");
    write_between(out, "\n", option->help, "\n");
}

static void write_roff_options(FILE *out, const Command *command)
{
    for (const OptionGroup *group = command->groups; group->options; group++) {
        if (group->title)
            write_between(out, ".SS ", group->title, "\n");
        for (const Option *option = group->options; option->name; option++)
            write_roff_option(out, option);
    }
}

static void write_roff_command(FILE *out, const Program *program, const Command *command)
{
    fputs(".SH ", out);
    for (const char *letter = command->name; *letter; letter++)
        fputc(toupper((unsigned char)*letter), out);
    fputc('\n', out);
    write_roff_usage(out, program, command);
    write_between(out, ".PP\n", command->description, "\n");
    write_roff_options(out, command);
    fputs(".SS Examples\n", out);
    for (const Example *example = command->examples; example->command_line; example++) {
        write_between(out, ".TP\n\\fB", program->name, " ");
        write_roff(out, example->command_line);
        write_between(out, "\\fR\n", example->meaning, "\n");
    }
}

static void write_roff_commands(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++)
        write_roff_command(out, program, *command);
}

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

/* The table that completion.bash reads: lines of `COMMAND WORD TAKES [CHOICE...]`. WORD is an
 * option, or `operand`; TAKES is `nothing`, `file`, or `value`. */
static void write_words_of(FILE *out, const Command *command)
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

static void write_completion_words(FILE *out, const Program *program)
{
    for (const Command *const *command = program->commands; *command; command++)
        write_words_of(out, *command);
}

static void write_package_version(FILE *out, const Program *program)
{
    (void)program;
    fputs(PACKAGE_VERSION, out);
}

static void write_count_options(FILE *out, const Program *program)
{
    (void)program;
    write_roff_options(out, &count_command);
}

static const struct {
    const char *name;
    void (*write)(FILE *out, const Program *program);
} markers[] = {
    {"@VERSION@", write_package_version},     {"@NAME@", write_roff_name},
    {"@SYNOPSIS@", write_roff_synopsis},      {"@COMMANDS@", write_roff_commands},
    {"@COUNT_OPTIONS@", write_count_options}, {"@WORDS@", write_completion_words},
};

static void fill_line(FILE *out, const char *line, const Program *program)
{
    for (size_t i = 0; i < LENGTH_OF(markers); i++) {
        const char *marker = strstr(line, markers[i].name);
        if (!marker)
            continue;
        const char *rest = marker + strlen(markers[i].name);
        fwrite(line, 1, (size_t)(marker - line), out);
        markers[i].write(out, program);
        /* A marker that is a whole line stands for whole lines. */
        if (marker > line || *rest != '\n')
            fputs(rest, out);
        return;
    }
    fputs(line, out);
}

static ktour_status generate(const Program *program, int argc, char **argv, Error *error)
{
    if (argc != 2)
        return FAIL(error, KTOUR_BAD_INPUT, "usage: generate OUTPUT <TEMPLATE");
    Output output;
    TRY(open_output(&output, argv[1], error));
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) >= 0)
        fill_line(output.stream, line, program);
    free(line);
    const ktour_status status =
        feof(stdin) ? KTOUR_OK : FAIL(error, KTOUR_FAILURE, "cannot read the template");
    return finish_output(&output, status, error);
}

ktour_status run_program(const Program *program, int argc, char **argv)
{
    Error error;
    const ktour_status status = generate(program, argc, argv, &error);
    if (status != KTOUR_OK)
        say("%s", error.message);
    return status;
}
