#include "backtrack/lister.h"

#include <stdlib.h>
#include <string.h>

enum {
    BRANCH_SQUARES = 22,
    DENSE_BRANCH_SQUARES = 9,
    STEPS_BEFORE_A_PAUSE = 4096
};

/* Whether the search finds the tour, as it is, under this opening. */
static bool continues(const Opening *opening, const uint8_t *tour, uint32_t length)
{
    return memcmp(opening->path, tour, opening->length) == 0 &&
           has(opening->ends, tour[length - 1]);
}

/* Takes the guide's image, read from a step in one direction, if the root has it. */
static bool adopt_guide(TreeWalk *walk, const Graph *graph, const Square *guide, Symmetry symmetry,
                        uint32_t first, bool backward)
{
    const uint32_t length = graph->size;
    uint8_t tour[MAX_VERTICES] = {0};
    for (uint32_t step = 0; step < length; step++) {
        const Square square = guide[(first + (backward ? length - 1 - step : step)) % length];
        tour[step] = (uint8_t)image_of(graph, symmetry, ktour_vertex_named(graph, square));
    }
    for (uint32_t root = 0; root < walk->forest->count; root++) {
        if (!continues(&walk->forest->roots[root].opening, tour, length))
            continue;
        walk->first_root = root;
        for (uint32_t step = 0; step < length; step++)
            walk->guide_steps[tour[step]] = (uint8_t)step;
        return true;
    }
    return false;
}

/* One tour of the forest stands for the guide: an image of it, perhaps reversed or turned round. */
static void place_guide(TreeWalk *walk, const Term *term, const Square *guide)
{
    const Graph *graph = term->graph;
    const uint32_t turns = term->kind == TOUR_CLOSED && !has_fixed_vertices(term) ? graph->size : 1;
    const SymmetrySet group = symmetries_of_term(term);
    for (uint32_t g = 0; g < MAX_SYMMETRIES; g++)
        for (uint32_t way = 0; has_symmetry(group, g) && way < 2 * turns; way++)
            if (adopt_guide(walk, graph, guide, (Symmetry)g, way / 2, way % 2))
                return;
}

void ktour_walk_init(TreeWalk *walk, const Forest *forest, const Term *term, const Square *guide)
{
    const Graph *graph = term->graph;
    const bool is_dense =
        any(forest->graph.crowded) || (!graph->colours && forest->graph.most_moves > 4);
    *walk = (TreeWalk){.forest = forest,
                       .branch_squares = is_dense ? DENSE_BRANCH_SQUARES : BRANCH_SQUARES};
    for (Vertex vertex = 0; term->graph->is_on_rim && vertex < forest->graph.size; vertex++)
        walk->rim |= term->graph->is_on_rim[vertex] ? bit(vertex) : NO_BITS;
    if (guide)
        place_guide(walk, term, guide);
}

/* The guide's own move if it is free; else by Warnsdorff's rule. */
static Vertex most_urgent(const TreeWalk *walk, const TreeNode *fork)
{
    Vertex best = NO_VERTEX;
    uint32_t fewest = UINT32_MAX;
    for (Bits choices = fork->choices; any(choices);) {
        const Vertex vertex = pop_lowest(&choices);
        const uint32_t moves = size_of(walk->rules.neighbours[vertex] & fork->free);
        if (abs(walk->guide_steps[vertex] - walk->guide_steps[fork->head]) == 1)
            return vertex;
        if (moves < fewest) {
            best = vertex;
            fewest = moves;
        }
    }
    return best;
}

/* The rest of a tour is one path through all free squares, so they must hang together. And it needs
 * an inner square between any two of the rim: if it has none to spare, it never moves from one
 * inner square to another, so the free squares must hang together without such moves. */
static bool hangs_together(const TreeWalk *walk, const TreeNode *node)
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
static NodeKind next_child(TreeWalk *walk, TreeNode *child)
{
    TreeNode *fork = &walk->forks[walk->depth - 1];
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

static uint32_t current_root(const TreeWalk *walk)
{
    return (walk->first_root + walk->roots_begun - 1) % walk->forest->count;
}

WalkStep ktour_walk_on(TreeWalk *walk, Subtree *branch)
{
    const Forest *forest = walk->forest;
    for (uint32_t step = 0; step < STEPS_BEFORE_A_PAUSE; step++) {
        if (walk->depth > 0) {
            branch->outcome = next_child(walk, &branch->node);
        } else if (walk->roots_begun < forest->count) {
            walk->roots_begun++;
            const Opening *opening = &forest->roots[current_root(walk)].opening;
            rules_init(&walk->rules, &forest->graph, opening);
            branch->outcome =
                open_with(&walk->rules, &forest->graph, opening, &branch->node, &walk->trail);
        } else {
            return WALK_OVER;
        }
        if (branch->outcome == DEAD_END)
            continue;
        if (branch->outcome == WHOLE_TOUR || size_of(branch->node.free) <= walk->branch_squares) {
            branch->root = current_root(walk);
            branch->trail = walk->trail;
            return WALK_BRANCH;
        }
        if (hangs_together(walk, &branch->node))
            walk->forks[walk->depth++] = branch->node;
    }
    return WALK_PAUSE;
}

typedef struct {
    SearchRules rules;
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

static bool report(const Visit *visit, const TreeNode *node)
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

static bool visit_below(const Visit *visit, const TreeNode *node, NodeKind outcome)
{
    if (outcome == WHOLE_TOUR)
        return report(visit, node);
    for (Bits choices = node->choices; any(choices);) {
        TreeNode child = *node;
        const NodeKind below = play(&visit->rules, &child, pop_lowest(&choices), visit->trail);
        if (below != DEAD_END && !visit_below(visit, &child, below))
            return false;
    }
    return true;
}

bool ktour_walk_branch(const Forest *forest, Subtree *branch, PathVisitor visitor, void *context)
{
    Visit visit;
    visit.root = &forest->roots[branch->root];
    rules_init(&visit.rules, &forest->graph, &visit.root->opening);
    visit.trail = &branch->trail;
    visit.visit = visitor;
    visit.context = context;
    return visit_below(&visit, &branch->node, branch->outcome);
}
