#include "find/exhaust.h"

#include <stdlib.h>
#include <string.h>

#include "find/neck.h"

static const uint32_t NO_EDGE = UINT32_MAX;

typedef struct {
    uint16_t open; /* edges not yet decided */
    uint8_t links, need;
    Square mate; /* at an end of a run of links: the other end */
} SquareState;

typedef struct {
    Square square;
    uint32_t edge; /* that was decided, or NO_EDGE */
    SquareState before;
} Change;

typedef struct {
    size_t changes;
    uint32_t links;
    uint8_t free_ends[2]; /* by colour; if there are no colours, all squares count as colour 0 */
    Square known_end;     /* one end of the tour, or NO_SQUARE */
} Milestone;

/* An edge that is taken for now, and will be banned if that leads nowhere. */
typedef struct {
    Square square;
    HalfEdge half;
    Milestone before;
} Assumption;

typedef struct {
    const Subproblem *rest;
    FindContext *search;
    bool has_colours;
    uint32_t *blame;
    EdgeTable edges;
    SquareState *nodes;
    Change *changes; /* undone from the back; also the queue of squares to examine */
    Assumption *guesses;
    NeckNode *necks;
    uint32_t depth;
    Milestone tally;
    bool examine_all;
} Solver;

/* An edge is decided once, with a change at both ends. A square has one link to itself, which
 * changes two mates. Two more changes make the free ends. */
static uint64_t most_changes(const Subproblem *rest, uint64_t edges)
{
    return 2 * (edges + rest->size + 1);
}

uint64_t ktour_exhaust_bytes(const Subproblem *rest)
{
    const uint64_t edges = ktour_count_edges(&rest->moves);
    if (edges > INT32_MAX)
        return UINT64_MAX;
    return most_changes(rest, edges) * sizeof(Change) + edges * (2 * sizeof(HalfEdge) + 1) +
           rest->area * (sizeof(SquareState) + sizeof(Assumption) + sizeof(NeckNode) +
                         sizeof(Links) + sizeof(uint32_t));
}

static SquareState *change(Solver *solver, Square square, uint32_t edge)
{
    solver->changes[solver->tally.changes++] = (Change){square, edge, solver->nodes[square]};
    return &solver->nodes[square];
}

static void undo(Solver *solver, Milestone before)
{
    for (size_t i = solver->tally.changes; i-- > before.changes;) {
        const Change *undone = &solver->changes[i];
        solver->nodes[undone->square] = undone->before;
        if (undone->edge != NO_EDGE)
            solver->edges.states[undone->edge] = EDGE_OPEN;
    }
    solver->tally = before;
    solver->examine_all = false;
}

static void decide(Solver *solver, Square square, HalfEdge half, EdgeState state)
{
    solver->edges.states[half.edge] = (uint8_t)state;
    change(solver, square, half.edge)->open--;
    change(solver, half.to, half.edge)->open--;
}

static bool is_open(const Solver *solver, const HalfEdge *half)
{
    return solver->edges.states[half->edge] == EDGE_OPEN;
}

/* The first from `half` on; its square must have one. */
static const HalfEdge *next_open(const Solver *solver, const HalfEdge *half)
{
    while (!is_open(solver, half))
        half++;
    return half;
}

static uint32_t lack(const SquareState *node)
{
    return (uint32_t)(node->need - node->links);
}

/* False if the link is one too many for a square, or joins the tour's two ends too soon. */
static bool take(Solver *solver, Square square, HalfEdge half)
{
    const Subproblem *rest = solver->rest;
    SquareState *nodes = solver->nodes;
    if (!lack(&nodes[square]) || !lack(&nodes[half.to]))
        return false;
    decide(solver, square, half, EDGE_TAKEN);
    nodes[square].links++;
    nodes[half.to].links++;
    const Square a = nodes[square].mate, b = nodes[half.to].mate;
    change(solver, a, NO_EDGE)->mate = b;
    change(solver, b, NO_EDGE)->mate = a;
    const bool is_whole = ++solver->tally.links + 1 >= rest->size;
    if (is_whole && rest->cycle)
        return true;
    /* A link between the ends of this run would close a cycle that is not the tour. */
    const HalfEdge *const past = edges_at(&solver->edges, a + 1);
    for (const HalfEdge *closing = edges_at(&solver->edges, a); closing < past; closing++)
        if (closing->to == b && is_open(solver, closing))
            decide(solver, a, *closing, EDGE_BANNED);
    return is_whole || nodes[a].need == 2 || nodes[b].need == 2;
}

