/* The words and signs of a line in a tour of a graph. A graph is a board of one row, and its
 * vertices come out as squares, so that lines, titles and blocks are told as for any board. */
#include "read/tokens.h"

#include <jansson.h>

#include "text/vertex_names.h"

#define ENDS_OF_WORDS " \t,;|()[]{}\"':#>"

static Token vertex_token(Scanner *scanner, const char *end, uint32_t file, uint32_t vertex)
{
    scanner->at = end;
    return (Token){TOKEN_SQUARE, .value = vertex + 1, .file = file};
}

/* A stop, colon or dash between digits is part of a number, a time or a date. */
static bool can_end_name(const char *at)
{
    return strchr(ENDS_OF_WORDS "-", *at) || strncmp(at, "→", strlen("→")) == 0 ||
           (*at == '.' && strchr(" \t", at[1]));
}

/* Within brackets, quotes are those of JSON; else, of a spreadsheet. Returns the end, or NULL. */
static const char *find_quoted(const Scanner *scanner, const char *start, Square *vertex)
{
    json_error_t place;
    json_t *string = scanner->depth == 0
                         ? NULL
                         : json_loadb(start, strnlen(start, 8 * MAX_NAME_BYTES),
                                      JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &place);
    const bool is_found =
        string && ktour_find_vertex(scanner->graph, json_string_value(string), vertex);
    json_decref(string);
    return is_found ? start + place.position : NULL;
}

/* A name as a graph file has it; or else the longest that ends at a sign, as in 0--1 or [a]. */
static const char *find_name(const Scanner *scanner, const char *start, Square *vertex)
{
    const char *end = *start == '"' ? find_quoted(scanner, start, vertex) : NULL;
    ScannedName name;
    if (end)
        return end;
    end = start;
    if (ktour_scan_name(&end, false, &name, NULL) == KTOUR_OK &&
        ktour_find_vertex(scanner->graph, name.text, vertex))
        return end;
    for (size_t length = strnlen(start, MAX_NAME_BYTES); length > 0; length--) {
        if (!can_end_name(start + length))
            continue;
        memcpy(name.text, start, length);
        name.text[length] = '\0';
        if (ktour_look_up_vertex(scanner->graph->graph, name.text, vertex))
            return start + length;
    }
    return NULL;
}

/* Where vertices go by numbers, any other number is one that the graph lacks; else it counts steps.
 */
static Token scan_other_number(Scanner *scanner, const char *start, const char *end)
{
    const unsigned long number = strtoul(start, NULL, 10);
    const uint32_t value = number < MAX_READ_AREA ? (uint32_t)number : MAX_READ_AREA - 1;
    const SquareName first = ktour_square_name(scanner->graph, 0);
    if (!first.text[strspn(first.text, DIGITS)])
        return vertex_token(scanner, end, NO_VERTEX_FILE, value);
    scanner->at = end + (*end == ':');
    return (Token){*end == ':' ? TOKEN_COLON : TOKEN_NUMBER, .value = value};
}

static Token scan_word(Scanner *scanner, const char *start)
{
    const char *end = start + 1;
    while (!can_end_name(end) || (is_among(*end, ":-") && is_digit(end[-1]) && is_digit(end[1])))
        end++;
    const size_t length = (size_t)(end - start);
    scanner->at = end;
    scanner->has_cycles |= ktour_is_one_of(start, length, "TOUR_SECTION ");
    if (ktour_is_one_of(start, length, "to then and "))
        return (Token){.gap = GAP_LINK};
    return (Token){.kind = TOKEN_WORD};
}

Token ktour_next_vertex_token(Scanner *scanner, const char *start)
{
    const char *const digits_end = start + strspn(start, DIGITS);
    const bool is_apart = start == scanner->lines.text || is_among(start[-1], " \t,;");
    Square vertex;
    if (digits_end > start && scanner->depth == 0 && is_among(*digits_end, ".)") &&
        is_among(digits_end[1], " \t") && digits_end[1 + strspn(digits_end + 1, " \t")] &&
        find_name(scanner, start, &vertex) != digits_end + 1) {
        scanner->at = digits_end + 1;
        return (Token){TOKEN_ORDINAL, GAP_LINK, .value = (uint32_t)strtoul(start, NULL, 10)};
    }
    const char *const end = is_among(*start, "\t,;#") ? NULL : find_name(scanner, start, &vertex);
    if (end)
        return vertex_token(scanner, end, VERTEX_FILE, vertex);
    if (digits_end > start && can_end_name(digits_end))
        return scan_other_number(scanner, start, digits_end);
    if (*start == '-' && is_apart && start[1] == '1' && can_end_name(start + 2)) {
        scanner->at = start + 2; /* TSPLIB ends a tour so */
        return (Token){TOKEN_END, .gap = GAP_LINE};
    }
    if (strncmp(start, "→", strlen("→")) == 0) {
        scanner->at = start + strlen("→");
        return (Token){.gap = GAP_LINK};
    }
    if (!is_among(*start, ENDS_OF_WORDS "-=.*/&") ||
        (*start == '-' && is_apart && is_digit(start[1])))
        return scan_word(scanner, start);
    scanner->at = start + 1;
    if (*start == '#')
        return (Token){.kind = TOKEN_COMMENT};
    return ktour_sign_token(start[*start == '=' && start[1] == '>']);
}
