#include "backtrack/roots.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

typedef struct {
    Forest *forest;
    const Bitboards *graph;
    const Graph *plain;
    SymmetrySet group;
    bool other_way;
    Error *error;
} RootFinder;

void ktour_forest_free(Forest *forest)
{
    free(forest->roots);
}

ktour_status ktour_forest_add(Forest *forest, const Root *root, Error *error)
{
    RESERVE(forest->roots, forest->capacity, forest->count + 1, error);
    forest->roots[forest->count++] = *root;
    return KTOUR_OK;
}

static bool is_same_root(const Root *one, const Root *other)
{
    const Opening *a = &one->opening, *b = &other->opening;
    return one->weight == other->weight && a->length == b->length &&
           memcmp(a->path, b->path, a->length) == 0 &&
           !any((a->ends ^ b->ends) | (a->double_ends ^ b->double_ends));
}

bool ktour_have_same_roots(const Forest *forest, const Forest *distinct)
{
    for (uint32_t i = 0; i < distinct->count; i++) {
        uint32_t match = 0;
        while (match < forest->count && !is_same_root(&forest->roots[match], &distinct->roots[i]))
            match++;
        if (match == forest->count)
            return false;
    }
    return forest->count == distinct->count;
}

/* The free square with the fewest moves. A search that starts there branches least, and is rid of
 * the square that most often ends a tour. */
static Vertex tightest(const RootFinder *finder, Bits among)
{
    Vertex best = NO_VERTEX;
    uint32_t fewest = MAX_VERTICES;
    while (any(among)) {
        const Vertex vertex = pop_lowest(&among);
        const uint32_t degree = size_of(finder->graph->neighbours[vertex]);
        if (degree < fewest + finder->other_way) {
            best = vertex;
            fewest = degree;
        }
    }
    return best;
}

/* Colours alternate along a tour. So the start's colour must have the larger half of the squares,
 * and the number of squares tells the colour of the end. */
static Bits possible_ends(const Bitboards *graph, Vertex start)
{
    if (!any(graph->colours[0] | graph->colours[1]))
        return graph->all;
    const uint32_t colour = has(graph->colours[1], start);
    if (size_of(graph->colours[colour]) != (graph->size + 1) / 2)
        return NO_BITS;
    return graph->colours[colour ^ ((graph->size - 1) & 1)];
}

/* Adds the opening as a root for the distinct images of a path under `group`. A symmetry maps the
 * tours that contain a path one to one onto those that contain its image, so one path can stand for
 * all: the least, and the others add nothing. An `undirected` path is the same as its reverse. */
static ktour_status add_if_least(const RootFinder *finder, SymmetrySet group, const uint8_t *path,
                                 uint32_t length, bool undirected, const Opening *opening)
{
    uint8_t seen[MAX_SYMMETRIES][MAX_VERTICES];
    Root root = {.opening = *opening};
    for (uint32_t g = 0; g < MAX_SYMMETRIES; g++) {
        if (!has_symmetry(group, g))
            continue;
        const Symmetry symmetry = (Symmetry)g;
        const bool turn = undirected && image_of(finder->plain, symmetry, path[length - 1]) <
                                            image_of(finder->plain, symmetry, path[0]);
        uint8_t *image = seen[root.weight];
        for (uint32_t i = 0; i < length; i++)
            image[i] = (uint8_t)image_of(finder->plain, symmetry, path[turn ? length - 1 - i : i]);
        if (memcmp(image, path, length) < 0)
            return KTOUR_OK;
        bool is_new = true;
        for (uint32_t i = 0; i < root.weight; i++)
            is_new = is_new && memcmp(image, seen[i], length) != 0;
        if (is_new)
            root.images[root.weight++] = symmetry;
    }
    return ktour_forest_add(finder->forest, &root, finder->error);
}

/* Adds the opening for all its images under `group`, which must map its ends onto themselves. If
 * the start alone is fixed by a symmetry, the first move is chosen here too, to use that. */
static ktour_status add_roots(const RootFinder *finder, SymmetrySet group, Opening opening)
{
    const Vertex start = opening.path[0];
    if (!any(opening.ends))
        return KTOUR_OK;
    Bits moves = finder->graph->neighbours[start];
    if (opening.length > 1 || !any(moves) ||
        ktour_fixing(finder->plain, group, start) == ONLY_IDENTITY)
        return add_if_least(finder, group, opening.path, opening.length, false, &opening);
    for (opening.length = 2; any(moves);) {
        opening.path[1] = (uint8_t)pop_lowest(&moves);
        TRY(add_if_least(finder, group, opening.path, 2, false, &opening));
    }
    return KTOUR_OK;
}

