#include "count/expand.h"

#include <string.h>
#include <zlib.h>

typedef struct {
    const Expander *expander;
    uint32_t length;
    TourTaker take;
    void *context;
} Taker;

void ktour_expander_init(Expander *expander, const Forest *forest, const Graph *graph,
                         const Problem *problem, Convention convention)
{
    *expander = (Expander){forest,
                           problem->kind,
                           convention,
                           has_fixed_squares(problem),
                           ktour_class_symmetries(&problem->board),
                           {{0}}};
    for (uint32_t g = 0; g < MAX_SYMMETRIES; g++)
        for (Vertex vertex = 0; has_symmetry(graph->symmetries, g) && vertex < graph->size;
             vertex++)
            expander->images[g][vertex] = (uint8_t)image_of(graph, (Symmetry)g, vertex);
}

static bool take_forward(const Taker *taker, const uint8_t *path)
{
    Square tour[MAX_VERTICES];
    for (uint32_t i = 0; i < taker->length; i++)
        tour[i] = taker->expander->forest->graph.squares[path[i]];
    return taker->take(tour, taker->context);
}

static bool take_backward(const Taker *taker, const uint8_t *path)
{
    Square tour[MAX_VERTICES];
    for (uint32_t i = 0; i < taker->length; i++)
        tour[i] = taker->expander->forest->graph.squares[path[taker->length - 1 - i]];
    return taker->take(tour, taker->context);
}

/* The image of an undirected tour, written the one way that comes first in dictionary order: a path
 * from its lower end; a cycle from vertex 0, toward the lower of its two neighbours. */
static void least_form(const Taker *taker, Symmetry symmetry, const uint8_t *path, uint8_t *form)
{
    const uint8_t *image = taker->expander->images[symmetry];
    const uint32_t length = taker->length;
    uint32_t at = 0;
    bool forward = image[path[0]] <= image[path[length - 1]];
    if (taker->expander->kind == TOUR_CLOSED) {
        while (image[path[at]] != 0)
            at++;
        forward = image[path[(at + 1) % length]] < image[path[(at + length - 1) % length]];
    } else if (!forward) {
        at = length - 1;
    }
    for (uint32_t i = 0; i < length; i++) {
        form[i] = image[path[at]];
        at += forward ? 1 : length - 1;
        at -= at >= length ? length : 0;
    }
}

/* Of the undirected tours in a class, exactly one comes first in any order. Dictionary order would
 * put off most leaders until late in the search; that of a checksum spreads them evenly. */
static bool leads_its_class(const Taker *taker, const uint8_t *form)
{
    const SymmetryGroup *group = &taker->expander->classes;
    const uLong rank = crc32(0, form, taker->length);
    for (uint32_t g = 1; g < group->order; g++) {
        uint8_t rival[MAX_VERTICES];
        least_form(taker, group->members[g], form, rival);
        const uLong its_rank = crc32(0, rival, taker->length);
        if (its_rank < rank || (its_rank == rank && memcmp(rival, form, taker->length) < 0))
            return false;
    }
    return true;
}

/* Both directions, from the first square or, if numbered, from each. */
static bool take_directions(const Taker *taker, const uint8_t *cycle)
{
    uint8_t twice[2 * MAX_VERTICES];
    memcpy(twice, cycle, taker->length);
    memcpy(twice + taker->length, cycle, taker->length);
    const uint32_t starts = taker->expander->convention == NUMBERED ? taker->length : 1;
    for (uint32_t start = 0; start < starts; start++)
        if (!take_forward(taker, twice + start) || !take_backward(taker, twice + start + 1))
            return false;
    return true;
}

static bool take_image(const Taker *taker, Symmetry symmetry, const uint8_t *path, bool is_double)
{
    const Expander *expander = taker->expander;
    const uint8_t *image = expander->images[symmetry];
    const bool is_directed = expander->convention == DIRECTED || expander->convention == NUMBERED;
    uint8_t form[MAX_VERTICES] = {0};
    if (expander->is_fixed || (is_directed && expander->kind != TOUR_CLOSED)) {
        for (uint32_t i = 0; i < taker->length; i++)
            form[i] = image[path[i]];
        if (expander->forest->backward)
            return take_backward(taker, form);
        return take_forward(taker, form) && (!is_double || take_backward(taker, form));
    }
    /* Without a double end, the search finds a path in both directions: one of them is enough. */
    if (expander->kind != TOUR_CLOSED && !is_double &&
        image[path[0]] > image[path[taker->length - 1]])
        return true;
    least_form(taker, symmetry, path, form);
    if (is_directed)
        return take_directions(taker, form);
    return (expander->convention == CLASSES && !leads_its_class(taker, form)) ||
           take_forward(taker, form);
}

bool ktour_expand(const Expander *expander, const Root *root, const uint8_t *path, TourTaker take,
                  void *context)
{
    const Bitboards *graph = &expander->forest->graph;
    const Taker taker = {expander, graph->size, take, context};
    const Vertex end = path[graph->size - 1];
    if (expander->kind == TOUR_STRICTLY_OPEN && graph->size >= 3 &&
        has(graph->neighbours[path[0]], end))
        return true;
    for (uint32_t i = 0; i < root->weight; i++)
        if (!take_image(&taker, root->images[i], path, has(root->opening.double_ends, end)))
            return false;
    return true;
}
