#include "cli/tour_options.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#define AT(field) offsetof(TourArguments, field)

const Option tour_options[] = {
    {"format", OPTION_CHOICE, AT(format), "F",
     "grid (step numbers; the default), moves (a1 b3 ...), coords (ROW,COL lines), json, svg (a "
     "picture) or none; -o FILE.svg and -o FILE.json imply theirs",
     .choices = ktour_format_names},
    {"first", OPTION_NUMBER, AT(first), "0|1",
     "the number of the first step in a grid or picture (default 1)", .least = 0, .most = 1},
    {0},
};

static TourFormat implied_format(const Argument *output)
{
    const char *extension = output->given ? strrchr(output->text, '.') : NULL;
    if (extension && strcasecmp(extension, ".svg") == 0)
        return FORMAT_SVG;
    return extension && strcasecmp(extension, ".json") == 0 ? FORMAT_JSON : FORMAT_GRID;
}

TourStyle tour_style(const TourArguments *arguments, const Argument *output, FILE *stream)
{
    return (TourStyle){
        .format = (TourFormat)number_or(&arguments->format, implied_format(output)),
        .first = (uint32_t)number_or(&arguments->first, 1),
        .labels = isatty(fileno(stream)),
    };
}
