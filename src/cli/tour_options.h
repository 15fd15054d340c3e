/* How and where a tour is written: the options that find and show share. */
#ifndef KTOUR_CLI_TOUR_OPTIONS_H
#define KTOUR_CLI_TOUR_OPTIONS_H

#include "cli/options.h"
#include "notation/write.h"

typedef struct {
    Argument format, first;
} TourArguments;

extern const Option tour_options[];

/* Refuses a name for -o that promises what ktour cannot write, such as a PNG, unless --format is
 * given. */
ktour_status refuse_foreign_format(const TourArguments *arguments, const Argument *output,
                                   ktour_error *error);

/* The style for a tour that goes to `stream`, opened from the -o option `output`. Without --format,
 * a name that ends in .svg or .json chooses the format. A grid has labels only on a terminal. */
TourStyle tour_style(const TourArguments *arguments, const Argument *output, FILE *stream);

#endif
