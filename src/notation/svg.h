/* A path as a picture. */
#ifndef KTOUR_NOTATION_SVG_H
#define KTOUR_NOTATION_SVG_H

#include "notation/sink.h"
#include "notation/style.h"

ktour_status ktour_write_svg(Sink *sink, const Board *board, const Square *path, uint32_t length,
                             const TourStyle *style, ktour_error *error);

#endif
