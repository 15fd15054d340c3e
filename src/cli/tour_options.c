#include "cli/tour_options.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#define AT(field) offsetof(TourArguments, field)

const Option tour_options[] = {
    {"format", OPTION_CHOICE, AT(format), "F",
     "grid (step numbers; the default), moves (a1 b3 ...), coords (ROW,COL lines), json, svg (a "
     "picture) or none; -o FILE.svg and -o FILE.json imply theirs, and -o FILE.csv commas. A graph "
     "has moves by default",
     .choices = ktour_format_names},
    {"first", OPTION_NUMBER, AT(first), "0|1",
     "the number of the first step in a grid or picture (default 1)", .least = 0, .most = 1},
    {0},
};

static const char *const style_names[] = {"numbers", "lines", NULL};

const Option picture_options[] = {
    {"plain", OPTION_FLAG, AT(plain), .help = "draw a picture in black and white, for printing"},
    {"style", OPTION_CHOICE, AT(style), "S",
     "of a picture: numbers (the default), or lines for the moves alone", .choices = style_names},
    {"animate", OPTION_FLAG, AT(animate), .help = "a picture that plays the moves"},
    {0},
};

bool has_extension(const Argument *output, const char *extension)
{
    const char *dot = output->given ? strrchr(output->text, '.') : NULL;
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static TourFormat implied_format(const Argument *output)
{
    if (has_extension(output, "svg"))
        return FORMAT_SVG;
    return has_extension(output, "json") ? FORMAT_JSON : FORMAT_GRID;
}

const char *foreign_type(const Argument *output)
{
    static const char *const foreign[] = {"png", "jpg",  "jpeg", "gif",  "bmp", "webp",
                                          "tif", "tiff", "svgz", "pdf",  "ps",  "eps",
                                          "htm", "html", "docx", "xlsx", NULL};
    const char *const *type = foreign;
    while (*type && !has_extension(output, *type))
        type++;
    return *type;
}

ktour_status refuse_foreign_format(const TourArguments *arguments, const Argument *output,
                                   Error *error)
{
    if (arguments->format.given || !foreign_type(output))
        return KTOUR_OK;
    return FAIL(
        error, KTOUR_BAD_INPUT,
        "cannot write a .%s file: for a picture, end the name in .svg, which browsers open; "
        "or choose what goes into it with --format",
        foreign_type(output));
}

TourStyle tour_style(const TourArguments *arguments, const Argument *output, FILE *stream)
{
    return (TourStyle){
        .format = (TourFormat)number_or(&arguments->format, implied_format(output)),
        .first = (uint32_t)number_or(&arguments->first, 1),
        .labels = isatty(fileno(stream)),
        .commas = !arguments->format.given && has_extension(output, "csv"),
        .plain = arguments->plain.given,
        .lines = arguments->style.number == 1,
        .animated = arguments->animate.given,
    };
}

ktour_status fit_style(const TourArguments *arguments, const Board *board, TourStyle *style,
                       Error *error)
{
    if ((arguments->style.given || style->animated) && style->format != FORMAT_SVG)
        return FAIL(error, KTOUR_BAD_INPUT, "--%s is for a picture: add -o FILE.svg",
                    style->animated ? "animate" : "style");
    if (board->graph && !arguments->format.given && style->format == FORMAT_GRID)
        style->format = FORMAT_MOVES;
    return ktour_check_format(board, style->format, error);
}
