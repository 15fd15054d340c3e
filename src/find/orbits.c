/* A tour through the orbits lifts to a path with one square of each. Its images follow it, in the
 * same direction if the symmetry turns the tour, or backward from a fold if it mirrors it: see
 * board/symmetry_proof.h. Whether they join up as the problem asks is left to the checker. */
#include "find/orbits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "board/proof.h"

typedef struct {
    const Problem *problem;
    PlainSolver solve;
    FindContext *search;
    SymmetryGroup box;
    uint32_t count, fixed_count;
    uint32_t *orbit_of; /* NO_SQUARE for a hole, and for a square that stays in place */
    Square *firsts;     /* of each orbit */
    Square *path;       /* through the orbits */
    Square fixed[2];
    Problem quotient;
} Orbits;

static uint32_t order_of(Symmetry symmetry)
{
    return is_quarter_turn(symmetry) ? 4 : 2;
}

ktour_status ktour_check_orbit_count(const Problem *problem, ktour_error *error)
{
    const uint32_t most = MAX_GRAPH_VERTICES * order_of(problem->symmetry);
    if (problem->symmetry == IDENTITY || board_area(&problem->board) <= most)
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT,
                "a tour with this symmetry may have up to %" PRIu32 " squares, not %" PRIu32, most,
                board_area(&problem->board));
}

static Square image(const Orbits *orbits, Square square)
{
    return ktour_image(&orbits->problem->board, &orbits->box, orbits->problem->symmetry, square);
}

static void number_orbits(Orbits *orbits)
{
    const Board *board = &orbits->problem->board;
    memset(orbits->orbit_of, 0xff, board_area(board) * sizeof(uint32_t));
    for (Square square = 0; square < board_area(board); square++) {
        if (is_hole(board, square) || orbits->orbit_of[square] != NO_SQUARE)
            continue;
        if (image(orbits, square) == square) {
            orbits->fixed[orbits->fixed_count++ % 2] = square;
            continue;
        }
        for (Square at = square; orbits->orbit_of[at] == NO_SQUARE; at = image(orbits, at))
            orbits->orbit_of[at] = orbits->count;
        orbits->firsts[orbits->count++] = square;
    }
}

static ktour_status make_graph(Orbits *orbits, ktour_error *error)
{
    const Board *board = &orbits->problem->board;
    uint32_t *ends = malloc((2 * (size_t)orbits->count * board->step_count + 1) * sizeof *ends);
    if (!ends)
        return OUT_OF_MEMORY(error);
    GraphSpec spec = {orbits->count, .ends = ends};
    for (uint32_t orbit = 0; orbit < orbits->count; orbit++)
        EACH_NEIGHBOUR (neighbour, board, orbits->firsts[orbit]) {
            const uint32_t other = ends[2 * spec.edge_count + 1] = orbits->orbit_of[neighbour];
            ends[2 * spec.edge_count] = orbit;
            spec.edge_count += other != NO_SQUARE && other > orbit;
        }
    NamedGraph *graph;
    const ktour_status status = ktour_named_graph_new(&spec, &graph, error);
    free(ends);
    if (status == KTOUR_OK)
        orbits->quotient.board = ktour_board_of_graph(graph);
    return status;
}

/* Any orbit after which the tour can fold for the first or second time; NO_SQUARE if none. */
static uint32_t draw_fold(const Orbits *orbits, uint32_t which)
{
    uint32_t drawn = NO_SQUARE, seen = 0;
    for (uint32_t orbit = 0; orbit < orbits->count; orbit++) {
        const Square square = orbits->firsts[orbit];
        const Square past =
            which < orbits->fixed_count ? orbits->fixed[which] : image(orbits, square);
        if (ktour_is_move(&orbits->problem->board, square, past) &&
            random_below(&orbits->search->random, ++seen) == 0)
            drawn = orbit;
    }
    return drawn;
}

/* Takes as much of the prefix as lies before the first fold. Where there is none, the end does. */
static ktour_status fix_opening(Orbits *orbits, ktour_error *error)
{
    const Problem *problem = orbits->problem;
    const Square *opening = problem->prefix_length ? problem->prefix : &problem->end;
    uint32_t length = problem->prefix_length ? problem->prefix_length : problem->end != NO_SQUARE;
    length = length < orbits->count ? length : orbits->count;
    for (uint32_t i = 0; i < length; i++) {
        orbits->path[i] = orbits->orbit_of[opening[i]];
        if (orbits->path[i] == NO_SQUARE)
            return KTOUR_NO;
    }
    return ktour_problem_set_prefix(&orbits->quotient, orbits->path, length, error);
}

