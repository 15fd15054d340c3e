#include "notation/drawing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "notation/characters.h"
#include "notation/lines.h"

typedef struct {
    Lines lines;
    const char *holes;
    bool *is_hole; /* for each cell so far */
    size_t count, capacity;
    size_t rows, cols;
    size_t row_start;   /* the cell that began this row */
    size_t indent;      /* of the second row; the first may lose its own in being pasted */
    size_t depth;       /* of square and curly brackets */
    uint32_t square;    /* the sign for a square, once met */
    uint32_t hole;      /* the sign for a hole, once met, where none is named */
    uint64_t text_line; /* of the last words that were passed over since a row, or 0 */
    size_t text_signs;  /* in that line, standing apart from its words */
} Drawing;

typedef enum {
    GLYPH_NOTHING,
    GLYPH_SPACE, /* also delimiters, quotes and brackets */
    GLYPH_SIGN,
    GLYPH_OTHER
} GlyphKind;

typedef struct {
    GlyphKind kind;
    uint32_t code;
    char plain;
    const char *text;
} Glyph;

static bool is_named_hole(const Drawing *drawing, uint32_t code)
{
    return ktour_has_character(drawing->holes, code) ||
           (code < 0x80 && is_letter((char)code) &&
            ktour_has_character(drawing->holes, code ^ 0x20));
}

static bool is_symbol(uint32_t code)
{
    return (code >= 0x2580 && code < 0x2e00) || code >= 0x1f000;
}

/* As in 1.0 and 1.00e+00. */
static void skip_zero_fraction(const char **at)
{
    if (strncmp(*at, ".0", 2) == 0)
        *at += 1 + strspn(*at + 1, "0");
    if (strncasecmp(*at, "e+00", 4) == 0)
        *at += 4;
}

static Glyph next_glyph(const Drawing *drawing, const char **at)
{
    Glyph glyph = {.text = *at};
    if (ktour_skip_escape(at))
        return glyph;
    glyph.code = ktour_next_character(at);
    glyph.plain = ktour_plain_character(glyph.code);
    if (glyph.plain == INVISIBLE)
        return glyph;
    if (is_digit(glyph.plain))
        glyph.code = (uint32_t)glyph.plain;
    if (is_digit(glyph.plain) && !drawing->holes)
        skip_zero_fraction(at);
    if (strchr(" \t,;|\"'[](){}", glyph.plain) && !is_symbol(glyph.code))
        glyph.kind = GLYPH_SPACE;
    else if (strchr(".#01xXoO*@-_+", glyph.plain) || is_symbol(glyph.code) ||
             is_named_hole(drawing, glyph.code))
        glyph.kind = GLYPH_SIGN;
    else
        glyph.kind = GLYPH_OTHER;
    return glyph;
}

typedef struct {
    size_t signs, others, digits, rules;
    size_t apart; /* signs with no part of a word beside them */
    bool has_corner, has_words;
} Census;

/* Whether the two show a line to be a border, not a row drawn with dashes. */
static bool is_corner(const Glyph *previous, const Glyph *glyph)
{
    return glyph->plain == '=' || glyph->plain == ':' ||
           (glyph->plain == '+' && (previous->plain == '-' || glyph->code != '+')) ||
           (glyph->plain == '-' && previous->plain == '|');
}

static Census census_of(const Drawing *drawing)
{
    Census census = {0};
    Glyph previous = {GLYPH_SPACE, ' ', ' ', " "};
    bool was_apart = false;
    for (const char *at = drawing->lines.text; *at;) {
        const Glyph glyph = next_glyph(drawing, &at);
        if (glyph.kind == GLYPH_NOTHING)
            continue;
        const bool is_rule = strchr("-+=:_", glyph.plain);
        census.signs += glyph.kind == GLYPH_SIGN;
        census.others += glyph.kind == GLYPH_OTHER;
        census.digits += is_digit(glyph.plain);
        census.rules += is_rule;
        census.apart -= was_apart && glyph.kind == GLYPH_OTHER;
        was_apart = glyph.kind == GLYPH_SIGN && previous.kind != GLYPH_OTHER && !is_rule;
        census.apart += was_apart;
        census.has_corner |= is_corner(&previous, &glyph);
        census.has_words |= glyph.kind == GLYPH_OTHER && previous.kind == GLYPH_OTHER &&
                            is_letter(glyph.plain) && is_letter(previous.plain);
        previous = glyph;
    }
    return census;
}

