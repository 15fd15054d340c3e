/* Tours of the small rectangles from which a large tour is built. */
#ifndef KTOUR_FIND_BLOCK_H
#define KTOUR_FIND_BLOCK_H

#include "find/compass.h"
#include "solver/search.h"
#include "solver/subproblem.h"

/* A square by row and column, which may lie off the board. */
typedef struct {
    int32_t row, col;
} RowCol;

typedef struct {
    int32_t top, left, rows, cols;
} Rectangle;

/* A block four squares wide is toured one layer at a time: see board/four_lines.c. */
typedef enum {
    FIRST_LAYER,
    SECOND_LAYER,
    WHOLE_BLOCK
} BlockLayer;

typedef struct BlockPath BlockPath;

/* Remembers each path that it has searched for: a board needs few different ones. */
typedef struct {
    const Board *board;
    FindContext *search;
    MoveSet *links; /* of the whole board */
    BlockPath *patterns;
} BlockCache;

void ktour_block_cache_free(BlockCache *cache);

/* Adds to the links a path through a layer of a block without holes. KTOUR_NO if it finds none. */
ktour_status ktour_lay_path(BlockCache *cache, Rectangle block, BlockLayer layer, RowCol from,
                            RowCol to, Error *error);

/* Adds a tour of a block that holds all the holes and fixed squares of `problem`, and tells its
 * first and last squares. KTOUR_NO if it finds none. */
ktour_status ktour_lay_core(BlockCache *cache, Rectangle block, const Problem *problem,
                            Square ends[2], Error *error);

static inline bool holds(Rectangle block, RowCol point)
{
    return point.row >= block.top && point.row < block.top + block.rows &&
           point.col >= block.left && point.col < block.left + block.cols;
}

static inline RowCol point_of(const Board *board, Square square)
{
    return (RowCol){(int32_t)row_of(board, square), (int32_t)col_of(board, square)};
}

static inline Square square_of(const Board *board, RowCol point)
{
    return square_at(board, (uint32_t)point.row, (uint32_t)point.col);
}

/* layout.c: the strips along one axis. Strip 0 is the core's; those before it have negative
 * numbers. */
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

#define CORE_PLACE ((RowCol){0, 0})

#endif
