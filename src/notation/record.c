#include "notation/record.h"

#include <string.h>

#include "notation/characters.h"

/* So many cells beside words are a tour with a label; fewer are part of a sentence. */
enum {
    MANY_SQUARES = 3,
    MANY_NUMBERS = 5
};

/* What has been met since the start of the record, or since its label. */
typedef struct {
    uint32_t numbers, squares;
    bool bulleted;    /* the first cell is a dash or a star, outside brackets */
    bool solid_marks; /* other than those that borders are drawn with */
    bool labelled;    /* words came before the cells */
    bool bracketed, word_in_bracket;
    uint32_t late_words, late_cells; /* from the first word after a cell on */
    bool misspelt;                   /* that word is too short to start a remark */
    bool too_large;
} Tally;

typedef struct {
    Scanner *scanner;
    Table *table;
    Tally tally;
    Gap gap;
    char delimiter; /* the last since a cell; LINE_START at first */
    bool is_step;   /* the line starts "step 12", so whatever else it says, it gives a square */
    bool commented, met_row, met_column;
    uint32_t deepest;        /* of the brackets around a cell */
    uint32_t words, letters; /* of any length, and of one letter */
    char first_letter, last_letter;
    ktour_error *complaint; /* about the first thing out of place */
    bool complained;
} Scan;

#define LINE_START '\n'

static bool has_many(const Tally *tally)
{
    return tally->squares >= MANY_SQUARES || tally->numbers >= MANY_NUMBERS ||
           (tally->bracketed && tally->numbers >= 3);
}

static void widen_gap(Scan *scan, Gap gap)
{
    if (gap > scan->gap)
        scan->gap = gap;
}

static void complain(Scan *scan, const Token *token, const char *complaint)
{
    if (!scan->complained)
        ktour_refuse_text(scan->scanner, token->text, complaint, scan->complaint);
    scan->complained = true;
}

static inline ktour_status push(Scan *scan, uint32_t value, ktour_error *error)
{
    const Scanner *scanner = scan->scanner;
    const Gap gap = scan->gap;
    scan->gap = GAP_BLANK;
    scan->delimiter = '\0';
    if (scanner->depth > scan->deepest)
        scan->deepest = scanner->depth;
    return table_push(scan->table, value, gap, (size_t)(scanner->at - scanner->lines.text), error);
}

static void note_size(Scan *scan, const Token *token)
{
    if (token->value != CELL_TOO_LARGE && token->file != CELL_TOO_LARGE)
        return;
    complain(scan, token, "is too large for any board that can be read");
    scan->tally.too_large = true;
}

static ktour_status take_number(Scan *scan, const Token *token, ktour_error *error)
{
    Tally *tally = &scan->tally;
    if (tally->late_words) {
        tally->late_cells += !tally->squares;
        return KTOUR_OK;
    }
    tally->numbers++;
    if (tally->squares)
        return KTOUR_OK; /* the number of a move */
    note_size(scan, token);
    return push(scan, token->value, error);
}

static ktour_status take_square(Scan *scan, const Token *token, ktour_error *error)
{
    Tally *tally = &scan->tally;
    if (tally->late_words) {
        tally->late_cells += tally->squares > 0;
        return KTOUR_OK;
    }
    if (tally->squares++ == 0)
        scan->table->count = 0;
    note_size(scan, token);
    TRY(push(scan, token->file, error));
    return push(scan, token->value, error);
}

static ktour_status take_mark(Scan *scan, const Token *token, ktour_error *error)
{
    const bool is_line = *token->text == '_' || (*token->text == '-' && token->value == CELL_HOLE &&
                                                 !is_digit(token->text[1]));
    if (is_line && scan->gap == GAP_BRACKET && scan->scanner->depth == 0)
        return KTOUR_OK; /* as in (0,0) - (1,2) */
    if (scan->is_step && scan->scanner->depth > 0 && is_negative(token->value))
        return take_number(scan, token, error);
    if (scan->tally.squares || scan->tally.late_words || scan->is_step)
        return KTOUR_OK;
    if (scan->table->count == 0 && scan->scanner->depth == 0)
        scan->tally.bulleted = *token->text == '-' || *token->text == '*';
    scan->tally.solid_marks = scan->tally.solid_marks || !is_line;
    return push(scan, token->value, error);
}