static ktour_status refuse_glyph(const Drawing *drawing, const Glyph *glyph, size_t column,
                                 const char *complaint, ktour_error *error)
{
    const char *end = glyph->text;
    ktour_next_character(&end);
    return BAD_PLACE(error, drawing->lines.number, column, "'%.*s' %s", (int)(end - glyph->text),
                     glyph->text, complaint);
}

/* Drawings differ on what x, . and # mean, so only the two usual pairs go without saying. */
static const char *take_usual_sign(Drawing *drawing, uint32_t code, bool *is_hole)
{
    if (!drawing->square && (code == '.' || code == '#' || code == '1' || code == '0')) {
        drawing->square = is_digit((char)code) ? '1' : '.';
        drawing->hole = is_digit((char)code) ? '0' : '#';
    }
    *is_hole = code == drawing->hole;
    if (*is_hole || code == drawing->square)
        return NULL;
    return "could be a square or a hole: draw with . and #, or with 1 and 0, or name the signs for "
           "holes with --holes";
}

/* Returns a complaint, or NULL. */
static const char *take_sign(Drawing *drawing, const Glyph *glyph, bool *is_hole)
{
    if (glyph->kind == GLYPH_OTHER)
        return "is neither a square nor a hole";
    if (!drawing->holes)
        return take_usual_sign(drawing, glyph->code, is_hole);
    const uint32_t code =
        glyph->code < 0x80 && is_letter(glyph->plain) ? glyph->code | 0x20 : glyph->code;
    *is_hole = is_named_hole(drawing, code);
    if (!*is_hole && !drawing->square)
        drawing->square = code;
    if (*is_hole || code == drawing->square)
        return NULL;
    return "is a second sign for a square; if it is a hole, add it to --holes";
}

static ktour_status add_cell(Drawing *drawing, const Glyph *glyph, size_t column,
                             ktour_error *error)
{
    if (drawing->count == MAX_READ_AREA)
        return refuse_area(drawing->lines.number, error);
    bool *cells =
        ktour_reserve(drawing->is_hole, &drawing->capacity, drawing->count + 1, sizeof *cells);
    if (!cells)
        return OUT_OF_MEMORY(error);
    drawing->is_hole = cells;
    const char *complaint = take_sign(drawing, glyph, &cells[drawing->count++]);
    return complaint ? refuse_glyph(drawing, glyph, column, complaint, error) : KTOUR_OK;
}

static ktour_status end_row(Drawing *drawing, ktour_error *error)
{
    const size_t cols = drawing->count - drawing->row_start;
    drawing->row_start = drawing->count;
    if (cols == 0)
        return KTOUR_OK;
    if (drawing->rows++ > 0 && cols != drawing->cols)
        return BAD_LINE(error, drawing->lines.number,
                        "this row has %zu signs, but the first has %zu; draw the holes too", cols,
                        drawing->cols);
    drawing->cols = cols;
    return KTOUR_OK;
}

/* Rows of one length may still be shifted by blanks that were meant as holes. */
static ktour_status check_indent(Drawing *drawing, size_t indent, ktour_error *error)
{
    if (drawing->rows > 1 && indent != drawing->indent)
        return BAD_PLACE(error, drawing->lines.number, indent, "%s",
                         "this row starts out of line with the one above; draw the holes too");
    drawing->indent = indent;
    return KTOUR_OK;
}

static void count_bracket(Drawing *drawing, char plain)
{
    if (plain == '[' || plain == '{')
        drawing->depth++;
    else if (plain == ']' || plain == '}')
        drawing->depth -= drawing->depth > 0;
}

