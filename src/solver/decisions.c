#include "solver/decisions.h"

#include <stdlib.h>

static const uint32_t NO_EDGE = UINT32_MAX;

/* An edge is decided once, with a change at both ends. A square has one link to itself, which
 * changes two mates. Two more changes make the free ends. */
static uint64_t most_changes(const Subproblem *rest, uint64_t edges)
{
    return 2 * (edges + rest->size + 1);
}

uint64_t ktour_decisions_bytes(const Subproblem *rest)
{
    const uint64_t edges = ktour_count_edges(&rest->moves);
    if (edges > INT32_MAX)
        return UINT64_MAX / 2;
    const uint64_t images = rest->problem->symmetry == IDENTITY ? 0 : edges;
    return most_changes(rest, edges) * sizeof(Change) + edges * (2 * sizeof(HalfEdge) + 1) +
           images * sizeof(WholeEdge) +
           rest->area * (sizeof(SquareState) + sizeof(CutNode) + sizeof(uint32_t));
}

static SquareState *change(Decisions *known, Square square, uint32_t edge)
{
    known->changes[known->mark.changes++] = (Change){square, edge, known->nodes[square]};
    return &known->nodes[square];
}

void ktour_undo(Decisions *known, TrailMark before)
{
    for (size_t i = known->mark.changes; i-- > before.changes;) {
        const Change *undone = &known->changes[i];
        known->nodes[undone->square] = undone->before;
        if (undone->edge != NO_EDGE)
            known->edges.states[undone->edge] = EDGE_OPEN;
    }
    ktour_widen_steps(&known->steps, before.narrowings);
    known->mark = before;
    known->examine_all = false;
}

static void decide(Decisions *known, Square square, HalfEdge half, EdgeState state)
{
    known->edges.states[half.edge] = (uint8_t)state;
    change(known, square, half.edge)->open--;
    change(known, half.to, half.edge)->open--;
    if (known->steps.sets) {
        ktour_note_stale(&known->steps, square);
        ktour_note_stale(&known->steps, half.to);
    }
}

/* The first from `half` on; its square must have one. */
static const HalfEdge *next_open(const Decisions *known, const HalfEdge *half)
{
    while (!is_open(known, half))
        half++;
    return half;
}

static uint32_t lack(const SquareState *node)
{
    return (uint32_t)(node->need - node->links);
}

/* False if the link is one too many for a square, or joins the tour's two ends too soon. */
static bool take(Decisions *known, Square square, HalfEdge half)
{
    const Subproblem *rest = known->rest;
    SquareState *nodes = known->nodes;
    if (!lack(&nodes[square]) || !lack(&nodes[half.to]))
        return false;
    decide(known, square, half, EDGE_TAKEN);
    nodes[square].links++;
    nodes[half.to].links++;
    const Square a = nodes[square].mate, b = nodes[half.to].mate;
    change(known, a, NO_EDGE)->mate = b;
    change(known, b, NO_EDGE)->mate = a;
    const bool is_whole = ++known->mark.links + 1 >= rest->size;
    if (is_whole && rest->cycle)
        return true;
    /* A link between the ends of this run would close a cycle that is not the tour. */
    const HalfEdge *const past = edges_at(&known->edges, a + 1);
    for (const HalfEdge *closing = edges_at(&known->edges, a); closing < past; closing++)
        if (closing->to == b && is_open(known, closing))
            decide(known, a, *closing, EDGE_BANNED);
    return is_whole || nodes[a].need == 2 || nodes[b].need == 2;
}

static bool require(Decisions *known, WholeEdge edge, EdgeState state)
{
    if (!is_open(known, &edge.half))
        return known->edges.states[edge.half.edge] == state;
    if (state == EDGE_TAKEN)
        return take(known, edge.square, edge.half);
    decide(known, edge.square, edge.half, state);
    return true;
}

/* A symmetric tour has a move just if it has its image. */
static bool decide_images(Decisions *known, uint32_t edge)
{
    for (size_t i = 0; i < LENGTH_OF(known->images) && known->images[i] && edge != NO_EDGE; i++)
        if (!require(known, known->images[i][edge], known->edges.states[edge]))
            return false;
    return true;
}