static ktour_status tour_orbits(Orbits *orbits, bool turns, uint64_t effort, ktour_error *error)
{
    const Problem *problem = orbits->problem;
    Problem *quotient = &orbits->quotient;
    const bool is_closed = problem->kind == TOUR_CLOSED;
    quotient->kind = turns ? TOUR_CLOSED : TOUR_OPEN;
    if (turns && problem->prefix_length > 0 && problem->end != NO_SQUARE)
        quotient->end = orbits->orbit_of[problem->end];
    const uint32_t fold = turns ? 0 : draw_fold(orbits, 0);
    const uint32_t other_fold = turns || !is_closed ? 0 : draw_fold(orbits, 1);
    if (fold == NO_SQUARE || other_fold == NO_SQUARE)
        return KTOUR_NO;
    TRY(turns || !is_closed ? fix_opening(orbits, error)
                            : ktour_problem_set_prefix(quotient, &other_fold, 1, error));
    const bool is_backward = !turns && quotient->prefix_length == 0;
    if (is_backward)
        TRY(ktour_problem_set_prefix(quotient, &fold, 1, error));
    else if (!turns)
        quotient->end = fold;
    TRY(ktour_rule_out(quotient, error));
    TRY(orbits->solve(quotient, orbits->search, effort, orbits->path, error));
    if (is_backward)
        ktour_reverse(orbits->path, orbits->count);
    return KTOUR_OK;
}

static void lift(const Orbits *orbits, Square *tour)
{
    const Problem *problem = orbits->problem;
    for (uint32_t i = 0; i < orbits->count; i++) {
        const Square wanted = fixed_square_at(problem, i);
        const bool suits = wanted != NO_SQUARE && orbits->orbit_of[wanted] == orbits->path[i] &&
                           (i == 0 || ktour_is_move(&problem->board, tour[i - 1], wanted));
        tour[i] = suits ? wanted : orbits->firsts[orbits->path[i]];
        while (i > 0 && !ktour_is_move(&problem->board, tour[i - 1], tour[i]))
            tour[i] = image(orbits, tour[i]);
    }
}

static void add_images(const Orbits *orbits, bool turns, Square *tour)
{
    const Board *board = &orbits->problem->board;
    const uint32_t count = orbits->count;
    Symmetry symmetry = orbits->problem->symmetry;
    if (is_quarter_turn(symmetry) && !ktour_is_move(board, tour[count - 1], image(orbits, tour[0])))
        symmetry ^= HALF_TURN;
    uint32_t length = count;
    if (orbits->fixed_count > 0)
        tour[length++] = orbits->fixed[0];
    for (uint32_t i = 0; i < (order_of(symmetry) - 1) * count; i++)
        tour[length++] =
            ktour_image(board, &orbits->box, symmetry, tour[turns ? i : count - 1 - i]);
    if (orbits->fixed_count > 1)
        tour[length] = orbits->fixed[1];
}

static ktour_status attempt(Orbits *orbits, uint64_t effort, Square *tour, ktour_error *error)
{
    const Problem *problem = orbits->problem;
    number_orbits(orbits);
    if (orbits->count < 3 || orbits->fixed_count > 2)
        return KTOUR_NO;
    TRY(make_graph(orbits, error));
    const bool turns = problem->kind == TOUR_CLOSED && orbits->fixed_count == 0 &&
                       (is_quarter_turn(problem->symmetry) || draw_fold(orbits, 0) == NO_SQUARE ||
                        random_below(&orbits->search->random, 2));
    TRY(tour_orbits(orbits, turns, effort, error));
    lift(orbits, tour);
    add_images(orbits, turns, tour);
    const Problem any = {problem->board, problem->kind, .end = NO_SQUARE};
    TRY(ktour_check_path(&any, tour, board_squares(&problem->board), &(Verdict){0}, error));
    return ktour_fit_either_way(problem, tour) ? KTOUR_OK : KTOUR_NO;
}

ktour_status ktour_lift_from_orbits(const Problem *problem, PlainSolver solve, FindContext *search,
                                    uint64_t effort, Square *tour, ktour_error *error)
{
    const size_t area = board_area(&problem->board);
    Orbits orbits = {problem,
                     solve,
                     search,
                     ktour_bounding_box(&problem->board),
                     .orbit_of = malloc(area * sizeof(uint32_t)),
                     .firsts = malloc(area / 2 * sizeof(Square)),
                     .path = malloc(area / 2 * sizeof(Square)),
                     .quotient = {.end = NO_SQUARE}};
    search->by_lot = true;
    const ktour_status status = orbits.orbit_of && orbits.firsts && orbits.path
                                    ? attempt(&orbits, effort, tour, error)
                                    : OUT_OF_MEMORY(error);
    ktour_problem_free(&orbits.quotient);
    free(orbits.orbit_of);
    free(orbits.firsts);
    free(orbits.path);
    return status == KTOUR_OK || status == KTOUR_FAILURE ? status : KTOUR_UNDECIDED;
}
