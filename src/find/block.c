#include "find/block.h"

#include <stdlib.h>
#include <string.h>

#include "board/proof.h"
#include "find/methods.h"

typedef struct {
    int32_t rows, cols;
    BlockLayer layer;
    Square from, to; /* numbered within the block */
} PathRequest;

struct BlockPath {
    BlockPath *next;
    PathRequest request; /* all zeros for the core, which is laid only once */
    bool found;
    Square ends[2]; /* its first and last squares */
    MoveSet links[];
};

void ktour_block_cache_free(BlockCache *cache)
{
    while (cache->patterns) {
        BlockPath *pattern = cache->patterns;
        cache->patterns = pattern->next;
        free(pattern);
    }
}

static Square within(Rectangle block, RowCol point)
{
    return (Square)((point.row - block.top) * block.cols + point.col - block.left);
}

static void link_tour(const Problem *problem, const Square *tour, BlockPath *pattern)
{
    const Board *board = &problem->board;
    const Compass compass = compass_of(board);
    const uint32_t squares = board_squares(board);
    for (uint32_t i = 0; i + (problem->kind != TOUR_CLOSED) < squares; i++)
        toggle_edge(&compass, pattern->links, tour[i],
                    move_between(board, tour[i], tour[(i + 1) % squares]));
    pattern->ends[0] = tour[0];
    pattern->ends[1] = tour[squares - 1];
    pattern->found = true;
}

static ktour_status search_block(const Problem *problem, FindContext *search, BlockPath *pattern,
                                 Error *error)
{
    TRY(ktour_rule_out(problem, error));
    Square *tour = malloc(board_squares(&problem->board) * sizeof *tour);
    if (!tour)
        return OUT_OF_MEMORY(error);
    const ktour_status status = ktour_solve(problem, search, MODEST_EFFORT, tour, error);
    if (status == KTOUR_OK)
        link_tour(problem, tour, pattern);
    free(tour);
    return status == KTOUR_UNDECIDED && !search->out_of_time ? KTOUR_NO : status;
}

static ktour_status pose_path(PathRequest request, Problem *part, Error *error)
{
    Board *board = &part->board;
    for (Square square = 0; request.layer != WHOLE_BLOCK && square < board_area(board); square++)
        if ((BlockLayer)ktour_layer(board, square) != request.layer)
            TRY(ktour_board_remove(board, square, error));
    if (is_hole(board, request.from) || is_hole(board, request.to))
        return KTOUR_NO;
    part->end = request.to;
    return ktour_problem_set_prefix(part, &request.from, 1, error);
}

static ktour_status pose_core(Rectangle block, const Problem *whole, Problem *part, Error *error)
{
    const Board *board = &whole->board;
    part->kind = whole->kind;
    for (uint32_t i = 0; i < board->hole_count; i++)
        TRY(ktour_board_remove(&part->board, within(block, point_of(board, board->holes[i])),
                               error));
    part->prefix = malloc((whole->prefix_length + (size_t)1) * sizeof *part->prefix);
    if (!part->prefix)
        return OUT_OF_MEMORY(error);
    part->prefix_length = whole->prefix_length;
    for (uint32_t i = 0; i < whole->prefix_length; i++)
        part->prefix[i] = within(block, point_of(board, whole->prefix[i]));
    if (whole->end != NO_SQUARE)
        part->end = within(block, point_of(board, whole->end));
    return KTOUR_OK;
}

/* Searches for the request, or for the `core` unless NULL, and puts the outcome first. */
static ktour_status add_pattern(BlockCache *cache, Rectangle block, PathRequest request,
                                const Problem *core, Error *error)
{
    BlockPath *pattern = calloc(1, sizeof *pattern + (size_t)block.rows * (size_t)block.cols);
    if (!pattern)
        return OUT_OF_MEMORY(error);
    pattern->next = cache->patterns;
    pattern->request = request;
    cache->patterns = pattern;
    Problem part;
    ktour_status status =
        ktour_problem_init(&part, (uint64_t)block.rows, (uint64_t)block.cols, KNIGHT, error);
    if (status == KTOUR_OK)
        status = core ? pose_core(block, core, &part, error) : pose_path(request, &part, error);
    if (status == KTOUR_OK)
        status = search_block(&part, cache->search, pattern, error);
    ktour_problem_free(&part);
    return status;
}

static void stamp(BlockCache *cache, Rectangle block, const MoveSet *restrict pattern)
{
    MoveSet *restrict line =
        cache->links + square_of(cache->board, (RowCol){block.top, block.left});
    const uint32_t stride = cache->board->cols;
    for (int32_t row = 0; row < block.rows; row++)
        for (int32_t col = 0; col < block.cols; col++)
            line[(size_t)row * stride + (size_t)col] |= *pattern++;
    cache->search->stats->blocks++;
}

ktour_status ktour_lay_path(BlockCache *cache, Rectangle block, BlockLayer layer, RowCol from,
                            RowCol to, Error *error)
{
    const PathRequest request = {block.rows, block.cols, layer, within(block, from),
                                 within(block, to)};
    const BlockPath *pattern = cache->patterns;
    while (pattern && memcmp(&pattern->request, &request, sizeof request) != 0)
        pattern = pattern->next;
    if (!pattern) {
        TRY(add_pattern(cache, block, request, NULL, error));
        pattern = cache->patterns;
    }
    if (!pattern->found)
        return KTOUR_NO;
    stamp(cache, block, pattern->links);
    return KTOUR_OK;
}

ktour_status ktour_lay_core(BlockCache *cache, Rectangle block, const Problem *problem,
                            Square ends[2], Error *error)
{
    TRY(add_pattern(cache, block, (PathRequest){0}, problem, error));
    for (uint32_t i = 0; i < 2; i++) {
        const int32_t end = (int32_t)cache->patterns->ends[i];
        ends[i] = square_of(cache->board,
                            (RowCol){block.top + end / block.cols, block.left + end % block.cols});
    }
    stamp(cache, block, cache->patterns->links);
    return KTOUR_OK;
}
