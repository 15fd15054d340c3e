#include "find/walk.h"

#include <stdlib.h>

#include "board/proof.h"
#include "find/rule.h"

typedef struct {
    const Problem *problem;
    Walker walker;
    Square *path;
    MoveSet *untried; /* for each square of the path */
    uint32_t length, squares;
    /* The fixed end, or the start of a closed tour: a neighbour must stay free to reach it. */
    Square home;
    uint32_t ways_home;
} Walk;

static inline void enter(Walk *walk, Square square)
{
    const Walker *walker = &walk->walker;
    const Square end = walk->problem->end;
    toggle_square(&walker->compass, walker->exits, square);
    MoveSet onward = walker->exits[square];
    if (walk->home != NO_SQUARE) {
        walk->ways_home -= ktour_is_move(walker->board, square, walk->home);
        if (end != NO_SQUARE && walk->length + 2 < walk->squares)
            onward = without(onward, moves_between(&walker->compass, onward, square, end));
    }
    walk->path[walk->length] = square;
    walk->untried[walk->length++] = onward;
}

static void leave(Walk *walk)
{
    const Square square = walk->path[--walk->length];
    toggle_square(&walk->walker.compass, walk->walker.exits, square);
    if (walk->home != NO_SQUARE)
        walk->ways_home += ktour_is_move(walk->walker.board, square, walk->home);
}

static bool is_cut_off_from_home(const Walk *walk)
{
    return walk->home != NO_SQUARE && walk->ways_home == 0 &&
           walk->length + (walk->problem->end != NO_SQUARE) < walk->squares;
}

static bool is_tour(const Walk *walk)
{
    const Square last = walk->path[walk->length - 1], end = walk->problem->end;
    return walk->length == walk->squares && (end == NO_SQUARE || last == end) &&
           ktour_ends_suit_kind(walk->problem, walk->path[0], last);
}

static inline void advance(Walk *walk, const StepObserver *observer)
{
    const Square from = walk->path[walk->length - 1];
    MoveSet *untried = &walk->untried[walk->length - 1];
    Choice choice;
    const Move move = ktour_choose(&walk->walker, from, *untried, &choice);
    if (observer)
        observer->advance(observer->context, &walk->walker, walk->path, walk->length, &choice);
    *untried ^= only(move);
    enter(walk, from + walk->walker.compass.offset[move]);
    walk->walker.search->stats->moves++;
}

static ktour_status walk_greedily(Walk *walk)
{
    const Search *search = walk->walker.search;
    while (walk->untried[walk->length - 1] && !search->out_of_time)
        advance(walk, search->options->observer);
    return is_tour(walk) && !search->out_of_time ? KTOUR_OK : KTOUR_UNDECIDED;
}

static ktour_status backtrack(Walk *walk)
{
    Search *search = walk->walker.search;
    const StepObserver *observer = search->options->observer;
    const uint32_t fixed = walk->length;
    while (spend(search, MAX_MOVES)) {
        if (walk->untried[walk->length - 1] && !is_cut_off_from_home(walk)) {
            advance(walk, observer);
            continue;
        }
        if (is_tour(walk))
            return KTOUR_OK;
        if (walk->length == fixed)
            return KTOUR_NO;
        if (observer)
            observer->retreat(observer->context, &walk->walker, walk->path, walk->length);
        leave(walk);
        search->stats->backtracks++;
    }
    return KTOUR_UNDECIDED;
}

static ktour_status walk_from(Walk *walk, const Square *opening, uint32_t length)
{
    const Problem *problem = walk->problem;
    const FindOptions *options = walk->walker.search->options;
    ktour_list_moves(&problem->board, walk->walker.exits);
    const bool returns = problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE;
    walk->home = returns ? opening[0] : problem->end;
    walk->ways_home = walk->home == NO_SQUARE ? 0 : count_moves(walk->walker.exits[walk->home]);
    walk->length = 0;
    do
        enter(walk, opening[walk->length]);
    while (walk->length < length);
    if (options->observer)
        options->observer->begin(options->observer->context, &walk->walker, walk->path, length);
    return options->greedy ? walk_greedily(walk) : backtrack(walk);
}

/* A greedy walk gets one start. So does a closed tour, which can begin anywhere. */
static ktour_status walk_from_any_start(Walk *walk, ktour_error *error)
{
    const Problem *problem = walk->problem;
    Search *search = walk->walker.search;
    const bool one_start =
        search->options->greedy || (problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE);
    for (Square start = 0; start < board_area(&problem->board); start++) {
        if (is_hole(&problem->board, start) || (start == problem->end && walk->squares > 1))
            continue;
        if (one_start)
            return walk_from(walk, &start, 1);
        Problem started = *problem;
        started.prefix = &start;
        started.prefix_length = 1;
        ktour_status status = ktour_rule_out(&started, error);
        if (status == KTOUR_OK)
            status = walk_from(walk, &start, 1);
        if (status != KTOUR_NO)
            return status;
        if (!spend(search, walk->squares))
            return KTOUR_UNDECIDED;
    }
    return KTOUR_NO;
}

ktour_status ktour_walk(const Problem *problem, Search *search, Found *found, ktour_error *error)
{
    const Board *board = &problem->board;
    MoveSet *sets = calloc(board_area(board), WALK_BYTES_PER_SQUARE);
    if (!sets)
        return OUT_OF_MEMORY(error);
    const FindOptions *options = search->options;
    Walk walk = {
        .problem = problem,
        .walker = ktour_walker(board, sets, options->rule, options->lookahead, search),
        .path = found->path,
        .untried = sets + board_area(board),
        .squares = board_squares(board),
    };
    const ktour_status status = problem->prefix_length
                                    ? walk_from(&walk, problem->prefix, problem->prefix_length)
                                    : walk_from_any_start(&walk, error);
    found->length = walk.length;
    free(sets);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}
