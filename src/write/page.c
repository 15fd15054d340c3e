#include "write/page.h"

#include <math.h>
#include <stdlib.h>

#include "board/square_name.h"
#include "text/spell.h"

enum {
    CAPTION_EMS = 22 /* the least width of the caption */
};

static const Palette in_colour = {"#fffdf8", "#3b3a45", "#d7191c", "#b5a98f",
                                  "#55535f", "#7d7566", "#aaa7a0"};
static const Palette black_and_white = {"#fff", "#000", "#000", "#000", "#888", "#000", "#000"};

uint32_t ktour_blend(const uint32_t *stops, size_t count, uint64_t part, uint64_t whole)
{
    const uint64_t place = part * 256 * (count - 1) / (whole ? whole : 1);
    if (place / 256 >= count - 1)
        return stops[count - 1];
    const uint32_t from = stops[place / 256], to = stops[place / 256 + 1], rest = place % 256;
    uint32_t colour = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8)
        colour |= ((from >> shift & 255) * (256 - rest) + (to >> shift & 255) * rest) / 256
                  << shift;
    return colour;
}

static void draw_escaped(const Picture *picture, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        /* U+FFFE and U+FFFF are the only printable characters that XML forbids. */
        if (strncmp(text + i, "\xef\xbf", 2) == 0 && (uint8_t)text[i + 2] >= 0xbe)
            i += 2;
        else if (strchr("<>&\"'", text[i]))
            DRAW("&#%d;", text[i]);
        else
            DRAW("%c", text[i]);
    }
}

/* How much of `text` goes on one line of the caption. */
static size_t line_length(const char *text, size_t most)
{
    if (strlen(text) <= most)
        return strlen(text);
    size_t length = most;
    while (length > 0 && text[length] != ' ')
        length--;
    return length ? length : strcspn(text, " ");
}

static int64_t caption_width(const Picture *picture)
{
    return MAX(picture->width, picture->type * CAPTION_EMS);
}

/* Returns the line that follows. With `colour` NULL, only counts. */
static int64_t draw_caption(const Picture *picture, const char *text, int64_t line,
                            const char *colour)
{
    const size_t most = (size_t)(caption_width(picture) * 9 / 5 / picture->type);
    for (; *text; line++) {
        const size_t length = line_length(text, most);
        if (colour) {
            DRAW("<text x=\"" N "\" y=\"" N "\" fill=\"%s\">", picture->width / 2,
                 picture->height + picture->type * (7 + 3 * line) / 2, colour);
            draw_escaped(picture, text, length);
            DRAW("</text>\n");
        }
        text += length + strspn(text + length, " ");
    }
    return line;
}

/* Full size while that fits a screen; then just enough for a square's number or lines to be read,
 * within what viewers take. */
static int64_t pixels_for(const Picture *picture, int64_t side)
{
    enum {
        SCREEN = 900,
        MOST_PIXELS = 16000
    };
    const int64_t legible = side * (picture->numbered || picture->style->clues ? 40 : 12) / CELL;
    return side < SCREEN ? side : legible < MOST_PIXELS ? MAX(SCREEN, legible) : MOST_PIXELS;
}

static void draw_page(const Picture *picture)
{
    const Palette *palette = picture->palette;
    const int64_t lines =
        draw_caption(picture, picture->remark,
                     draw_caption(picture, picture->title, picture->spare_lines, NULL), NULL);
    const int64_t margin = picture->type * (3 + digit_count(picture->board->rows)) * 2 / 3;
    const int64_t width = caption_width(picture) + 2 * margin, left = (picture->width - width) / 2;
    const int64_t top = -picture->type * (picture->heading ? 8 : 3) / 2;
    const int64_t height = picture->height - top + picture->type * (7 + 3 * lines) / 2;
    const int64_t side = MAX(width, height), pixels = pixels_for(picture, side);
    DRAW("<svg xmlns=\"http://www.w3.org/2000/svg\"");
    if (picture->style->place == 0) /* else it fills its place on the sheet */
        DRAW(" width=\"" N "\" height=\"" N "\"", MAX(width * pixels / side, 1),
             MAX(height * pixels / side, 1));
    DRAW(" viewBox=\"" N " " N " " N " " N
         "\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
         "font-size=\"" N "\" text-anchor=\"middle\">\n<title>%s</title>\n",
         left, top, width, height, picture->type, picture->title);
    DRAW("<rect x=\"" N "\" y=\"" N "\" width=\"" N "\" height=\"" N "\" fill=\"%s\"/>\n", left,
         top, width, height, palette->paper);
    if (picture->heading)
        DRAW("<text x=\"" N "\" y=\"" N "\" font-size=\"" N
             "\" font-weight=\"bold\" fill=\"%s\">%s</text>\n",
             picture->width / 2, -picture->type * 3 / 2, picture->type * 3 / 2, palette->ink,
             picture->heading);
    draw_caption(picture, picture->remark,
                 draw_caption(picture, picture->title, picture->spare_lines, palette->ink),
                 picture->style->flaw ? palette->alarm : palette->ink);
}

