#include "notation/tokens.h"

#include <string.h>
#include <strings.h>

#include "notation/characters.h"

enum {
    MAX_DEPTH = 32,
    MAX_FILE_LETTERS = 6
};

ktour_status ktour_scan_line(Scanner *scanner, ktour_error *error)
{
    Lines *lines = &scanner->lines;
    TRY(ktour_next_line(lines, error));
    scanner->at = lines->text;
    if (lines->plain)
        return KTOUR_OK;
    char *out = lines->text;
    for (const char *in = lines->text; *in;) {
        if (ktour_skip_escape(&in))
            continue;
        const uint32_t character = ktour_next_character(&in);
        const bool is_hole = character >= 0x80 && ktour_has_character(scanner->holes, character);
        *out = (char)(is_hole ? '#' : ktour_plain_character(character));
        out += *out != INVISIBLE;
    }
    *out = '\0';
    lines->length = (size_t)(out - lines->text);
    return KTOUR_OK;
}

static bool is_wordy(char c)
{
    return is_letter(c) || is_digit(c) || c == FOREIGN;
}

static char before(const Scanner *scanner, const char *at)
{
    return (char)(at > scanner->lines.text ? at[-1] : ' ');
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

static uint32_t scan_digits(const char **text)
{
    uint32_t number = 0;
    const char *at = *text;
    for (; is_digit(*at); at++)
        number = with_digit(number, 10, *at - '0');
    *text = at;
    return number;
}

/* 14.0 and 1.40e+01 are whole numbers as numerical programs save them. */
static bool scan_fraction(const char **text, uint32_t *number)
{
    const char *digit = *text + (**text == '.'), *const end = digit + strspn(digit, "0123456789");
    const bool has_exponent = (*end | 0x20) == 'e' && end[1] == '+';
    *text = has_exponent ? end + 2 : end;
    for (uint32_t shift = has_exponent ? scan_digits(text) : 0;
         shift > 0 && (digit < end || (*number > 0 && *number < CELL_TOO_LARGE)); shift--)
        *number = with_digit(*number, 10, digit < end ? *digit++ - '0' : 0);
    return digit + strspn(digit, "0") >= end;
}

static TokenKind finish_word(Scanner *scanner)
{
    const char *at = scanner->at;
    while (is_wordy(*at) || *at == '_' || (*at && strchr(".:/-", *at) && is_digit(at[1])))
        at++;
    scanner->at = at;
    return TOKEN_WORD;
}

/* Whether a date or a time of day goes on after its first number. */
static bool continues_date(const Token *token, const char *at)
{
    const bool year =
        at - token->text == 4 && *at == '-' && is_digit(at[1]) && is_digit(at[2]) && at[3] == '-';
    return year || ((*at == ':' || *at == '/') && is_digit(at[1]) && is_digit(at[2]));
}

static TokenKind scan_number(Scanner *scanner, Token *token)
{
    token->value = scan_digits(&scanner->at);
    if (*scanner->at == ' ' || *scanner->at == ',')
        return TOKEN_NUMBER;
    const bool goes_on = *scanner->at == '.'
                             ? is_digit(scanner->at[1])
                             : (*scanner->at | 0x20) == 'e' && scanner->at[1] == '+';
    if (goes_on && !scan_fraction(&scanner->at, &token->value))
        return finish_word(scanner);
    const char *at = scanner->at;
    if (is_wordy(*at) || continues_date(token, at))
        return finish_word(scanner);
    if (scanner->depth > 0 || (*at != '.' && *at != ')' && *at != ':'))
        return TOKEN_NUMBER;
    scanner->at++;
    if (*at == ':')
        return TOKEN_COLON;
    return *at == '.' && !*past_blanks(at + 1) ? TOKEN_NUMBER : TOKEN_ORDINAL;
}

/* `sign` is as the user would name it, `usual` its meaning if the user names none. */
static TokenKind mark(const Scanner *scanner, Token *token, const char *sign, uint32_t usual)
{
    token->value = scanner->holes && strcasestr(scanner->holes, sign) ? CELL_HOLE : usual;
    return TOKEN_MARK;
}

bool ktour_is_one_of(const char *word, size_t length, const char *list)
{
    for (; *list; list += strcspn(list, " ") + 1)
        if (strcspn(list, " ") == length && strncasecmp(word, list, length) == 0)
            return true;
    return false;
}

/* Where the number starts that the word names; or NULL. A lone letter could be a hole or a label,
 * so it needs a sign after it. */
static const char *named_number(const char *word, size_t length)
{
    const char *at = past_blanks(word + length + is_quote(word[length]));
    const bool has_sign = *at == ':' || *at == '=';
    at = past_blanks(at + has_sign);
    const bool is_name = ktour_is_one_of(word, length, "row col column ") ||
                         (has_sign && ktour_is_one_of(word, length, "x y r c i j step move "));
    return is_name && is_digit(*at) ? at : NULL;
}

bool ktour_names_number(const char *text)
{
    return named_number(text, count_letters(text));
}

/* "step 12", "move #12:" or "row 12:". Otherwise TOKEN_WORD. */
static TokenKind scan_heading(Scanner *scanner, Token *token, size_t length)
{
    const char *number = past_blanks(scanner->at);
    number += *number == '#';
    if (!is_digit(*number) || !ktour_is_one_of(token->text, length, "step move row "))
        return TOKEN_WORD;
    token->value = scan_digits(&number);
    const bool is_row = (*token->text | 0x20) == 'r';
    if (is_row && *number != ':')
        return TOKEN_WORD;
    scanner->at = number + (*number == ':');
    return is_row ? TOKEN_ORDINAL : TOKEN_STEP;
}

static TokenKind classify_word(Scanner *scanner, Token *token)
{
    const char *word = token->text;
    const size_t length = (size_t)(scanner->at - word);
    const TokenKind heading = scan_heading(scanner, token, length);
    if (heading != TOKEN_WORD)
        return heading;
    const char *number = named_number(word, length);
    if (number) {
        scanner->at = number;
        return TOKEN_NAME;
    }
    if (strspn(word, "xX") == length)
        return mark(scanner, token, "x", CELL_HOLE);
    if (length == 1 && ktour_has_character(scanner->holes, (uint8_t)*word))
        return mark(scanner, token, "", CELL_HOLE);
    if (ktour_is_one_of(word, length, "null none nil nan "))
        return mark(scanner, token, "null", CELL_UNVISITED);
    const bool is_call = scanner->depth > 0 && *scanner->at == '('; /* [Point(0, 0), ... */
    return is_call || ktour_is_one_of(word, length, "to then and ") ? TOKEN_LINK : TOKEN_WORD;
}

/* A capital before a small letter names the piece: N or Kt, and S, C or P in other languages. */
static const char *past_piece(const char *word)
{
    if (*word >= 'a' || word[1] < 'a' || !strchr("NKSCP", *word))
        return word;
    word += word[0] == 'K' && word[1] == 't' && is_letter(word[2]) ? 2 : 1;
    return word + (word[0] == 'x' && is_letter(word[1]));
}

static TokenKind scan_letters(Scanner *scanner, Token *token)
{
    const char *const file = past_piece(token->text);
    for (scanner->at = file; is_letter(*scanner->at); scanner->at++)
        token->file = with_digit(token->file, 26, (*scanner->at | 0x20) - 'a' + 1);
    if (is_digit(*scanner->at) && scanner->at - file <= MAX_FILE_LETTERS) {
        token->value = scan_digits(&scanner->at);
        return TOKEN_SQUARE;
    }
    if (is_wordy(*scanner->at) || *scanner->at == '_')
        return finish_word(scanner);
    return classify_word(scanner, token);
}

/* A dash is a minus, part of an arrow, a link between squares, or a hole. */
static TokenKind scan_dash(Scanner *scanner, Token *token)
{
    const char previous = before(scanner, token->text);
    scanner->at = token->text + strspn(token->text, "-");
    if (is_wordy(previous) || previous == ')' || previous == ']' || *scanner->at == '>')
        return TOKEN_LINK;
    if (!is_digit(*scanner->at))
        return mark(scanner, token, "-", CELL_HOLE);
    const uint32_t cell = CELL_NEGATIVE + scan_digits(&scanner->at);
    scanner->at += strspn(scanner->at, "0123456789.e+");
    if (*scanner->at == '-' && strchr(" |,", scanner->at[1])) { /* -1- is no number */
        scanner->at++;
        return TOKEN_WORD;
    }
    return mark(scanner, token, "-1", cell <= CELL_MOST_NEGATIVE ? cell : CELL_UNVISITED);
}

/* A run of one sign is a cell if it stands alone, and mere emphasis if it touches a word. A # may
 * also start a number (#12), a comment, or a spreadsheet's error (#DIV/0!). */
static bool scan_sign(Scanner *scanner, Token *token)
{
    const char sign[] = {*token->text, '\0'};
    const char *const at = scanner->at = token->text + strspn(token->text, sign);
    const size_t capitals = *sign == '#' ? strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    const char next = *past_blanks(at);
    if (*sign == '#' && is_digit(*at)) {
        token->value = scan_digits(&scanner->at);
        token->kind = TOKEN_ORDINAL;
    } else if (is_wordy(before(scanner, token->text))) {
        return false;
    } else if (*sign == '#' && is_wordy(next) && !is_digit(next) && (next | 0x20) != 'x' &&
               (*at == ' ' || *at > 'Z')) {
        token->kind = TOKEN_COMMENT;
    } else if (capitals >= 3 && (at[capitals] == '!' || at[capitals] == '?')) {
        scanner->at += capitals + 1;
        token->kind = TOKEN_WORD;
    } else {
        token->kind = mark(scanner, token, sign, strchr("#*@", *sign) ? CELL_HOLE : CELL_UNVISITED);
        return !is_wordy(*at);
    }
    return true;
}

/* R heads each row of a matrix with [12,]. */
static TokenKind scan_bracket(Scanner *scanner, Token *token)
{
    const char *after = scanner->at;
    token->value = scanner->depth ? 0 : scan_digits(&after);
    if (after == scanner->at || after[0] != ',' || after[1] != ']')
        return TOKEN_OPEN;
    scanner->at = after + 2;
    return TOKEN_ORDINAL;
}

static TokenKind scan_slash(Scanner *scanner, char slash)
{
    if (slash == '/' && *scanner->at == '/')
        return TOKEN_COMMENT;
    while (slash == '\\' && is_letter(*scanner->at))
        scanner->at++; /* a command of TeX */
    return TOKEN_ROW_END;
}

/* False for what means nothing, such as a quote. */
static bool scan_punctuation(Scanner *scanner, Token *token)
{
    const char c = *scanner->at++;
    if (c == ',' || c == ';' || c == '|' || c == '\t' || c == '&')
        token->kind = TOKEN_DELIMITER;
    else if (c == '[' || c == '(' || c == '{')
        token->kind = scan_bracket(scanner, token);
    else if (c == ']' || c == ')' || c == '}')
        token->kind = TOKEN_CLOSE;
    else if (c == '-')
        token->kind = scan_dash(scanner, token);
    else if (c == '>' || (c == '=' && *scanner->at == '>'))
        token->kind = TOKEN_LINK;
    else if (c == ':' || c == '=')
        token->kind = TOKEN_COLON;
    else if (c == '/' || c == '\\')
        token->kind = scan_slash(scanner, c);
    else if (c == FOREIGN)
        token->kind = finish_word(scanner);
    else
        return strchr("#*@._?", c) && scan_sign(scanner, token);
    return true;
}

Token ktour_next_token(Scanner *scanner)
{
    for (;;) {
        scanner->at = past_blanks(scanner->at);
        Token token = {.text = scanner->at};
        if (is_digit(*token.text))
            token.kind = scan_number(scanner, &token);
        else if (is_letter(*token.text))
            token.kind = scan_letters(scanner, &token);
        else if (*token.text && !scan_punctuation(scanner, &token))
            continue;
        return token;
    }
}

ktour_status ktour_enter_bracket(Scanner *scanner, ktour_error *error)
{
    if (++scanner->depth <= MAX_DEPTH)
        return KTOUR_OK;
    return BAD_PLACE(error, scanner->lines.number, column_of(scanner, scanner->at - 1),
                     "brackets are nested too deeply: the limit is %d", MAX_DEPTH);
}

ktour_status ktour_refuse_text(const Scanner *scanner, const char *from, const char *complaint,
                               ktour_error *error)
{
    char text[24] = "";
    for (size_t i = 0; i + 1 < sizeof text && from + i < scanner->at; i++)
        text[i] = (char)(from[i] == FOREIGN ? '?' : from[i]);
    return BAD_PLACE(error, scanner->lines.number, column_of(scanner, from), "'%s' %s", text,
                     complaint);
}
