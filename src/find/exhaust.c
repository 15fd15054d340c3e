#include "find/exhaust.h"

#include <stdlib.h>

#include "find/neck.h"

typedef struct {
    MoveSet open, links; /* moves not yet decided, and those taken */
    uint8_t need;
    Square mate; /* at an end of a run of links: the other end */
} Node;

typedef struct {
    Square square;
    Node before;
} Change;

typedef struct {
    size_t changes;
    uint32_t links;
    uint8_t free_ends[2]; /* by colour */
    Square known_end;     /* one end of the tour, or NO_SQUARE */
} Tally;

/* A move that is taken for now, and will be banned if that leads nowhere. */
typedef struct {
    Square square;
    Move move;
    Tally before;
} Guess;

typedef struct {
    const Graph *graph;
    Search *search;
    uint32_t *blame;
    Node *nodes;
    Change *changes; /* undone from the back; also the queue of squares to examine */
    Guess *guesses;
    NeckNode *necks;
    uint32_t depth;
    Tally tally;
    bool examine_all;
} Solver;

/* A square has four edges to itself, each decided once with a change at both ends, and one link,
 * which changes two mates. */
enum {
    CHANGES_PER_SQUARE = 10,
    SPARE_CHANGES = 2 /* for the free ends */
};

_Static_assert(sizeof(Node) + CHANGES_PER_SQUARE * sizeof(Change) + sizeof(Guess) +
                       sizeof(NeckNode) + sizeof(uint32_t) + sizeof(MoveSet) <=
                   EXHAUST_BYTES_PER_SQUARE,
               "the stated memory is too low");

static Node *change(Solver *solver, Square square)
{
    solver->changes[solver->tally.changes++] = (Change){square, solver->nodes[square]};
    return &solver->nodes[square];
}

static void undo(Solver *solver, Tally before)
{
    for (size_t i = solver->tally.changes; i-- > before.changes;)
        solver->nodes[solver->changes[i].square] = solver->changes[i].before;
    solver->tally = before;
    solver->examine_all = false;
}

static void ban(Solver *solver, Square square, Move move)
{
    const Compass *compass = &solver->graph->compass;
    change(solver, square)->open ^= only(move);
    change(solver, square + compass->offset[move])->open ^= compass->back[move];
}

static uint32_t lack(const Node *node)
{
    return node->need - count_moves(node->links);
}

/* False if the link is one too many for a square, or joins the tour's two ends too soon. */
static bool take(Solver *solver, Square square, Move move)
{
    const Graph *graph = solver->graph;
    Node *nodes = solver->nodes;
    const Square other = square + graph->compass.offset[move];
    if (!lack(&nodes[square]) || !lack(&nodes[other]))
        return false;
    ban(solver, square, move);
    nodes[square].links |= only(move);
    nodes[other].links |= graph->compass.back[move];
    const Square a = nodes[square].mate, b = nodes[other].mate;
    change(solver, a)->mate = b;
    change(solver, b)->mate = a;
    const bool is_whole = ++solver->tally.links + 1 >= graph->size;
    if (is_whole && graph->cycle)
        return true;
    /* A link between the ends of this run would close a cycle that is not the tour. */
    EACH_MOVE (closing, moves_between(&graph->compass, nodes[a].open, a, b))
        ban(solver, a, closing);
    return is_whole || nodes[a].need == 2 || nodes[b].need == 2;
}

static uint32_t colour(const Solver *solver, Square square)
{
    return ktour_colour(&solver->graph->problem->board, square);
}

static bool may_become_end(const Solver *solver, Square square)
{
    const Tally *tally = &solver->tally;
    return (tally->free_ends[0] || tally->free_ends[1]) && solver->nodes[square].need == 2 &&
           tally->free_ends[colour(solver, square)] &&
           (tally->known_end == NO_SQUARE ||
            ktour_ends_suit_kind(solver->graph->problem, tally->known_end, square));
}

static void make_end(Solver *solver, Square square)
{
    change(solver, square)->need = 1;
    solver->tally.free_ends[colour(solver, square)]--;
    solver->tally.known_end = square;
    solver->examine_all = true; /* other squares may have counted on being this end */
}

/* A square with all its links has no use for more moves; one with just enough must take them. */
static bool examine(Solver *solver, Square square)
{
    const Node *node = &solver->nodes[square];
    const uint32_t wanted = lack(node), available = count_moves(node->open);
    if (wanted == 0) {
        EACH_MOVE (move, node->open)
            ban(solver, square, move);
        return true;
    }
    if (available > wanted)
        return true;
    if (!may_become_end(solver, square))
        return available == wanted && take(solver, square, first_move(node->open));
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
    const Graph *graph = solver->graph;
    Square root = NO_SQUARE;
    for (Square square = 0; square < graph->area; square++) {
        const Node *node = &solver->nodes[square];
        solver->necks[square] = (NeckNode){node->open | node->links, .has_end = node->need == 1};
        if (node->need == 1 || (node->need && root == NO_SQUARE))
            root = square;
    }
    spend(solver->search, graph->area);
    const uint8_t *free_ends = solver->tally.free_ends;
    const Square neck = ktour_fatal_neck(graph, solver->necks, root, free_ends[0] + free_ends[1]);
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
        for (Square square = 0; square < solver->graph->area; square++)
            if (!examine(solver, square))
                return fail_at(solver, square);
    }
}

