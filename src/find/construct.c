/* A knight's tour of a large board in linear time, from tours of small blocks. The core is toured
 * first. If an end of the tour lies elsewhere, the path goes on to it through a chain of blocks.
 * Every other block is then spliced into a neighbour: a link a-b of the tour gives way to a-p, a
 * path from p through the whole block to q, and q-b. */
#include "find/methods.h"

#include <string.h>

#include "base/memory.h"
#include "find/block.h"

enum {
    REACH = 2, /* of a knight, in lines */
    ATTEMPTS = 8,
    LONGEST_SIDE = 32 /* of a board that is searched whole */
};

typedef struct {
    const Problem *problem;
    BlockLayout layout;
    BlockCache cache;
    Compass compass;
    Square core_ends[2];
} Building;

static RowCol after(const Building *building, RowCol point, Move move)
{
    const Step step = building->problem->board.steps[move];
    return (RowCol){point.row + step.rows, point.col + step.cols};
}

static Square number(const Building *building, RowCol point)
{
    return square_of(&building->problem->board, point);
}

static MoveSet moves_into(const Building *building, RowCol from, Rectangle block)
{
    MoveSet moves = 0;
    for (Move move = 0; move < KNIGHT_MOVES; move++)
        moves |= (MoveSet)(holds(block, after(building, from, move)) << move);
    return moves;
}

/* The part of `block` that is within a move of the block next to it. */
static Rectangle seam(Rectangle block, Rectangle next)
{
    if (next.top == block.top)
        return (Rectangle){block.top, next.left > block.left ? next.left - REACH : block.left,
                           block.rows, REACH};
    return (Rectangle){next.top > block.top ? next.top - REACH : block.top, block.left, REACH,
                       block.cols};
}

static ktour_status splice_at(Building *building, RowCol a, Move link, Rectangle block,
                              BlockLayer layer, Error *error)
{
    const RowCol b = after(building, a, link);
    EACH_MOVE (from_b, moves_into(building, b, block)) {
        EACH_MOVE (from_a, moves_into(building, a, block)) {
            const ktour_status status =
                ktour_lay_path(&building->cache, block, layer, after(building, a, from_a),
                               after(building, b, from_b), error);
            if (status == KTOUR_NO)
                continue;
            toggle_edge(&building->compass, building->cache.links, number(building, a), link);
            toggle_edge(&building->compass, building->cache.links, number(building, a), from_a);
            toggle_edge(&building->compass, building->cache.links, number(building, b), from_b);
            return status;
        }
    }
    return KTOUR_NO;
}

/* A link to splice into is seldom far: a corner of a block has two moves, and one runs along each
 * of its seams. But a corner that ends the tour uses only one of them. */
static ktour_status splice_layer(Building *building, Rectangle host, Rectangle block,
                                 BlockLayer layer, Error *error)
{
    const Rectangle band = seam(host, block);
    for (int32_t row = band.top; row < band.top + band.rows; row++) {
        for (int32_t col = band.left; col < band.left + band.cols; col++) {
            const RowCol a = {row, col};
            const MoveSet links = building->cache.links[number(building, a)];
            EACH_MOVE (link, links & moves_into(building, a, band)) {
                const ktour_status status = splice_at(building, a, link, block, layer, error);
                if (status != KTOUR_NO)
                    return status;
            }
        }
    }
    return KTOUR_NO;
}

static int32_t sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

/* Blocks hang on their neighbours towards the core: along their row, then along its column. */
static ktour_status splice(Building *building, RowCol place, Error *error)
{
    const Rectangle block = ktour_block_at(&building->layout, place);
    const bool is_core = place.row == 0 && place.col == 0;
    if (is_core || building->cache.links[number(building, (RowCol){block.top, block.left})])
        return KTOUR_OK;
    const RowCol inward = place.col ? (RowCol){place.row, place.col - sign(place.col)}
                                    : (RowCol){place.row - sign(place.row), 0};
    const Rectangle host = ktour_block_at(&building->layout, inward);
    if (block.rows != 4 && block.cols != 4)
        return splice_layer(building, host, block, WHOLE_BLOCK, error);
    TRY(splice_layer(building, host, block, FIRST_LAYER, error));
    return splice_layer(building, host, block, SECOND_LAYER, error);
}

/* The strips in the order 0, 1, 2, ... last, -1, -2, ... first. */
static int32_t outward(const Strips *strips, int32_t index)
{
    return index <= strips->last ? index : strips->last - index;
}

static ktour_status splice_all(Building *building, Error *error)
{
    const Strips *rows = &building->layout.rows, *cols = &building->layout.cols;
    for (int32_t i = 0; i <= rows->last - rows->first; i++)
        for (int32_t j = 0; j <= cols->last - cols->first; j++)
            TRY(splice(building, (RowCol){outward(rows, i), outward(cols, j)}, error));
    return KTOUR_OK;
}

/* Links a square of `block` to one of `next`, in mid-seam, as the splices need the corners. A plain
 * block is entered on one colour and left on the other, so all exits have the far end's colour. */
