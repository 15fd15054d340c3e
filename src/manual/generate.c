/* generate OUTPUT <TEMPLATE: copies a template, filling each @MARKER@ from ktour's own tables.
 * It is ktour's main() linked with this run_program in place of the real one, so it sees exactly
 * the commands that ktour has. */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/message.h"
#include "cli/output.h"
#include "manual/manual.h"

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
