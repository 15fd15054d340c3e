/* Options are described once, in tables. Parsing, range checks, help, the manual pages and
 * completion all come from those. */
#ifndef KTOUR_CLI_OPTIONS_H
#define KTOUR_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_PATH,   /* text that names a file */
    OPTION_LIST,   /* text that may be given again: the pieces are joined as lines */
    OPTION_NUMBER, /* from `least` to `most` */
    OPTION_CHOICE, /* one of `choices` */
    OPTION_SECONDS,
    OPTION_BYTES
} OptionType;

/* What the user gave for one option; all zero if nothing. */
typedef struct {
    const char *name; /* without its dashes */
    bool given;
    char *text;
    uint64_t number; /* a number, bytes, or the index of a choice */
    double seconds;  /* INFINITY for UNLIMITED */
} Argument;

typedef struct {
    const char *name;
    OptionType type;
    size_t offset;           /* of its Argument within the group's struct */
    const char *placeholder; /* for the value, in help */
    const char *help;
    char letter;
    uint64_t least, most;
    const char *const *choices; /* ends with NULL */
    /* For an option that says what is asked: a second value is refused, with this advice. Of the
     * others the last value counts, so that a script can override its own defaults. */
    const char *if_repeated;
} Option;

typedef struct {
    const char *title;     /* NULL continues the group before */
    const Option *options; /* ends with an option without a name */
    size_t offset;         /* of the group's struct within the command's */
} OptionGroup;

/* The words that are not options. */
typedef struct {
    char **words;
    uint32_t count;
} Operands;

/* Fills the zeroed struct `arguments` from argv[1] on, and gathers the operands at the front of
 * argv. `groups` ends with a group without options. Free the arguments whatever this returns. */
ktour_status parse_options(const OptionGroup *groups, int argc, char **argv, void *arguments,
                           Operands *operands, bool *wants_help, Error *error);
void free_arguments(const OptionGroup *groups, void *arguments);

static inline Argument *argument_of(const OptionGroup *group, const Option *option, void *arguments)
{
    return (void *)((char *)arguments + group->offset + option->offset);
}

/* Refuses the two together. */
ktour_status refuse_both(const Argument *a, const Argument *b, Error *error);

/* The fewest insertions, deletions, changes and swaps of neighbours that turn a word into another.
 * Used to suggest a name. */
size_t edit_distance(const char *typed, size_t typed_length, const char *name);

static inline uint64_t number_or(const Argument *argument, uint64_t otherwise)
{
    return argument->given ? argument->number : otherwise;
}

/* quantity.c: 90, 0.5, 10m, 2h, 1d; or as squeue prints it: MM:SS, [D-]HH:MM:SS, UNLIMITED. */
bool parse_seconds(const char *text, double *seconds);

/* 4096, 500M, 1.5G, 4GB, 4GiB: all in powers of 1024, as in Slurm. */
bool parse_bytes(const char *text, uint64_t *bytes);

/* The one that is given, or else a fresh one. */
ktour_status read_seed(const Argument *argument, uint64_t *seed, Error *error);

#endif