/* Whether `a` has had more dead ends than `b`, for each choice that it leaves. */
static bool is_tighter(const Solver *solver, Square a, Square b)
{
    if (b == NO_SQUARE)
        return true;
    const Node *nodes = solver->nodes;
    const uint64_t a_choices = count_moves(nodes[a].open), b_choices = count_moves(nodes[b].open);
    return (solver->blame[a] + UINT64_C(1)) * b_choices >
           (solver->blame[b] + UINT64_C(1)) * a_choices;
}

/* False if nothing is left to decide. */
static bool choose_guess(const Solver *solver, Guess *guess)
{
    const Graph *graph = solver->graph;
    Square from = NO_SQUARE, to = NO_SQUARE;
    for (Square square = 0; square < graph->area; square++)
        if (solver->nodes[square].open && is_tighter(solver, square, from))
            from = square;
    if (from == NO_SQUARE)
        return false;
    EACH_MOVE (move, solver->nodes[from].open) {
        if (is_tighter(solver, from + graph->compass.offset[move], to)) {
            to = from + graph->compass.offset[move];
            *guess = (Guess){from, move, solver->tally};
        }
    }
    return true;
}

/* When all is decided, every square has the links it needs and there is no short cycle: a tour. */
static ktour_status decide_all(Solver *solver, uint64_t effort)
{
    Search *search = solver->search;
    const uint64_t work_before = search->work;
    bool sound = propagate(solver, 0);
    for (;;) {
        Guess guess = {0};
        while (!sound) {
            if (solver->depth == 0)
                return KTOUR_NO;
            guess = solver->guesses[--solver->depth];
            undo(solver, guess.before);
            ban(solver, guess.square, guess.move);
            sound = propagate(solver, guess.before.changes);
            search->stats->backtracks++;
        }
        if (!choose_guess(solver, &guess))
            return KTOUR_OK;
        if (!spend(search, solver->graph->area / 4 + 32) || search->work - work_before > effort)
            return KTOUR_UNDECIDED;
        solver->guesses[solver->depth++] = guess;
        sound = take(solver, guess.square, guess.move) && propagate(solver, guess.before.changes);
        search->stats->moves++;
    }
}

/* Colours alternate along a path, which fixes the colours of its free ends. */
static void allow_free_ends(Solver *solver)
{
    const Graph *graph = solver->graph;
    uint8_t *free_ends = solver->tally.free_ends;
    const uint32_t ends_differ = graph->size % 2 == 0;
    if (graph->free_ends == 1) {
        free_ends[colour(solver, graph->first) ^ ends_differ]++;
    } else if (graph->free_ends == 2) {
        const uint32_t major = 2 * ktour_corner_colour_count(&graph->problem->board) < graph->size;
        free_ends[major]++;
        free_ends[major ^ ends_differ]++;
    }
}

static ktour_status run(Solver *solver, uint64_t effort, MoveSet *links, Square *tour)
{
    const Graph *graph = solver->graph;
    for (Square square = 0; square < graph->area; square++)
        solver->nodes[square] = (Node){graph->moves[square], 0, graph->need[square], square};
    allow_free_ends(solver);
    TRY(decide_all(solver, effort));
    for (Square square = 0; square < graph->area; square++)
        links[square] = solver->nodes[square].links;
    ktour_graph_tour(graph, links, tour);
    return KTOUR_OK;
}

ktour_status ktour_exhaust(const Graph *graph, Search *search, uint64_t effort, uint32_t *blame,
                           Square *tour, ktour_error *error)
{
    Solver solver = {
        .graph = graph,
        .search = search,
        .nodes = malloc(graph->area * sizeof(Node)),
        .changes =
            malloc((CHANGES_PER_SQUARE * (size_t)graph->size + SPARE_CHANGES) * sizeof(Change)),
        .guesses = malloc((graph->size + (size_t)1) * sizeof(Guess)),
        .necks = malloc(graph->area * sizeof(NeckNode)),
        .tally = {.known_end = problem_start(graph->problem)},
        .examine_all = true,
    };
    solver.blame = blame;
    MoveSet *links = malloc(graph->area);
    const ktour_status status =
        solver.nodes && solver.changes && solver.guesses && solver.necks && links
            ? run(&solver, effort, links, tour)
            : OUT_OF_MEMORY(error);
    free(solver.nodes);
    free(solver.changes);
    free(solver.guesses);
    free(solver.necks);
    free(links);
    return status == KTOUR_NO ? FAIL(error, KTOUR_NO, SEARCH_FOUND_NONE) : status;
}
