/* A path as a picture. */
#include "write/page.h"

#include <stdlib.h>

#include "board/checker.h"
#include "board/square_name.h"
#include "text/spell.h"

enum {
    NUMBERED_AREA = 999, /* up to here, step numbers fit on their squares */
    SHADES = 240,        /* the most colours along a path */
    KEY_TIMES = 10000
};

/* From green through blue and violet to amber: all dark enough to bear white figures. */
static uint32_t colour_at(const Picture *picture, uint32_t step)
{
    static const uint32_t stops[] = {0x0f8f6b, 0x1478b8, 0x4b4fc4, 0x9440ad, 0xcc3f78, 0xdd7016};
    if (picture->style->plain || picture->style->lines)
        return picture->style->plain ? 0 : 0x3b3a45;
    return ktour_blend(stops, LENGTH_OF(stops), step, picture->sound - 1);
}

static Text title_of(const Picture *picture)
{
    const Board *board = picture->board;
    const bool is_tour = !picture->style->flaw && picture->length == board_squares(board);
    const Text piece = ktour_piece_name(&board->movement);
    if (picture->style->clues && !picture->style->flaw && !is_tour)
        return ktour_text("Fill in a %s’s tour, from 1 to %" PRIu32 "%s", piece.text,
                          board_squares(board), ktour_wrap_remark(board));
    const char *const kind = picture->closed ? "Closed" : is_tour ? "Open" : "A";
    Text title =
        ktour_text("%s %s’s %s on %" PRIu32 "×%" PRIu32 "%s", kind, piece.text,
                   is_tour ? "tour" : "path", board->rows, board->cols, ktour_wrap_remark(board));
    if (picture->length > 0 && !(picture->closed && picture->style->lines))
        ktour_append(&title, ", from %s to %s", ktour_square_name(board, picture->path[0]).text,
                     ktour_square_name(board, picture->path[picture->length - 1]).text);
    return title;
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

static ktour_status draw_unvisited(const Picture *picture, Error *error)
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

/* Makes the open element appear with that step. The tour stays whole for the last eighth of the
 * time, and in a viewer that knows no animation. */
static void animate(const Picture *picture, uint32_t step)
{
    const uint64_t length = picture->length;
    if (picture->style->animated)
        DRAW("<animate attributeName=\"opacity\" values=\"0;1\" keyTimes=\"0;0.%04" PRIu64
             "\" calcMode=\"discrete\" "
             "dur=\"%" PRIu64 "ms\" repeatCount=\"indefinite\"/>",
             (uint64_t)step * KEY_TIMES * 7 / 8 / length, 400 * MIN(length, 100));
}

static void end_at_step(const Picture *picture, const char *element, uint32_t step)
{
    DRAW("%s", picture->style->animated ? ">" : "/>\n");
    animate(picture, step);
    if (picture->style->animated)
        DRAW("</%s>\n", element);
}

static void draw_moves(const Picture *picture)
{
    /* XML parsers refuse an attribute of millions of bytes. */
    enum {
        MOST_MOVES = 100000
    };
    const Square *path = picture->path;
    const uint32_t moves = picture->sound ? picture->sound - 1 : 0, last = picture->length - 1;
    const uint32_t batch = MIN(moves / SHADES + 1, MOST_MOVES);
    const bool is_thin =
        picture->numbered || (picture->style->lines && picture->length <= NUMBERED_AREA);
    ktour_begin_moves(picture, "moves",
                      !is_thin                                     ? ".16"
                      : picture->style->plain && picture->numbered ? ".03"
                                                                   : ".065");
    for (uint32_t from = picture->sound; from < last; from += MOST_MOVES) {
        ktour_begin_path(picture, path + from, MIN(last - from, MOST_MOVES));
        DRAW(" stroke=\"%s\" stroke-opacity=\".6\"/>\n", picture->palette->astray);
    }
    for (uint32_t from = 0; from < moves; from += batch) {
        ktour_begin_path(picture, path + from, MIN(moves - from, batch));
        DRAW(" stroke=\"#%06" PRIx32 "\"", colour_at(picture, from + batch / 2));
        end_at_step(picture, "path", from + 1);
    }
    if (picture->closed) {
        ktour_begin_path(picture, (Square[]){path[last], path[0]}, 1);
        DRAW(" class=\"closing\" stroke=\"%s\"%s", picture->palette->ink,
             picture->style->lines ? "" : " stroke-dasharray=\".1 .16\"");
        end_at_step(picture, "path", picture->length);
    } else if (picture->sound > 0 && picture->sound < picture->length) {
        ktour_begin_path(picture, path + moves, 1);
        DRAW(" class=\"fault\" stroke=\"%s\" stroke-width=\".12\" "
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
    const int64_t type = picture->length + picture->style->first > 100 ? 14 : 16;
    DRAW("<g class=\"steps\" font-size=\"" N "\" font-weight=\"bold\" fill=\"%s\">\n", type,
         picture->style->plain ? "#000" : "#fff");
    for (uint32_t step = picture->length; step-- > 0;) {
        const Square square = picture->path[step];
        const uint32_t disc = step < picture->sound ? colour_at(picture, step) : 0x99968f;
        begin_circle(picture, square, 15);
        DRAW("fill=\"#%06" PRIx32 "\"", picture->style->plain ? 0xffffff : disc);
        end_at_step(picture, "circle", step);
        DRAW("<text x=\"" N "\" y=\"" N "\">%" PRIu32, x_of(picture, square),
             y_of(picture, square) + (type * 3 + 4) / 8, step + picture->style->first);
        animate(picture, step);
        DRAW("</text>\n");
    }
    DRAW("</g>\n");
}

/* Those that the path does not show, in figures as large as the squares allow. */
static void draw_clues(const Picture *picture)
{
    const uint32_t area = board_area(picture->board), digits = digit_count(area);
    const int64_t type = digits < 3 ? 28 : 78 / digits;
    const uint32_t shown =
        picture->numbered && picture->length ? picture->length - 1 + picture->style->first : 0;
    DRAW("<g class=\"clues\" font-size=\"" N "\" font-weight=\"bold\" fill=\"%s\">\n", type,
         picture->palette->ink);
    for (Square square = 0; square < area && !picture->sink->failed; square++)
        if (picture->style->clues[square] > shown)
            DRAW("<text x=\"" N "\" y=\"" N "\">%" PRIu32 "</text>\n", x_of(picture, square),
                 y_of(picture, square) + (type * 3 + 4) / 8, picture->style->clues[square]);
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
    if (!picture->style->flaw && picture->sound > 1) {
        DRAW("<rect class=\"end\" x=\"" N "\" y=\"" N "\" width=\"" N "\" height=\"" N "\" rx=\"" N
             "\" stroke=\"#%06" PRIx32 "\"",
             x_of(picture, end) - half, y_of(picture, end) - half, 2 * half, 2 * half, mark / 4,
             colour_at(picture, picture->sound - 1));
        end_at_step(picture, "rect", picture->sound - 1);
    }
    DRAW("</g>\n");
}

static void draw_flaw(const Picture *picture)
{
    for (size_t i = 0; i < LENGTH_OF(picture->style->flaw->squares); i++) {
        if (picture->style->flaw->squares[i] == NO_SQUARE)
            continue;
        begin_circle(picture, picture->style->flaw->squares[i], picture->mark * 5 / 4);
        DRAW("class=\"fault\" fill=\"none\" stroke=\"%s\" stroke-width=\"" N "\"/>\n",
             picture->palette->alarm, picture->mark / 4);
    }
}

static void shade_clues(const Picture *picture)
{
    DRAW("<g class=\"given\" fill=\"%s\" fill-opacity=\".5\">\n",
         picture->style->plain ? "#888" : "#ffc21a");
    for (Square square = 0; square < board_area(picture->board); square++)
        if (picture->style->clues[square]) {
            ktour_begin_square(picture, square);
            DRAW("/>\n");
        }
    DRAW("</g>\n");
}

/* What a solver must know beside the clues. */
static Text rule_of(const Problem *puzzle)
{
    const Board *board = &puzzle->board;
    Text rule = ktour_text("Each number is a %s’s move from the one before%s.",
                           ktour_piece_name(&board->movement).text,
                           puzzle->kind == TOUR_OPEN     ? ""
                           : puzzle->kind == TOUR_CLOSED ? ", and 1 is one from the last"
                                                         : ", but 1 is none from the last");
    if (puzzle->symmetry != IDENTITY)
        ktour_append(&rule, " The moves have %s symmetry.", symmetry_name(puzzle));
    if (board->marks.rules & MOVE_REQUIRED)
        ktour_append(&rule, " Use each move that a grey band shows.");
    if (board->marks.rules & MOVE_FORBIDDEN)
        ktour_append(&rule, " Cross no wall, and follow no dotted line.");
    return rule;
}

ktour_status ktour_write_svg(Sink *sink, const Board *board, const Square *path, uint32_t length,
                             const TourStyle *style, Error *error)
{
    const bool is_key = style->puzzle && length > 0;
    Picture picture = {sink,
                       board,
                       style,
                       .heading = is_key          ? "Key to the puzzle"
                                  : style->puzzle ? "A tour puzzle"
                                                  : NULL,
                       .numbered = board_area(board) <= NUMBERED_AREA && length <= NUMBERED_AREA &&
                                   !style->lines,
                       .path = path,
                       .length = length,
                       .sound = style->flaw ? style->flaw->sound : length,
                       .closed = !style->flaw && closes(board, path, length) &&
                                 !has_rule(board, path[0], path[length - 1], MOVE_FORBIDDEN)};
    const Text title = title_of(&picture);
    const Text rule = style->puzzle && !is_key
                          ? rule_of(style->puzzle)
                          : ktour_text("%s", is_key ? "The clues are shaded." : "");
    picture.title = title.text;
    picture.remark = style->flaw ? style->flaw->reason.message : rule.text;
    ktour_begin_page(&picture);
    if (is_key)
        shade_clues(&picture);
    if (!style->plain && (style->flaw || (length < board_squares(board) && !style->clues)))
        TRY(draw_unvisited(&picture, error));
    if (length > 1)
        draw_moves(&picture);
    if (picture.sound > 0 && !(style->lines && picture.closed))
        draw_ends(&picture);
    if (picture.numbered)
        draw_steps(&picture);
    if (style->clues)
        draw_clues(&picture);
    if (style->flaw)
        draw_flaw(&picture);
    ktour_sink_print(sink, "</svg>\n");
    return KTOUR_OK;
}
