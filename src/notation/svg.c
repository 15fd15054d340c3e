#include "notation/svg.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "board/square_name.h"
#include "notation/spell.h"
#include "notation/visited.h"

/* Lengths are whole numbers, which no locale prints differently. */
enum {
    CELL = 60,           /* a square's side */
    NUMBERED_AREA = 999, /* up to here, step numbers fit on their squares */
    SHADES = 240,        /* the most colours along a path */
    CAPTION_EMS = 22     /* the least width of the caption */
};

typedef struct {
    const char *paper, *ink, *alarm, *frame, *holes, *labels;
    const char *astray; /* the moves after a fault */
} Palette;

static const Palette in_colour = {"#fffdf8", "#3b3a45", "#d7191c", "#b5a98f",
                                  "#55535f", "#7d7566", "#aaa7a0"};
static const Palette black_and_white = {"#fff", "#000", "#000", "#000", "#888", "#000", "#000"};

typedef struct {
    Sink *sink;
    const Board *board;
    const Square *path;
    uint32_t length, sound, first;
    const Flaw *flaw;
    const uint32_t *clues;
    const Palette *palette;
    bool closed, numbered, plain;
    int64_t width, height; /* of the board */
    int64_t type;          /* the size of lettering, which grows with the board */
    int64_t mark;          /* the radius of the marks on the ends */
} Picture;

#define DRAW(...) ktour_sink_print(picture->sink, __VA_ARGS__)
#define N "%" PRId64

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t x_of(const Picture *picture, Square square)
{
    return (int64_t)col_of(picture->board, square) * CELL + CELL / 2;
}

static int64_t y_of(const Picture *picture, Square square)
{
    return (int64_t)row_of(picture->board, square) * CELL + CELL / 2;
}

/* From green through blue and violet to amber: all dark enough to bear white figures. */
static uint32_t colour_at(const Picture *picture, uint32_t step)
{
    static const uint32_t stops[] = {0x0f8f6b, 0x1478b8, 0x4b4fc4, 0x9440ad, 0xcc3f78, 0xdd7016};
    if (picture->plain)
        return 0;
    const uint64_t place =
        (uint64_t)step * 256 * (LENGTH_OF(stops) - 1) / (uint64_t)larger(picture->sound - 1, 1);
    if (place / 256 >= LENGTH_OF(stops) - 1)
        return stops[LENGTH_OF(stops) - 1];
    const uint32_t from = stops[place / 256], to = stops[place / 256 + 1], part = place % 256;
    uint32_t colour = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8)
        colour |= ((from >> shift & 255) * (256 - part) + (to >> shift & 255) * part) / 256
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

static ktour_error title_of(const Picture *picture)
{
    const Board *board = picture->board;
    const bool is_tour = !picture->flaw && picture->length == board_squares(board);
    ktour_error title;
    if (picture->clues && !picture->flaw) {
        ktour_explain(&title, "Fill in a %s’s tour, from 1 to %" PRIu32 "%s",
                      ktour_piece_name(&board->movement).message, board_squares(board),
                      ktour_wrap_remark(board));
        return title;
    }
    ktour_explain(&title, "%s %s’s %s on %" PRIu32 "×%" PRIu32 "%s",
                  picture->closed ? "Closed"
                  : is_tour       ? "Open"
                                  : "A",
                  ktour_piece_name(&board->movement).message, is_tour ? "tour" : "path",
                  board->rows, board->cols, ktour_wrap_remark(board));
    if (picture->length > 0)
        ktour_explain(&title, "%s, from %s to %s", title.message,
                      ktour_square_name(board, picture->path[0]).text,
                      ktour_square_name(board, picture->path[picture->length - 1]).text);
    return title;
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
    return larger(picture->width, picture->type * CAPTION_EMS);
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
    const int64_t legible = side * (picture->numbered || picture->clues ? 40 : 12) / CELL;
    return side < SCREEN ? side : legible < MOST_PIXELS ? larger(SCREEN, legible) : MOST_PIXELS;
}

