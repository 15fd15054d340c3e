/* The rows of cells in a line, told from the words around them. A line is a label, cells and a
 * remark, of which any may be lacking: "Tour 1: a1 b3 c5 (3 squares)". An open bracket joins the
 * next line on. */
#include "read/cells.h"

/* So many cells beside words are a tour with a label; fewer are part of a sentence. */
enum {
    MANY_SQUARES = 3,
    MANY_NUMBERS = 5,
    LINE_START = '\n'
};

/* What has been met since the start of the line, or since the colon of its label. */
typedef struct {
    uint32_t numbers, squares;
    bool labelled, bracketed, word_in_bracket;
    bool solid_marks; /* other than those that borders are drawn with */
    uint32_t remark_words, remark_cells;
    bool misspelt; /* the remark's first word is too short to be one */
} LineTally;

typedef struct {
    Scanner *scanner;
    TourLine *line;
    CellTable *table;
    Error *error; /* tells the first thing out of place, should the line be refused */
    LineTally tally;
    const char *token_text;
    Gap gap;
    char delimiter; /* the last since a cell; LINE_START at first */
    bool is_step;   /* the line starts "step 12", so whatever else it says, it gives a square */
    bool after_key; /* of a dictionary */
    bool bulleted;  /* the first cell is a dash or a star, outside brackets */
    bool commented, met_colon, met_row, met_column;
    uint32_t delimiters; /* outside brackets */
    uint32_t deepest;    /* of the brackets around a cell */
    uint32_t letters;    /* words of one letter */
    char first_letter, last_letter;
    size_t next_tally; /* the count of cells at which to see if they are too many */
} RowParser;

static bool has_many(const LineTally *tally)
{
    return tally->squares >= MANY_SQUARES ||
           tally->numbers >= (tally->bracketed ? 3 : MANY_NUMBERS);
}

static inline ktour_status add_cell(RowParser *parser, uint32_t value)
{
    Scanner *scanner = parser->scanner;
    CellTable *table = parser->table;
    if (table->count == table->capacity)
        TRY(ktour_reserve_cells(table, table->count + 1, parser->error));
    if (table->count < MAX_ALIGNED_CELLS) {
        const size_t start = column_of(scanner, parser->token_text) - 1;
        const size_t end = column_of(scanner, scanner->at) - 1;
        table->extents[table->count] = (Extent){(uint16_t)start, (uint16_t)MIN(end, FAR_COLUMN)};
    }
    table->cells[table->count++] = (Cell){value & 0xfffffff, parser->gap & 0xf};
    parser->gap = GAP_BLANK;
    parser->delimiter = '\0';
    parser->deepest = MAX(scanner->depth, parser->deepest);
    if (table->count == parser->next_tally) {
        parser->next_tally *= 4;
        ktour_tally_cells(table);
        table->pairs = table->cells[1].gap != table->cells[2].gap; /* it has no rows yet */
        scanner->stopped = is_overfull(table);
    }
    return KTOUR_OK;
}

/* A number or a square. Numbers beside squares count the steps. */
static ktour_status take_cell(RowParser *parser, const Token *token)
{
    LineTally *tally = &parser->tally;
    CellTable *table = parser->table;
    const bool is_square = token->kind == TOKEN_SQUARE;
    if (tally->remark_words) {
        tally->remark_cells += is_square == (tally->squares > 0);
        return KTOUR_OK;
    }
    tally->numbers += !is_square;
    if (!is_square && tally->squares)
        return table->step_count > tally->squares
                   ? KTOUR_OK
                   : ktour_add_step(table, token->value, parser->error);
    if (is_square && tally->squares++ == 0) {
        for (size_t i = 0; i < table->count && table->step_count == 0; i++)
            if (is_number(table->cells[i].value))
                TRY(ktour_add_step(table, table->cells[i].value, parser->error));
        table->count = 0;
    }
    if (is_square)
        TRY(add_cell(parser, token->file));
    return add_cell(parser, token->value);
}