static void cross(Building *building, Rectangle block, Rectangle next, RowCol *exit, RowCol *entry)
{
    const Board *board = &building->problem->board;
    const Rectangle band = seam(block, next);
    *exit = (RowCol){band.top + band.rows / 2, band.left + band.cols / 2};
    if (ktour_colour(board, number(building, *exit)) !=
        ktour_colour(board, building->layout.far_end))
        exit->row--;
    const Move move = first_move(moves_into(building, *exit, next));
    toggle_edge(&building->compass, building->cache.links, number(building, *exit), move);
    *entry = after(building, *exit, move);
}

/* Tours the core. `exit`, if any, stands in for the far end. */
static ktour_status lay_core(Building *building, Square exit, Error *error)
{
    const Problem *problem = building->problem;
    Problem core = *problem;
    if (problem->end != NO_SQUARE)
        core.kind = TOUR_OPEN; /* the ends are known to suit the kind */
    if (starts_anywhere(problem))
        core.prefix_length = 0;
    else if (exit != NO_SQUARE && problem->end != NO_SQUARE)
        core.end = exit;
    else if (exit != NO_SQUARE)
        core.prefix = &exit;
    return ktour_lay_core(&building->cache, ktour_block_at(&building->layout, CORE_PLACE), &core,
                          building->core_ends, error);
}

static ktour_status lay_chain(Building *building, Error *error)
{
    const BlockLayout *layout = &building->layout;
    const RowCol far_end = point_of(&building->problem->board, layout->far_end);
    Rectangle block = ktour_block_at(layout, CORE_PLACE);
    RowCol entry = far_end, exit;
    for (RowCol place = CORE_PLACE; !holds(block, far_end);) {
        const bool is_core = place.row == 0 && place.col == 0;
        if (far_end.row < block.top || far_end.row >= block.top + block.rows)
            place.row += sign(far_end.row - block.top);
        else
            place.col += sign(far_end.col - block.left);
        const Rectangle next = ktour_block_at(layout, place);
        const RowCol entered = entry;
        cross(building, block, next, &exit, &entry);
        TRY(is_core ? lay_core(building, number(building, exit), error)
                    : ktour_lay_path(&building->cache, block, WHOLE_BLOCK, entered, exit, error));
        block = next;
    }
    return ktour_lay_path(&building->cache, block, WHOLE_BLOCK, entry, far_end, error);
}

/* Each step waits for the one before, so two walkers, one from each end, are twice as fast. */
static void follow(Compass compass, const MoveSet *links, Heading front, Heading back, Square *tour,
                   uint32_t length)
{
    tour[0] = front.square;
    tour[length - 1] = back.square;
    for (uint32_t i = 1; 2 * i < length; i++) {
        front = go_on(&compass, links, front);
        back = go_on(&compass, links, back);
        tour[i] = front.square;
        tour[length - 1 - i] = back.square;
    }
}

static void write_tour(const Building *building, Square *tour)
{
    const Problem *problem = building->problem;
    const Compass *compass = &building->compass;
    const MoveSet *links = building->cache.links;
    const Square first = problem->prefix_length ? problem->prefix[0] : building->core_ends[0];
    const Square last = problem->end != NO_SQUARE ? problem->end : building->core_ends[1];
    const MoveSet opening =
        only(problem->prefix_length > 1 ? move_between(&problem->board, first, problem->prefix[1])
                                        : first_move(links[first]));
    const Heading round_the_back = {first, links[first] ^ opening};
    follow(*compass, links, (Heading){first, opening},
           round_the_back.onward ? go_on(compass, links, round_the_back)
                                 : (Heading){last, links[last]},
           tour, board_squares(&problem->board));
}

/* If a seam has no link to splice into, the blocks' tours are drawn afresh. */
static ktour_status build(Building *building, Square *tour, Error *error)
{
    BlockCache *cache = &building->cache;
    for (uint32_t attempt = 1;; attempt++) {
        TRY(building->layout.far_end == NO_SQUARE ? lay_core(building, NO_SQUARE, error)
                                                  : lay_chain(building, error));
        const ktour_status status = splice_all(building, error);
        if (status == KTOUR_OK)
            write_tour(building, tour);
        if (status != KTOUR_NO || attempt == ATTEMPTS)
            return status;
        ktour_block_cache_free(cache);
        memset(cache->links, 0, board_area(cache->board));
        cache->search->by_lot = true;
    }
}

static bool is_one_block(const BlockLayout *layout)
{
    return layout->rows.first == layout->rows.last && layout->cols.first == layout->cols.last;
}

ktour_status ktour_construct(const Problem *problem, FindContext *search, Square *tour,
                             Error *error)
{
    const Board *board = &problem->board;
    if (!is_knights_board(board) || board->marks.count > 0 ||
        (board->rows <= LONGEST_SIDE && board->cols <= LONGEST_SIDE))
        return KTOUR_UNDECIDED;
    Building building = {
        .problem = problem,
        .layout = ktour_layout(problem),
        .cache = {.board = board, .search = search},
        .compass = compass_of(board),
    };
    if (is_one_block(&building.layout))
        return KTOUR_UNDECIDED;
    building.cache.links = ktour_map(board_area(board));
    if (!building.cache.links)
        return OUT_OF_MEMORY(error);
    const ktour_status status = build(&building, tour, error);
    ktour_block_cache_free(&building.cache);
    ktour_unmap(building.cache.links, board_area(board));
    return status == KTOUR_NO ? KTOUR_UNDECIDED : status;
}
