#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

#include "text/words.h"

enum {
    MAX_OPTIONS = 64,
    MAX_NAME = 32,
    OPERAND = 1,     /* getopt's code for a word that is no option */
    FIRST_CODE = 256 /* ours for the long options, past every letter */
};

/* A command's options as one list, and as getopt_long wants them. */
typedef struct {
    size_t count;
    const Option *options[MAX_OPTIONS];
    Argument *arguments[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 2];
    char shorts[2 * MAX_OPTIONS + 4];
} Table;

static void build_table(Table *table, const OptionGroup *groups, void *arguments)
{
    *table = (Table){.shorts = "-:h"};
    char *shorts = table->shorts + strlen(table->shorts);
    for (const OptionGroup *group = groups; group->options; group++) {
        for (const Option *option = group->options; option->name; option++) {
            const size_t i = table->count++;
            const bool has_value = option->type != OPTION_FLAG;
            table->options[i] = option;
            table->arguments[i] = argument_of(group, option, arguments);
            table->arguments[i]->name = option->name;
            table->longs[i] = (struct option){option->name, has_value, NULL, FIRST_CODE + (int)i};
            if (option->letter)
                *shorts++ = option->letter;
            if (option->letter && has_value)
                *shorts++ = ':';
        }
    }
    table->longs[table->count] = (struct option){"help", no_argument, NULL, 'h'};
}

size_t edit_distance(const char *typed, size_t typed_length, const char *name)
{
    const size_t name_length = strlen(name);
    if (typed_length >= MAX_NAME || name_length >= MAX_NAME)
        return MAX_NAME;
    size_t cost[MAX_NAME][MAX_NAME];
    for (size_t i = 0; i <= typed_length; i++) {
        for (size_t j = 0; j <= name_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = cost[i - 1][j - 1] + (typed[i - 1] != name[j - 1]);
                best = cost[i - 1][j] + 1 < best ? cost[i - 1][j] + 1 : best;
                best = cost[i][j - 1] + 1 < best ? cost[i][j - 1] + 1 : best;
            }
            if (i > 1 && j > 1 && typed[i - 1] == name[j - 2] && typed[i - 2] == name[j - 1])
                best = cost[i - 2][j - 2] + 1 < best ? cost[i - 2][j - 2] + 1 : best;
            cost[i][j] = best;
        }
    }
    return cost[typed_length][name_length];
}

static ktour_status unknown_option(const Table *table, const char *word, Error *error)
{
    const char *typed = word + strspn(word, "-");
    const size_t length = strcspn(typed, "=");
    Text nearest = {""};
    size_t least = length > 4 ? 3 : 2;
    for (const struct option *known = table->longs; known->name; known++) {
        const bool is_start = length >= 3 && strncmp(known->name, typed, length) == 0;
        const size_t distance = edit_distance(typed, length, known->name);
        if (distance == 0 && word[1] == '-')
            return FAIL(error, KTOUR_BAD_INPUT, "--%s takes no value", known->name);
        if (distance < least || (is_start && least > 1)) {
            least = is_start ? 1 : distance;
            nearest = ktour_text("%s", known->name);
        }
    }
    /* The word may be nearer to a choice, as --warnsdorff is to one of --rule. */
    for (size_t i = 0; i < table->count; i++) {
        for (const char *const *known = table->options[i]->choices; known && *known; known++) {
            const size_t distance = edit_distance(typed, length, *known);
            if (distance < least) {
                least = distance;
                nearest = ktour_text("%s %s", table->options[i]->name, *known);
            }
        }
    }
    if (nearest.text[0])
        return FAIL(error, KTOUR_BAD_INPUT, "unknown option '%.40s'; did you mean --%s?", word,
                    nearest.text);
    return FAIL(error, KTOUR_BAD_INPUT, "unknown option '%.40s'; --help lists them", word);
}

static ktour_status read_number(const Option *option, const char *text, uint64_t *number,
                                Error *error)
{
    const char *at = text;
    if (ktour_scan_number(&at, number) && !*at && *number >= option->least &&
        *number <= option->most)
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT,
                "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%.40s'",
                option->name, option->least, option->most, text);
}