static uint32_t colour(const Solver *solver, Square square)
{
    return solver->has_colours ? ktour_colour(&solver->rest->problem->board, square) : 0;
}

static bool may_become_end(const Solver *solver, Square square)
{
    const Milestone *tally = &solver->tally;
    return (tally->free_ends[0] || tally->free_ends[1]) && solver->nodes[square].need == 2 &&
           tally->free_ends[colour(solver, square)] &&
           (tally->known_end == NO_SQUARE ||
            ktour_ends_suit_kind(solver->rest->problem, tally->known_end, square));
}

static void make_end(Solver *solver, Square square)
{
    change(solver, square, NO_EDGE)->need = 1;
    solver->tally.free_ends[colour(solver, square)]--;
    solver->tally.known_end = square;
    solver->examine_all = true; /* other squares may have counted on being this end */
}

/* A square with all its links has no use for more moves; one with just enough must take them. */
static bool examine(Solver *solver, Square square)
{
    const SquareState *node = &solver->nodes[square];
    const uint32_t wanted = lack(node), available = node->open;
    const HalfEdge *half = edges_at(&solver->edges, square);
    if (wanted == 0) {
        while (node->open)
            decide(solver, square, *(half = next_open(solver, half)), EDGE_BANNED);
        return true;
    }
    if (available > wanted)
        return true;
    if (!may_become_end(solver, square))
        return available == wanted && take(solver, square, *next_open(solver, half));
    if (available < wanted)
        make_end(solver, square);
    return true;
}

static bool fail_at(Solver *solver, Square square)
{
    solver->blame[square] += solver->blame[square] < UINT32_MAX;
    return false;
}

/* Before any guess only: deeper in the search, it costs more than it saves. */
static bool check_necks(Solver *solver)
{
    const Subproblem *rest = solver->rest;
    Square root = NO_SQUARE;
    for (Square square = 0; square < rest->area; square++) {
        const SquareState *node = &solver->nodes[square];
        solver->necks[square] = (NeckNode){.has_end = node->need == 1};
        if (node->need == 1 || (node->need && root == NO_SQUARE))
            root = square;
    }
    spend(solver->search, rest->area);
    const uint8_t *free_ends = solver->tally.free_ends;
    const Square neck =
        ktour_fatal_neck(rest, &solver->edges, solver->necks, root, free_ends[0] + free_ends[1]);
    return neck == NO_SQUARE || fail_at(solver, neck);
}

/* Draws all conclusions from the changes since `next`. False at a contradiction. */
static bool propagate(Solver *solver, size_t next)
{
    for (;;) {
        for (; next < solver->tally.changes; next++)
            if (!examine(solver, solver->changes[next].square))
                return fail_at(solver, solver->changes[next].square);
        if (!solver->examine_all)
            return solver->depth > 0 || check_necks(solver);
        solver->examine_all = false;
        for (Square square = 0; square < solver->rest->area; square++)
            if (!examine(solver, square))
                return fail_at(solver, square);
    }
}

/* Whether `a` has had more dead ends than `b`, for each choice that it leaves. */
static bool is_tighter(const Solver *solver, Square a, Square b)
{
    if (b == NO_SQUARE)
        return true;
    const SquareState *nodes = solver->nodes;
    const uint64_t a_choices = nodes[a].open, b_choices = nodes[b].open;
    return (solver->blame[a] + UINT64_C(1)) * b_choices >
           (solver->blame[b] + UINT64_C(1)) * a_choices;
}

