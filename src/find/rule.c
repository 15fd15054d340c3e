#include "find/rule.h"

Walker ktour_walker(const Board *board, MoveSet *exits, Rule rule, uint32_t lookahead,
                    Search *search)
{
    const uint32_t levels[] = {
        [RULE_ORDER] = 0, [RULE_WARNSDORFF] = 1, [RULE_LOOKAHEAD] = 1 + lookahead,
        [RULE_POHL] = 2,  [RULE_ROTH] = 2,       [RULE_RANDOM] = 0,
    };
    return (Walker){
        .board = board,
        .compass = ktour_compass(board),
        .exits = exits,
        .rule = rule,
        .levels = levels[rule],
        .by_lot = rule == RULE_RANDOM || search->by_lot,
        .search = search,
    };
}

static inline int64_t accessibility(const Walker *walker, Square square)
{
    return count_moves(walker->exits[square]);
}

/* Of the unvisited neighbours of `square`, as they will be once it is visited. */
static inline int64_t least_accessibility_around(const Walker *walker, Square square)
{
    int64_t least = NO_SCORE;
    EACH_MOVE (move, walker->exits[square]) {
        const int64_t score = accessibility(walker, square + walker->compass.offset[move]) - 1;
        least = score < least ? score : least;
    }
    return least;
}

static int64_t total_accessibility_around(const Walker *walker, Square square)
{
    int64_t total = 0;
    EACH_MOVE (move, walker->exits[square])
        total += accessibility(walker, square + walker->compass.offset[move]) - 1;
    return total;
}

/* The lowest accessibility `depth` moves after `square`, by way of the squares that were lowest in
 * the comparisons from `next` on. The recursion is no deeper than MAX_LOOKAHEAD. */
static int64_t look_ahead(const Walker *walker, Square square, const Comparison *next,
                          uint32_t depth)
{
    if (depth == 1)
        return least_accessibility_around(walker, square);
    int64_t least = NO_SCORE;
    if (!spend(walker->search, MAX_MOVES))
        return least;
    toggle_square(&walker->compass, walker->exits, square);
    EACH_MOVE (move, walker->exits[square]) {
        const Square onward = square + walker->compass.offset[move];
        if (accessibility(walker, onward) == next->lowest) {
            const int64_t score = look_ahead(walker, onward, next + 1, depth - 1);
            least = score < least ? score : least;
        }
    }
    toggle_square(&walker->compass, walker->exits, square);
    return least;
}

static int64_t nearness_to_centre(const Board *board, Square square)
{
    const int64_t rows = 2 * (int64_t)row_of(board, square) - (board->rows - 1);
    const int64_t cols = 2 * (int64_t)col_of(board, square) - (board->cols - 1);
    return -(rows * rows + cols * cols);
}

static inline int64_t score_at(const Walker *walker, const Choice *choice, uint32_t level,
                               Square square)
{
    if (level == 0)
        return accessibility(walker, square);
    if (walker->rule == RULE_POHL)
        return total_accessibility_around(walker, square);
    if (walker->rule == RULE_ROTH)
        return nearness_to_centre(walker->board, square);
    return look_ahead(walker, square, &choice->comparisons[1], level);
}

/* Returns those of `among` that score lowest at the level. */
static inline MoveSet compare(const Walker *walker, Choice *choice, uint32_t level, MoveSet among)
{
    Comparison *comparison = &choice->comparisons[level];
    const Square from = choice->from;
    int64_t lowest = NO_SCORE;
    MoveSet best = 0;
    EACH_MOVE (move, among) {
        const int64_t score = score_at(walker, choice, level, from + walker->compass.offset[move]);
        comparison->scores[move] = score;
        best = score < lowest ? 0 : best;
        lowest = score < lowest ? score : lowest;
        best |= (MoveSet)((score == lowest) << move);
    }
    comparison->among = among;
    comparison->lowest = lowest;
    choice->levels = level + 1;
    return best;
}

static Move settle(const Walker *walker, MoveSet tied)
{
    if (!several(tied))
        return first_move(tied);
    if (walker->by_lot)
        return random_move(&walker->search->random, tied);
    const uint8_t *move = walker->search->options->move_order;
    while (!(tied & only(*move)))
        move++;
    return *move;
}

Move ktour_choose(const Walker *walker, Square from, MoveSet candidates, Choice *choice)
{
    choice->from = from;
    choice->candidates = candidates;
    choice->levels = 0;
    MoveSet tied = walker->levels ? compare(walker, choice, 0, candidates) : candidates;
    for (uint32_t level = 1; level < walker->levels && several(tied); level++) {
        tied = compare(walker, choice, level, tied);
        if (choice->comparisons[level].lowest == NO_SCORE)
            break;
    }
    choice->tied = tied;
    return choice->move = settle(walker, tied);
}
