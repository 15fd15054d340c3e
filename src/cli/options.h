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
    OPTION_LIST,   /* text that may be given again: the pieces are joined with blanks */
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
    char *replaced;  /* the text before the last, if the option was repeated */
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
                           Operands *operands, bool *wants_help, ktour_error *error);
void free_arguments(const OptionGroup *groups, void *arguments);

/* Refuses the two together. */
ktour_status refuse_both(const Argument *a, const Argument *b, ktour_error *error);

/* The fewest insertions, deletions, changes and swaps of neighbours that turn a word into another.
 * Used to suggest a name. */
size_t edit_distance(const char *typed, size_t typed_length, const char *name);

static inline uint64_t number_or(const Argument *argument, uint64_t otherwise)
{
    return argument->given ? argument->number : otherwise;
}

#endif