/* The step of the square just read. A mark such as -1 says that it has none. */
static ktour_status take_key_value(RowParser *parser, const Token *token)
{
    CellTable *table = parser->table;
    parser->after_key = false;
    table->is_keyed = true;
    if (token->kind == TOKEN_NUMBER)
        return ktour_add_step(table, token->value, parser->error);
    table->count -= table->count >= 2 ? 2 : 0;
    return KTOUR_OK;
}

static ktour_status take_mark(RowParser *parser, const Token *token)
{
    const char *const text = token->text;
    const bool in_bracket = parser->scanner->depth > 0;
    const bool is_rule = *text == '_' || (*text == '-' && !is_digit(text[1]));
    if (is_rule && parser->gap == GAP_BRACKET && !in_bracket)
        return KTOUR_OK; /* as in (0,0) - (1,2) */
    if (parser->is_step && in_bracket && is_negative(token->value))
        return take_cell(parser, token);
    if (parser->tally.squares || parser->tally.remark_words || parser->is_step)
        return KTOUR_OK;
    if (parser->table->count == 0)
        parser->bulleted = !in_bracket && !is_digit(text[1]) && is_among(*text, "-*");
    parser->tally.solid_marks |= !is_rule;
    parser->table->has_underscore |= *text == '_';
    parser->table->is_crowded |= text > parser->scanner->lines.text && is_among(text[-1], ".#?_");
    return add_cell(parser, token->value);
}

/* Whether the word is a row's letter, before its cells or again after them. */
static bool take_letter(RowParser *parser, char letter)
{
    parser->last_letter = small_letter(letter);
    if (parser->letters++ == 0)
        parser->first_letter = parser->last_letter;
    return !parser->tally.squares && parser->scanner->depth == 0 &&
           parser->letters == (parser->tally.numbers ? 2 : 1) &&
           parser->last_letter == parser->first_letter;
}

static void note_axis(RowParser *parser, const char *word)
{
    const bool is_row = ktour_is_one_of(word, count_letters(word), "row ");
    parser->table->columns_first |= is_row && !parser->met_row && parser->met_column;
    parser->met_row |= is_row;
    parser->met_column |= ktour_is_one_of(word, count_letters(word), "col column ");
}

/* A word belongs to the label if no number or square came before it, and else to the remark. */
static void take_word(RowParser *parser, const char *word)
{
    LineTally *tally = &parser->tally;
    TourLine *line = parser->line;
    const size_t length = (size_t)(parser->scanner->at - word);
    parser->delimiter = '\0';
    if (line->words++ == 0)
        snprintf(line->word, sizeof line->word, "%.*s", (int)length, word);
    note_axis(parser, word);
    if ((length == 1 && is_letter(*word) && !parser->scanner->graph &&
         take_letter(parser, *word)) ||
        parser->is_step)
        return;
    tally->word_in_bracket |= parser->scanner->depth > 0;
    if (tally->numbers + tally->squares == 0 && parser->scanner->depth < 2) {
        tally->labelled = true;
        parser->table->count = 0;
        for (size_t i = 0; i < length; i++)
            line->wording = 31 * line->wording + (uint8_t)word[i];
    } else if (tally->remark_words++ == 0) {
        tally->misspelt = length < 3 || is_digit(*word);
        ktour_refuse_text(parser->scanner, word,
                          parser->scanner->graph ? "is not a vertex"
                          : tally->squares       ? "is not a square"
                                                 : "is not a whole number",
                          parser->error);
    }
}

/* What came before was a dictionary's key, a step's number or a label, unless it was a tour. */
static ktour_status take_colon(RowParser *parser, const Token *token)
{
    const LineTally *tally = &parser->tally;
    const bool in_bracket = parser->scanner->depth > 0, has_words = parser->line->words > 0;
    const bool is_prompt = !in_bracket && !tally->squares && tally->numbers < MANY_NUMBERS;
    parser->met_colon = true;
    parser->after_key = in_bracket && parser->gap == GAP_BRACKET && tally->numbers >= 2;
    if (is_digit(*token->text) && !has_words)
        return ktour_add_step(parser->table, token->value, parser->error);
    if (parser->after_key || parser->is_step || (has_many(tally) && !is_prompt) ||
        !(has_words || tally->squares == 1))
        return KTOUR_OK;
    parser->tally = (LineTally){.labelled = true};
    parser->table->count = parser->table->step_count = 0;
    parser->delimiter = '\0';
    return KTOUR_OK;
}

