#include "cli/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cli/advice.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/output.h"

static ktour_status show_help(const Program *program, const Command *command, ktour_error *error)
{
    Output output;
    TRY(open_output(&output, NULL, error));
    if (command)
        write_command_help(output.stream, program, command);
    else
        write_program_help(output.stream, program);
    return close_output(&output, error);
}

static ktour_status show_version(const Program *program, ktour_error *error)
{
    Output output;
    TRY(open_output(&output, NULL, error));
    write_version(output.stream, program);
    return close_output(&output, error);
}

/* The command that a word of the same meaning stands for; else the word itself. */
static const char *usual_name(const char *word)
{
    static const char *const synonyms[][2] = {
        {"verify", "check"},   {"validate", "check"}, {"test", "check"},   {"draw", "show"},
        {"plot", "show"},      {"render", "show"},    {"print", "show"},   {"convert", "show"},
        {"solve", "find"},     {"search", "find"},    {"tour", "find"},    {"generate", "find"},
        {"enumerate", "list"}, {"all", "list"},       {"resume", "count"}, {"combine", "merge"},
    };
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (strcmp(word, synonyms[i][0]) == 0)
            return synonyms[i][1];
    return word;
}

static ktour_status look_up_command(const Program *program, const char *name, const Command **found,
                                    ktour_error *error)
{
    const char *const meant = usual_name(name), *nearest = NULL;
    for (const Command *const *command = program->commands; *command; command++) {
        *found = *command;
        if (strcmp(name, (*command)->name) == 0)
            return KTOUR_OK;
        if (!nearest && edit_distance(meant, strlen(meant), (*command)->name) <= 2)
            nearest = (*command)->name;
    }
    if (nearest)
        return FAIL(error, KTOUR_BAD_INPUT, "unknown command '%.40s'; did you mean %s?", name,
                    nearest);
    return FAIL(error, KTOUR_BAD_INPUT, "unknown command '%.40s'; `%s --help` lists them", name,
                program->name);
}

static ktour_status run_command(const Program *program, const Command *command, int argc,
                                char **argv, ktour_error *error)
{
    void *arguments = calloc(1, command->arguments_size);
    if (!arguments)
        return OUT_OF_MEMORY(error);
    Operands operands;
    bool wants_help = false;
    ktour_status status =
        parse_options(command->groups, argc, argv, arguments, &operands, &wants_help, error);
    if (status == KTOUR_OK)
        status = wants_help ? show_help(program, command, error)
                            : command->run(arguments, operands, error);
    free_arguments(command->groups, arguments);
    free(arguments);
    return status;
}

static ktour_status dispatch(const Program *program, int argc, char **argv, ktour_error *error)
{
    if (argc < 2)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "a command is missing, as in `%s count 6x6`; `%s --help` lists them",
                    program->name, program->name);
    const char *word = argv[1];
    const Command *command = NULL;
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0)
        return show_version(program, error);
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        if (argc > 2)
            TRY(look_up_command(program, argv[2], &command, error));
        return show_help(program, command, error);
    }
    TRY(look_up_command(program, word, &command, error));
    return run_command(program, command, argc - 1, argv + 1, error);
}

ktour_status run_program(const Program *program, int argc, char **argv)
{
    /* A closed pipe or a file size limit then shows as a failed write, where it can be judged. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    ktour_error error = {""};
    const ktour_status status = dispatch(program, argc, argv, &error);
    if (status == KTOUR_BAD_INPUT)
        add_advice(&error);
    if (status != KTOUR_OK && error.message[0])
        say("%s", error.message);
    return status;
}