void ktour_begin_square(const Picture *picture, Square square)
{
    DRAW("<rect x=\"" N "\" y=\"" N "\" width=\"%d\" height=\"%d\"",
         x_of(picture, square) - CELL / 2, y_of(picture, square) - CELL / 2, CELL, CELL);
}

static void draw_lines(const Picture *picture)
{
    DRAW("<g class=\"lines\" stroke=\"#000\">\n");
    for (int64_t x = CELL; x < picture->width && !picture->sink->failed; x += CELL)
        DRAW("<path d=\"M" N " 0V" N "\"/>\n", x, picture->height);
    for (int64_t y = CELL; y < picture->height && !picture->sink->failed; y += CELL)
        DRAW("<path d=\"M0 " N "H" N "\"/>\n", y, picture->width);
    DRAW("</g>\n");
}

/* As in chess, a1 is dark. */
static void draw_chequers(const Picture *picture)
{
    const Board *board = picture->board;
    DRAW("<pattern id=\"squares%.0" PRIu32 "\" y=\"%d\" width=\"%d\" height=\"%d\" "
         "patternUnits=\"userSpaceOnUse\"><path d=\"M0 0h%dv%dh%dv-%dH0z\" "
         "fill=\"%s\"/></pattern>\n",
         picture->style->place, board->rows % 2 ? 0 : CELL, 2 * CELL, 2 * CELL, CELL, 2 * CELL,
         CELL, CELL, picture->numbered ? "#e6dcc8" : "#f0e9da");
    DRAW("<rect width=\"" N "\" height=\"" N "\" fill=\"#f9f5ea\"/>\n", picture->width,
         picture->height);
}

static void draw_board(const Picture *picture)
{
    const Board *board = picture->board;
    const bool plain = picture->style->plain;
    const Text pattern = ktour_text("url(#squares%.0" PRIu32 ")", picture->style->place);
    (plain ? draw_lines : draw_chequers)(picture);
    DRAW("<rect width=\"" N "\" height=\"" N "\" fill=\"%s\" stroke=\"%s\" "
         "stroke-width=\"" N "\"/>\n<g class=\"holes\" fill=\"%s\">\n",
         picture->width, picture->height, plain ? "none" : pattern.text, picture->palette->frame,
         picture->type / (plain ? 5 : 8), picture->palette->holes);
    for (uint32_t i = 0; i < board->hole_count && !picture->sink->failed; i++) {
        ktour_begin_square(picture, board->holes[i]);
        DRAW("/>\n");
    }
    DRAW("</g>\n");
}

/* Edges that are joined are dashed, and moves are cut off just beyond the board. */
static void draw_joined_edges(const Picture *picture)
{
    const Board *board = picture->board;
    DRAW("<clipPath id=\"board%.0" PRIu32 "\"><rect x=\"-.62\" y=\"-.62\" width=\"%" PRIu32
         ".24\" height=\"%" PRIu32 ".24\"/></clipPath>\n<path class=\"joined\" d=\"",
         picture->style->place, board->cols, board->rows);
    if (board->movement.wrap & WRAP_COLS)
        DRAW("M0 0V" N "M" N " 0V" N, picture->height, picture->width, picture->height);
    if (board->movement.wrap & WRAP_ROWS)
        DRAW("M0 0H" N "M0 " N "H" N, picture->width, picture->height, picture->width);
    DRAW("\" stroke=\"%s\" stroke-width=\"" N "\" stroke-dasharray=\"" N "\"/>\n",
         picture->palette->paper, picture->type / 4, picture->type / 2);
}

/* The least of 1, 2, 5, 10, 20 ... squares that spans `room`. */
static uint32_t label_stride(int64_t room)
{
    uint32_t stride = 1;
    for (uint32_t i = 0; (int64_t)stride * CELL < room; i++)
        stride = i % 3 == 1 ? stride / 2 * 5 : stride * 2;
    return stride;
}

static void draw_labels(const Picture *picture)
{
    const Board *board = picture->board;
    const int64_t type = picture->type;
    const int64_t letters = (int64_t)strlen(ktour_file_name(board->cols - 1).text);
    const uint32_t files = label_stride(type * (letters + 1)), ranks = label_stride(type * 2);
    DRAW("<g class=\"labels\" fill=\"%s\">\n", picture->palette->labels);
    for (uint32_t col = 0; col < board->cols; col += files)
        DRAW("<text x=\"" N "\" y=\"" N "\">%s</text>\n", x_of(picture, col),
             picture->height + type * 7 / 5, ktour_file_name(col).text);
    for (uint32_t rank = 1; rank <= board->rows; rank += ranks - rank % ranks)
        DRAW("<text x=\"" N "\" y=\"" N "\" text-anchor=\"end\">%" PRIu32 "</text>\n",
             -type * 2 / 3, picture->height - (int64_t)rank * CELL + CELL / 2 + type / 3, rank);
    DRAW("</g>\n");
}