/* Outside brackets, nothing before a delimiter is an empty cell, as in a spreadsheet. */
static ktour_status take_delimiter(RowParser *parser, char delimiter)
{
    const LineTally *tally = &parser->tally;
    if (delimiter == '\t' && parser->delimiter > ' ')
        return KTOUR_OK;
    if ((parser->delimiter == delimiter || parser->delimiter == LINE_START) && !tally->squares &&
        !tally->remark_words && !tally->bracketed && parser->scanner->depth == 0)
        TRY(add_cell(parser, CELL_EMPTY));
    parser->delimiter = delimiter;
    parser->delimiters += parser->scanner->depth == 0;
    return KTOUR_OK;
}

static ktour_status take(RowParser *parser, const Token *token)
{
    Scanner *scanner = parser->scanner;
    const TokenKind kind = token->kind;
    parser->token_text = token->text;
    parser->line->cells += kind == TOKEN_NUMBER || kind == TOKEN_MARK;
    parser->line->unknowns += (kind == TOKEN_NUMBER && !token->value) ||
                              (kind == TOKEN_MARK && token->value >= CELL_UNVISITED);
    if (parser->after_key && (kind == TOKEN_NUMBER || kind == TOKEN_MARK))
        return take_key_value(parser, token);
    switch (kind) {
    case TOKEN_NUMBER:
    case TOKEN_SQUARE:
        return take_cell(parser, token);
    case TOKEN_MARK:
        return take_mark(parser, token);
    case TOKEN_COLON:
        return take_colon(parser, token);
    case TOKEN_DELIMITER:
        TRY(take_delimiter(parser, *token->text));
        break;
    case TOKEN_OPEN:
        parser->tally.bracketed = true;
        return ktour_enter_bracket(scanner, parser->error);
    case TOKEN_CLOSE:
        scanner->depth -= scanner->depth > 0;
        break;
    case TOKEN_STEP:
    case TOKEN_ORDINAL:
        parser->is_step |= kind == TOKEN_STEP;
        TRY(ktour_add_step(parser->table, token->value, parser->error));
        break;
    case TOKEN_WORD:
        take_word(parser, token->text);
        break;
    case TOKEN_NAME:
        parser->tally.labelled = true;
        note_axis(parser, token->text);
        break;
    case TOKEN_COMMENT:
        parser->commented = true;
        while (scanner->lines.is_cut)
            TRY(ktour_scan_line(scanner, parser->error));
        scanner->at += strlen(scanner->at);
        break;
    case TOKEN_GAP:
    case TOKEN_END:
        break;
    }
    parser->gap = MAX(token->gap, parser->gap);
    return KTOUR_OK;
}

/* Whether a key such as "rows": comes next. An object that starts "row": is just a square. */
static bool is_key(const char *at)
{
    at += strspn(at, " \t");
    const char *end = is_among(*at, "\"'") ? strpbrk(at + 1, "\"'") : NULL;
    return end && end[1 + strspn(end + 1, " \t")] == ':' && !ktour_named_number(at + 1);
}

/* A bracket that is left open joins the next line on, unless it belongs to a sentence. */
static bool goes_on(const RowParser *parser, bool after_brace)
{
    const uint32_t depth = parser->scanner->depth;
    const bool is_sentence =
        (depth == 1 && parser->line->words && !parser->deepest && !after_brace) ||
        (parser->tally.word_in_bracket && !has_many(&parser->tally));
    return parser->scanner->lines.is_cut || (depth > 0 && !is_sentence);
}

