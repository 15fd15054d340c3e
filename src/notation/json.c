#include "notation/json.h"

#include <string.h>
#include <strings.h>

#include "notation/characters.h"
#include "notation/rows.h"

/* Moves past blanks, commas and line ends. */
static ktour_status skip_space(Scanner *scanner, uint64_t line, ktour_error *error)
{
    while (!*(scanner->at += strspn(scanner->at, " \t,"))) {
        TRY(ktour_scan_line(scanner, error));
        if (scanner->lines.ended)
            return BAD_LINE(error, line, "a JSON object is never closed; is the file cut short?");
    }
    return KTOUR_OK;
}

/* Keeps as much of the string as fits in `size` bytes, which start as zeros. */
static ktour_status read_string(Scanner *scanner, char *text, size_t size, ktour_error *error)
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

static ktour_status skip_value(Scanner *scanner, uint64_t line, ktour_error *error)
{
    const uint32_t depth = scanner->depth;
    do {
        TRY(skip_space(scanner, line, error));
        const char c = *scanner->at;
        if (is_quote(c)) {
            TRY(read_string(scanner, NULL, 0, error));
        } else if (c == '[' || c == '{') {
            scanner->at++;
            TRY(ktour_enter_bracket(scanner, error));
        } else if (c != ']' && c != '}') {
            scanner->at += strcspn(scanner->at, "\"'[]{},");
        } else if (scanner->depth > depth) {
            scanner->at++;
            scanner->depth--;
        }
    } while (scanner->depth > depth);
    return KTOUR_OK;
}

static ktour_status read_side(Scanner *scanner, CellTable *value, uint32_t *side,
                              ktour_error *error)
{
    TRY(ktour_read_value(scanner, value, error));
    if (value->count != 1 || value->squares || value->positives != 1)
        return BAD_LINE(error, value->first_line, "a side of the board must be a positive number");
    *side = value->cells[0].value;
    return KTOUR_OK;
}

static ktour_status read_leapers(Scanner *scanner, CellTable *value, Movement *movement,
                                 ktour_error *error)
{
    TRY(ktour_read_value(scanner, value, error));
    if (value->count == 0 || (value->count != 2 && value->count != 2 * value->rows) ||
        value->squares || numbers_in(value) != value->count)
        return BAD_LINE(error, value->first_line,
                        "\"leaper\" must be two numbers, or a list of such pairs");
    *movement = (Movement){.wrap = movement->wrap};
    for (size_t i = 0; i < value->count; i += 2)
        TRY(ktour_movement_add(movement, value->cells[i].value, value->cells[i + 1].value, error));
    return KTOUR_OK;
}

static ktour_status read_wrap(Scanner *scanner, TourObject *object, ktour_error *error)
{
    char name[8] = "";
    Wrap *wrap = &object->movement.wrap;
    TRY(read_string(scanner, name, sizeof name, error));
    object->has_wrap = true;
    for (*wrap = WRAP_NONE; *wrap <= WRAP_BOTH; ++*wrap)
        if (strcasecmp(name, ktour_wrap_names[*wrap]) == 0)
            return KTOUR_OK;
    return BAD_LINE(error, scanner->lines.number, "\"wrap\" must be cols, rows, both or none");
}

static ktour_status read_member(Scanner *scanner, const char *key, uint64_t line,
                                TourObject *object, CellTable *tour, ktour_error *error)
{
    const char *at = scanner->at;
    const bool is_list = *at == '[' || (*at == '"' && is_letter(at[1]) && is_digit(at[2]));
    const bool is_path = is_list && strcasecmp(key, "path") == 0;
    const bool is_tour =
        is_list && tour->count == 0 &&
        ktour_is_one_of(key, strlen(key), "tour moves route steps squares grid board solution ");
    object->is_path |= is_path;
    if (is_path || is_tour)
        return ktour_read_value(scanner, tour, error);
    if (is_list && strcasecmp(key, "holes") == 0)
        return ktour_read_value(scanner, &object->holes, error);
    if (ktour_is_one_of(key, strlen(key), "rows cols columns "))
        return read_side(scanner, &object->number,
                         (*key | 0x20) == 'r' ? &object->rows : &object->cols, error);
    if (strcasecmp(key, "leaper") == 0)
        return read_leapers(scanner, &object->number, &object->movement, error);
    if (strcasecmp(key, "wrap") == 0 && is_quote(*at))
        return read_wrap(scanner, object, error);
    if (strcasecmp(key, "graph") == 0 && *at == '{' && strstr(at, "\"vertices\""))
        return BAD_LINE(error, line, "this is a tour of a graph: give its file with --graph");
    if (strcasecmp(key, "closed") == 0)
        object->closed = strncasecmp(at + is_quote(*at), "true", 4) == 0;
    return skip_value(scanner, line, error);
}

ktour_status ktour_read_object(Scanner *scanner, uint64_t line, TourObject *object, CellTable *tour,
                               ktour_error *error)
{
    *object = (TourObject){.holes = object->holes, .number = object->number};
    ktour_clear_cells(&object->holes);
    while (!scanner->stopped) {
        TRY(skip_space(scanner, line, error));
        const char *const start = scanner->at;
        if (*start == '}') {
            scanner->at++;
            break;
        }
        if (!is_quote(*start)) {
            scanner->at += 1 + strcspn(start + 1, " :,");
            return ktour_refuse_text(scanner, start, "stands where JSON needs a key", error);
        }
        char key[12] = "";
        TRY(read_string(scanner, key, sizeof key, error));
        scanner->at += strspn(scanner->at, " \t");
        if (*scanner->at != ':')
            return BAD_LINE(error, scanner->lines.number, "the key \"%s\" lacks its colon", key);
        scanner->at++;
        TRY(skip_space(scanner, line, error));
        TRY(read_member(scanner, key, line, object, tour, error));
    }
    scanner->depth -= scanner->depth > 0;
    tour->first_line = line;
    tour->last_line = scanner->lines.number;
    if (!object->rows != !object->cols)
        return BAD_LINE(error, line, "\"rows\" and \"cols\" must both be given");
    if (numbers_in(tour) == 0)
        return BAD_LINE(
            error, line,
            "the JSON object has no \"path\", \"moves\" or \"grid\" with squares in it");
    return KTOUR_OK;
}
