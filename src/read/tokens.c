#include "read/tokens.h"

#include <stdlib.h>

#include "text/vertex_names.h"

enum {
    MAX_DEPTH = 32,
    MAX_FILE_LETTERS = 6
};

ktour_status ktour_scan_line(Scanner *scanner, Error *error)
{
    TRY((scanner->graph ? ktour_next_line_of_names : ktour_next_line)(&scanner->lines, error));
    char *out = scanner->lines.text;
    scanner->at = out;
    if (scanner->lines.plain || scanner->graph)
        return KTOUR_OK;
    TRY(ktour_check_signs(&scanner->lines, error));
    for (Glyph glyph = {.end = out}; ktour_next_glyph(&glyph);) {
        const bool is_named = glyph.code >= 0x80 && ktour_has_character(scanner->holes, glyph.code);
        *out++ = (char)(is_named ? NAMED_HOLE : glyph.plain);
    }
    *out = '\0';
    return KTOUR_OK;
}

ktour_status ktour_continue_bracket(Scanner *scanner, uint64_t line, Error *error)
{
    scanner->lines.idle = 0;
    TRY(ktour_scan_line(scanner, error));
    if (scanner->lines.ended)
        return BAD_LINE(error, line, "a bracket is never closed; is the file cut short?");
    return KTOUR_OK;
}

ktour_status ktour_enter_bracket(Scanner *scanner, Error *error)
{
    if (++scanner->depth <= MAX_DEPTH)
        return KTOUR_OK;
    return BAD_PLACE(error, scanner->lines.number, column_of(scanner, scanner->at - 1),
                     "brackets are nested too deeply: the limit is %d", MAX_DEPTH);
}

static bool is_wordy(char c)
{
    return is_letter(c) || is_digit(c) || c == FOREIGN;
}