static ktour_status read_choice(const Option *option, const char *text, uint64_t *index,
                                Error *error)
{
    Text list = {""};
    for (*index = 0; option->choices[*index]; ++*index) {
        const char *choice = option->choices[*index];
        if (strcasecmp(text, choice) == 0)
            return KTOUR_OK;
        const char *joint = *index == 0 ? "" : option->choices[*index + 1] ? ", " : " or ";
        ktour_append(&list, "%s%s", joint, choice);
    }
    return FAIL(error, KTOUR_BAD_INPUT, "--%s takes %s, not '%.40s'", option->name, list.text,
                text);
}

static ktour_status read_value(const Option *option, const char *text, Argument *argument,
                               Error *error)
{
    if (option->type == OPTION_NUMBER)
        return read_number(option, text, &argument->number, error);
    if (option->type == OPTION_CHOICE)
        return read_choice(option, text, &argument->number, error);
    if (option->type == OPTION_SECONDS && !parse_seconds(text, &argument->seconds))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--%s takes a time such as 90, 0.5, 10m, 2h, 1:30:00 or UNLIMITED, not '%.40s'",
                    option->name, text);
    if (option->type == OPTION_BYTES && !parse_bytes(text, &argument->number))
        return FAIL(error, KTOUR_BAD_INPUT, "--%s takes a size such as 500M or 4G, not '%.40s'",
                    option->name, text);
    if (option->type == OPTION_PATH && !*text)
        return FAIL(error, KTOUR_BAD_INPUT, "--%s needs a file name, not an empty word",
                    option->name);
    return KTOUR_OK;
}

static ktour_status store(const Option *option, const char *text, Argument *argument, Error *error)
{
    argument->given = true;
    if (option->type == OPTION_FLAG)
        return KTOUR_OK;
    TRY(read_value(option, text, argument, error));
    if (option->if_repeated && argument->text && strcmp(argument->text, text) != 0)
        return FAIL(error, KTOUR_BAD_INPUT, "--%s is given twice, as '%.40s' and '%.40s'; %s",
                    option->name, argument->text, text, option->if_repeated);
    const bool joins = option->type == OPTION_LIST && argument->text;
    char *joined;
    if (asprintf(&joined, "%s%s%s", joins ? argument->text : "", joins ? "\n" : "", text) < 0)
        return OUT_OF_MEMORY(error);
    free(argument->text);
    argument->text = joined;
    return KTOUR_OK;
}

/* getopt_long accepts abbreviations. We do not: each new option would break some script's. */
static bool is_abbreviated(const char *word, const char *name)
{
    return word[1] == '-' && strcspn(word + 2, "=") != strlen(name);
}

static size_t index_of(const Table *table, int code)
{
    size_t i = 0;
    while (i < table->count && table->longs[i].val != code && table->options[i]->letter != code)
        i++;
    return i;
}

ktour_status parse_options(const OptionGroup *groups, int argc, char **argv, void *arguments,
                           Operands *operands, bool *wants_help, Error *error)
{
    Table table;
    build_table(&table, groups, arguments);
    *operands = (Operands){.words = argv};
    opterr = 0;
    optind = 0;
    for (;;) {
        const char *word = argv[optind ? optind : 1];
        const int code = getopt_long(argc, argv, table.shorts, table.longs, NULL);
        if (code == -1)
            break;
        const size_t i = index_of(&table, code);
        if (code == OPERAND)
            argv[operands->count++] = optarg;
        else if (code == 'h' && (word[1] == '-' || !word[2]))
            *wants_help = true;
        else if (code == ':')
            return FAIL(error, KTOUR_BAD_INPUT, "%.40s needs a value", word);
        else if (i == table.count || is_abbreviated(word, table.options[i]->name))
            return unknown_option(&table, word, error);
        else
            TRY(store(table.options[i], optarg, table.arguments[i], error));
    }
    while (optind < argc)
        argv[operands->count++] = argv[optind++];
    return KTOUR_OK;
}

void free_arguments(const OptionGroup *groups, void *arguments)
{
    for (const OptionGroup *group = groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            free(argument_of(group, option, arguments)->text);
}

ktour_status refuse_both(const Argument *a, const Argument *b, Error *error)
{
    if (a->given && b->given)
        return FAIL(error, KTOUR_BAD_INPUT, "--%s and --%s cannot be used together", a->name,
                    b->name);
    return KTOUR_OK;
}

ktour_status read_seed(const Argument *argument, uint64_t *seed, Error *error)
{
    *seed = argument->number;
    if (!argument->given && getentropy(seed, sizeof *seed) != 0)
        return FAIL(error, KTOUR_FAILURE, "the system gives no random seed; give --seed");
    return KTOUR_OK;
}
