#include "notation/drawing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "notation/characters.h"
#include "notation/lines.h"

typedef enum {
    GLYPH_SPACE, /* also delimiters, quotes and brackets */
    GLYPH_SIGN,
    GLYPH_OTHER
} GlyphKind;

typedef struct {
    GlyphKind kind;
    uint32_t code; /* of the small letter, for a capital */
    char plain;
    bool is_named; /* as a hole */
    const char *text, *end;
    size_t column;
} Glyph;

/* What a line is made of. */
typedef struct {
    size_t signs, others, digits, rules;
    size_t apart, ornaments; /* signs with no part of a word beside them; the # and * of those */
    bool has_corner, has_words, has_inner_digit;
} GlyphCounts;

typedef struct {
    Lines lines;
    const char *holes;
    bool *is_hole; /* for each cell so far */
    size_t count, capacity, rows, cols;
    size_t row_start;   /* the cell that began this row */
    size_t gap;         /* between this row's first two signs */
    size_t indent;      /* of the second row; the first may lose its own in being pasted */
    size_t depth;       /* of square and curly brackets */
    uint32_t square;    /* the sign for a square, once met */
    uint64_t text_line; /* of the last words that were passed over since a row, or 0 */
    GlyphCounts text;
} Drawing;

/* Moves on from `*glyph`, which starts with only `end` set. False at the end of the line. */
static bool next_glyph(const Drawing *drawing, Glyph *glyph)
{
    do {
        while (ktour_skip_escape(&glyph->end))
            continue;
        if (!*(glyph->text = glyph->end))
            return false;
        glyph->code = ktour_next_character(&glyph->end);
        glyph->plain = ktour_plain_character(glyph->code);
    } while (glyph->plain == INVISIBLE);
    const char plain = glyph->plain;
    const bool has_case = glyph->code < 0x80 && is_letter(plain);
    const uint32_t code = is_digit(plain) ? (uint32_t)plain : glyph->code | (has_case ? 0x20 : 0);
    const bool is_symbol = (code >= 0x2580 && code < 0x2e00) || code >= 0x1f000;
    if (is_digit(plain) && !drawing->holes) { /* as in 1.0 and 1.00e+00 */
        glyph->end += strncmp(glyph->end, ".0", 2) == 0 ? 1 + strspn(glyph->end + 1, "0") : 0;
        glyph->end += strncasecmp(glyph->end, "e+00", 4) == 0 ? 4 : 0;
    }
    glyph->code = code;
    glyph->column++;
    glyph->is_named = ktour_has_character(drawing->holes, code) ||
                      (has_case && ktour_has_character(drawing->holes, code ^ 0x20));
    if (strchr(" \t,;|\"'[](){}", plain) && !is_symbol)
        glyph->kind = GLYPH_SPACE;
    else
        glyph->kind = strchr(".#01xXoO*@-_+", plain) || is_symbol || glyph->is_named ? GLYPH_SIGN
                                                                                     : GLYPH_OTHER;
    return true;
}

/* Cuts off "// ..." or " # words" after a row. */
static void drop_comment(char *line)
{
    for (char *at = line + strspn(line, " \t#/"); *at; at++) {
        const char *const word = at + 1 + strspn(at + 1, " ");
        if (strncmp(at, "//", 2) == 0 ||
            (*at == '#' && strchr(" \t", at[-1]) && count_letters(word) > strspn(word, "xXoO"))) {
            *at = '\0';
            return;
        }
    }
}

static GlyphCounts count_glyphs(const Drawing *drawing)
{
    GlyphCounts counts = {0};
    Glyph previous = {.kind = GLYPH_SPACE, .plain = ' '};
    bool was_apart = false, digit_follows_mark = false;
    for (Glyph glyph = {.end = drawing->lines.text}; next_glyph(drawing, &glyph);
         previous = glyph) {
        const char plain = glyph.plain;
        const bool is_rule = strchr("-+=:_", plain), is_word = glyph.kind == GLYPH_OTHER;
        digit_follows_mark |= is_digit(plain) && counts.signs + counts.others > counts.digits;
        counts.has_inner_digit |=
            digit_follows_mark && glyph.kind == GLYPH_SIGN && !is_digit(plain);
        counts.signs += glyph.kind == GLYPH_SIGN;
        counts.others += is_word;
        counts.digits += is_digit(plain);
        counts.rules += is_rule;
        counts.apart -= was_apart && is_word;
        was_apart = glyph.kind == GLYPH_SIGN && previous.kind != GLYPH_OTHER &&
                    (!is_rule || glyph.is_named);
        counts.apart += was_apart;
        counts.ornaments += was_apart && (plain == '#' || plain == '*');
        /* These show a line to be a border, not a row drawn with dashes. */
        counts.has_corner |= plain == '=' || plain == ':' ||
                             (plain == '-' && previous.plain == '|') ||
                             (plain == '+' && (previous.plain == '-' || glyph.code != '+'));
        counts.has_words |= is_word && previous.kind == GLYPH_OTHER && is_letter(plain) &&
                            is_letter(previous.plain);
    }
    return counts;
}

