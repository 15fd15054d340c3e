#include "find/exhaust.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "board/checker.h"
#include "find/decisions.h"

enum {
    WORK_BEFORE_A_PAUSE = 1 << 19
};

/* An edge that is decided one way for now, and will be the other if that leads nowhere. */
typedef struct {
    Edge edge;
    EdgeState otherwise;
    Milestone before;
} Assumption;

typedef struct {
    Decisions known;
    Assumption *guesses;
    Links *links;   /* of the last tour, or of a guide */
    bool is_guided; /* by those links, until a tour takes their place */
    bool is_sound;  /* no contradiction is known, and the last tour is not what is decided */
} MoveSearch;

uint64_t ktour_exhaust_bytes(const Subproblem *rest)
{
    return ktour_decisions_bytes(rest) + rest->area * (sizeof(Assumption) + sizeof(Links));
}

/* `most_guesses` at once. */
static bool search_init(MoveSearch *search, const Subproblem *rest, Symmetry second,
                        FindContext *context, uint32_t *blame, size_t most_guesses)
{
    *search = (MoveSearch){.guesses = malloc((most_guesses + 1) * sizeof(Assumption)),
                           .links = malloc(rest->area * sizeof(Links))};
    if (!ktour_decisions_init(&search->known, rest, second, context, blame) || !search->guesses ||
        !search->links)
        return false;
    search->is_sound = ktour_begin_deciding(&search->known);
    return true;
}

static void search_free(MoveSearch *search)
{
    ktour_decisions_free(&search->known);
    free(search->guesses);
    free(search->links);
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
static bool choose_edge(const Decisions *known, Edge *edge)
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
            *edge = (Edge){from, *half};
    return true;
}

/* When all is decided, every square has the links it needs and there is no short cycle: a tour. */
static void write_tour(MoveSearch *search, Square *tour)
{
    const Subproblem *rest = search->known.rest;
    const EdgeTable *edges = &search->known.edges;
    search->is_guided = search->is_sound = false;
    memset(search->links, 0xff, rest->area * sizeof(Links));
    for (Square square = 0; square < rest->area; square++)
        for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
             half++)
            if (edges->states[half->edge] == EDGE_TAKEN && half->to > square)
                link_squares(search->links, square, half->to);
    ktour_follow_links(rest, search->links, tour);
}

/* Goes on to the next set of moves that is a tour, or until the context's work passes `until`. */
static ktour_status next_tour(MoveSearch *search, uint64_t until, Square *tour)
{
    Decisions *known = &search->known;
    FindContext *context = known->search;
    for (;;) {
        while (!search->is_sound) {
            if (known->depth == 0)
                return KTOUR_NO;
            const Assumption *guess = &search->guesses[--known->depth];
            ktour_undo(known, guess->before);
            search->is_sound = ktour_decide(known, guess->edge, guess->otherwise);
            context->stats->backtracks++;
        }
        Edge edge = {0};
        if (!choose_edge(known, &edge)) {
            write_tour(search, tour);
            if (ktour_fit_either_way(known->rest->problem, tour))
                return KTOUR_OK;
            continue;
        }
        if (!spend(context, known->rest->area / 4 + 32) || context->work > until)
            return KTOUR_UNDECIDED;
        const bool takes =
            !search->is_guided || is_linked(search->links[edge.square], edge.half.to);
        search->guesses[known->depth++] =
            (Assumption){edge, takes ? EDGE_BANNED : EDGE_TAKEN, known->tally};
        search->is_sound = ktour_decide(known, edge, takes ? EDGE_TAKEN : EDGE_BANNED);
        context->stats->moves++;
    }
}

ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           uint32_t *blame, Square *tour, ktour_error *error)
{
    MoveSearch own;
    const ktour_status status =
        search_init(&own, rest, IDENTITY, search, blame, rest->size)
            ? next_tour(&own, effort == UNLIMITED_WORK ? effort : search->work + effort, tour)
            : OUT_OF_MEMORY(error);
    search_free(&own);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}

void ktour_blame_by_lot(const Subproblem *rest, Random *random, uint32_t *blame)
{
    for (Square square = 0; square < rest->area; square++)
        blame[square] = 4 + random_below(random, 8);
}

ktour_status ktour_check_puzzle_size(const Problem *problem, ktour_error *error)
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
    uint32_t *blame;
    Square *tour;
    Milestone root;
    bool is_root_sound, may_reverse; /* the last tour */
    uint64_t next_pause;
};

ktour_status ktour_solver_new(const Problem *problem, Symmetry second, uint64_t seed, Solver **made,
                              ktour_error *error)
{
    Solver *solver = *made = calloc(1, sizeof *solver);
    if (!solver)
        return OUT_OF_MEMORY(error);
    TRY(ktour_check_puzzle_size(problem, error));
    solver->problem = *problem;
    solver->context = (FindContext){.stats = &solver->stats, .deadline = (double)INFINITY};
    Subproblem *rest = &solver->rest;
    TRY(ktour_subproblem_init(rest, &solver->problem, NULL, error));
    solver->blame = calloc(rest->area, sizeof(uint32_t));
    solver->tour = malloc(rest->size * sizeof(Square));
    if (!solver->blame || !solver->tour ||
        !search_init(&solver->search, rest, second, &solver->context, solver->blame,
                     ktour_count_edges(&rest->moves)))
        return OUT_OF_MEMORY(error);
    if (seed)
        ktour_blame_by_lot(rest, &(Random){seed}, solver->blame);
    solver->root = solver->search.known.tally;
    solver->is_root_sound = solver->search.is_sound;
    return KTOUR_OK;
}

void ktour_solver_free(Solver *solver)
{
    if (!solver)
        return;
    search_free(&solver->search);
    ktour_subproblem_free(&solver->rest);
    free(solver->blame);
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
    const ktour_status status = next_tour(&solver->search, solver->next_pause, solver->tour);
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
    for (Edge edge = {0}; search->is_sound && choose_edge(known, &edge);) {
        const Milestone before = known->tally;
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
    write_tour(search, solver->tour);
    if (ktour_fit_either_way(&solver->problem, solver->tour))
        probe.tours = fits_reversed(solver) ? 2 * weight : weight;
    return probe;
}
