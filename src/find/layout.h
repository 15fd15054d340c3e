/* How a large board is cut into blocks: one core, which holds whatever is special about the
 * problem, and plain blocks of even area around it. */
#ifndef KTOUR_FIND_LAYOUT_H
#define KTOUR_FIND_LAYOUT_H

#include "find/block.h"

/* The strips along one axis. Strip 0 is the core's; those before it have negative numbers. */
typedef struct {
    int32_t core_from, core_size;
    int32_t first, last;
} Strips;

typedef struct {
    Strips rows, cols;
    Square far_end; /* a fixed end that lies outside the core, or NO_SQUARE */
} BlockLayout;

BlockLayout ktour_layout(const Problem *problem);

/* A place is the numbers of a block's two strips. */
Rectangle ktour_block_at(const BlockLayout *layout, RowCol place);
RowCol ktour_place_of(const BlockLayout *layout, RowCol point);

#define CORE_PLACE ((RowCol){0, 0})

#endif