static void draw_page(const Picture *picture, const char *title, const char *reason)
{
    const Palette *palette = picture->palette;
    const int64_t lines =
        draw_caption(picture, reason, draw_caption(picture, title, 0, NULL), NULL);
    const int64_t margin = picture->type * (3 + digit_count(picture->board->rows)) * 2 / 3;
    const int64_t width = caption_width(picture) + 2 * margin, left = (picture->width - width) / 2;
    const int64_t top = -picture->type * 3 / 2;
    const int64_t height = picture->height - top + picture->type * (7 + 3 * lines) / 2;
    const int64_t side = larger(width, height), pixels = pixels_for(picture, side);
    DRAW("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" N "\" height=\"" N "\" viewBox=\"" N
         " " N " " N " " N "\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
         "font-size=\"" N "\" text-anchor=\"middle\">\n<title>%s</title>\n",
         larger(width * pixels / side, 1), larger(height * pixels / side, 1), left, top, width,
         height, picture->type, title);
    DRAW("<rect x=\"" N "\" y=\"" N "\" width=\"" N "\" height=\"" N "\" fill=\"%s\"/>\n", left,
         top, width, height, palette->paper);
    draw_caption(picture, reason, draw_caption(picture, title, 0, palette->ink), palette->alarm);
}

static void fill_square(const Picture *picture, Square square)
{
    DRAW("<rect x=\"" N "\" y=\"" N "\" width=\"%d\" height=\"%d\"/>\n",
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
    DRAW("<pattern id=\"squares\" y=\"%d\" width=\"%d\" height=\"%d\" "
         "patternUnits=\"userSpaceOnUse\"><path d=\"M0 0h%dv%dh%dv-%dH0z\" "
         "fill=\"%s\"/></pattern>\n",
         board->rows % 2 ? 0 : CELL, 2 * CELL, 2 * CELL, CELL, 2 * CELL, CELL, CELL,
         picture->numbered ? "#e6dcc8" : "#f0e9da");
    DRAW("<rect width=\"" N "\" height=\"" N "\" fill=\"#f9f5ea\"/>\n", picture->width,
         picture->height);
}

static void draw_board(const Picture *picture)
{
    const Board *board = picture->board;
    (picture->plain ? draw_lines : draw_chequers)(picture);
    DRAW("<rect width=\"" N "\" height=\"" N "\" fill=\"%s\" stroke=\"%s\" "
         "stroke-width=\"" N "\"/>\n<g class=\"holes\" fill=\"%s\">\n",
         picture->width, picture->height, picture->plain ? "none" : "url(#squares)",
         picture->palette->frame, picture->type / (picture->plain ? 5 : 8),
         picture->palette->holes);
    for (uint32_t i = 0; i < board->hole_count && !picture->sink->failed; i++)
        fill_square(picture, board->holes[i]);
    DRAW("</g>\n");
}

/* Edges that are joined are dashed, and moves are cut off just beyond the board. */
static void draw_joined_edges(const Picture *picture)
{
    const Board *board = picture->board;
    DRAW("<clipPath id=\"board\"><rect x=\"-.62\" y=\"-.62\" width=\"%" PRIu32
         ".24\" height=\"%" PRIu32 ".24\"/></clipPath>\n<path class=\"joined\" d=\"",
         board->cols, board->rows);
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
             -type * 2 / 3, y_of(picture, square_at(board, board->rows - rank, 0)) + type / 3,
             rank);
    DRAW("</g>\n");
}

/* A run at a time, so that a short path on a vast board stays a small file. */
static void shade_row(const Picture *picture, uint32_t row, const uint8_t *seen)
{
    const Board *board = picture->board;
    for (uint32_t col = 0, start = 0; col <= board->cols; col++) {
        const Square square = square_at(board, row, col);
        if (col < board->cols && !is_visited(seen, square) && !is_hole(board, square))
            continue;
        if (col > start)
            DRAW("<rect x=\"" N "\" y=\"" N "\" width=\"" N "\" height=\"%d\"/>\n",
                 (int64_t)start * CELL, (int64_t)row * CELL, (int64_t)(col - start) * CELL, CELL);
        start = col + 1;
    }
}

static ktour_status draw_unvisited(const Picture *picture, ktour_error *error)
{
    const Board *board = picture->board;
    uint8_t *seen = visited_squares(board, picture->path, picture->length);
    if (!seen)
        return OUT_OF_MEMORY(error);
    DRAW("<g class=\"unvisited\" fill=\"%s\" fill-opacity=\".16\">\n", picture->palette->alarm);
    for (uint32_t row = 0; row < board->rows && !picture->sink->failed; row++)
        shade_row(picture, row, seen);
    DRAW("</g>\n");
    free(seen);
    return KTOUR_OK;
}

static char *spell_offset(char *out, uint32_t from, uint32_t to)
{
    *out++ = to < from ? '-' : ' ';
    return spell_number(out, to < from ? from - to : to - from);
}

