#include "solver/solver.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "solver/decisions.h"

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

/* An edge that is decided one way for now, and will be the other if that leads nowhere. */
typedef struct {
    WholeEdge edge;
    EdgeState otherwise;
    TrailMark before;
} Assumption;

struct Solver {
    Decisions known;
    Assumption *guesses;
    Links *links;   /* of the last tour, or of a guide */
    bool is_guided; /* by those links, until a tour takes their place */
    bool is_sound;  /* no contradiction is known, and the last tour is not what is decided */

    /* A search for one tour borrows what it works on, and leaves the rest empty. */
    Problem problem;
    Subproblem rest;
    FindStats stats;
    FindContext context;
    Square *tour;
    TrailMark root;
    bool is_root_sound, may_reverse; /* the last tour */
    uint64_t next_pause;
};

/* With room for `most_guesses` at once. False if memory runs out; end it even so. */
static bool begin_search(Solver *solver, const Subproblem *rest, Symmetry second,
                         FindContext *context, size_t most_guesses)
{
    solver->guesses = malloc((most_guesses + 1) * sizeof(Assumption));
    solver->links = malloc(rest->area * sizeof(Links));
    if (!ktour_decisions_init(&solver->known, rest, second, context) || !solver->guesses ||
        !solver->links)
        return false;
    solver->is_sound = ktour_begin_deciding(&solver->known);
    return true;
}

static void end_search(Solver *solver)
{
    ktour_decisions_free(&solver->known);
    free(solver->guesses);
    free(solver->links);
}

/* Of a square with an open edge. In a puzzle, the search does best to grow from the clues. */
static uint64_t choices_at(const Decisions *known, Square square)
{
    const SquareState *node = &known->nodes[square];
    if (!known->steps.sets)
        return node->open;
    return 1 + (uint64_t)(node->open + node->links + 1 - node->need) *
                   step_count(&known->steps, square);
}

typedef struct {
    Square square;
    uint64_t dead_ends, choices;
} Tightest;

/* Takes the square if it has had more dead ends than the best so far, for each choice it leaves. */
static inline bool take_if_tighter(const Decisions *known, Square square, Tightest *best)
{
    const Tightest own = {square, known->blame[square] + UINT64_C(1), choices_at(known, square)};
    if (own.dead_ends * best->choices <= best->dead_ends * own.choices)
        return false;
    *best = own;
    return true;
}

/* False if nothing is left to decide. */
static bool choose_edge(const Decisions *known, WholeEdge *edge)
{
    Tightest one_end = {NO_SQUARE, 0, 1}, other_end = one_end;
    for (Square square = 0; square < known->rest->area; square++)
        if (known->nodes[square].open)
            take_if_tighter(known, square, &one_end);
    const Square from = one_end.square;
    if (from == NO_SQUARE)
        return false;
    const HalfEdge *const past = edges_at(&known->edges, from + 1);
    for (const HalfEdge *half = edges_at(&known->edges, from); half < past; half++)
        if (is_open(known, half) && take_if_tighter(known, half->to, &other_end))
            *edge = (WholeEdge){from, *half};
    return true;
}

/* When all is decided, every square has the links it needs and there is no short cycle: a tour. */
static void take_decided_tour(Solver *solver, Square *tour)
{
    const Subproblem *rest = solver->known.rest;
    const EdgeTable *edges = &solver->known.edges;
    solver->is_guided = solver->is_sound = false;
    memset(solver->links, 0xff, rest->area * sizeof(Links));
    for (Square square = 0; square < rest->area; square++)
        for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
             half++)
            if (edges->states[half->edge] == EDGE_TAKEN && half->to > square)
                link_squares(solver->links, square, half->to);
    ktour_follow_links(rest, solver->links, tour);
}

/* Goes on to the next set of moves that is a tour; KTOUR_NO after the last. KTOUR_UNDECIDED once
 * the context's work passes `until`, and then it can go on. */
static ktour_status next_tour(Solver *solver, uint64_t until, Square *tour)
{
    Decisions *known = &solver->known;
    FindContext *context = known->search;
    for (;;) {
        while (!solver->is_sound) {
            if (known->depth == 0)
                return KTOUR_NO;
            const Assumption *guess = &solver->guesses[--known->depth];
            ktour_undo(known, guess->before);
            solver->is_sound = ktour_decide(known, guess->edge, guess->otherwise);
            context->stats->backtracks++;
        }
        WholeEdge edge = {0};
        if (!choose_edge(known, &edge)) {
            take_decided_tour(solver, tour);
            if (ktour_fit_either_way(known->rest->problem, tour))
                return KTOUR_OK;
            continue;
        }
        if (!spend(context, known->rest->area / 4 + 32) || context->work > until)
            return KTOUR_UNDECIDED;
        const bool takes =
            !solver->is_guided || is_linked(solver->links[edge.square], edge.half.to);
        solver->guesses[known->depth++] =
            (Assumption){edge, takes ? EDGE_BANNED : EDGE_TAKEN, known->mark};
        solver->is_sound = ktour_decide(known, edge, takes ? EDGE_TAKEN : EDGE_BANNED);
        context->stats->moves++;
    }
}

