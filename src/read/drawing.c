/* A board as a drawing: a sign for each square and another for each hole. */
#include "read/read.h"

#include <stdlib.h>
#include <strings.h>

#define GAPS " \t,;|"
#define SPACES GAPS "\"'[](){}"
#define RULES "-+=:_"

typedef struct {
    Lines lines;
    const char *holes;
    bool *is_hole; /* for each cell so far */
    size_t count, capacity, rows, cols;
    size_t row_start;   /* the cell that began this row */
    size_t gap;         /* between this row's first two signs */
    size_t indent;      /* of the second row; the first may lose its own in being pasted */
    size_t depth;       /* of square and curly brackets */
    char square;        /* the sign for a square, once met */
    uint64_t text_line; /* of the last words that were passed over since a row, or 0 */
    size_t apart,
        ornaments; /* its signs with no part of a word beside them; the # and * of those */
} Drawing;

/* Leaves a byte for each character, and no comment. The lines of a box become =.
 * Symbols, such as coloured squares, stay distinct. 1.0 and 1.00e+00 become 1. */
static void simplify_line(const Drawing *drawing)
{
    char *const line = drawing->lines.text, *out = line;
    for (Glyph glyph = {.end = line}; ktour_next_glyph(&glyph); out++) {
        const uint32_t code = glyph.code;
        if (is_digit(glyph.plain) && !drawing->holes) {
            glyph.end += strncmp(glyph.end, ".0", 2) == 0 ? 1 + strspn(glyph.end + 1, "0") : 0;
            glyph.end += strncasecmp(glyph.end, "e+00", 4) == 0 ? 4 : 0;
        }
        if (code >= 0x80 && ktour_has_character(drawing->holes, code))
            *out = NAMED_HOLE;
        else if ((code >= 0x2580 && code < 0x2e00) || code >= 0x1f000)
            *out = (char)(0x80 | code);
        else
            *out = (char)(code >= 0x2500 && glyph.plain == '+' ? '=' : glyph.plain);
    }
    *out = '\0';
    for (char *at = line + strspn(line, " \t#/"); *at; at++) {
        const bool follows_blank = *at == '#' && is_among(at[-1], " \t");
        const char *const word = follows_blank ? at + 1 + strspn(at + 1, " ") : "";
        if (strncmp(at, "//", 2) == 0 || count_letters(word) > strspn(word, "xXoO"))
            at[0] = at[1] = '\0';
    }
}

static bool is_named(const Drawing *drawing, char c)
{
    const uint32_t code = (uint8_t)c;
    return c == NAMED_HOLE || (code < 0x80 && ktour_has_character(drawing->holes, code)) ||
           (is_letter(c) && ktour_has_character(drawing->holes, code ^ 0x20));
}

/* Whether the character is neither a space nor a sign that a board is drawn with. */
static bool is_wordy(const Drawing *drawing, char c)
{
    return !strchr(SPACES ".#01xXoO*@-_+", c) && (uint8_t)c < 0x80 && !is_named(drawing, c);
}

static ktour_status refuse_sign(const Drawing *drawing, const char *at, const char *complaint,
                                Error *error)
{
    const char quoted[] = {'\'', *at, '\'', '\0'};
    return BAD_PLACE(error, drawing->lines.number, (size_t)(at - drawing->lines.text) + 1, "%s %s",
                     *at > ' ' && *at < FOREIGN ? quoted : "this sign", complaint);
}

/* Drawings differ on what x, . and # mean, so only the two usual pairs go without saying. */
static ktour_status add_cell(Drawing *drawing, const char *at, Error *error)
{
    if (is_wordy(drawing, *at))
        return refuse_sign(drawing, at, "is neither a square nor a hole", error);
    if (!drawing->square && !is_named(drawing, *at))
        drawing->square = (char)(drawing->holes ? small_letter(*at) : is_digit(*at) ? '1' : '.');
    const bool is_hole =
        drawing->holes ? is_named(drawing, *at) : *at == (drawing->square == '1' ? '0' : '#');
    if (!is_hole && small_letter(*at) != drawing->square)
        return refuse_sign(
            drawing, at,
            drawing->holes ? "is a second sign for a square; if it is a hole, add it to --holes"
                           : "could be a square or a hole: draw with . and #, or with 1 and 0, or "
                             "name the signs for holes with --holes",
            error);
    if (drawing->count == MAX_READ_AREA)
        return refuse_area(drawing->lines.number, error);
    RESERVE(drawing->is_hole, drawing->capacity, drawing->count + 1, error);
    drawing->is_hole[drawing->count++] = is_hole;
    drawing->lines.idle = 0;
    return KTOUR_OK;
}

static ktour_status end_row(Drawing *drawing, Error *error)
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
static bool follows_blank(Drawing *drawing, const char *at, size_t gap, size_t commas)
{
    const bool *const last = drawing->is_hole + drawing->count - 1;
    if (drawing->count - 1 == drawing->row_start) {
        const size_t above = drawing->indent;
        drawing->indent = at == drawing->lines.text + gap ? gap : above;
        drawing->gap = SIZE_MAX;
        return drawing->rows > 1 && drawing->indent != above;
    }
    if (commas || drawing->depth >= 2 || (last[0] && last[-1]))
        return commas > 1;
    const size_t usual = drawing->gap = drawing->gap == SIZE_MAX ? gap : drawing->gap;
    return !gap != !usual || gap > usual + 1 || usual > gap + 1;
}