/* How far a step goes along an axis, as it is drawn: over the joined edges, unless the way within
 * the board is no longer. */
static int64_t drawn_distance(int32_t step, uint32_t from, uint32_t to, uint32_t lines)
{
    const int64_t within = (int64_t)to - from, over = (int64_t)step % lines;
    return llabs(within) <= llabs(over) ? within : over;
}

/* A move that leaves by one edge is drawn again where it enters by the other; and if it crosses
 * two, also where it may clip the corners between. False, with nothing drawn, if it crosses none.
 */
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

/* Opens an element for the moves from step `from` to step `to`, measured in squares. */
static void begin_moves(const Picture *picture, uint32_t from, uint32_t to)
{
    const Board *board = picture->board;
    const Square *path = picture->path;
    Sink *sink = picture->sink;
    DRAW("<path d=\"M%" PRIu32 " %" PRIu32 "l", col_of(board, path[from]),
         row_of(board, path[from]));
    for (uint32_t i = from; i < to && !sink->failed; i++) {
        const Square next = path[i + 1 < picture->length ? i + 1 : 0];
        if (!is_flat(board) && draw_wrapped_move(picture, path[i], next))
            continue;
        char *out = spell_offset(sink->at, col_of(board, path[i]), col_of(board, next));
        sink_advance(sink, spell_offset(out, row_of(board, path[i]), row_of(board, next)));
    }
}

static void draw_moves(const Picture *picture)
{
    /* XML parsers refuse an attribute of millions of bytes. */
    enum {
        MOST_MOVES = 100000
    };
    const uint32_t moves = picture->sound ? picture->sound - 1 : 0, last = picture->length - 1;
    const uint32_t batch = moves / SHADES < MOST_MOVES ? moves / SHADES + 1 : MOST_MOVES;
    DRAW("<g class=\"moves\" transform=\"matrix(%d 0 0 %d %d %d)\" fill=\"none\" "
         "stroke-width=\"%s\" stroke-linecap=\"round\" stroke-linejoin=\"round\"%s>\n",
         CELL, CELL, CELL / 2, CELL / 2,
         !picture->numbered ? ".16"
         : picture->plain   ? ".03"
                            : ".065",
         is_flat(picture->board) ? "" : " clip-path=\"url(#board)\"");
    for (uint32_t from = picture->sound; from < last; from += MOST_MOVES) {
        begin_moves(picture, from, last - from < MOST_MOVES ? last : from + MOST_MOVES);
        DRAW("\" stroke=\"%s\" stroke-opacity=\".6\"/>\n", picture->palette->astray);
    }
    for (uint32_t from = 0; from < moves; from += batch) {
        begin_moves(picture, from, moves - from < batch ? moves : from + batch);
        DRAW("\" stroke=\"#%06" PRIx32 "\"/>\n", colour_at(picture, from + batch / 2));
    }
    if (picture->closed) {
        begin_moves(picture, last, last + 1);
        DRAW("\" class=\"closing\" stroke=\"%s\" stroke-dasharray=\".1 .16\"/>\n",
             picture->palette->ink);
    } else if (picture->sound > 0 && picture->sound < picture->length) {
        begin_moves(picture, moves, moves + 1);
        DRAW("\" class=\"fault\" stroke=\"%s\" stroke-width=\".12\" "
             "stroke-dasharray=\".16 .2\"/>\n",
             picture->palette->alarm);
    }
    DRAW("</g>\n");
}

/* Opens an element for a circle. */
static void begin_circle(const Picture *picture, Square square, int64_t radius)
{
    DRAW("<circle cx=\"" N "\" cy=\"" N "\" r=\"" N "\" ", x_of(picture, square),
         y_of(picture, square), radius);
}

/* Backward, so that a square visited twice shows its first step. */
static void draw_steps(const Picture *picture)
{
    const int64_t type = picture->length + picture->first > 100 ? 14 : 16;
    DRAW("<g class=\"steps\" font-size=\"" N "\" font-weight=\"bold\" fill=\"%s\">\n", type,
         picture->plain ? "#000" : "#fff");
    for (uint32_t step = picture->length; step-- > 0;) {
        const Square square = picture->path[step];
        const uint32_t disc = step < picture->sound ? colour_at(picture, step) : 0x99968f;
        begin_circle(picture, square, 15);
        DRAW("fill=\"#%06" PRIx32 "\"/><text x=\"" N "\" y=\"" N "\">%" PRIu32 "</text>\n",
             picture->plain ? 0xffffff : disc, x_of(picture, square),
             y_of(picture, square) + (type * 3 + 4) / 8, step + picture->first);
    }
    DRAW("</g>\n");
}