/* False if nothing is left to decide. */
static bool choose_guess(const Solver *solver, Assumption *guess)
{
    const Subproblem *rest = solver->rest;
    Square from = NO_SQUARE, to = NO_SQUARE;
    for (Square square = 0; square < rest->area; square++)
        if (solver->nodes[square].open && is_tighter(solver, square, from))
            from = square;
    if (from == NO_SQUARE)
        return false;
    const HalfEdge *const past = edges_at(&solver->edges, from + 1);
    for (const HalfEdge *half = edges_at(&solver->edges, from); half < past; half++) {
        if (is_open(solver, half) && is_tighter(solver, half->to, to)) {
            to = half->to;
            *guess = (Assumption){from, *half, solver->tally};
        }
    }
    return true;
}

/* When all is decided, every square has the links it needs and there is no short cycle: a tour. */
static ktour_status decide_all(Solver *solver, uint64_t effort)
{
    FindContext *search = solver->search;
    const uint64_t work_before = search->work;
    bool sound = propagate(solver, 0);
    for (;;) {
        Assumption guess = {0};
        while (!sound) {
            if (solver->depth == 0)
                return KTOUR_NO;
            guess = solver->guesses[--solver->depth];
            undo(solver, guess.before);
            decide(solver, guess.square, guess.half, EDGE_BANNED);
            sound = propagate(solver, guess.before.changes);
            search->stats->backtracks++;
        }
        if (!choose_guess(solver, &guess))
            return KTOUR_OK;
        if (!spend(search, solver->rest->area / 4 + 32) || search->work - work_before > effort)
            return KTOUR_UNDECIDED;
        solver->guesses[solver->depth++] = guess;
        sound = take(solver, guess.square, guess.half) && propagate(solver, guess.before.changes);
        search->stats->moves++;
    }
}

/* Where there are colours they alternate along a path, which fixes the colours of its free ends. */
static void allow_free_ends(Solver *solver)
{
    const Subproblem *rest = solver->rest;
    uint8_t *free_ends = solver->tally.free_ends;
    const uint32_t ends_differ = rest->size % 2 == 0;
    if (!solver->has_colours) {
        free_ends[0] = (uint8_t)rest->free_ends;
    } else if (rest->free_ends == 1) {
        free_ends[colour(solver, rest->first) ^ ends_differ]++;
    } else if (rest->free_ends == 2) {
        const uint32_t major = 2 * ktour_corner_colour_count(&rest->problem->board) < rest->size;
        free_ends[major]++;
        free_ends[major ^ ends_differ]++;
    }
}

static ktour_status run(Solver *solver, uint64_t effort, Links *links, Square *tour)
{
    const Subproblem *rest = solver->rest;
    const EdgeTable *edges = &solver->edges;
    for (Square square = 0; square < rest->area; square++)
        solver->nodes[square] = (SquareState){(uint16_t)move_count(&rest->moves, square), 0,
                                              rest->need[square], square};
    allow_free_ends(solver);
    TRY(decide_all(solver, effort));
    memset(links, 0xff, rest->area * sizeof *links);
    for (Square square = 0; square < rest->area; square++)
        for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
             half++)
            if (edges->states[half->edge] == EDGE_TAKEN && half->to > square)
                link_squares(links, square, half->to);
    ktour_follow_links(rest, links, tour);
    return KTOUR_OK;
}

ktour_status ktour_exhaust(const Subproblem *rest, FindContext *search, uint64_t effort,
                           uint32_t *blame, Square *tour, ktour_error *error)
{
    Solver solver = {
        .rest = rest,
        .search = search,
        .has_colours = ktour_has_colours(&rest->problem->board),
        .nodes = malloc(rest->area * sizeof(SquareState)),
        .guesses = malloc((rest->size + (size_t)1) * sizeof(Assumption)),
        .necks = malloc(rest->area * sizeof(NeckNode)),
        .tally = {.known_end = problem_start(rest->problem)},
        .examine_all = true,
    };
    solver.blame = blame;
    if (ktour_edges_init(&solver.edges, &rest->moves))
        solver.changes = malloc(most_changes(rest, solver.edges.count) * sizeof(Change));
    Links *links = malloc(rest->area * sizeof *links);
    const ktour_status status =
        solver.nodes && solver.changes && solver.guesses && solver.necks && links
            ? run(&solver, effort, links, tour)
            : OUT_OF_MEMORY(error);
    ktour_edges_free(&solver.edges);
    free(solver.nodes);
    free(solver.changes);
    free(solver.guesses);
    free(solver.necks);
    free(links);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}