/* Whether the word is a row's letter, before its cells or again after them. */
static bool take_letter(Scan *scan, char letter)
{
    scan->last_letter = (char)(letter | 0x20);
    if (scan->letters++ == 0)
        scan->first_letter = scan->last_letter;
    if (scan->tally.squares || scan->scanner->depth > 0)
        return false;
    return scan->letters == (scan->tally.numbers ? 2 : 1) &&
           scan->last_letter == scan->first_letter;
}

static void note_axis(Scan *scan, const char *word)
{
    size_t length = 0;
    while (is_letter(word[length]))
        length++;
    if (ktour_is_one_of(word, length, "row ") && !scan->met_row) {
        scan->met_row = true;
        scan->table->columns_first = scan->met_column;
    }
    scan->met_column = scan->met_column || ktour_is_one_of(word, length, "col column ");
}

static void note_wording(Table *table, const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++)
        table->wording = 31 * table->wording + (uint8_t)word[i];
}

static void take_word(Scan *scan, const Token *token)
{
    Tally *tally = &scan->tally;
    const size_t length = (size_t)(scan->scanner->at - token->text);
    scan->delimiter = '\0';
    scan->words++;
    note_axis(scan, token->text);
    if (length == 1 && is_letter(*token->text) && take_letter(scan, *token->text))
        return;
    if (scan->is_step)
        return;
    tally->word_in_bracket = tally->word_in_bracket || scan->scanner->depth > 0;
    if (tally->numbers + tally->squares == 0 && scan->scanner->depth < 2) {
        tally->labelled = true;
        scan->table->count = 0;
        note_wording(scan->table, token->text, length);
    } else if (tally->late_words++ == 0) {
        tally->misspelt = length < 3 || is_digit(*token->text);
        complain(scan, token, tally->squares ? "is not a square" : "is not a whole number");
    }
}

/* What came before was a label, unless it was a tour already. */
static void take_colon(Scan *scan)
{
    const Tally *tally = &scan->tally;
    if (scan->scanner->depth > 0 && scan->gap == GAP_BRACKET && tally->numbers >= 2)
        scan->gap = GAP_KEY;
    if (scan->gap == GAP_KEY || scan->is_step || has_many(tally) ||
        !(scan->words || tally->squares == 1))
        return;
    scan->tally = (Tally){.labelled = true};
    scan->table->count = 0;
    scan->complained = false;
    scan->delimiter = '\0';
}

/* Outside brackets, nothing before a delimiter is an empty cell, as in a spreadsheet. */
static ktour_status take_delimiter(Scan *scan, char delimiter, ktour_error *error)
{
    if (delimiter == '\t' && scan->delimiter > ' ')
        return KTOUR_OK;
    if ((scan->delimiter == delimiter || scan->delimiter == LINE_START) && !scan->tally.squares &&
        !scan->tally.late_words && !scan->tally.bracketed && scan->scanner->depth == 0)
        TRY(push(scan, CELL_EMPTY, error));
    scan->delimiter = delimiter;
    widen_gap(scan, delimiter == ';' ? GAP_SEMICOLON : delimiter == ',' ? GAP_COMMA : GAP_BLANK);
    return KTOUR_OK;
}

static ktour_status take(Scan *scan, const Token *token, ktour_error *error)
{
    switch (token->kind) {
    case TOKEN_NUMBER:
        return take_number(scan, token, error);
    case TOKEN_SQUARE:
        return take_square(scan, token, error);
    case TOKEN_MARK:
        return take_mark(scan, token, error);
    case TOKEN_DELIMITER:
        return take_delimiter(scan, *token->text, error);
    case TOKEN_OPEN:
        scan->tally.bracketed = true;
        return ktour_enter_bracket(scan->scanner, error);
    case TOKEN_CLOSE:
        scan->scanner->depth -= scan->scanner->depth > 0;
        widen_gap(scan, GAP_BRACKET);
        break;
    case TOKEN_WORD:
        take_word(scan, token);
        break;
    case TOKEN_NAME:
        scan->tally.labelled = true;
        note_axis(scan, token->text);
        break;
    case TOKEN_COLON:
        take_colon(scan);
        break;
    case TOKEN_STEP:
        scan->is_step = true;
        widen_gap(scan, GAP_BRACKET);
        break;
    case TOKEN_LINK:
    case TOKEN_ORDINAL:
        widen_gap(scan, GAP_LINK);
        break;
    case TOKEN_ROW_END:
        widen_gap(scan, GAP_SEMICOLON);
        break;
    case TOKEN_COMMENT:
        scan->commented = true;
        scan->scanner->at += strlen(scan->scanner->at);
        break;
    case TOKEN_END:
        break;
    }
    return KTOUR_OK;
}

