/* A symmetric tour of a large board, from a plain tour of the graph of its orbits. A tour through
 * the orbits lifts to a path with one square of each. Its images follow it, in the same direction
 * if the symmetry turns the tour, or backward from a fold if it mirrors it: see
 * board/symmetry_proof.c. Whether they join up as the problem asks is left to the checker. */
#include "find/methods.h"

#include <inttypes.h>
#include <stdlib.h>

#include "board/checker.h"
#include "board/proof.h"
#include "board/quotient.h"

typedef struct {
    const Problem *problem;
    FindContext *search;
    Square *images;
    Quotient orbits;
    Square *firsts; /* of each orbit */
    Square *path;   /* through the orbits */
    Problem quotient;
} Lift;

static uint32_t order_of(Symmetry symmetry)
{
    return is_quarter_turn(symmetry) ? 4 : 2;
}

ktour_status ktour_check_orbit_count(const Problem *problem, Error *error)
{
    const uint32_t most = MAX_GRAPH_VERTICES * order_of(problem->symmetry);
    if (problem->symmetry == IDENTITY || board_area(&problem->board) <= most)
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT,
                "a tour with this symmetry may have up to %" PRIu32 " squares, not %" PRIu32, most,
                board_area(&problem->board));
}

static ktour_status number_orbits(Lift *lift, Error *error)
{
    const Board *board = &lift->problem->board;
    const SymmetryGroup box = ktour_bounding_box(board);
    for (Square square = 0; square < board_area(board); square++)
        lift->images[square] = is_hole(board, square)
                                   ? NO_SQUARE
                                   : ktour_image(board, &box, lift->problem->symmetry, square);
    TRY(ktour_quotient_init(&lift->orbits, lift->images, board_area(board), error));
    for (Square square = 0; square < board_area(board); square++)
        if (ktour_quotient_add(&lift->orbits, square))
            lift->firsts[lift->orbits.count - 1] = square;
    return KTOUR_OK;
}

static ktour_status make_graph(Lift *lift, Error *error)
{
    const Board *board = &lift->problem->board;
    uint32_t *ends =
        malloc((2 * (size_t)lift->orbits.count * board->step_count + 1) * sizeof *ends);
    if (!ends)
        return OUT_OF_MEMORY(error);
    GraphSpec spec = {lift->orbits.count, .ends = ends};
    for (uint32_t orbit = 0; orbit < lift->orbits.count; orbit++)
        EACH_NEIGHBOUR (neighbour, board, lift->firsts[orbit]) {
            const uint32_t other = ends[2 * spec.edge_count + 1] = lift->orbits.orbit_of[neighbour];
            ends[2 * spec.edge_count] = orbit;
            spec.edge_count += other != NO_ORBIT && other > orbit;
        }
    NamedGraph *graph;
    const ktour_status status = ktour_named_graph_new(&spec, &graph, error);
    free(ends);
    if (status == KTOUR_OK)
        lift->quotient.board = ktour_board_of_graph(graph);
    return status;
}

/* Any orbit after which the tour can fold for the first or second time; NO_SQUARE if none. */
static uint32_t draw_fold(const Lift *lift, uint32_t which)
{
    uint32_t drawn = NO_SQUARE, seen = 0;
    for (uint32_t orbit = 0; orbit < lift->orbits.count; orbit++) {
        const Square square = lift->firsts[orbit];
        if (ktour_is_move(&lift->problem->board, square, past_fold(&lift->orbits, which, square)) &&
            random_below(&lift->search->random, ++seen) == 0)
            drawn = orbit;
    }
    return drawn;
}

/* Takes as much of the prefix as lies before the first fold. Where there is none, the end does. */
static ktour_status fix_opening(Lift *lift, Error *error)
{
    const Problem *problem = lift->problem;
    const Square *opening = problem->prefix_length ? problem->prefix : &problem->end;
    uint32_t length = problem->prefix_length ? problem->prefix_length : problem->end != NO_SQUARE;
    length = MIN(length, lift->orbits.count);
    for (uint32_t i = 0; i < length; i++) {
        lift->path[i] = lift->orbits.orbit_of[opening[i]];
        if (lift->path[i] == NO_ORBIT)
            return KTOUR_NO;
    }
    return ktour_problem_set_prefix(&lift->quotient, lift->path, length, error);
}