/* Stops after each tour in a list of them. Squares lie one bracket deep in a tour, numbers two. */
static ktour_status take_line(RowParser *parser)
{
    Scanner *scanner = parser->scanner;
    const LineTally *tally = &parser->tally;
    for (bool after_brace = false; !scanner->stopped;) {
        if (after_brace && parser->table->count == 0 && is_key(scanner->at)) {
            parser->line->kind = LINE_OBJECT;
            break;
        }
        const Token token = ktour_next_token(scanner);
        TRY(take(parser, &token));
        if (token.kind == TOKEN_CLOSE && scanner->depth > 0 && has_many(tally) &&
            tally->squares != 1 &&
            (!scanner->graph || 2 * tally->squares > board_squares(scanner->graph) + 2) &&
            parser->deepest == scanner->depth + (tally->squares ? 1 : 2))
            break;
        if (token.kind != TOKEN_END) {
            after_brace = *token.text == '{';
        } else if (goes_on(parser, after_brace)) {
            TRY(ktour_continue_bracket(scanner, parser->table->first_line, parser->error));
        } else {
            scanner->depth = 0;
            break;
        }
    }
    return KTOUR_OK;
}

static LineKind kind_without_numbers(const RowParser *parser)
{
    const char first = parser->first_letter, last = parser->last_letter;
    const char *const text = parser->scanner->lines.text;
    const bool has_words = parser->line->words || parser->commented || parser->is_step;
    if (3 * parser->letters > 2 * parser->line->words && first != last &&
        (first == 'a' || last == 'a') && parser->letters > (uint32_t)abs(last - first))
        return first == 'a' ? LINE_FILES : LINE_FILES_REVERSED;
    /* A border's underscores are not padded or parted like cells. */
    const bool is_padded = (strstr(text, "_  ") || strpbrk(text, ",;\t")) &&
                           parser->table->has_underscore && !strstr(text, "__");
    parser->table->has_underscore &= !is_padded;
    if ((parser->tally.solid_marks || is_padded) &&
        (!has_words || (!parser->tally.labelled && parser->table->count > 2)))
        return LINE_CELLS;
    const bool is_rule = parser->table->count > 1 && strpbrk(text, "-_") && !strpbrk(text, "+=:") &&
                         !strstr(text, "---") && !strstr(text, "|-") && !strstr(text, "|___");
    const bool is_empty = parser->table->count > 1 && !text[strspn(text, " \t,;|&\"\\")];
    return has_words ? LINE_TEXT : is_rule ? LINE_RULE : is_empty ? LINE_EMPTY : LINE_BLANK;
}

/* A call with a few numbers, as in (tour 3 4 [0 0]), or >>> tour(3, 4) at a prompt. */
static bool is_call(const RowParser *parser)
{
    const LineTally *tally = &parser->tally;
    const char *const text = parser->scanner->lines.text;
    return tally->labelled && !tally->squares && tally->numbers <= MANY_NUMBERS &&
           parser->table->first_line == parser->scanner->lines.number &&
           (tally->word_in_bracket || is_among(text[strspn(text, " \t")], ">$"));
}

static ktour_status classify(const RowParser *parser, LineKind *kind)
{
    const LineTally *tally = &parser->tally;
    const uint32_t cells = (tally->squares ? tally->squares : tally->numbers) + tally->remark_cells;
    bool is_tour = !tally->labelled || (has_many(tally) && !is_call(parser));
    if (tally->remark_words) {
        const bool mostly_cells = cells >= 3 && cells > 2 * tally->remark_words;
        if (mostly_cells && (tally->misspelt || tally->remark_cells) &&
            (!tally->labelled || cells >= MANY_NUMBERS))
            return KTOUR_BAD_INPUT;
        is_tour = mostly_cells && has_many(tally);
    } else if (parser->is_step) {
        is_tour = tally->squares || tally->numbers >= 2;
    }
    if (is_tour && tally->squares && tally->numbers > tally->squares + 2)
        return BAD_LINE(parser->error, parser->table->first_line,
                        "the name of a square stands among numbers");
    *kind = cells == 0 ? kind_without_numbers(parser) : is_tour ? LINE_CELLS : LINE_TEXT;
    return KTOUR_OK;
}