static ktour_status refuse_glyph(const Drawing *drawing, const Glyph *glyph, const char *complaint,
                                 ktour_error *error)
{
    return BAD_PLACE(error, drawing->lines.number, glyph->column, "'%.*s' %s",
                     (int)(glyph->end - glyph->text), glyph->text, complaint);
}

/* Drawings differ on what x, . and # mean, so only the two usual pairs go without saying. */
static ktour_status add_cell(Drawing *drawing, const Glyph *glyph, ktour_error *error)
{
    if (glyph->kind == GLYPH_OTHER)
        return refuse_glyph(drawing, glyph, "is neither a square nor a hole", error);
    if (!drawing->square && !glyph->is_named)
        drawing->square = drawing->holes ? glyph->code : is_digit(glyph->plain) ? '1' : '.';
    const bool is_hole =
        drawing->holes ? glyph->is_named : glyph->code == (drawing->square == '1' ? '0' : '#');
    if (!is_hole && glyph->code != drawing->square)
        return refuse_glyph(
            drawing, glyph,
            drawing->holes ? "is a second sign for a square; if it is a hole, add it to --holes"
                           : "could be a square or a hole: draw with . and #, or with 1 and 0, or "
                             "name the signs for holes with --holes",
            error);
    if (drawing->count == MAX_READ_AREA)
        return refuse_area(drawing->lines.number, error);
    RESERVE(drawing->is_hole, drawing->capacity, drawing->count + 1, error);
    drawing->is_hole[drawing->count++] = is_hole;
    return KTOUR_OK;
}

static ktour_status end_row(Drawing *drawing, ktour_error *error)
{
    const size_t cols = drawing->count - drawing->row_start;
    drawing->row_start = drawing->count;
    if (cols > 0 && drawing->rows++ > 0 && cols != drawing->cols)
        return BAD_LINE(error, drawing->lines.number,
                        "this row has %zu signs, but the first has %zu; draw the holes too", cols,
                        drawing->cols);
    drawing->cols = cols ? cols : drawing->cols;
    return KTOUR_OK;
}

/* The sign just added may follow a hole that was left blank, if it is out of line with the others.
 * `gap` counts the characters since the last sign, or since the start of the line. */
static ktour_status check_place(Drawing *drawing, const Glyph *glyph, size_t gap, size_t commas,
                                ktour_error *error)
{
    const bool *const last = drawing->is_hole + drawing->count - 1;
    const char *complaint = NULL;
    if (drawing->count - 1 == drawing->row_start) {
        const bool is_indent = gap + 1 == glyph->column;
        if (is_indent && drawing->rows > 1 && gap != drawing->indent)
            complaint = "starts its row out of line with the one above; draw the holes too";
        drawing->indent = is_indent ? gap : drawing->indent;
        drawing->gap = SIZE_MAX;
    } else if (commas > 1) {
        complaint = "follows an empty cell; draw the holes too";
    } else if (!commas && drawing->depth < 2 && !(last[0] && last[-1])) {
        const size_t usual = drawing->gap = drawing->gap == SIZE_MAX ? gap : drawing->gap;
        if (!gap != !usual || gap > usual + 1 || usual > gap + 1)
            complaint = "is out of step with the signs before it; draw the holes too, or space the "
                        "row evenly";
    }
    return complaint ? refuse_glyph(drawing, glyph, complaint, error) : KTOUR_OK;
}

static void count_bracket(Drawing *drawing, char plain)
{
    drawing->depth += plain == '[' || plain == '{';
    drawing->depth -= (plain == ']' || plain == '}') && drawing->depth > 0;
}

/* Programs part rows as [1,0],[1,1] or [1 0; 1 1] or ".#","..". With `has_ranks`, digits are those.
 */