static uint32_t colour(const Decisions *known, Square square)
{
    return known->has_colours ? ktour_colour(&known->rest->problem->board, square) : 0;
}

static bool may_become_end(const Decisions *known, Square square)
{
    const TrailMark *mark = &known->mark;
    return (mark->free_ends[0] || mark->free_ends[1]) && known->nodes[square].need == 2 &&
           mark->free_ends[colour(known, square)] &&
           (!known->steps.sets || may_be_first_or_last(&known->steps, square)) &&
           (mark->known_end == NO_SQUARE ||
            ktour_ends_suit_kind(known->rest->problem, mark->known_end, square));
}

static void make_end(Decisions *known, Square square)
{
    change(known, square, NO_EDGE)->need = 1;
    known->mark.free_ends[colour(known, square)]--;
    known->mark.known_end = square;
    known->examine_all = true; /* other squares may have counted on being this end */
}

/* A square with all its links has no use for more moves; one with just enough must take them. */
static bool examine(Decisions *known, Square square)
{
    const SquareState *node = &known->nodes[square];
    const uint32_t wanted = lack(node), available = node->open;
    const HalfEdge *half = edges_at(&known->edges, square);
    if (wanted == 0) {
        while (node->open)
            decide(known, square, *(half = next_open(known, half)), EDGE_BANNED);
        return true;
    }
    if (available > wanted)
        return true;
    if (!may_become_end(known, square))
        return available == wanted && take(known, square, *next_open(known, half));
    if (available < wanted)
        make_end(known, square);
    return true;
}

static bool fail_at(Decisions *known, Square square)
{
    if (square != NO_SQUARE)
        known->blame[square] += known->blame[square] < UINT32_MAX;
    return false;
}

/* Before any guess only: deeper in the search, it costs more than it saves. */
static bool check_cut_vertices(Decisions *known)
{
    spend(known->search, known->rest->area);
    const Square cut = ktour_fatal_cut_vertex(known);
    return cut == NO_SQUARE || fail_at(known, cut);
}

/* A move is of no use between squares whose steps cannot follow each other. */
static bool heed_clues(Decisions *known)
{
    StepSets *steps = &known->steps;
    const EdgeTable *edges = &known->edges;
    Square trouble;
    spend(known->search, 8 * (uint64_t)known->rest->area);
    if (!ktour_narrow_steps(steps, &trouble))
        return fail_at(known, trouble);
    if (steps->narrowings == known->mark.narrowings)
        return true;
    known->mark.narrowings = steps->narrowings;
    for (Square square = 0; square < known->rest->area; square++)
        for (const HalfEdge *half = edges_at(edges, square);
             known->nodes[square].open && half < edges_at(edges, square + 1); half++)
            if (half->to > square && is_open(known, half) &&
                !ktour_may_follow(steps, square, half->to))
                decide(known, square, *half, EDGE_BANNED);
    known->examine_all = true; /* fewer squares may be ends */
    return true;
}

/* Draws all conclusions from the changes since `next`. False at a contradiction. */
static bool propagate(Decisions *known, size_t next)
{
    for (;;) {
        for (; next < known->mark.changes; next++)
            if (!decide_images(known, known->changes[next].edge) ||
                !examine(known, known->changes[next].square))
                return fail_at(known, known->changes[next].square);
        if (!known->examine_all && known->steps.sets && !heed_clues(known))
            return false;
        if (!known->examine_all)
            return known->depth > 0 || check_cut_vertices(known);
        known->examine_all = false;
        for (Square square = 0; square < known->rest->area; square++)
            if (!examine(known, square))
                return fail_at(known, square);
    }
}

/* Where there are colours they alternate along a path, which fixes the colours of its free ends. */
static void allow_free_ends(Decisions *known)
{
    const Subproblem *rest = known->rest;
    uint8_t *free_ends = known->mark.free_ends;
    const uint32_t ends_differ = rest->size % 2 == 0;
    if (!known->has_colours) {
        free_ends[0] = (uint8_t)rest->free_ends;
    } else if (rest->free_ends == 1) {
        free_ends[colour(known, rest->first) ^ ends_differ]++;
    } else if (rest->free_ends == 2) {
        const uint32_t major = 2 * ktour_corner_colour_count(&rest->problem->board) < rest->size;
        free_ends[major]++;
        free_ends[major ^ ends_differ]++;
    }
}

