/* Backtracking in exactly the order of one rule, for those who study the rules. */
#include "find/methods.h"

#include <stdlib.h>

#include "base/array.h"
#include "board/proof.h"

typedef struct {
    const Problem *problem;
    Chooser chooser;
    Square *path;
    uint32_t length, squares;
    /* The fixed end, or the start of a closed tour: a neighbour must stay free to reach it. */
    Square home;
    /* For each step after the opening, the moves not yet tried and then their number. Those of the
     * last step are the chooser's candidates, and begin at `top`. */
    Square *untried;
    size_t top, room;
} RuleWalk;

static inline void strike_off(Candidates *candidates, Square square)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, count = candidates->count; i < count; i++) {
        const Square candidate = candidates->squares[kept] = candidates->squares[i];
        kept += candidate != square;
    }
    candidates->count = kept;
}

static inline bool has_untried_moves(const RuleWalk *walk)
{
    return walk->chooser.at_level[0].count > 0;
}

/* A fixed end is kept for last. */
static inline void enter(RuleWalk *walk, Square square)
{
    visit(&walk->chooser, square);
    walk->path[walk->length++] = square;
    list_candidates(&walk->chooser, square);
    if (walk->problem->end != NO_SQUARE && walk->length + 1 < walk->squares)
        strike_off(walk->chooser.at_level, walk->problem->end);
}

/* Sets the other candidates aside, for when the chosen one has failed. */
static inline ktour_status keep_others(RuleWalk *walk, Square chosen, Error *error)
{
    Candidates *candidates = walk->chooser.at_level;
    strike_off(candidates, chosen);
    walk->top += candidates->count + 1;
    walk->untried[walk->top - 1] = candidates->count;
    RESERVE(walk->untried, walk->room, walk->top + walk->chooser.moves->most_moves + 1, error);
    candidates->squares = walk->untried + walk->top;
    return KTOUR_OK;
}

static inline void leave(RuleWalk *walk)
{
    Candidates *candidates = walk->chooser.at_level;
    unvisit(&walk->chooser, walk->path[--walk->length]);
    candidates->count = walk->untried[walk->top - 1];
    walk->top -= candidates->count + 1;
    candidates->squares = walk->untried + walk->top;
}

static bool is_cut_off_from_home(const RuleWalk *walk)
{
    return walk->home != NO_SQUARE && accessibility(&walk->chooser, walk->home) == 0 &&
           walk->length + (walk->problem->end != NO_SQUARE) < walk->squares;
}

static bool is_tour(const RuleWalk *walk)
{
    const Square last = walk->path[walk->length - 1], end = walk->problem->end;
    return walk->length == walk->squares && (end == NO_SQUARE || last == end) &&
           ktour_ends_suit_kind(walk->problem, walk->path[0], last);
}

static inline Square choose(RuleWalk *walk, const StepObserver *observer)
{
    const Square chosen = ktour_choose(&walk->chooser);
    if (observer)
        observer->advance(observer->context, &walk->chooser, walk->path, walk->length, chosen);
    walk->chooser.search->stats->moves++;
    return chosen;
}

static ktour_status walk_greedily(RuleWalk *walk)
{
    const FindContext *search = walk->chooser.search;
    while (has_untried_moves(walk) && !search->out_of_time)
        enter(walk, choose(walk, search->options->observer));
    return is_tour(walk) && !search->out_of_time ? KTOUR_OK : KTOUR_UNDECIDED;
}

static ktour_status backtrack(RuleWalk *walk, Error *error)
{
    FindContext *search = walk->chooser.search;
    const StepObserver *observer = search->options->observer;
    const uint32_t fixed = walk->length;
    while (spend(search, 1 + walk->chooser.moves->most_moves)) {
        if (has_untried_moves(walk) && !is_cut_off_from_home(walk)) {
            const Square chosen = choose(walk, observer);
            TRY(keep_others(walk, chosen, error));
            enter(walk, chosen);
            continue;
        }
        if (is_tour(walk))
            return KTOUR_OK;
        if (walk->length == fixed)
            return KTOUR_NO;
        if (observer)
            observer->retreat(observer->context, &walk->chooser, walk->path, walk->length);
        leave(walk);
        search->stats->backtracks++;
    }
    return KTOUR_UNDECIDED;
}

static ktour_status walk_from(RuleWalk *walk, const Square *opening, uint32_t length, Error *error)
{
    const Problem *problem = walk->problem;
    const FindOptions *options = walk->chooser.search->options;
    const bool returns = problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE;
    walk->home = returns ? opening[0] : problem->end;
    walk->top = 0;
    RESERVE(walk->untried, walk->room, walk->chooser.moves->most_moves + (size_t)1, error);
    walk->chooser.at_level[0].squares = walk->untried;
    while (walk->length > 0)
        unvisit(&walk->chooser, walk->path[--walk->length]);
    do
        enter(walk, opening[walk->length]);
    while (walk->length < length);
    if (options->observer)
        options->observer->begin(options->observer->context, &walk->chooser, walk->path, length);
    return options->greedy ? walk_greedily(walk) : backtrack(walk, error);
}

/* A greedy walk gets one start. So does a closed tour, which can begin anywhere. */
static ktour_status walk_from_any_start(RuleWalk *walk, Error *error)
{
    const Problem *problem = walk->problem;
    FindContext *search = walk->chooser.search;
    const bool one_start =
        search->options->greedy || (problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE);
    for (Square start = 0; start < board_area(&problem->board); start++) {
        if (is_hole(&problem->board, start) || (start == problem->end && walk->squares > 1))
            continue;
        if (one_start)
            return walk_from(walk, &start, 1, error);
        const Problem started = from_start(problem, &start);
        ktour_status status = ktour_rule_out(&started, error);
        if (status == KTOUR_OK)
            status = walk_from(walk, &start, 1, error);
        if (status != KTOUR_NO)
            return status;
        if (!spend(search, walk->squares))
            return KTOUR_UNDECIDED;
    }
    return KTOUR_NO;
}

ktour_status ktour_walk(const Problem *problem, FindContext *search, Found *found, Error *error)
{
    const Board *board = &problem->board;
    const FindOptions *options = search->options;
    RuleWalk walk = {.problem = problem, .path = found->path, .squares = board_squares(board)};
    Adjacency moves;
    ktour_status status = ktour_adjacency_init(&moves, board, move_order_of(options), error);
    if (status == KTOUR_OK)
        status = ktour_chooser_init(&walk.chooser, board, &moves, options->rule, options->lookahead,
                                    search, error);
    if (status == KTOUR_OK)
        status = problem->prefix_length
                     ? walk_from(&walk, problem->prefix, problem->prefix_length, error)
                     : walk_from_any_start(&walk, error);
    found->length = walk.length;
    free(walk.untried);
    ktour_chooser_free(&walk.chooser);
    ktour_adjacency_free(&moves);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}
