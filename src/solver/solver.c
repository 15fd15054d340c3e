#include "solver/solver.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "solver/exhaust.h"

enum {
    WORK_BEFORE_A_PAUSE = 1 << 19
};

ktour_status ktour_check_puzzle_size(const Problem *problem, Error *error)
{
    const Board *board = &problem->board;
    if (problem->clued_steps == 0 || board_squares(board) <= MAX_PUZZLE_SQUARES)
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT, "a puzzle may have up to %d %s, not %" PRIu32,
                MAX_PUZZLE_SQUARES, squares_word(board), board_squares(board));
}

struct Solver {
    Problem problem;
    Subproblem rest;
    FindStats stats;
    FindContext context;
    MoveSearch search;
    Square *tour;
    TrailMark root;
    bool is_root_sound, may_reverse; /* the last tour */
    uint64_t next_pause;
};

ktour_status ktour_solver_new(const Problem *problem, Symmetry second, uint64_t seed, Solver **made,
                              Error *error)
{
    Solver *solver = *made = calloc(1, sizeof *solver);
    if (!solver)
        return OUT_OF_MEMORY(error);
    TRY(ktour_check_puzzle_size(problem, error));
    solver->problem = *problem;
    solver->context = (FindContext){.stats = &solver->stats, .deadline = (double)INFINITY};
    Subproblem *rest = &solver->rest;
    TRY(ktour_subproblem_init(rest, &solver->problem, NULL, error));
    solver->tour = malloc(rest->size * sizeof(Square));
    if (!solver->tour || !ktour_move_search_init(&solver->search, rest, second, &solver->context,
                                                 ktour_count_edges(&rest->moves)))
        return OUT_OF_MEMORY(error);
    if (seed)
        ktour_blame_by_lot(rest, &(Random){seed});
    solver->root = solver->search.known.mark;
    solver->is_root_sound = solver->search.is_sound;
    return KTOUR_OK;
}

void ktour_solver_free(Solver *solver)
{
    if (!solver)
        return;
    ktour_move_search_free(&solver->search);
    ktour_subproblem_free(&solver->rest);
    free(solver->tour);
    free(solver);
}

void ktour_solver_begin(Solver *solver, const SquarePair *moves, uint32_t count, uint64_t used,
                        const Square *guide)
{
    MoveSearch *search = &solver->search;
    Decisions *known = &search->known;
    ktour_undo(known, solver->root);
    known->depth = 0;
    solver->may_reverse = false;
    search->is_sound = solver->is_root_sound;
    for (uint32_t i = 0; i < count && search->is_sound; i++)
        search->is_sound =
            ktour_decide(known, ktour_edge_between(known, moves[i].ends[0], moves[i].ends[1]),
                         used >> i & 1 ? EDGE_TAKEN : EDGE_BANNED);
    const uint32_t length = solver->rest.size;
    search->is_guided = guide != NULL;
    memset(search->links, 0xff, solver->rest.area * sizeof(Links));
    for (uint32_t i = !solver->rest.cycle; guide && i < length; i++)
        link_squares(search->links, guide[(i ? i : length) - 1], guide[i]);
}

static bool fits_reversed(Solver *solver)
{
    if (!has_fixed_squares(&solver->problem))
        return false;
    ktour_reverse(solver->tour, solver->rest.size);
    return ktour_fit_tour(&solver->problem, solver->tour);
}

ktour_status ktour_solver_next(Solver *solver, const Square **tour)
{
    *tour = solver->tour;
    const bool has_another = solver->may_reverse && fits_reversed(solver);
    solver->may_reverse = false;
    if (has_another)
        return KTOUR_OK;
    const ktour_status status = ktour_next_tour(&solver->search, solver->next_pause, solver->tour);
    if (status == KTOUR_UNDECIDED)
        solver->next_pause = solver->context.work + WORK_BEFORE_A_PAUSE;
    solver->may_reverse = status == KTOUR_OK;
    return status;
}

uint64_t ktour_solver_guesses(const Solver *solver)
{
    return solver->stats.moves;
}

SolverProbe ktour_solver_probe(Solver *solver, Random *random)
{
    static const double MOST_WEIGHT = 1e150; /* tours are summed as squares too */
    MoveSearch *search = &solver->search;
    Decisions *known = &search->known;
    SolverProbe probe = {0};
    double weight = 1;
    ktour_solver_begin(solver, NULL, 0, 0, NULL);
    known->depth = 1;
    for (WholeEdge edge = {0}; search->is_sound && ktour_choose_edge(known, &edge);) {
        const TrailMark before = known->mark;
        const bool takes = random_below(random, 2);
        const EdgeState own = takes ? EDGE_TAKEN : EDGE_BANNED,
                        other = takes ? EDGE_BANNED : EDGE_TAKEN;
        probe.guesses += weight;
        const bool has_other = ktour_decide(known, edge, other);
        ktour_undo(known, before);
        search->is_sound = ktour_decide(known, edge, own);
        if (has_other && !search->is_sound) {
            ktour_undo(known, before);
            search->is_sound = ktour_decide(known, edge, other);
        } else if (has_other) {
            weight = fmin(2 * weight, MOST_WEIGHT);
            if (probe.move_count < MOST_PROBED_MOVES)
                probe.moves[probe.move_count++] = (SquarePair){{edge.square, edge.half.to}};
        }
    }
    if (!search->is_sound || weight == MOST_WEIGHT)
        return probe;
    ktour_take_decided_tour(search, solver->tour);
    if (ktour_fit_either_way(&solver->problem, solver->tour))
        probe.tours = fits_reversed(solver) ? 2 * weight : weight;
    return probe;
}
