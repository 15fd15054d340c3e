/* A count for each square or move, as a colour. */
#include "write/page.h"

#include "board/square_name.h"

enum {
    LEVELS = 100
};

/* From pale to dark, so that it also reads in grey. */
static const uint32_t STOPS[] = {0xfbe08a, 0xf5a13d, 0xd8474f, 0x8a2a82, 0x2a1559};

typedef struct {
    mpz_srcptr least, most;
} Scale;

static uint32_t level_of(Scale scale, mpz_srcptr count)
{
    mpz_t part, whole;
    mpz_inits(part, whole, NULL);
    mpz_sub(part, count, scale.least);
    mpz_sub(whole, scale.most, scale.least);
    mpz_mul_ui(part, part, LEVELS);
    if (mpz_sgn(whole) > 0)
        mpz_fdiv_q(part, part, whole);
    const uint32_t level = (uint32_t)mpz_get_ui(part);
    mpz_clears(part, whole, NULL);
    return level;
}

/* In full if it has up to `most` digits, and else cut to three: 1.23e45. */
static Text figure_of(mpz_srcptr count, int most)
{
    Text figure;
    const int digits = gmp_snprintf(figure.text, sizeof figure.text, "%Zd", count);
    return digits <= most ? figure
                          : ktour_text("%c.%.2se%d", figure.text[0], figure.text + 1, digits - 1);
}

static void draw_heat(const Picture *picture, const Heat *heat, uint32_t level)
{
    const Square square = heat->ends[0];
    const bool is_move = heat->ends[1] != NO_SQUARE;
    if (is_move) {
        ktour_begin_path(picture, heat->ends, 1);
        DRAW(" stroke-width=\".%03" PRIu32 "\"", 35 + level * 3 / 4);
    } else {
        ktour_begin_square(picture, square);
    }
    DRAW(" %s=\"#%06" PRIx32 "\"><title>%s: %s</title></%s>\n", is_move ? "stroke" : "fill",
         ktour_blend(STOPS, LENGTH_OF(STOPS), level, LEVELS),
         is_move ? ktour_move_name(picture->board, heat->ends).text
                 : ktour_square_name(picture->board, square).text,
         figure_of(heat->count, TEXT_BYTES - 1).text, is_move ? "path" : "rect");
    if (picture->numbered)
        DRAW("<text x=\"" N "\" y=\"" N "\" font-size=\"13\" fill=\"%s\">%s</text>\n",
             x_of(picture, square), y_of(picture, square) + 5,
             level > LEVELS * 2 / 5 ? "#fff" : "#000", figure_of(heat->count, 7).text);
}

static void draw_legend(const Picture *picture, Scale scale)
{
    const int64_t type = picture->type, left = picture->width / 2 - 10 * type,
                  top = picture->height + type * 5 / 2;
    DRAW("<g class=\"legend\" fill=\"%s\"><linearGradient id=\"scale\">", picture->palette->ink);
    for (size_t i = 0; i < LENGTH_OF(STOPS); i++)
        DRAW("<stop offset=\"%zu%%\" stop-color=\"#%06" PRIx32 "\"/>",
             100 * i / (LENGTH_OF(STOPS) - 1), STOPS[i]);
    DRAW("</linearGradient>\n<rect x=\"" N "\" y=\"" N "\" width=\"" N "\" height=\"" N
         "\" fill=\"url(#scale)\"/>\n",
         left, top, 20 * type, type);
    for (int64_t end = 0; end < 2; end++)
        DRAW("<text x=\"" N "\" y=\"" N "\" text-anchor=\"%s\">%s</text>\n", left + end * 20 * type,
             top + type * 9 / 4, end ? "end" : "start",
             figure_of(end ? scale.most : scale.least, 16).text);
    DRAW("</g>\n");
}

void ktour_write_heat_map(FILE *out, const Board *board, const Heat *heats, size_t count,
                          const char *title)
{
    Sink sink;
    ktour_sink_open(&sink, out);
    const bool has_moves = count == 0 || heats[0].ends[1] != NO_SQUARE;
    Picture picture = {&sink,
                       board,
                       &(TourStyle){0},
                       .title = title,
                       .remark = "",
                       .spare_lines = 2,
                       .numbered = !has_moves};
    ktour_begin_page(&picture);
    Scale scale = count ? (Scale){heats[0].count, heats[0].count} : (Scale){0};
    for (size_t i = 1; i < count; i++) {
        scale.least = mpz_cmp(heats[i].count, scale.least) < 0 ? heats[i].count : scale.least;
        scale.most = mpz_cmp(heats[i].count, scale.most) > 0 ? heats[i].count : scale.most;
    }
    if (has_moves)
        ktour_begin_moves(&picture, "moves", ".1");
    for (uint32_t level = 0; level <= LEVELS; level++) /* the darkest on top */
        for (size_t i = 0; i < count; i++)
            if (level_of(scale, heats[i].count) == level)
                draw_heat(&picture, &heats[i], level);
    ktour_sink_print(&sink, "%s", has_moves ? "</g>\n" : "");
    if (count > 0)
        draw_legend(&picture, scale);
    ktour_sink_print(&sink, "</svg>\n");
    ktour_sink_flush(&sink);
}
