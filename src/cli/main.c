#include "cli/command.h"
#include "cli/stop.h"

static int run_ktour(int argc, char **argv)
{
    static const Command *const commands[] = {
        &find_command,     &count_command,  &list_command,
        &estimate_command, &merge_command,  &check_command,
        &show_command,     &puzzle_command, NULL,
    };
    static const Program program = {"ktour", "find, count, list and check knight's tours",
                                    commands};
    return (int)run_program(&program, argc, argv);
}

int main(int argc, char **argv)
{
    return run_guarded(run_ktour, argc, argv);
}