/* In a list of tours, each is a record. Squares lie one bracket deep in a tour, numbers two. */
static bool ends_listed_tour(const Scan *scan)
{
    const uint32_t depth = scan->scanner->depth;
    return depth > 0 && scan->deepest == depth + (scan->tally.squares ? 1 : 2) &&
           has_many(&scan->tally) && scan->tally.squares != 1;
}

static ktour_status continue_line(Scan *scan, ktour_error *error)
{
    TRY(ktour_scan_line(scan->scanner, error));
    if (scan->scanner->lines.ended)
        return BAD_LINE(error, scan->table->first_line, "%s",
                        "a bracket is never closed; is the file cut short?");
    widen_gap(scan, GAP_LINE);
    return KTOUR_OK;
}

/* Whether a key such as "rows": comes next. An object that starts "row": is just a square. */
static bool is_key(const char *at)
{
    at += strspn(at, " \t");
    const char *end = is_quote(*at) ? strpbrk(at + 1, "\"'") : NULL;
    return end && end[1 + strspn(end + 1, " \t")] == ':' && !ktour_names_number(at + 1);
}

/* A bracket that is left open joins the next line on, unless it belongs to a sentence. */
static bool goes_on(const Scan *scan, bool after_brace)
{
    const uint32_t depth = scan->scanner->depth;
    if (depth == 1 && scan->words && !scan->deepest && !after_brace)
        return false;
    return depth > 0 && (!scan->tally.word_in_bracket || has_many(&scan->tally));
}

static ktour_status scan_record(Scan *scan, bool *is_object, ktour_error *error)
{
    Scanner *scanner = scan->scanner;
    for (bool after_brace = false;;) {
        if (after_brace && scan->table->count == 0 && is_key(scanner->at)) {
            *is_object = true;
            return KTOUR_OK;
        }
        const Token token = ktour_next_token(scanner);
        TRY(take(scan, &token, error));
        if (token.kind == TOKEN_CLOSE && ends_listed_tour(scan))
            return KTOUR_OK;
        if (token.kind != TOKEN_END) {
            after_brace = *token.text == '{';
        } else if (!goes_on(scan, after_brace)) {
            scanner->depth = 0;
            return KTOUR_OK;
        } else {
            TRY(continue_line(scan, error));
        }
    }
}

static RecordKind kind_without_numbers(const Scan *scan)
{
    const bool lettered =
        3 * scan->letters > 2 * scan->words && scan->first_letter != scan->last_letter;
    if (lettered && scan->first_letter == 'a')
        return RECORD_FILES;
    if (lettered && scan->last_letter == 'a')
        return RECORD_FILES_REVERSED;
    if (scan->words || scan->commented || scan->is_step)
        return RECORD_PROSE;
    return scan->tally.solid_marks ? RECORD_CELLS : RECORD_BLANK;
}

static ktour_status classify(const Scan *scan, RecordKind *kind, ktour_error *error)
{
    const Tally *tally = &scan->tally;
    const uint32_t cells = tally->squares ? tally->squares : tally->numbers;
    bool is_tour = true;
    if (cells + tally->late_cells == 0) {
        *kind = kind_without_numbers(scan);
        return KTOUR_OK;
    }
    if (tally->late_words) {
        const uint32_t all = cells + tally->late_cells;
        const bool mostly_cells = all >= 3 && all > 2 * tally->late_words;
        if (mostly_cells && (tally->misspelt || tally->late_cells) &&
            (!tally->labelled || all >= MANY_NUMBERS))
            return KTOUR_BAD_INPUT;
        is_tour = mostly_cells && has_many(tally);
    } else if (scan->is_step) {
        is_tour = tally->squares || tally->numbers >= 2;
    } else if (tally->labelled) {
        is_tour = has_many(tally);
    }
    if (is_tour && tally->too_large)
        return KTOUR_BAD_INPUT;
    if (is_tour && tally->squares && tally->numbers > tally->squares + 2)
        return BAD_LINE(error, scan->table->first_line, "%s",
                        "the name of a square stands among numbers");
    *kind = is_tour ? RECORD_CELLS : RECORD_PROSE;
    return KTOUR_OK;
}

