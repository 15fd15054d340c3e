/* Knuth's estimator follows one random path down the tree, and multiplies up the numbers of choices
 * on the way. Most such paths die long before a tour. So several go down together, and of all their
 * children a sample goes on, the more promising ones more often. A child kept with chance p stands
 * for 1/p like it, which keeps the estimate unbiased whatever the chances are. */
#include "backtrack/backtrack.h"

#include <math.h>
#include <stdlib.h>

#include "backtrack/node.h"

/* A dense graph would take weights past what a double holds. Tours are summed as squares too. */
static const double MOST_WEIGHT = 1e290, MOST_TOURS = 1e150;

typedef struct {
    TreeNode node;
    uint32_t root;
    double weight;
    double promise; /* of all that it stands for */
} Probe;

/* A guess at the size of a subtree, up to a constant: a factor for each free square by its ways.
 * The factors are the Bethe estimate, per vertex, of the 2-factors of a regular graph; the other
 * two numbers gave the least variance on boards from 3x20 to 10x10. */
static double promise_of(const SearchRules *rules, const TreeNode *node)
{
    static const double factors[] = {1, 1, 1, 1.155, 1.5, 1.859, 2.222, 2.587, 2.953, 3.3, 3.7};
    const bool end_is_open = node->tail == NO_VERTEX;
    const Bits by_head = rules->neighbours[node->head];
    const Bits by_tail = end_is_open ? NO_BITS : rules->neighbours[node->tail];
    double promise = end_is_open ? 0.3 * size_of(rules->ends & node->free) : 1;
    for (Bits rest = node->free; any(rest);) {
        const Vertex vertex = pop_lowest(&rest);
        const uint32_t near = (uint32_t)has(by_head, vertex) + has(by_tail, vertex);
        const uint32_t degree = (uint32_t)has(node->ones, vertex) + 2u * has(node->twos, vertex) +
                                4u * has(node->fours, vertex);
        const uint32_t ways = has(rules->crowded, vertex)
                                  ? size_of(rules->neighbours[vertex] & node->free) + near
                              : degree + near ? degree + near
                                              : USUAL_MOVES;
        promise *= 0.95 * (ways < LENGTH_OF(factors) ? factors[ways] : 0.37 * ways);
    }
    return promise;
}

/* Systematic sampling: the chances laid end to end, and a comb of unit spacing dropped on them. */
static uint32_t thin_out(const Probe *probes, uint32_t count, uint32_t width, Probe *kept,
                         Random *random)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += probes[i].promise;
    double tooth = (double)(random_next(random) >> 11) * 0x1p-53;
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count && kept_count < width; i++) {
        const double share = probes[i].promise / total * width;
        const double chance = count <= width || share > 1 ? 1 : share;
        tooth -= chance;
        if (tooth < 0) {
            tooth += 1;
            kept[kept_count] = probes[i];
            kept[kept_count++].weight = fmin(probes[i].weight / chance, MOST_WEIGHT);
        }
    }
    return kept_count;
}

typedef struct {
    const Forest *forest;
    SearchRules rules;
    TreeSize size;
    Probe *children;
    uint32_t child_count;
} Probing;

static void take_rules_of(Probing *descent, uint32_t root)
{
    descent->rules.ends = descent->forest->roots[root].opening.ends;
    descent->rules.double_ends = descent->forest->roots[root].opening.double_ends;
}

static void take_note(Probing *descent, Probe *probe, NodeKind outcome)
{
    if (outcome == WHOLE_TOUR)
        descent->size.tours +=
            probe->weight * probe->node.worth * descent->forest->roots[probe->root].weight;
    if (outcome == FORK) {
        probe->promise =
            fmin(probe->weight * promise_of(&descent->rules, &probe->node), MOST_WEIGHT);
        descent->children[descent->child_count++] = *probe;
    }
}

static void expand(Probing *descent, const Probe *parent)
{
    take_rules_of(descent, parent->root);
    descent->size.forks += parent->weight;
    for (Bits choices = parent->node.choices; any(choices);) {
        Probe child = *parent;
        take_note(descent, &child, play(&descent->rules, &child.node, pop_lowest(&choices), NULL));
    }
}

ktour_status ktour_probe(const Forest *forest, uint32_t width, Random *random,
                         const Control *control, TreeSize *size, double *root_forks, Error *error)
{
    /* Fewer on a dense graph, where each probe has many children to weigh. */
    const uint32_t moves = forest->graph.most_moves, usual = 2 * USUAL_MOVES;
    width = moves > usual ? 1 + width * usual * usual / (moves * moves) : width;
    Probe *parents = malloc((width * (1 + moves) + forest->count) * sizeof *parents);
    if (!parents)
        return OUT_OF_MEMORY(error);
    Probing descent = {.forest = forest, .children = parents + width};
    rules_init(&descent.rules, &forest->graph, &(Opening){0});
    for (uint32_t root = 0; root < forest->count; root++) {
        if (root_forks)
            root_forks[root] = 0;
        Probe probe = {.root = root, .weight = 1};
        take_rules_of(&descent, root);
        take_note(&descent, &probe,
                  open_with(&descent.rules, &forest->graph, &forest->roots[root].opening,
                            &probe.node, NULL));
    }
    ktour_status status = KTOUR_OK;
    while (descent.child_count > 0 && status == KTOUR_OK) {
        const uint32_t kept =
            thin_out(descent.children, descent.child_count, width, parents, random);
        descent.child_count = 0;
        for (const Probe *parent = parents; parent < parents + kept && status == KTOUR_OK;
             parent++) {
            status = heed_stop(control, error);
            expand(&descent, parent);
            if (root_forks)
                root_forks[parent->root] += parent->weight;
        }
    }
    *size = descent.size;
    size->tours = size->tours < MOST_TOURS ? size->tours : 0;
    free(parents);
    return status;
}

/* The tenth root of a number, but from 1 to 2.5. The last digits of pow differ between machines. */
static double bounded_tenth_root(double number)
{
    double low = 1, high = 2.5;
    for (uint32_t halving = 0; halving < 60; halving++) {
        const double middle = (low + high) / 2, square = middle * middle, fourth = square * square;
        *(fourth * fourth * square <= number ? &low : &high) = middle;
    }
    return low;
}

/* Fitted to runs from 6x6 to closed 6x9. The memo spares a larger share of a larger search, until
 * it is full. A small graph, however dense, has so few subsets that the memo holds them all. */
double ktour_search_seconds(const Forest *forest, double forks)
{
    const Bitboards *graph = &forest->graph;
    if (graph->size <= 18 && graph->most_moves > 4)
        forks =
            fmin(forks, graph->size * graph->size * graph->most_moves / 16.0 * (1U << graph->size));
    /* Forks cost more with forced moves at both ends, and open tours share more subtrees. */
    const bool end_is_open = forest->count > 0 && several(forest->roots[0].opening.ends);
    const double seconds_for_a_fork =
        end_is_open ? 45e-9 / fmin(1.5, bounded_tenth_root(forks / 1e7)) : 60e-9;
    return seconds_for_a_fork * sqrt(ktour_words_for(graph)) * forks /
           bounded_tenth_root(forks / 1e6);
}