/* How far a step goes along an axis, as it is drawn: over the joined edges, unless the way within
 * the board is no longer. */
static int64_t drawn_distance(int32_t step, uint32_t from, uint32_t to, uint32_t lines)
{
    const int64_t within = (int64_t)to - from, over = (int64_t)step % lines;
    return llabs(within) <= llabs(over) ? within : over;
}

/* A move that leaves by one edge is drawn again where it enters by the other; and if it crosses
 * two, also where it may clip the corners between. Draws nothing if it crosses none. */
static bool draw_wrapped_move(const Picture *picture, Square from, Square to)
{
    const Board *board = picture->board;
    const Step *step = ktour_step_between(board, from, to);
    if (!step)
        return false;
    const uint32_t row = row_of(board, from), col = col_of(board, from);
    const int64_t down = drawn_distance(step->rows, row, row_of(board, to), board->rows);
    const int64_t across = drawn_distance(step->cols, col, col_of(board, to), board->cols);
    const int64_t ys[] = {row, row_of(board, to) - down}, xs[] = {col, col_of(board, to) - across};
    if (ys[0] == ys[1] && xs[0] == xs[1])
        return false;
    DRAW(" " N " " N, across, down);
    for (uint32_t i = 1; i < 4; i++)
        if (i == 3 || (ys[0] != ys[1] && xs[0] != xs[1]))
            DRAW("M" N " " N "l" N " " N, xs[i % 2], ys[i / 2], across, down);
    return true;
}

void ktour_begin_moves(const Picture *picture, const char *name, const char *stroke_width)
{
    DRAW("<g class=\"%s\" transform=\"matrix(%d 0 0 %d %d %d)\" fill=\"none\" "
         "stroke-width=\"%s\" stroke-linecap=\"round\" stroke-linejoin=\"round\"",
         name, CELL, CELL, CELL / 2, CELL / 2, stroke_width);
    if (!is_flat(picture->board))
        DRAW(" clip-path=\"url(#board%.0" PRIu32 ")\"", picture->style->place);
    DRAW(">\n");
}

static char *spell_offset(char *out, uint32_t from, uint32_t to)
{
    *out++ = to < from ? '-' : ' ';
    return spell_number(out, to < from ? from - to : to - from);
}

void ktour_begin_path(const Picture *picture, const Square *path, uint32_t moves)
{
    const Board *board = picture->board;
    Sink *sink = picture->sink;
    DRAW("<path d=\"M%" PRIu32 " %" PRIu32 "l", col_of(board, path[0]), row_of(board, path[0]));
    for (uint32_t i = 0; i < moves && !sink->failed; i++) {
        if (!is_flat(board) && draw_wrapped_move(picture, path[i], path[i + 1]))
            continue;
        char *out = spell_offset(sink->at, col_of(board, path[i]), col_of(board, path[i + 1]));
        sink_advance(sink, spell_offset(out, row_of(board, path[i]), row_of(board, path[i + 1])));
    }
    DRAW("\"");
}

/* A forbidden move between squares that share a side is a wall. */
static void draw_marks(const Picture *picture)
{
    const Board *board = picture->board;
    ktour_begin_moves(picture, "marks", ".1");
    EACH_MARK (mark, board, ANY_RULE) {
        const int64_t x = col_of(board, mark->ends[1]), across = x - col_of(board, mark->ends[0]);
        const int64_t y = row_of(board, mark->ends[1]), down = y - row_of(board, mark->ends[0]);
        if (mark->rules == MOVE_FORBIDDEN && llabs(across) + down == 1) {
            DRAW("<path d=\"M" N " " N "m-.5-.5%c1\" stroke=\"%s\"/>\n", x, y, down ? 'h' : 'v',
                 picture->palette->ink);
            continue;
        }
        ktour_begin_path(picture, mark->ends, 1);
        DRAW(" stroke-opacity=\".35\" stroke=\"%s\" %s/>\n",
             mark->rules == MOVE_REQUIRED ? picture->palette->labels : picture->palette->alarm,
             mark->rules == MOVE_REQUIRED ? "stroke-width=\".26\"" : "stroke-dasharray=\"0 .2\"");
    }
    DRAW("</g>\n");
}

void ktour_begin_page(Picture *picture)
{
    const Board *board = picture->board;
    picture->palette = picture->style->plain ? &black_and_white : &in_colour;
    picture->width = (int64_t)board->cols * CELL;
    picture->height = (int64_t)board->rows * CELL;
    picture->type = MAX(16, (int64_t)sqrt((double)picture->width * (double)picture->height) / 64);
    picture->mark = picture->numbered ? 21
                                      : MAX(picture->style->lines ? 8 : 30,
                                            picture->type * 3 / (picture->style->lines ? 8 : 4));
    draw_page(picture);
    draw_board(picture);
    if (!is_flat(board))
        draw_joined_edges(picture);
    draw_labels(picture);
    if (board->marks.count > 0)
        draw_marks(picture);
}