static ktour_status read_rows(Drawing *drawing, bool has_ranks, ktour_error *error)
{
    size_t gap = 0, commas = 0, quoted = 0; /* signs since an opening quote */
    bool is_quoted = false;
    for (Glyph glyph = {.end = drawing->lines.text}; next_glyph(drawing, &glyph);) {
        const char plain = glyph.plain;
        if (glyph.kind != GLYPH_SPACE && !(has_ranks && is_digit(plain))) {
            TRY(add_cell(drawing, &glyph, error));
            TRY(check_place(drawing, &glyph, gap, commas, error));
            gap = commas = 0;
            quoted += is_quoted;
            continue;
        }
        if (strchr("])}", plain) || (plain == ';' && drawing->depth == 1) ||
            (is_quote(plain) && quoted > 1))
            TRY(end_row(drawing, error));
        gap += strchr(" \t,;|", plain) != NULL;
        commas += plain == ',' || plain == ';';
        is_quoted ^= is_quote(plain);
        quoted = is_quoted ? quoted : 0;
        count_bracket(drawing, plain);
    }
    /* In a list of lists, a row may take many lines. */
    return drawing->depth < 2 ? end_row(drawing, error) : KTOUR_OK;
}

/* To pass over a damaged first or last row as a title would silently change the board. */
static ktour_status check_text(const Drawing *drawing, ktour_error *error)
{
    const size_t signs = drawing->text.apart, cols = drawing->cols;
    const bool is_like_row =
        (signs + 1 >= cols && signs <= cols) || 2 * signs > cols + 2 * drawing->text.ornaments;
    if (drawing->text_line && drawing->rows && signs >= 2 && is_like_row)
        return BAD_LINE(error, drawing->text_line,
                        "this could be a title or a row with a slip in it; mend or remove it");
    return KTOUR_OK;
}

static ktour_status read_line(Drawing *drawing, ktour_error *error)
{
    drop_comment(drawing->lines.text);
    const GlyphCounts counts = count_glyphs(drawing);
    const size_t all = counts.signs + counts.others, marks = all - counts.digits;
    if (all == 0) /* but a bracket may end a row */
        return read_rows(drawing, false, error);
    if (counts.rules == all && (counts.has_corner || !drawing->holes))
        return KTOUR_OK;
    if (counts.signs < (counts.has_words ? 3 * counts.others : counts.others + (marks == 0))) {
        drawing->text_line = drawing->lines.number;
        drawing->text = counts;
        for (Glyph glyph = {.end = drawing->lines.text}; next_glyph(drawing, &glyph);)
            count_bracket(drawing, glyph.plain);
        return check_text(drawing, error);
    }
    if (drawing->count && drawing->text_line)
        return BAD_LINE(error, drawing->text_line, "text stands between the rows");
    const bool digits_are_signs = drawing->square == '0' || drawing->square == '1' ||
                                  counts.has_inner_digit ||
                                  (drawing->holes && strpbrk(drawing->holes, "01"));
    TRY(read_rows(drawing, !digits_are_signs && counts.digits < marks && marks <= counts.signs,
                  error));
    TRY(check_text(drawing, error));
    drawing->text_line = 0;
    return KTOUR_OK;
}

static ktour_status read_board(Drawing *drawing, Board *board, ktour_error *error)
{
    for (uint32_t idle = 0; !drawing->lines.ended && idle < MAX_IDLE_LINES;) {
        const size_t count = drawing->count;
        TRY(ktour_next_line(&drawing->lines, error));
        TRY(read_line(drawing, error));
        idle = drawing->count > count ? 0 : idle + 1;
    }
    if (!drawing->lines.ended)
        return BAD_LINE(error, drawing->lines.number, "%d lines in a row hold no drawing",
                        MAX_IDLE_LINES);
    if (drawing->count > drawing->row_start)
        return FAIL(error, KTOUR_BAD_INPUT, "a bracket is never closed; is the file cut short?");
    if (drawing->rows == 0)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "there is no drawing here: expected rows of . for a square and # for a hole");
    if (!memchr(drawing->is_hole, 0, drawing->count))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the drawing is all holes; --holes names the signs that are");
    TRY(ktour_board_init(board, drawing->rows, drawing->cols, KNIGHT, error));
    for (Square square = 0; square < drawing->count; square++)
        if (drawing->is_hole[square])
            TRY(ktour_board_remove(board, square, error));
    return KTOUR_OK;
}

ktour_status ktour_read_drawing(FILE *stream, const char *holes, Board *board, ktour_error *error)
{
    Drawing drawing = {.lines.stream = stream, .holes = names_no_holes(holes) ? NULL : holes};
    *board = (Board){0};
    const ktour_status status = read_board(&drawing, board, error);
    ktour_lines_free(&drawing.lines);
    free(drawing.is_hole);
    return status;
}
