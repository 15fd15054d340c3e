/* A tour as a JSON object. Jansson would hold a path at over a hundred bytes a square, so objects
 * go through the same scanner as all else. That reads Python's dictionaries too. */
#include "read/reading.h"

#include <strings.h>

typedef struct {
    Scanner *scanner;
    CellBlock *block;
    uint64_t line;
    uint32_t sides[2]; /* rows and columns, or 0 */
} ObjectParser;

/* Moves past blanks and line ends. */
static ktour_status skip_space(const ObjectParser *parser, Error *error)
{
    while (!*(parser->scanner->at += strspn(parser->scanner->at, " \t")))
        TRY(ktour_continue_bracket(parser->scanner, parser->line, error));
    return KTOUR_OK;
}

/* Keeps as much of the string as fits in `size` bytes, which start as zeros. */
static ktour_status read_string(Scanner *scanner, char *text, size_t size, Error *error)
{
    const char quote = *scanner->at++;
    for (size_t length = 0; *scanner->at != quote; length++) {
        scanner->at += *scanner->at == '\\';
        if (!*scanner->at)
            return BAD_LINE(error, scanner->lines.number, "a string lacks its closing quote");
        if (length + 1 < size)
            text[length] = *scanner->at;
        if (!*++scanner->at && scanner->lines.is_cut)
            TRY(ktour_scan_line(scanner, error));
    }
    scanner->at++;
    return KTOUR_OK;
}

static ktour_status read_leapers(const CellTable *value, Movement *movement, Error *error)
{
    if (value->count == 0 || (value->count != 2 && value->count != 2 * value->rows) ||
        value->squares || numbers_in(value) != value->count)
        return BAD_LINE(error, value->first_line,
                        "\"leaper\" must be two numbers, or a list of such pairs");
    *movement = (Movement){.wrap = movement->wrap};
    for (size_t i = 0; i < value->count; i += 2)
        TRY(ktour_movement_add(movement, value->cells[i].value, value->cells[i + 1].value, error));
    return KTOUR_OK;
}

static ktour_status read_wrap(Scanner *scanner, Wrap *wrap, Error *error)
{
    char name[8] = "";
    TRY(read_string(scanner, name, sizeof name, error));
    for (*wrap = WRAP_NONE; *wrap <= WRAP_BOTH; ++*wrap)
        if (strcasecmp(name, ktour_wrap_names[*wrap]) == 0)
            return KTOUR_OK;
    return BAD_LINE(error, scanner->lines.number, "\"wrap\" must be cols, rows, both or none");
}

/* Leaves a value unread if it says nothing about the tour. */
static ktour_status read_member(ObjectParser *parser, const char *key, Error *error)
{
    Scanner *scanner = parser->scanner;
    CellBlock *block = parser->block;
    CellTable *tour = &block->table, *value = &block->member;
    const char *at = scanner->at;
    const bool is_string = is_among(*at, "\"'");
    const bool is_list =
        *at == '[' || (!scanner->graph && *at == '"' && is_letter(at[1]) && is_digit(at[2]));
    if (is_list && strcasecmp(key, "path") == 0) {
        TRY(ktour_read_value(scanner, tour, error));
        if (tour->pairs && block->options.from != NOTATION_XY)
            block->options.from = tour->columns_first ? NOTATION_XY : NOTATION_COORDS;
    } else if (is_list && tour->count == 0 &&
               ktour_is_one_of(key, strlen(key),
                               "tour moves route steps squares grid board solution ")) {
        return ktour_read_value(scanner, tour, error);
    } else if (is_list && strcasecmp(key, "holes") == 0) {
        return ktour_read_value(scanner, &block->holes, error);
    } else if (ktour_is_one_of(key, strlen(key), "rows cols columns ")) {
        TRY(ktour_read_value(scanner, value, error));
        if (value->count != 1 || value->positives != 1)
            return BAD_LINE(error, value->first_line,
                            "a side of the board must be a positive number");
        parser->sides[small_letter(*key) == 'c'] = value->highest;
    } else if (strcasecmp(key, "leaper") == 0) {
        TRY(ktour_read_value(scanner, value, error));
        return read_leapers(value, &block->options.movement, error);
    } else if (strcasecmp(key, "wrap") == 0 && is_string) {
        return read_wrap(scanner, &block->options.movement.wrap, error);
    } else if (strcasecmp(key, "graph") == 0 && !scanner->graph && *at == '{' &&
               strstr(at, "\"vertices\"")) {
        return BAD_LINE(error, parser->line,
                        "this is a tour of a graph: give its file with --graph");
    } else if (strcasecmp(key, "closed") == 0) {
        block->says_closed = strncasecmp(at + is_string, "true", 4) == 0;
    }
    return KTOUR_OK;
}

/* A string is a key if a colon follows it, and it lies in no inner bracket. */
static ktour_status read_members(ObjectParser *parser, Scanner *scanner, Error *error)
{
    const uint32_t depth = scanner->depth;
    for (bool wants_key = true; !scanner->stopped && scanner->depth >= depth;) {
        TRY(skip_space(parser, error));
        const char c = *scanner->at;
        char key[12] = "";
        if (is_among(c, "\"'")) {
            TRY(read_string(scanner, key, sizeof key, error));
            TRY(skip_space(parser, error));
        }
        if (is_among(c, "\"'") && *scanner->at == ':' && scanner->depth == depth) {
            scanner->at++;
            TRY(skip_space(parser, error));
            TRY(read_member(parser, key, error));
        } else if ((wants_key && c != ',' && c != '}') || (c == ':' && scanner->depth == depth)) {
            return BAD_PLACE(error, scanner->lines.number, column_of(scanner, scanner->at), "%s",
                             "JSON needs a key in quotes here, and a colon after it");
        } else if (!is_among(c, "\"'")) {
            scanner->at++;
            scanner->depth -= is_among(c, "]})");
            TRY(is_among(c, "[{(") ? ktour_enter_bracket(scanner, error) : KTOUR_OK);
        }
        wants_key = c == ',' && scanner->depth == depth;
    }
    return KTOUR_OK;
}

ktour_status ktour_read_object(Scanner *scanner, uint64_t line, CellBlock *block, Error *error)
{
    ObjectParser parser = {scanner, block, .line = line};
    block->is_object = true;
    TRY(read_members(&parser, scanner, error));
    block->table.first_line = line;
    block->table.last_line = scanner->lines.number;
    if (!parser.sides[0] != !parser.sides[1])
        return BAD_LINE(error, line, "\"rows\" and \"cols\" must both be given");
    if (numbers_in(&block->table) == 0)
        return BAD_LINE(
            error, line,
            "the JSON object has no \"path\", \"moves\" or \"grid\" with squares in it");
    block->options.rows = parser.sides[0] ? parser.sides[0] : block->options.rows;
    block->options.cols = parser.sides[1] ? parser.sides[1] : block->options.cols;
    return KTOUR_OK;
}
