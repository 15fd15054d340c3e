#include "find/walk.h"

#include <stdlib.h>

#include "board/proof.h"

/* A move that led nowhere, from the path when it had this length. */
typedef struct {
    uint32_t length;
    Square square;
} FailedMove;

typedef struct {
    const Problem *problem;
    Chooser chooser;
    Square *path;
    uint32_t length, squares;
    /* The fixed end, or the start of a closed tour: a neighbour must stay free to reach it. */
    Square home;
    FailedMove *failures; /* those from the path as it is, and from its beginnings */
    size_t failure_count, failure_room;
} RuleWalk;

static inline void enter(RuleWalk *walk, Square square)
{
    visit(&walk->chooser, square);
    walk->path[walk->length++] = square;
}

static ktour_status leave(RuleWalk *walk, ktour_error *error)
{
    while (walk->failure_count > 0 &&
           walk->failures[walk->failure_count - 1].length == walk->length)
        walk->failure_count--;
    if (walk->failure_count == walk->failure_room) {
        const size_t room = 2 * walk->failure_room + 64;
        FailedMove *failures = realloc(walk->failures, room * sizeof *failures);
        if (!failures)
            return OUT_OF_MEMORY(error);
        walk->failures = failures;
        walk->failure_room = room;
    }
    const Square square = walk->path[--walk->length];
    unvisit(&walk->chooser, square);
    walk->failures[walk->failure_count++] = (FailedMove){walk->length, square};
    return KTOUR_OK;
}

/* Makes the squares that are no candidates look visited, or undoes that. */
static inline void toggle_barred(const RuleWalk *walk, bool bars_end)
{
    uint16_t *exits = walk->chooser.exits;
    for (size_t i = walk->failure_count; i-- > 0 && walk->failures[i].length == walk->length;)
        exits[walk->failures[i].square] ^= VISITED;
    if (bars_end)
        exits[walk->problem->end] ^= VISITED;
}

/* Lists the moves that have not been tried. A fixed end is kept for last. */
static inline bool has_untried_moves(RuleWalk *walk)
{
    const Square end = walk->problem->end;
    const bool bars_end =
        end != NO_SQUARE && walk->length + 1 < walk->squares && !was_visited(&walk->chooser, end);
    toggle_barred(walk, bars_end);
    const uint32_t count = list_candidates(&walk->chooser, walk->path[walk->length - 1]);
    toggle_barred(walk, bars_end);
    return count > 0;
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

static inline void advance(RuleWalk *walk, const StepObserver *observer)
{
    const Square chosen = ktour_choose(&walk->chooser);
    if (observer)
        observer->advance(observer->context, &walk->chooser, walk->path, walk->length, chosen);
    enter(walk, chosen);
    walk->chooser.search->stats->moves++;
}

static ktour_status walk_greedily(RuleWalk *walk)
{
    const FindContext *search = walk->chooser.search;
    while (has_untried_moves(walk) && !search->out_of_time)
        advance(walk, search->options->observer);
    return is_tour(walk) && !search->out_of_time ? KTOUR_OK : KTOUR_UNDECIDED;
}

static ktour_status backtrack(RuleWalk *walk, ktour_error *error)
{
    FindContext *search = walk->chooser.search;
    const StepObserver *observer = search->options->observer;
    const uint32_t fixed = walk->length;
    while (spend(search, 1 + walk->chooser.moves->most_moves)) {
        if (has_untried_moves(walk) && !is_cut_off_from_home(walk)) {
            advance(walk, observer);
            continue;
        }
        if (is_tour(walk))
            return KTOUR_OK;
        if (walk->length == fixed)
            return KTOUR_NO;
        if (observer)
            observer->retreat(observer->context, &walk->chooser, walk->path, walk->length);
        TRY(leave(walk, error));
        search->stats->backtracks++;
    }
    return KTOUR_UNDECIDED;
}

static ktour_status walk_from(RuleWalk *walk, const Square *opening, uint32_t length,
                              ktour_error *error)
{
    const Problem *problem = walk->problem;
    const FindOptions *options = walk->chooser.search->options;
    const bool returns = problem->kind == TOUR_CLOSED && problem->end == NO_SQUARE;
    walk->home = returns ? opening[0] : problem->end;
    walk->failure_count = 0;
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
static ktour_status walk_from_any_start(RuleWalk *walk, ktour_error *error)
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
        Problem started = *problem;
        started.prefix = &start;
        started.prefix_length = 1;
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

ktour_status ktour_walk(const Problem *problem, FindContext *search, Found *found,
                        ktour_error *error)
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
    free(walk.failures);
    ktour_chooser_free(&walk.chooser);
    ktour_adjacency_free(&moves);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}