/* The count of delimiters, or without those of cells and at most one word. Pairs and sentences have
 * none. */
static uint32_t shape_of(const RowParser *parser)
{
    const uint32_t words = parser->line->words, fields = parser->line->cells + words;
    if (parser->met_colon || parser->delimiters)
        return parser->met_colon ? 0 : ~parser->delimiters;
    return words > 1 || fields < 3 || parser->tally.squares ? 0
                                                            : 2 * fields + parser->tally.bracketed;
}

static RowParser begin_rows(Scanner *scanner, TourLine *line, CellTable *table, Error *error)
{
    ktour_clear_cells(table);
    table->first_line = scanner->lines.number;
    return (RowParser){
        scanner, line, table, error, .delimiter = LINE_START, .next_tally = 2 * MAX_SURPLUS};
}

static void finish_rows(const RowParser *parser)
{
    CellTable *table = parser->table;
    Cell *cells = table->cells;
    /* In "- 3,0" and "* (3, 0)" the sign is a bullet, since it stands apart from the pair. */
    if (parser->bulleted && table->count == 3 && !is_number(cells[0].value) &&
        cells[1].gap == GAP_BLANK && (parser->tally.bracketed || cells[2].gap == GAP_COMMA))
        memmove(cells, cells + 1, --table->count * sizeof *cells);
    table->last_line = parser->scanner->lines.number;
    table->squares = parser->tally.squares > 0;
    table->is_boxed = parser->delimiter == '|';
    table->step_count = MIN(table->step_count, table->count / 2);
    ktour_split_rows(table);
}

ktour_status ktour_read_rows(Scanner *scanner, TourLine *line, Error *error)
{
    *line = (TourLine){LINE_END, .table = line->table};
    if (!scanner->stopped && scanner->depth == 0 && (!scanner->at || !*scanner->at))
        TRY(ktour_scan_line(scanner, error));
    if (scanner->stopped || scanner->lines.ended)
        return KTOUR_OK;
    const char *const start = scanner->at + strspn(scanner->at, " \t");
    if (scanner->lines.number == 1 && *start == '<' &&
        (is_among(start[1], "?!") ||
         ktour_is_one_of(start + 1, count_letters(start + 1), "svg html table ")))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "this is the code of a picture or a web page; copy the tour as it is shown");
    RowParser parser = begin_rows(scanner, line, &line->table, error);
    TRY(take_line(&parser));
    if (line->kind == LINE_OBJECT)
        return KTOUR_OK;
    line->shape = shape_of(&parser);
    if (parser.delimiter && parser.delimiter != LINE_START)
        TRY(take_delimiter(&parser, parser.delimiter));
    TRY(classify(&parser, &line->kind));
    finish_rows(&parser);
    return KTOUR_OK;
}

ktour_status ktour_read_value(Scanner *scanner, CellTable *table, Error *error)
{
    TourLine unused = {0};
    RowParser parser = begin_rows(scanner, &unused, table, error);
    const uint32_t depth = scanner->depth;
    bool is_quoted = false;
    do {
        const Token token = ktour_next_token(scanner);
        is_quoted ^=
            scanner->depth <= depth && token.kind == TOKEN_GAP && is_among(*token.text, "\"'");
        if (token.kind == TOKEN_WORD || token.kind == TOKEN_COLON)
            return ktour_refuse_text(
                scanner, token.text,
                scanner->graph ? "is not a vertex" : "is not a whole number or a square", error);
        TRY(take(&parser, &token));
        if (token.kind == TOKEN_END)
            TRY(ktour_continue_bracket(scanner, table->first_line, error));
    } while (!scanner->stopped && (is_quoted || scanner->depth > depth));
    scanner->depth = depth;
    finish_rows(&parser);
    return KTOUR_OK;
}