/* Those that the path does not show, in figures as large as the squares allow. */
static void draw_clues(const Picture *picture)
{
    const uint32_t area = board_area(picture->board), digits = digit_count(area);
    const int64_t type = digits < 3 ? 28 : 78 / digits;
    const uint32_t shown =
        picture->numbered && picture->length ? picture->length - 1 + picture->first : 0;
    DRAW("<g class=\"clues\" font-size=\"" N "\" font-weight=\"bold\" fill=\"%s\">\n", type,
         picture->palette->ink);
    for (Square square = 0; square < area && !picture->sink->failed; square++)
        if (picture->clues[square] > shown)
            DRAW("<text x=\"" N "\" y=\"" N "\">%" PRIu32 "</text>\n", x_of(picture, square),
                 y_of(picture, square) + (type * 3 + 4) / 8, picture->clues[square]);
    DRAW("</g>\n");
}

/* A ring for the start and a square for the end, so that they differ without colour too. */
static void draw_ends(const Picture *picture)
{
    const int64_t mark = picture->mark, half = mark * 9 / 10;
    const Square end = picture->path[picture->sound - 1];
    DRAW("<g fill=\"%s\" fill-opacity=\"%s\" stroke-width=\"" N "\">\n", picture->palette->paper,
         picture->numbered ? "1" : ".7", picture->numbered ? 4 : mark / 3);
    begin_circle(picture, picture->path[0], mark);
    DRAW("class=\"start\" stroke=\"#%06" PRIx32 "\"/>\n", colour_at(picture, 0));
    if (!picture->flaw && picture->sound > 1)
        DRAW("<rect class=\"end\" x=\"" N "\" y=\"" N "\" width=\"" N "\" height=\"" N "\" rx=\"" N
             "\" stroke=\"#%06" PRIx32 "\"/>\n",
             x_of(picture, end) - half, y_of(picture, end) - half, 2 * half, 2 * half, mark / 4,
             colour_at(picture, picture->sound - 1));
    DRAW("</g>\n");
}

static void draw_flaw(const Picture *picture)
{
    for (size_t i = 0; i < LENGTH_OF(picture->flaw->squares); i++) {
        if (picture->flaw->squares[i] == NO_SQUARE)
            continue;
        begin_circle(picture, picture->flaw->squares[i], picture->mark * 5 / 4);
        DRAW("class=\"fault\" fill=\"none\" stroke=\"%s\" stroke-width=\"" N "\"/>\n",
             picture->palette->alarm, picture->mark / 4);
    }
}

ktour_status ktour_write_svg(Sink *sink, const Board *board, const Square *path, uint32_t length,
                             const TourStyle *style, ktour_error *error)
{
    const int64_t width = (int64_t)board->cols * CELL, height = (int64_t)board->rows * CELL;
    const bool numbered = board_area(board) <= NUMBERED_AREA && length <= NUMBERED_AREA;
    const int64_t type = larger(16, (int64_t)sqrt((double)width * (double)height) / 64);
    const Picture picture = {
        .sink = sink,
        .board = board,
        .path = path,
        .length = length,
        .sound = style->flaw ? style->flaw->sound : length,
        .first = style->first,
        .flaw = style->flaw,
        .closed = !style->flaw && closes(board, path, length),
        .clues = style->clues,
        .palette = style->plain ? &black_and_white : &in_colour,
        .plain = style->plain,
        .numbered = numbered,
        .width = width,
        .height = height,
        .type = type,
        .mark = numbered ? 21 : larger(30, type * 3 / 4),
    };
    draw_page(&picture, title_of(&picture).message, style->flaw ? style->flaw->reason.message : "");
    draw_board(&picture);
    if (!is_flat(board))
        draw_joined_edges(&picture);
    draw_labels(&picture);
    if (!style->plain && (style->flaw || (length < board_squares(board) && !style->clues)))
        TRY(draw_unvisited(&picture, error));
    if (length > 1)
        draw_moves(&picture);
    if (picture.sound > 0)
        draw_ends(&picture);
    if (numbered)
        draw_steps(&picture);
    if (style->clues)
        draw_clues(&picture);
    if (style->flaw)
        draw_flaw(&picture);
    ktour_sink_print(sink, "</svg>\n");
    return KTOUR_OK;
}
