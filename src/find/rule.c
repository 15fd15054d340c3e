#include "find/rule.h"

#include <stdlib.h>

#include "base/memory.h"

ktour_status ktour_chooser_init(Chooser *chooser, const Board *board, const Adjacency *moves,
                                OrderingRule rule, uint32_t lookahead, FindContext *search,
                                Error *error)
{
    const uint32_t levels[] = {
        [RULE_ORDER] = 0, [RULE_WARNSDORFF] = 1, [RULE_LOOKAHEAD] = 1 + lookahead,
        [RULE_POHL] = 2,  [RULE_ROTH] = 2,       [RULE_RANDOM] = 0,
    };
    const size_t width = moves->most_moves + 1, room = (levels[rule] + 1) * width;
    *chooser = (Chooser){
        .board = board,
        .moves = moves,
        .exits = ktour_map(moves->area * sizeof(uint16_t)),
        .rule = rule,
        .levels = levels[rule],
        .by_lot = rule == RULE_RANDOM || search->by_lot,
        .search = search,
        .at_level = {{.squares = malloc(room * sizeof(Square)),
                      .scores = malloc(room * sizeof(int64_t))}},
    };
    Candidates *first = chooser->at_level;
    chooser->storage = first->squares;
    if (!chooser->exits || !first->squares || !first->scores)
        return OUT_OF_MEMORY(error);
    for (uint32_t level = 1; level <= chooser->levels; level++)
        first[level] = (Candidates){.squares = first->squares + level * width,
                                    .scores = first->scores + level * width};
    for (Square square = 0; square < moves->area; square++)
        chooser->exits[square] = (uint16_t)move_count(moves, square);
    return KTOUR_OK;
}

void ktour_chooser_free(Chooser *chooser)
{
    if (chooser->moves)
        ktour_unmap(chooser->exits, chooser->moves->area * sizeof(uint16_t));
    free(chooser->storage);
    free(chooser->at_level[0].scores);
}

static inline uint32_t fewest_exits(const Chooser *chooser, Square square, const uint32_t *offsets,
                                    uint32_t moves)
{
    uint32_t least = VISITED;
    for (uint32_t i = 0; i < moves; i++) {
        const uint32_t exits = chooser->exits[square + offsets[i]];
        least = MIN(exits, least);
    }
    return least;
}

/* Of the unvisited neighbours of `square`, as they will be once it is visited. */
static inline int64_t least_accessibility_around(const Chooser *chooser, Square square)
{
    const uint32_t least = WITH_MOVES(fewest_exits, chooser, square);
    return least < VISITED ? (int64_t)least - 1 : NO_SCORE;
}

static int64_t total_accessibility_around(const Chooser *chooser, Square square)
{
    int64_t total = 0;
    EACH_TARGET (target, chooser->moves, square)
        total += was_visited(chooser, target) ? 0 : chooser->exits[target] - 1;
    return total;
}

/* The lowest accessibility `depth` moves after `square`, by way of the squares that were lowest at
 * the levels from `next` on. The recursion is no deeper than MAX_LOOKAHEAD. */
static int64_t look_ahead(const Chooser *chooser, Square square, const Candidates *next,
                          uint32_t depth)
{
    if (depth == 1)
        return least_accessibility_around(chooser, square);
    int64_t least = NO_SCORE;
    if (!spend(chooser->search, move_count(chooser->moves, square)))
        return least;
    visit(chooser, square);
    EACH_TARGET (onward, chooser->moves, square) {
        if (chooser->exits[onward] == next->lowest) {
            const int64_t score = look_ahead(chooser, onward, next + 1, depth - 1);
            least = MIN(score, least);
        }
    }
    unvisit(chooser, square);
    return least;
}

static int64_t nearness_to_centre(const Board *board, Square square)
{
    const int64_t rows = 2 * (int64_t)row_of(board, square) - (board->rows - 1);
    const int64_t cols = 2 * (int64_t)col_of(board, square) - (board->cols - 1);
    return -(rows * rows + cols * cols);
}

static inline int64_t score_at(const Chooser *chooser, uint32_t level, Square square)
{
    if (level == 0)
        return chooser->exits[square];
    if (chooser->rule == RULE_POHL)
        return total_accessibility_around(chooser, square);
    if (chooser->rule == RULE_ROTH)
        return nearness_to_centre(chooser->board, square);
    if (level == 1)
        return least_accessibility_around(chooser, square);
    return look_ahead(chooser, square, &chooser->at_level[1], level);
}

/* Passes those that score lowest at the level on to the next. */
static inline void compare(Chooser *chooser, uint32_t level)
{
    Candidates *among = &chooser->at_level[level], *best = among + 1;
    int64_t lowest = NO_SCORE;
    uint32_t count = 0;
    for (uint32_t i = 0, all = among->count; i < all; i++) {
        const Square square = among->squares[i];
        const int64_t score = among->scores[i] = score_at(chooser, level, square);
        count = score < lowest ? 0 : count;
        lowest = MIN(score, lowest);
        best->squares[count] = square;
        count += score == lowest;
    }
    among->lowest = lowest;
    best->count = count;
}

Square ktour_choose(Chooser *chooser)
{
    const Candidates *at_level = chooser->at_level;
    uint32_t level = 0;
    if (chooser->levels > 0)
        compare(chooser, level++);
    while (level < chooser->levels && at_level[level].count > 1 &&
           at_level[level - 1].lowest != NO_SCORE)
        compare(chooser, level++);
    chooser->levels_used = level;
    const Candidates *tied = &at_level[level];
    if (chooser->by_lot && tied->count > 1)
        return tied->squares[random_below(&chooser->search->random, tied->count)];
    return tied->squares[0];
}