/* Programs part rows as [1,0],[1,1] or [1 0; 1 1] or ".#","..". `quoted` counts the signs since
 * an opening quote. */
static bool ends_row(const Drawing *drawing, const Glyph *glyph, size_t quoted)
{
    return glyph->kind == GLYPH_SPACE &&
           (strchr("])}", glyph->plain) || (glyph->plain == ';' && drawing->depth == 1) ||
            (is_quote(glyph->plain) && quoted > 1));
}

/* With `has_labels`, digits are ranks. */
static ktour_status read_rows(Drawing *drawing, bool has_labels, ktour_error *error)
{
    size_t column = 0, commas = 0, quoted = 0;
    bool is_quoted = false;
    bool is_bare = !has_labels; /* only blanks and delimiters have come so far */
    for (const char *at = drawing->lines.text; *at;) {
        const Glyph glyph = next_glyph(drawing, &at);
        if (glyph.kind == GLYPH_NOTHING)
            continue;
        column++;
        commas += glyph.plain == ',' || glyph.plain == ';';
        if (ends_row(drawing, &glyph, quoted)) {
            TRY(end_row(drawing, error));
        } else if (glyph.kind != GLYPH_SPACE && !(has_labels && is_digit(glyph.plain))) {
            if (commas > 1 && drawing->count > drawing->row_start)
                return refuse_glyph(drawing, &glyph, column, "follows an empty cell", error);
            if (is_bare && drawing->depth < 2)
                TRY(check_indent(drawing, column, error));
            TRY(add_cell(drawing, &glyph, column, error));
            commas = 0;
            quoted += is_quoted;
        }
        if (is_quote(glyph.plain)) {
            is_quoted = !is_quoted;
            quoted = 0;
        }
        count_bracket(drawing, glyph.plain);
        is_bare = is_bare && glyph.kind == GLYPH_SPACE && strchr(" \t,;", glyph.plain);
    }
    /* In a list of lists, a row may take many lines. */
    return drawing->depth < 2 ? end_row(drawing, error) : KTOUR_OK;
}

/* To pass over a damaged first or last row as a title would silently change the board. */
static ktour_status check_text(const Drawing *drawing, ktour_error *error)
{
    const size_t signs = drawing->text_signs;
    if (drawing->text_line && drawing->rows && signs >= 2 && signs + 1 >= drawing->cols &&
        signs <= drawing->cols)
        return BAD_LINE(error, drawing->text_line, "%s",
                        "this could be a title or a row with a slip in it; mend or remove it");
    return KTOUR_OK;
}

static bool is_text(const Census *census)
{
    const bool all_digits = census->digits == census->signs + census->others;
    return census->signs < (census->has_words ? 3 * census->others : census->others + all_digits);
}

static ktour_status read_line(Drawing *drawing, ktour_error *error)
{
    const Census census = census_of(drawing);
    const size_t all = census.signs + census.others, marks = all - census.digits;
    if (all == 0) /* but a bracket may end a row */
        return read_rows(drawing, false, error);
    if (census.rules == all && (census.has_corner || !drawing->holes))
        return KTOUR_OK;
    const bool has_labels = census.digits > 0 && census.digits < marks && marks <= census.signs &&
                            drawing->square != '1' && !ktour_has_character(drawing->holes, '0') &&
                            !ktour_has_character(drawing->holes, '1');
    if (is_text(&census)) {
        drawing->text_line = drawing->lines.number;
        drawing->text_signs = census.apart;
        for (const char *at = drawing->lines.text; *at; at++)
            count_bracket(drawing, *at);
        return check_text(drawing, error);
    }
    if (drawing->count && drawing->text_line)
        return BAD_LINE(error, drawing->text_line, "%s", "text stands between the rows");
    TRY(read_rows(drawing, has_labels, error));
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
    Drawing drawing = {.lines.stream = stream, .holes = holes};
    *board = (Board){0};
    const ktour_status status = read_board(&drawing, board, error);
    ktour_lines_free(&drawing.lines);
    free(drawing.is_hole);
    return status;
}
