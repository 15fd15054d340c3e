/* How and where a tour is written: the options that commands share. */
#ifndef KTOUR_CLI_TOUR_OPTIONS_H
#define KTOUR_CLI_TOUR_OPTIONS_H

#include "cli/options.h"
#include "write/write.h"

typedef struct {
    Argument format, first, plain, style, animate;
} TourArguments;

extern const Option tour_options[], picture_options[];

/* Of the name for -o, in either case. */
bool has_extension(const Argument *output, const char *extension);

/* That extension, if it promises what ktour cannot write, such as a PNG; else NULL. */
const char *foreign_type(const Argument *output);

/* Refuses such a name, unless --format is given. */
ktour_status refuse_foreign_format(const TourArguments *arguments, const Argument *output,
                                   Error *error);

/* The style for a tour that goes to `stream`, opened from the -o option `output`. Without --format,
 * a name that ends in .svg or .json chooses the format, and .csv commas. A grid has labels only on
 * a terminal. */
TourStyle tour_style(const TourArguments *arguments, const Argument *output, FILE *stream);

/* A graph has no grid: makes moves its default, and refuses the formats that need one. Also refuses
 * a picture's options without a picture. */
ktour_status fit_style(const TourArguments *arguments, const Board *board, TourStyle *style,
                       Error *error);

#endif
