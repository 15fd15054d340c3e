#include "backtrack/walk.h"

enum {
    BRANCH_SQUARES = 22,
    STEPS_BEFORE_A_PAUSE = 4096
};

static uint64_t squared_distance_from_centre(const Forest *forest, const Board *board,
                                             const SymmetryGroup *box, Vertex v)
{
    const int64_t down =
        2 * (int64_t)(row_of(board, forest->graph.squares[v]) - box->top) + 1 - box->rows;
    const int64_t right =
        2 * (int64_t)(col_of(board, forest->graph.squares[v]) - box->left) + 1 - box->cols;
    return (uint64_t)(down * down) + (uint64_t)(right * right);
}

/* The outer lines of a knight's board that has four: half its squares, with no move among them. */
static Bits rim_of(const Forest *forest, const Board *board, const SymmetryGroup *box)
{
    Bits rim = NO_BITS;
    for (Vertex vertex = 0; is_knight(board->leaper) && vertex < forest->graph.size; vertex++) {
        const Square square = forest->graph.squares[vertex];
        if (box->rows == 4 ? (row_of(board, square) - box->top) % 3 == 0
                           : box->cols == 4 && (col_of(board, square) - box->left) % 3 == 0)
            rim |= bit(vertex);
    }
    return rim;
}

void ktour_walk_init(Walk *walk, const Forest *forest, const Board *board)
{
    const SymmetryGroup box = ktour_symmetries(board);
    walk->forest = forest;
    walk->rim = rim_of(forest, board, &box);
    walk->roots_begun = walk->depth = 0;
    for (Vertex vertex = 0; vertex < forest->graph.size; vertex++) {
        const uint64_t distance = squared_distance_from_centre(forest, board, &box, vertex);
        walk->remoteness[vertex] = 0;
        for (Vertex other = 0; other < forest->graph.size; other++)
            if (squared_distance_from_centre(forest, board, &box, other) < distance)
                walk->remoteness[vertex]++;
    }
}

/* Warnsdorff's rule, and of equals the farthest from the centre: the first tours then come at once
 * even on a board where most of the tree is barren. */
static Vertex most_urgent(const Walk *walk, const Node *fork)
{
    Vertex best = NO_VERTEX;
    uint32_t best_rank = UINT32_MAX;
    for (Bits choices = fork->choices; any(choices);) {
        const Vertex vertex = pop_lowest(&choices);
        const uint32_t rank =
            (size_of(walk->rules.neighbours[vertex] & fork->free) + 1) * MAX_VERTICES -
            walk->remoteness[vertex];
        if (rank < best_rank) {
            best = vertex;
            best_rank = rank;
        }
    }
    return best;
}

/* The rest of a tour is one path through all free squares, so they must hang together. And it needs
 * an inner square between any two of the rim: if it has none to spare, it never moves from one
 * inner square to another, so the free squares must hang together without such moves. */
static bool hangs_together(const Walk *walk, const Node *node)
{
    const uint32_t on_rim = size_of(node->free & walk->rim) + has(walk->rim, node->head) +
                            (node->tail != NO_VERTEX && has(walk->rim, node->tail));
    const uint32_t inner = size_of(node->free & ~walk->rim);
    if (inner + 1 < on_rim)
        return false;
    const Bits from_inner = inner + 1 == on_rim ? walk->rim : node->free;
    Bits reached = bit(lowest(node->free));
    for (Bits fringe = reached; any(fringe);) {
        const Vertex vertex = pop_lowest(&fringe);
        const Bits more = walk->rules.neighbours[vertex] & node->free & ~reached &
                          (has(walk->rim, vertex) ? node->free : from_inner);
        reached |= more;
        fringe |= more;
    }
    return !any(reached ^ node->free);
}

/* The next child of the deepest fork. A fork's `choices` are here those not yet tried. */
static Outcome next_child(Walk *walk, Node *child)
{
    Node *fork = &walk->forks[walk->depth - 1];
    if (!any(fork->choices)) {
        walk->depth--;
        return DEAD_END;
    }
    const Vertex choice = most_urgent(walk, fork);
    fork->choices ^= bit(choice);
    *child = *fork;
    child->choices = walk->rules.neighbours[fork->head] & fork->free;
    return play(&walk->rules, child, choice, &walk->trail);
}

WalkStep ktour_walk_on(Walk *walk, Branch *branch)
{
    const Forest *forest = walk->forest;
    for (uint32_t step = 0; step < STEPS_BEFORE_A_PAUSE; step++) {
        if (walk->depth > 0) {
            branch->outcome = next_child(walk, &branch->node);
        } else if (walk->roots_begun < forest->count) {
            const Opening *opening = &forest->roots[walk->roots_begun++].opening;
            rules_init(&walk->rules, &forest->graph, opening);
            branch->outcome =
                open_with(&walk->rules, &forest->graph, opening, &branch->node, &walk->trail);
        } else {
            return WALK_OVER;
        }
        if (branch->outcome == DEAD_END)
            continue;
        if (size_of(branch->node.free) <= BRANCH_SQUARES) {
            branch->root = walk->roots_begun - 1;
            branch->trail = walk->trail;
            return WALK_BRANCH;
        }
        if (hangs_together(walk, &branch->node))
            walk->forks[walk->depth++] = branch->node;
    }
    return WALK_PAUSE;
}

typedef struct {
    Rules rules;
    Trail *trail;
    const Root *root;
    PathVisitor visit;
    void *context;
} Visit;

/* Follows the trail back to where it began, which is the tour's start or its end. */
static uint32_t trace(const Trail *trail, Vertex from, uint8_t *squares)
{
    uint32_t length = 0;
    squares[length++] = (uint8_t)from;
    for (; trail->before[from] != from; from = trail->before[from])
        squares[length++] = trail->before[from];
    return length;
}

static bool report(const Visit *visit, const Node *node)
{
    uint8_t halves[2][MAX_VERTICES], path[MAX_VERTICES];
    const uint32_t lengths[2] = {
        trace(visit->trail, node->head, halves[0]),
        node->tail == NO_VERTEX ? 0 : trace(visit->trail, node->tail, halves[1])};
    const uint32_t front = halves[0][lengths[0] - 1] != visit->root->opening.path[0];
    for (uint32_t i = 0; i < lengths[front]; i++)
        path[i] = halves[front][lengths[front] - 1 - i];
    for (uint32_t i = 0; i < lengths[!front]; i++)
        path[lengths[front] + i] = halves[!front][i];
    return visit->visit(visit->root, path, visit->context);
}

static bool visit_below(const Visit *visit, const Node *node, Outcome outcome)
{
    if (outcome == WHOLE_TOUR)
        return report(visit, node);
    for (Bits choices = node->choices; any(choices);) {
        Node child = *node;
        const Outcome below = play(&visit->rules, &child, pop_lowest(&choices), visit->trail);
        if (below != DEAD_END && !visit_below(visit, &child, below))
            return false;
    }
    return true;
}

bool ktour_walk_branch(const Forest *forest, Branch *branch, PathVisitor visitor, void *context)
{
    Visit visit;
    visit.root = &forest->roots[branch->root];
    rules_init(&visit.rules, &forest->graph, &visit.root->opening);
    visit.trail = &branch->trail;
    visit.visit = visitor;
    visit.context = context;
    return visit_below(&visit, &branch->node, branch->outcome);
}