/* Reversal. Take the orbits of squares in some order. A tour whose ends lie in different orbits
 * starts in the earlier one or is the reverse of one that does: count the first kind twice and
 * never search the second. A tour with both ends in one orbit is found in both directions. */
static ktour_status add_open_roots(const RootFinder *finder)
{
    const SymmetrySet group = finder->group;
    for (Bits rest = finder->graph->all; any(rest);) {
        const Vertex member = tightest(finder, rest);
        Bits orbit = NO_BITS;
        for (uint32_t g = 0; g < MAX_SYMMETRIES; g++)
            if (has_symmetry(group, g))
                orbit |= bit(image_of(finder->plain, (Symmetry)g, member));
        const Vertex start = lowest(orbit);
        const Bits ends = rest & possible_ends(finder->graph, start);
        rest &= ~orbit;
        TRY(add_roots(finder, group, (Opening){1, {(uint8_t)start}, ends, ends & rest}));
    }
    return KTOUR_OK;
}

/* Grows a stretch of a cycle outward from its middle, a square at each side in turn. A whole one
 * becomes a root by cutting the cycle after the stretch's first square. */
static ktour_status add_stretches(const RootFinder *finder, SymmetrySet group, uint8_t *stretch,
                                  uint32_t length, uint32_t placed, Bits used)
{
    if (placed == length) {
        Opening opening = {.length = length - 1, .ends = bit(stretch[0])};
        memcpy(opening.path, stretch + 1, length - 1);
        return stretch[0] > stretch[length - 1]
                   ? KTOUR_OK
                   : add_if_least(finder, group, stretch, length, true, &opening);
    }
    const uint32_t reach = (placed + 1) / 2;
    const uint32_t at = placed % 2 ? length / 2 - reach : length / 2 + reach;
    const Vertex inner = stretch[placed % 2 ? at + 1 : at - 1];
    for (Bits moves = finder->graph->neighbours[inner] & ~used; any(moves);) {
        stretch[at] = (uint8_t)pop_lowest(&moves);
        TRY(add_stretches(finder, group, stretch, length, placed + 1, used | bit(stretch[at])));
    }
    return KTOUR_OK;
}

/* Every cycle passes through the pivot, along exactly one undirected stretch centred there. The
 * symmetries that fix the pivot permute the stretches, and have more to permute in longer ones;
 * but crowded squares would make too many of those. */
static ktour_status add_closed_roots(const RootFinder *finder)
{
    const Bitboards *graph = finder->graph;
    const Vertex pivot = tightest(finder, graph->all);
    const SymmetrySet group = ktour_fixing(finder->plain, finder->group, pivot);
    const uint32_t length =
        group != ONLY_IDENTITY && graph->size >= 5 && !any(graph->crowded) ? 5 : 3;
    uint8_t stretch[5];
    stretch[length / 2] = (uint8_t)pivot;
    if (graph->size < 3 || size_of(graph->colours[0]) != size_of(graph->colours[1]))
        return KTOUR_OK;
    return add_stretches(finder, group, stretch, length, 1, bit(pivot));
}

static ktour_status add_fixed_roots(const RootFinder *finder, const Term *term)
{
    const Bitboards *graph = finder->graph;
    const bool backward = finder->forest->backward = term->prefix_length == 0;
    Opening opening = {.length = backward ? 1 : term->prefix_length};
    for (uint32_t i = 0; i < opening.length; i++)
        opening.path[i] = (uint8_t)(backward ? end_vertex(term) : prefix_vertex(term, i));
    opening.ends = possible_ends(graph, opening.path[0]);
    if (term->kind == TOUR_CLOSED)
        opening.ends &= graph->size >= 3 ? graph->neighbours[opening.path[0]] : NO_BITS;
    if (!backward && term->end != NO_SQUARE)
        opening.ends &= bit(end_vertex(term));
    return add_roots(finder, finder->group, opening);
}

ktour_status ktour_forest_init(Forest *forest, const Term *term, bool other_way, Error *error)
{
    *forest = (Forest){0};
    if (term_needs_solver(term))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "this search knows no clues, required moves or symmetric tours");
    TRY(ktour_bitboards_init(&forest->graph, term->graph, error));
    const SymmetrySet group = other_way ? ONLY_IDENTITY : symmetries_of_term(term);
    const RootFinder finder = {forest, &forest->graph, term->graph, group, other_way, error};
    if (has_fixed_vertices(term))
        return add_fixed_roots(&finder, term);
    return term->kind == TOUR_CLOSED ? add_closed_roots(&finder) : add_open_roots(&finder);
}