static ktour_status tour_orbits(Lift *lift, bool turns, uint64_t effort, Error *error)
{
    const Problem *problem = lift->problem;
    Problem *quotient = &lift->quotient;
    const bool is_closed = problem->kind == TOUR_CLOSED;
    quotient->kind = turns ? TOUR_CLOSED : TOUR_OPEN;
    if (turns && problem->prefix_length > 0 && problem->end != NO_SQUARE)
        quotient->end = lift->orbits.orbit_of[problem->end];
    const uint32_t fold = turns ? 0 : draw_fold(lift, 0);
    const uint32_t other_fold = turns || !is_closed ? 0 : draw_fold(lift, 1);
    if (fold == NO_SQUARE || other_fold == NO_SQUARE)
        return KTOUR_NO;
    TRY(turns || !is_closed ? fix_opening(lift, error)
                            : ktour_problem_set_prefix(quotient, &other_fold, 1, error));
    const bool is_backward = !turns && quotient->prefix_length == 0;
    if (is_backward)
        TRY(ktour_problem_set_prefix(quotient, &fold, 1, error));
    else if (!turns)
        quotient->end = fold;
    TRY(ktour_rule_out(quotient, error));
    TRY(ktour_solve(quotient, lift->search, effort, lift->path, error));
    if (is_backward)
        ktour_reverse(lift->path, lift->orbits.count);
    return KTOUR_OK;
}

static void lift_path(const Lift *lift, Square *tour)
{
    const Problem *problem = lift->problem;
    for (uint32_t i = 0; i < lift->orbits.count; i++) {
        const Square wanted = fixed_square_at(problem, i);
        const bool suits = wanted != NO_SQUARE && lift->orbits.orbit_of[wanted] == lift->path[i] &&
                           (i == 0 || ktour_is_move(&problem->board, tour[i - 1], wanted));
        tour[i] = suits ? wanted : lift->firsts[lift->path[i]];
        while (i > 0 && !ktour_is_move(&problem->board, tour[i - 1], tour[i]))
            tour[i] = lift->images[tour[i]];
    }
}

static void add_images(const Lift *lift, bool turns, Square *tour)
{
    const Board *board = &lift->problem->board;
    const uint32_t count = lift->orbits.count;
    const SymmetryGroup box = ktour_bounding_box(board);
    Symmetry symmetry = lift->problem->symmetry;
    if (is_quarter_turn(symmetry) && !ktour_is_move(board, tour[count - 1], lift->images[tour[0]]))
        symmetry ^= HALF_TURN;
    uint32_t length = count;
    if (lift->orbits.fixed_count > 0)
        tour[length++] = lift->orbits.fixed[0];
    for (uint32_t i = 0; i < (order_of(symmetry) - 1) * count; i++)
        tour[length++] = ktour_image(board, &box, symmetry, tour[turns ? i : count - 1 - i]);
    if (lift->orbits.fixed_count > 1)
        tour[length] = lift->orbits.fixed[1];
}

static ktour_status attempt(Lift *lift, uint64_t effort, Square *tour, Error *error)
{
    const Problem *problem = lift->problem;
    TRY(number_orbits(lift, error));
    if (lift->orbits.count < 3 || lift->orbits.fixed_count > 2)
        return KTOUR_NO;
    TRY(make_graph(lift, error));
    const bool turns = problem->kind == TOUR_CLOSED && lift->orbits.fixed_count == 0 &&
                       (is_quarter_turn(problem->symmetry) || draw_fold(lift, 0) == NO_SQUARE ||
                        random_below(&lift->search->random, 2));
    TRY(tour_orbits(lift, turns, effort, error));
    lift_path(lift, tour);
    add_images(lift, turns, tour);
    const Problem any = {problem->board, problem->kind, .end = NO_SQUARE};
    TRY(ktour_check_path(&any, tour, board_squares(&problem->board), &(Verdict){0}, error));
    return ktour_fit_either_way(problem, tour) ? KTOUR_OK : KTOUR_NO;
}

ktour_status ktour_lift_from_orbits(const Problem *problem, FindContext *search, uint64_t effort,
                                    Square *tour, Error *error)
{
    const size_t area = board_area(&problem->board);
    Square *images = malloc(2 * area * sizeof *images); /* an orbit has two squares or more */
    if (!images)
        return OUT_OF_MEMORY(error);
    Lift lift = {problem,
                 search,
                 images,
                 .firsts = images + area,
                 .path = images + area + area / 2,
                 .quotient = {.end = NO_SQUARE}};
    search->by_lot = true;
    const ktour_status status = attempt(&lift, effort, tour, error);
    ktour_problem_free(&lift.quotient);
    ktour_quotient_free(&lift.orbits);
    free(images);
    return status == KTOUR_OK || status == KTOUR_FAILURE ? status : KTOUR_UNDECIDED;
}