/* Takes every character for a cell, but spaces and those `ignored`; none if that is NULL. Programs
 * part rows as [1,0],[1,1] or [1 0; 1 1] or ".#","..". */
static ktour_status read_rows(Drawing *drawing, const char *ignored, Error *error)
{
    size_t gap = 0, commas = 0, quotes = 0, quoted = 0; /* signs since an opening quote */
    for (const char *at = drawing->lines.text; *at; at++) {
        if (ignored && !strchr(SPACES, *at) && !strchr(ignored, *at)) {
            TRY(add_cell(drawing, at, error));
            if (follows_blank(drawing, at, gap, commas))
                return refuse_sign(drawing, at,
                                   "is out of line with the signs before it; draw the holes too, "
                                   "and space the rows evenly",
                                   error);
            gap = commas = 0;
            quoted += quotes % 2;
            continue;
        }
        if (strchr("])}", *at) || (*at == ';' && drawing->depth == 1) ||
            (strchr("\"'", *at) && quoted > 1))
            TRY(end_row(drawing, error));
        gap += is_among(*at, GAPS);
        commas += is_among(*at, ",;");
        quotes += is_among(*at, "\"'");
        quoted *= quotes % 2;
        drawing->depth += is_among(*at, "[{");
        drawing->depth -= is_among(*at, "]}") && drawing->depth > 0;
    }
    /* In a list of lists, a row may take many lines. */
    return drawing->depth < 2 ? end_row(drawing, error) : KTOUR_OK;
}

/* Digits at the ends of a row are its rank, unless the board is drawn with digits. */
static bool has_ranks(const Drawing *drawing)
{
    const char *after = drawing->lines.text + strspn(drawing->lines.text, SPACES DIGITS);
    after += strcspn(after, DIGITS);
    return !after[strspn(after, SPACES DIGITS)] && !is_digit(drawing->square) &&
           !is_named(drawing, '0') && !is_named(drawing, '1');
}

/* A line is a border, a row if it is mostly signs, or else text. */
static ktour_status read_line(Drawing *drawing, Error *error)
{
    const char *const line = drawing->lines.text;
    if (!line[strspn(line, SPACES RULES)] &&
        (!drawing->holes || strpbrk(line, "=:") || strstr(line, "|-") || strstr(line, "-+")))
        return read_rows(drawing, NULL, error);
    size_t signs = 0, others = 0, digits = 0, apart = 0, ornaments = 0;
    bool has_words = false, follows_word = false;
    for (const char *at = line; *at; at++) {
        const bool wordy = is_wordy(drawing, *at), is_sign = !wordy && !strchr(SPACES, *at);
        const bool is_apart = is_sign && !follows_word && !is_wordy(drawing, at[1]) &&
                              (!strchr(RULES, *at) || is_named(drawing, *at));
        has_words |= wordy && follows_word && is_letter(*at) && is_letter(at[-1]);
        follows_word = wordy;
        signs += is_sign;
        others += wordy;
        digits += is_digit(*at);
        apart += is_apart;
        ornaments += is_apart && strchr("#*", *at);
    }
    const size_t marks = signs + others - digits;
    if (signs < (has_words ? 3 * others : others + (marks == 0 && digits > 0))) {
        drawing->text_line = drawing->lines.number;
        drawing->apart = apart;
        drawing->ornaments = ornaments;
        return read_rows(drawing, NULL, error);
    }
    if (signs && drawing->count && drawing->text_line)
        return BAD_LINE(error, drawing->text_line, "text stands between the rows");
    return read_rows(drawing, digits < marks && has_ranks(drawing) ? DIGITS : "", error);
}

/* To pass over a damaged first or last row as a title would silently change the board. */
static bool text_is_like_row(const Drawing *drawing)
{
    const size_t signs = drawing->apart, cols = drawing->cols;
    return drawing->text_line && drawing->rows && signs >= 2 &&
           ((signs + 1 >= cols && signs <= cols) || 2 * signs > cols + 2 * drawing->ornaments);
}

static ktour_status read_board(Drawing *drawing, Board *board, Error *error)
{
    while (!drawing->lines.ended) {
        TRY(ktour_next_line(&drawing->lines, error));
        TRY(ktour_check_signs(&drawing->lines, error));
        simplify_line(drawing);
        TRY(read_line(drawing, error));
        if (text_is_like_row(drawing))
            return BAD_LINE(error, drawing->text_line,
                            "this could be a title or a row with a slip in it; mend or remove it");
        drawing->text_line = drawing->lines.idle ? drawing->text_line : 0;
    }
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

ktour_status ktour_read_drawing(FILE *stream, const char *holes, Board *board, Error *error)
{
    Drawing drawing = {.lines = {.stream = stream, .subject = "drawing"},
                       .holes = names_no_holes(holes) ? NULL : holes};
    *board = (Board){0};
    const ktour_status status = read_board(&drawing, board, error);
    ktour_lines_free(&drawing.lines);
    free(drawing.is_hole);
    return status;
}