static Scan begin_scan(Scanner *scanner, Table *table, ktour_error *error)
{
    ktour_table_clear(table);
    table->first_line = scanner->lines.number;
    return (Scan){.scanner = scanner, .table = table, .delimiter = LINE_START, .complaint = error};
}

/* In "- 3,0" and "* (3, 0)" the sign is no hole, since it stands apart from the pair. */
static void drop_bullet(const Tally *tally, Table *table)
{
    Cell *cells = table->cells;
    if (tally->bulleted && table->count == 3 && cells[0].value == CELL_HOLE &&
        cells[1].gap == GAP_BLANK && (tally->bracketed || cells[2].gap == GAP_COMMA))
        memmove(cells, cells + 1, --table->count * sizeof *cells);
}

static void finish_table(const Scan *scan)
{
    drop_bullet(&scan->tally, scan->table);
    scan->table->last_line = scan->scanner->lines.number;
    scan->table->squares = scan->tally.squares > 0;
    ktour_table_split(scan->table);
}

static bool is_markup(const char *line)
{
    line += strspn(line, " \t");
    return line[0] == '<' &&
           (line[1] == '?' || line[1] == '!' ||
            ktour_is_one_of(line + 1, strcspn(line + 1, " >"), "svg html table "));
}

ktour_status ktour_read_record(Scanner *scanner, RecordKind *kind, Table *table, ktour_error *error)
{
    *kind = RECORD_END;
    if (scanner->depth == 0) {
        if (!scanner->at || !*scanner->at)
            TRY(ktour_scan_line(scanner, error));
        if (scanner->lines.ended)
            return KTOUR_OK;
        if (scanner->lines.number == 1 && is_markup(scanner->at))
            return FAIL(
                error, KTOUR_BAD_INPUT,
                "this is the code of a picture or a web page; copy the tour as it is shown");
    }
    Scan scan = begin_scan(scanner, table, error);
    bool is_object = false;
    TRY(scan_record(&scan, &is_object, error));
    *kind = RECORD_OBJECT;
    if (is_object)
        return KTOUR_OK;
    if (scan.delimiter && scan.delimiter != LINE_START)
        TRY(take_delimiter(&scan, scan.delimiter, error));
    TRY(classify(&scan, kind, error));
    finish_table(&scan);
    return KTOUR_OK;
}

static ktour_status scan_value(Scan *scan, bool is_string, ktour_error *error)
{
    Scanner *scanner = scan->scanner;
    const uint32_t depth = scanner->depth;
    do {
        const Token token = ktour_next_token(scanner);
        if (token.kind == TOKEN_WORD || token.kind == TOKEN_COLON)
            return ktour_refuse_text(scanner, token.text, "is not a whole number or a square",
                                     error);
        if (token.kind == TOKEN_END && is_string)
            break;
        TRY(token.kind == TOKEN_END ? continue_line(scan, error) : take(scan, &token, error));
        if (scan->tally.too_large)
            return KTOUR_BAD_INPUT;
    } while (is_string || scanner->depth > depth);
    scanner->depth = depth;
    return KTOUR_OK;
}

ktour_status ktour_read_value(Scanner *scanner, Table *table, ktour_error *error)
{
    Scan scan = begin_scan(scanner, table, error);
    char *quote = *scanner->at == '"' ? strchr(scanner->at + 1, '"') : NULL;
    if (quote)
        *quote = '\0';
    TRY(scan_value(&scan, quote != NULL, error));
    if (quote)
        scanner->at = quote + 1;
    finish_table(&scan);
    return KTOUR_OK;
}
