#include "notation/json.h"

#include <string.h>
#include <strings.h>

#include "notation/characters.h"
#include "notation/meaning.h"
#include "notation/record.h"

typedef struct {
    Scanner *scanner;
    Table *path, *value;
    Table holes;
    ReadOptions options; /* with the object's own size and leaper */
    bool closed;
    uint64_t line; /* where it starts */
} Object;

/* Moves past blanks, commas and line ends. */
static ktour_status skip_space(const Object *object, ktour_error *error)
{
    Scanner *scanner = object->scanner;
    for (scanner->at += strspn(scanner->at, " \t,"); !*scanner->at;
         scanner->at += strspn(scanner->at, " \t,")) {
        TRY(ktour_scan_line(scanner, error));
        if (scanner->lines.ended)
            return BAD_LINE(error, object->line, "%s",
                            "a JSON object is never closed; is the file cut short?");
    }
    return KTOUR_OK;
}

static ktour_status skip_string(Scanner *scanner, ktour_error *error)
{
    const char *const quote = scanner->at++;
    for (; *scanner->at != *quote; scanner->at++) {
        scanner->at += *scanner->at == '\\';
        if (!*scanner->at)
            return ktour_refuse_text(scanner, quote, "lacks its closing quote", error);
    }
    scanner->at++;
    return KTOUR_OK;
}

static ktour_status skip_value(const Object *object, ktour_error *error)
{
    Scanner *scanner = object->scanner;
    const uint32_t depth = scanner->depth;
    do {
        TRY(skip_space(object, error));
        const char c = *scanner->at;
        if (is_quote(c)) {
            TRY(skip_string(scanner, error));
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

/* Reads `count` numbers of at least `least`. */
static ktour_status read_numbers(const Object *object, size_t count, uint32_t least,
                                 uint32_t *numbers, const char *need, ktour_error *error)
{
    const Table *value = object->value;
    TRY(ktour_read_value(object->scanner, object->value, error));
    for (size_t i = 0; i < count; i++) {
        if (value->count != count || value->squares || !is_number(value->cells[i].value) ||
            value->cells[i].value < least)
            return BAD_LINE(error, value->first_line, "%s", need);
        numbers[i] = value->cells[i].value;
    }
    return KTOUR_OK;
}

static ktour_status read_side(const Object *object, uint32_t *side, ktour_error *error)
{
    return read_numbers(object, 1, 1, side, "a side of the board must be a positive number", error);
}

static ktour_status read_leaper(Object *object, ktour_error *error)
{
    uint32_t steps[2];
    TRY(read_numbers(object, 2, 0, steps, "\"leaper\" must be two numbers", error));
    const bool swapped = steps[0] > steps[1];
    object->options.leaper = (Leaper){steps[swapped], steps[!swapped]};
    return KTOUR_OK;
}

static ktour_status read_member(Object *object, const char *key, ktour_error *error)
{
    Scanner *scanner = object->scanner;
    const char *at = scanner->at;
    const bool is_list = *at == '[' || (*at == '"' && is_letter(at[1]) && is_digit(at[2]));
    if (strcasecmp(key, "rows") == 0)
        return read_side(object, &object->options.rows, error);
    if (strcasecmp(key, "cols") == 0 || strcasecmp(key, "columns") == 0)
        return read_side(object, &object->options.cols, error);
    if (strcasecmp(key, "leaper") == 0)
        return read_leaper(object, error);
    if (strcasecmp(key, "holes") == 0 && is_list)
        return ktour_read_value(scanner, &object->holes, error);
    if (strcasecmp(key, "closed") == 0)
        object->closed = strncasecmp(at + is_quote(*at), "true", 4) == 0;
    static const char *const names[] = {"path",    "tour", "moves", "route",   "steps",
                                        "squares", "grid", "board", "solution"};
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        if (is_list && strcasecmp(key, names[i]) == 0 && (i == 0 || object->path->count == 0)) {
            TRY(ktour_read_value(scanner, object->path, error));
            if (i == 0 && object->path->pairs && object->options.from != NOTATION_XY)
                object->options.from = object->path->columns_first ? NOTATION_XY : NOTATION_COORDS;
            return KTOUR_OK;
        }
    }
    return skip_value(object, error);
}

static ktour_status read_members(Object *object, ktour_error *error)
{
    Scanner *scanner = object->scanner;
    for (;;) {
        TRY(skip_space(object, error));
        const char *const start = scanner->at;
        if (*start == '}')
            break;
        if (!is_quote(*start)) {
            scanner->at += 1 + strcspn(start + 1, " :,");
            return ktour_refuse_text(scanner, start, "stands where JSON needs a key", error);
        }
        TRY(skip_string(scanner, error));
        char key[12] = "";
        if ((size_t)(scanner->at - start) < sizeof key)
            memcpy(key, start + 1, (size_t)(scanner->at - start) - 2);
        scanner->at += strspn(scanner->at, " \t");
        if (*scanner->at != ':')
            return ktour_refuse_text(scanner, start, "lacks its colon", error);
        scanner->at++;
        TRY(skip_space(object, error));
        TRY(read_member(object, key, error));
    }
    scanner->at++;
    scanner->depth -= scanner->depth > 0;
    return KTOUR_OK;
}

static ktour_status remove_holes(const Table *holes, Reading *reading, ktour_error *error)
{
    Board *board = &reading->board;
    if (holes->count > 0 && !holes->squares && (!holes->pairs || holes->count != 2 * holes->rows))
        return BAD_LINE(error, holes->first_line, "%s", "\"holes\" must be a list of squares");
    const uint32_t first = reading->notation == NOTATION_COORDS ? reading->first : 0;
    for (size_t i = 0; i + 1 < holes->count; i += 2) {
        const uint32_t a = holes->cells[i].value, b = holes->cells[i + 1].value;
        const uint32_t row = holes->squares ? board->rows - b : a - first;
        const uint32_t col = holes->squares ? a - 1 : b - first;
        if (row >= board->rows || col >= board->cols)
            return BAD_LINE(error, holes->first_line, "hole %zu is off the board", i / 2 + 1);
        TRY(ktour_board_remove(board, square_at(board, row, col), error));
    }
    return KTOUR_OK;
}

static ktour_status read_object(Object *object, const ReadOptions *options, Reading *reading,
                                ktour_error *error)
{
    object->options.rows = object->options.cols = 0;
    TRY(read_members(object, error));
    if (!object->options.rows != !object->options.cols)
        return BAD_LINE(error, object->line, "%s", "\"rows\" and \"cols\" must both be given");
    if (!object->options.rows) {
        object->options.rows = options->rows;
        object->options.cols = options->cols;
    }
    if (object->path->positives + object->path->zeros == 0)
        return BAD_LINE(
            error, object->line, "%s",
            "the JSON object has no \"path\", \"moves\" or \"grid\" with squares in it");
    TRY(ktour_interpret(object->path, &object->options, FILES_UNLABELLED, reading, error));
    TRY(remove_holes(&object->holes, reading, error));
    if (reading->notation == NOTATION_COORDS)
        reading->notation = NOTATION_JSON;
    reading->says_closed = object->closed;
    reading->first_line = object->line;
    reading->last_line = object->scanner->lines.number;
    return KTOUR_OK;
}

ktour_status ktour_read_object(Scanner *scanner, const ReadOptions *options, Table *path,
                               Table *value, Reading *reading, ktour_error *error)
{
    Object object = {scanner, path, value, .options = *options, .line = value->first_line};
    ktour_table_clear(path);
    const ktour_status status = read_object(&object, options, reading, error);
    ktour_table_free(&object.holes);
    return status;
}