uint64_t ktour_exhaust_bytes(const Subproblem *rest)
{
    return ktour_decisions_bytes(rest) + rest->area * (sizeof(Assumption) + sizeof(Links));
}

ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           Square *tour, Error *error)
{
    Solver solver = {0};
    const ktour_status status =
        begin_search(&solver, rest, IDENTITY, search, rest->size)
            ? next_tour(&solver, effort == UNLIMITED_WORK ? effort : search->work + effort, tour)
            : OUT_OF_MEMORY(error);
    end_search(&solver);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}

void ktour_blame_by_lot(const Subproblem *rest, Random *random)
{
    for (Square square = 0; square < rest->area; square++)
        rest->blame[square] = 4 + random_below(random, 8);
}

ktour_status ktour_solver_new(const Problem *problem, Symmetry second, uint64_t seed, Solver **made,
                              Error *error)
{
    Solver *solver = *made = calloc(1, sizeof *solver);
    if (!solver)
        return OUT_OF_MEMORY(error);
    TRY(ktour_check_puzzle_size(problem, error));
    solver->context = (FindContext){.stats = &solver->stats, .deadline = (double)INFINITY};
    Subproblem *rest = &solver->rest;
    TRY(ktour_subproblem_init(rest, problem, NULL, error));
    solver->problem = *problem; /* which the caller need not keep */
    rest->problem = &solver->problem;
    solver->tour = malloc(rest->size * sizeof(Square));
    if (!solver->tour ||
        !begin_search(solver, rest, second, &solver->context, ktour_count_edges(&rest->moves)))
        return OUT_OF_MEMORY(error);
    if (seed)
        ktour_blame_by_lot(rest, &(Random){seed});
    solver->root = solver->known.mark;
    solver->is_root_sound = solver->is_sound;
    return KTOUR_OK;
}

void ktour_solver_free(Solver *solver)
{
    if (!solver)
        return;
    end_search(solver);
    ktour_subproblem_free(&solver->rest);
    free(solver->tour);
    free(solver);
}

void ktour_solver_begin(Solver *solver, const SquarePair *moves, uint32_t count, uint64_t used,
                        const Square *guide)
{
    Decisions *known = &solver->known;
    ktour_undo(known, solver->root);
    known->depth = 0;
    solver->may_reverse = false;
    solver->is_sound = solver->is_root_sound;
    for (uint32_t i = 0; i < count && solver->is_sound; i++)
        solver->is_sound =
            ktour_decide(known, ktour_edge_between(known, moves[i].ends[0], moves[i].ends[1]),
                         used >> i & 1 ? EDGE_TAKEN : EDGE_BANNED);
    const uint32_t length = solver->rest.size;
    solver->is_guided = guide != NULL;
    memset(solver->links, 0xff, solver->rest.area * sizeof(Links));
    for (uint32_t i = !solver->rest.cycle; guide && i < length; i++)
        link_squares(solver->links, guide[(i ? i : length) - 1], guide[i]);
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
    const ktour_status status = next_tour(solver, solver->next_pause, solver->tour);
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
    Decisions *known = &solver->known;
    SolverProbe probe = {0};
    double weight = 1;
    ktour_solver_begin(solver, NULL, 0, 0, NULL);
    known->depth = 1;
    for (WholeEdge edge = {0}; solver->is_sound && choose_edge(known, &edge);) {
        const TrailMark before = known->mark;
        const bool takes = random_below(random, 2);
        const EdgeState own = takes ? EDGE_TAKEN : EDGE_BANNED,
                        other = takes ? EDGE_BANNED : EDGE_TAKEN;
        probe.guesses += weight;
        const bool has_other = ktour_decide(known, edge, other);
        ktour_undo(known, before);
        solver->is_sound = ktour_decide(known, edge, own);
        if (has_other && !solver->is_sound) {
            ktour_undo(known, before);
            solver->is_sound = ktour_decide(known, edge, other);
        } else if (has_other) {
            weight = fmin(2 * weight, MOST_WEIGHT);
            if (probe.move_count < MOST_PROBED_MOVES)
                probe.moves[probe.move_count++] = (SquarePair){{edge.square, edge.half.to}};
        }
    }
    if (!solver->is_sound || weight == MOST_WEIGHT)
        return probe;
    take_decided_tour(solver, solver->tour);
    if (ktour_fit_either_way(&solver->problem, solver->tour))
        probe.tours = fits_reversed(solver) ? 2 * weight : weight;
    return probe;
}
