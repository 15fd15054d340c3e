#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "cli/streams.h"

/* What a user can do about a refusal. The library knows its cause, but not the command line. */
static const char *const ADVICE[] = {
    [CAUSE_NO_ENGINE] = "`find` gives one tour",
    [CAUSE_TOO_MANY_TO_COUNT] = "`find` gives one tour of such a board",
    [CAUSE_TOO_MANY_TO_LIST] = "`find --seed N` gives tours of such a board",
    [CAUSE_HOPELESS] = ("`estimate` gives a rough number, `find` and `list --limit N` give tours, "
                        "and --force starts it anyway"),
    [CAUSE_UNBOUNDED] =
        "give --ledger FILE so that it can be stopped and resumed, or --time-limit, or --force",
};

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
                                    Error *error)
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

static ktour_status keep_input(const char *path, const char *what, const char *output, Error *error)
{
    if (!would_replace(output, path))
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT, "-o would replace the %s %.200s; give another name", what,
                input_name(path));
}

/* No command's result may take the place of a file that it reads. */
static ktour_status keep_inputs(const Command *command, void *arguments, Operands operands,
                                Error *error)
{
    const char *output = NULL;
    for (const OptionGroup *group = command->groups; group->options; group++)
        if (group->options == output_options)
            output = argument_of(group, output_options, arguments)->text;
    for (const OptionGroup *group = command->groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++) {
            const Argument *argument = argument_of(group, option, arguments);
            if (option->type == OPTION_PATH && option != output_options && argument->given)
                TRY(keep_input(argument->text, option->name, output, error));
        }
    for (uint32_t i = 0; command->operand_files && i < operands.count + !operands.count; i++)
        TRY(keep_input(operands.count ? operands.words[i] : "-", command->operand_files, output,
                       error));
    return KTOUR_OK;
}

static ktour_status run_command(const Program *program, const Command *command, int argc,
                                char **argv, Error *error)
{
    void *arguments = calloc(1, command->arguments_size);
    if (!arguments)
        return OUT_OF_MEMORY(error);
    Operands operands;
    bool wants_help = false;
    ktour_status status =
        parse_options(command->groups, argc, argv, arguments, &operands, &wants_help, error);
    if (status == KTOUR_OK)
        status = keep_inputs(command, arguments, operands, error);
    if (status == KTOUR_OK)
        status = wants_help ? show_help(program, command, error)
                            : command->run(arguments, operands, error);
    free_arguments(command->groups, arguments);
    free(arguments);
    return status;
}

static ktour_status dispatch(const Program *program, int argc, char **argv, Error *error)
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
    Error error = {0};
    const ktour_status status = dispatch(program, argc, argv, &error);
    if (status == KTOUR_BAD_INPUT && error.cause < LENGTH_OF(ADVICE) && ADVICE[error.cause])
        ktour_explain(&error, "%s; %s", error.message, ADVICE[error.cause]);
    if (status != KTOUR_OK && error.message[0])
        say("%s", error.message);
    return status;
}