static const char *past_blanks(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static uint32_t with_digit(uint32_t number, uint32_t base, int digit)
{
    const uint64_t longer = (uint64_t)number * base + (uint64_t)digit;
    return longer > MAX_READ_AREA ? CELL_TOO_LARGE : (uint32_t)longer;
}

static uint32_t scan_digits(Scanner *scanner, const char *at)
{
    uint32_t number = 0;
    for (; is_digit(*at); at++)
        number = with_digit(number, 10, *at - '0');
    scanner->at = at;
    return number;
}

static Token finish_word(Scanner *scanner)
{
    const char *at = scanner->at;
    while (is_wordy(*at) || *at == '_' || (is_among(*at, ".:/-") && is_digit(at[1])))
        at++;
    scanner->at = at;
    return (Token){.kind = TOKEN_WORD};
}

/* 14.0 and 1.40e+01 are whole numbers as numerical programs save them. Other fractions, dates and
 * times of day are words. */
static Token scan_number(Scanner *scanner, const char *start)
{
    uint32_t value = scan_digits(scanner, start);
    const char *at = scanner->at;
    if (*at == ' ' || *at == ',')
        return (Token){TOKEN_NUMBER, .value = value};
    if (*at == '.' ? is_digit(at[1]) : small_letter(*at) == 'e' && at[1] == '+') {
        char *end;
        const double number = strtod(start, &end);
        value = number > MAX_READ_AREA ? CELL_TOO_LARGE : (uint32_t)number;
        at = scanner->at = end;
        if (value < number && value != CELL_TOO_LARGE)
            return finish_word(scanner);
    }
    const bool is_date = *at && is_digit(at[1]) && is_digit(at[2]) &&
                         (*at == '-' ? at - start == 4 && at[3] == '-' : is_among(*at, ":/"));
    if (is_wordy(*at) || is_date)
        return finish_word(scanner);
    if (scanner->depth > 0 || !is_among(*at, ".):"))
        return (Token){TOKEN_NUMBER, .value = value};
    scanner->at++;
    if (*at == '.' && !*past_blanks(at + 1))
        return (Token){TOKEN_NUMBER, .value = value};
    return *at == ':' ? (Token){TOKEN_COLON, .value = value}
                      : (Token){TOKEN_ORDINAL, GAP_LINK, .value = value};
}

/* `sign` is as the user would name it, `usual` its meaning if the user does not. */
static Token mark(const Scanner *scanner, const char *sign, uint32_t usual)
{
    const bool is_named = scanner->holes && strcasestr(scanner->holes, sign);
    return (Token){TOKEN_MARK, .value = is_named ? CELL_HOLE : usual};
}

/* A lone letter could be a hole or a label, so it needs a sign after it. */
const char *ktour_named_number(const char *text)
{
    const size_t length = count_letters(text);
    const char *at = past_blanks(text + length + is_among(text[length], "\"'"));
    const bool has_sign = is_among(*at, ":=");
    at = past_blanks(at + has_sign);
    const char *names = has_sign ? "row col column x y r c i j step move " : "row col column ";
    return is_digit(*at) && ktour_is_one_of(text, length, names) ? at : NULL;
}

/* Letters alone: "step 12", "move #12:", "row 12:", a number's name, a mark, a link or a word. */
static Token classify_word(Scanner *scanner, const char *word)
{
    const size_t length = (size_t)(scanner->at - word);
    const char *number = past_blanks(scanner->at), *const named = ktour_named_number(word);
    number += *number == '#';
    const size_t digits = strspn(number, DIGITS);
    const bool is_step = ktour_is_one_of(word, length, "step move ");
    if (digits && (is_step || (ktour_is_one_of(word, length, "row ") && number[digits] == ':'))) {
        const uint32_t value = scan_digits(scanner, number);
        scanner->at += *scanner->at == ':';
        return is_step ? (Token){TOKEN_STEP, GAP_BRACKET, .value = value}
                       : (Token){TOKEN_ORDINAL, GAP_LINK, .value = value};
    }
    if (named) {
        scanner->at = named;
        return (Token){.kind = TOKEN_NAME};
    }
    if (strspn(word, "xX") == length)
        return mark(scanner, "x", CELL_CROSS);
    if (length == 1 && ktour_has_character(scanner->holes, (uint8_t)*word))
        return (Token){TOKEN_MARK, .value = CELL_HOLE};
    if (ktour_is_one_of(word, length, "null none nil nan "))
        return mark(scanner, "null", CELL_NULL);
    const bool is_call = scanner->depth > 0 && *scanner->at == '('; /* [Point(0, 0), ... */
    const bool is_link = is_call || ktour_is_one_of(word, length, "to then and ");
    return (Token){is_link ? TOKEN_GAP : TOKEN_WORD, .gap = is_link ? GAP_LINK : GAP_BLANK};
}

/* A capital before a small letter names the piece: N or Kt, and S, C or P in other languages. */
static Token scan_letters(Scanner *scanner, const char *start)
{
    const char *letters = start;
    if (*start < 'a' && start[1] >= 'a' && is_among(*start, "NKSCP")) {
        letters += strncmp(start, "Kt", 2) == 0 && is_letter(start[2]) ? 2 : 1;
        letters += letters[0] == 'x' && is_letter(letters[1]);
    }
    uint32_t file = 0;
    for (scanner->at = letters; is_letter(*scanner->at); scanner->at++)
        file = with_digit(file, 26, small_letter(*scanner->at) - 'a' + 1);
    if (is_digit(*scanner->at) && scanner->at - letters <= MAX_FILE_LETTERS)
        return (Token){TOKEN_SQUARE, .value = scan_digits(scanner, scanner->at), .file = file};
    if (is_wordy(*scanner->at) || *scanner->at == '_')
        return finish_word(scanner);
    return classify_word(scanner, start);
}

/* A dash is a minus, part of an arrow, a link between squares, or a hole. */
static Token scan_dash(Scanner *scanner, const char *start, char previous)
{
    scanner->at = start + strspn(start, "-");
    if (is_wordy(previous) || is_among(previous, ")]") || *scanner->at == '>')
        return (Token){.gap = GAP_LINK};
    if (!is_digit(*scanner->at))
        return mark(scanner, "-", CELL_DASH);
    const uint32_t cell = CELL_NEGATIVE + scan_digits(scanner, scanner->at);
    scanner->at += strspn(scanner->at, DIGITS ".e+");
    if (*scanner->at != '-' || !strchr(" |,", scanner->at[1]))
        return mark(scanner, "-1", cell <= CELL_MOST_NEGATIVE ? cell : CELL_UNVISITED);
    scanner->at++;
    return (Token){.kind = TOKEN_WORD}; /* -1- is no number */
}

/* A run of one sign is a cell if it stands alone, and mere emphasis if it touches a word. A # may
 * also start a number (#12), a comment, or a spreadsheet's error (#DIV/0!). */
static Token scan_sign(Scanner *scanner, const char *start, char previous)
{
    const char sign[] = {*start, '\0'}, *const at = scanner->at = start + strspn(start, sign);
    const char next = *past_blanks(at);
    if (*sign == '#' && is_digit(*at))
        return (Token){TOKEN_ORDINAL, GAP_LINK, .value = scan_digits(scanner, at)};
    if (*sign == '#' && !is_wordy(previous)) {
        if (is_wordy(next) && !is_among(next, DIGITS "xX") && (*at == ' ' || *at > 'Z'))
            return (Token){.kind = TOKEN_COMMENT};
        const size_t capitals = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
        if (capitals >= 3 && is_among(at[capitals], "!?")) {
            scanner->at += capitals + 1;
            return (Token){.kind = TOKEN_WORD};
        }
    }
    if (is_wordy(previous) || is_wordy(*at))
        return (Token){.kind = TOKEN_GAP};
    if (*sign == NAMED_HOLE || (*sign == '#' && !scanner->names_all_holes))
        return (Token){TOKEN_MARK, .value = CELL_HOLE};
    return mark(scanner, sign,
                *sign == '.'   ? CELL_UNVISITED
                : *sign == '_' ? CELL_UNDERSCORE
                : *sign == '?' ? CELL_QUERY
                               : CELL_CROSS);
}

Token ktour_sign_token(char sign)
{
    static const Token signs[FOREIGN] = {
        [','] = {TOKEN_DELIMITER, GAP_COMMA}, [';'] = {TOKEN_DELIMITER, GAP_SEMICOLON},
        ['|'] = {TOKEN_DELIMITER, GAP_BLANK}, ['\t'] = {TOKEN_DELIMITER, GAP_BLANK},
        ['&'] = {TOKEN_DELIMITER, GAP_BLANK}, ['>'] = {TOKEN_GAP, GAP_LINK},
        ['/'] = {TOKEN_GAP, GAP_SEMICOLON},   ['\\'] = {TOKEN_GAP, GAP_SEMICOLON},
        [':'] = {TOKEN_COLON, GAP_BLANK},     ['='] = {TOKEN_COLON, GAP_BLANK},
        ['('] = {TOKEN_OPEN, GAP_BLANK},      [')'] = {TOKEN_CLOSE, GAP_BRACKET},
        ['['] = {TOKEN_OPEN, GAP_BLANK},      [']'] = {TOKEN_CLOSE, GAP_BRACKET},
        ['{'] = {TOKEN_OPEN, GAP_BLANK},      ['}'] = {TOKEN_CLOSE, GAP_BRACKET},
    };
    return signs[(uint8_t)sign];
}

static Token scan_punctuation(Scanner *scanner, const char *start)
{
    const char c = *start, previous = (char)(start > scanner->lines.text ? start[-1] : ' ');
    const char *const next = scanner->at = start + 1;
    if (c == FOREIGN)
        return finish_word(scanner);
    if (c == '-')
        return scan_dash(scanner, start, previous);
    if (is_among(c, "#*@._?") || c == NAMED_HOLE)
        return scan_sign(scanner, start, previous);
    if (c == '/' && *next == '/')
        return (Token){.kind = TOKEN_COMMENT};
    if (c == '[' && scanner->depth == 0 && is_digit(*next)) { /* R heads each row with [12,] */
        const uint32_t row = scan_digits(scanner, next);
        scanner->at = strncmp(scanner->at, ",]", 2) == 0 ? scanner->at + 2 : next;
        if (scanner->at > next)
            return (Token){TOKEN_ORDINAL, GAP_LINK, .value = row};
    }
    scanner->at += c == '\\' ? count_letters(next) : 0; /* a command of TeX */
    return ktour_sign_token((char)(c == '=' && *next == '>' ? '>' : c));
}

Token ktour_next_token(Scanner *scanner)
{
    const char *const start = scanner->at = past_blanks(scanner->at);
    Token token = !*start ? (Token){TOKEN_END, .gap = scanner->lines.is_cut ? GAP_BLANK : GAP_LINE}
                  : scanner->graph    ? ktour_next_vertex_token(scanner, start)
                  : is_digit(*start)  ? scan_number(scanner, start)
                  : is_letter(*start) ? scan_letters(scanner, start)
                                      : scan_punctuation(scanner, start);
    token.text = start;
    return token;
}

ktour_status ktour_refuse_text(const Scanner *scanner, const char *from, const char *complaint,
                               Error *error)
{
    char text[24] = "";
    for (size_t i = 0; i + 1 < sizeof text && from + i < scanner->at; i++)
        text[i] = (char)(from[i] == FOREIGN ? '?' : from[i]);
    return BAD_PLACE(error, scanner->lines.number, column_of(scanner, from), "'%s' %s", text,
                     complaint);
}