/* A selective problem's fixed squares and required moves are part of the subproblem. */
static bool take_fixed_squares(Decisions *known)
{
    const Problem *problem = known->rest->problem;
    const Square start = problem_start(problem), ends[] = {start, problem->end};
    for (size_t i = 0; i < LENGTH_OF(ends) && !known->rest->cycle; i++) {
        if (ends[i] == NO_SQUARE)
            continue;
        if (!may_become_end(known, ends[i]))
            return false;
        make_end(known, ends[i]);
    }
    for (uint32_t i = 1; i < problem->prefix_length; i++)
        if (!require(known, ktour_edge_between(known, problem->prefix[i - 1], problem->prefix[i]),
                     EDGE_TAKEN))
            return false;
    EACH_MARK (mark, &problem->board, MOVE_REQUIRED)
        if (!require(known, ktour_edge_between(known, mark->ends[0], mark->ends[1]), EDGE_TAKEN))
            return false;
    return !known->rest->cycle || start == NO_SQUARE || problem->end == NO_SQUARE ||
           require(known, ktour_edge_between(known, start, problem->end), EDGE_TAKEN);
}

bool ktour_begin_deciding(Decisions *known)
{
    const Subproblem *rest = known->rest;
    for (Square square = 0; square < rest->area; square++)
        known->nodes[square] = (SquareState){(uint16_t)move_count(&rest->moves, square), 0,
                                             rest->need[square], square};
    allow_free_ends(known);
    return (!needs_solver(rest->problem) || take_fixed_squares(known)) && propagate(known, 0);
}

bool ktour_decide(Decisions *known, WholeEdge edge, EdgeState state)
{
    const size_t before = known->mark.changes;
    return require(known, edge, state) && propagate(known, before);
}

WholeEdge ktour_edge_between(const Decisions *known, Square from, Square to)
{
    const HalfEdge *half = edges_at(&known->edges, from);
    while (half->to != to)
        half++;
    return (WholeEdge){from, *half};
}

static WholeEdge *list_images(const Decisions *known, Symmetry symmetry)
{
    const Board *board = &known->rest->problem->board;
    const EdgeTable *edges = &known->edges;
    const SymmetryGroup box = ktour_bounding_box(board);
    WholeEdge *images = malloc((edges->count + (size_t)1) * sizeof *images);
    for (Square square = 0; images && square < known->rest->area; square++)
        for (const HalfEdge *half = edges_at(edges, square); half < edges_at(edges, square + 1);
             half++)
            if (half->to > square)
                images[half->edge] =
                    ktour_edge_between(known, ktour_image(board, &box, symmetry, square),
                                       ktour_image(board, &box, symmetry, half->to));
    return images;
}

bool ktour_decisions_init(Decisions *known, const Subproblem *rest, Symmetry second,
                          FindContext *search)
{
    const Problem *problem = rest->problem;
    *known = (Decisions){
        .rest = rest,
        .search = search,
        .has_colours = ktour_has_colours(&problem->board),
        .blame = rest->blame,
        .nodes = malloc(rest->area * sizeof(SquareState)),
        .cut_nodes = malloc(rest->area * sizeof(CutNode)),
        .mark = {.known_end = rest->first == NO_SQUARE ? NO_SQUARE : problem_start(problem)},
        .examine_all = true,
    };
    if (!ktour_edges_init(&known->edges, &rest->moves))
        return false;
    const Symmetry symmetries[] = {problem->symmetry, second};
    for (size_t i = 0; i < LENGTH_OF(symmetries) && symmetries[i] != IDENTITY; i++) {
        known->images[i] = list_images(known, symmetries[i]);
        if (!known->images[i])
            return false;
    }
    known->changes = malloc(most_changes(rest, known->edges.count) * sizeof(Change));
    return known->nodes && known->changes && known->cut_nodes &&
           (problem->clued_steps == 0 ||
            ktour_step_sets_init(&known->steps, problem, &known->edges));
}

void ktour_decisions_free(Decisions *known)
{
    ktour_edges_free(&known->edges);
    ktour_step_sets_free(&known->steps);
    free(known->nodes);
    free(known->changes);
    free(known->cut_nodes);
    free(known->images[0]);
    free(known->images[1]);
}
