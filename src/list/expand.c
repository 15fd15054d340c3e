#include "list/list.h"

#include <string.h>
#include <zlib.h>

#include "board/checker.h"

typedef struct {
    const Expander *expander;
    uint32_t length;
    TourTaker take;
    void *context;
} Taker;

void ktour_expander_init(Expander *expander, const Graph *graph, const Problem *problem,
                         Convention convention)
{
    expander->problem = problem;
    expander->graph = graph;
    expander->convention = convention;
    expander->classes = ktour_class_symmetries(&problem->board);
    for (uint32_t g = 0; g < MAX_SYMMETRIES; g++)
        for (Vertex vertex = 0; has_symmetry(graph->symmetries, g) && vertex < graph->size;
             vertex++)
            expander->images[g][vertex] = (uint16_t)image_of(graph, (Symmetry)g, vertex);
}

static bool take_forward(const Taker *taker, const uint16_t *path)
{
    Square tour[MAX_EXPANDED];
    for (uint32_t i = 0; i < taker->length; i++)
        tour[i] = taker->expander->graph->names[path[i]];
    return taker->take(tour, taker->context);
}

static bool take_backward(const Taker *taker, const uint16_t *path)
{
    Square tour[MAX_EXPANDED];
    for (uint32_t i = 0; i < taker->length; i++)
        tour[i] = taker->expander->graph->names[path[taker->length - 1 - i]];
    return taker->take(tour, taker->context);
}

/* The image of an undirected tour, written the one way that comes first in dictionary order: a path
 * from its lower end; a cycle from vertex 0, toward the lower of its two neighbours. */
static void least_form(const Taker *taker, Symmetry symmetry, const uint16_t *path, uint16_t *form)
{
    const uint16_t *image = taker->expander->images[symmetry];
    const uint32_t length = taker->length;
    uint32_t at = 0;
    bool forward = image[path[0]] <= image[path[length - 1]];
    if (taker->expander->problem->kind == TOUR_CLOSED) {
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

static bool is_symmetric(const Square *tour, void *expander)
{
    return ktour_is_symmetric((*(const Expander **)expander)->problem, tour);
}

/* The images of a tour with a mirror may have another mirror instead. */
static bool has_own_symmetry(const Taker *taker, const uint16_t *form)
{
    const Expander *expander = taker->expander;
    return expander->problem->symmetry == IDENTITY ||
           take_forward(&(Taker){expander, taker->length, is_symmetric, &expander}, form);
}

/* Of the problem's undirected tours in a class, exactly one comes first in any order. Dictionary
 * order would put off most leaders until late in the search; that of a checksum spreads them
 * evenly. */
static bool leads_its_class(const Taker *taker, const uint16_t *form)
{
    const SymmetryGroup *group = &taker->expander->classes;
    const uInt bytes = taker->length * sizeof *form;
    const uLong rank = crc32(0, (const Bytef *)form, bytes);
    for (uint32_t g = 1; g < group->order; g++) {
        uint16_t rival[MAX_EXPANDED];
        least_form(taker, group->members[g], form, rival);
        const uLong its_rank = crc32(0, (const Bytef *)rival, bytes);
        if ((its_rank < rank || (its_rank == rank && memcmp(rival, form, bytes) < 0)) &&
            has_own_symmetry(taker, rival))
            return false;
    }
    return true;
}

/* Both directions, from the first square or, if numbered, from each. */
static bool take_directions(const Taker *taker, const uint16_t *cycle)
{
    uint16_t twice[2 * MAX_EXPANDED];
    memcpy(twice, cycle, taker->length * sizeof *cycle);
    memcpy(twice + taker->length, cycle, taker->length * sizeof *cycle);
    const uint32_t starts = taker->expander->convention == NUMBERED ? taker->length : 1;
    for (uint32_t start = 0; start < starts; start++)
        if (!take_forward(taker, twice + start) || !take_backward(taker, twice + start + 1))
            return false;
    return true;
}

/* Takes an undirected tour in each way that the convention tells apart. */
static bool take_undirected(const Taker *taker, const uint16_t *path)
{
    const Convention convention = taker->expander->convention;
    uint16_t form[MAX_EXPANDED];
    if (taker->length <= 1)
        return take_forward(taker, path);
    least_form(taker, IDENTITY, path, form);
    if (convention == UNDIRECTED || convention == CLASSES)
        return (convention == CLASSES && !leads_its_class(taker, form)) ||
               take_forward(taker, form);
    if (taker->expander->problem->kind == TOUR_CLOSED)
        return take_directions(taker, form);
    return take_forward(taker, form) && take_backward(taker, form);
}

static bool take_image(const Taker *taker, const Forest *forest, Symmetry symmetry,
                       const uint8_t *path, bool is_double)
{
    const Expander *expander = taker->expander;
    const bool is_closed = expander->problem->kind == TOUR_CLOSED;
    const bool is_directed = expander->convention == DIRECTED || expander->convention == NUMBERED;
    const uint16_t *image = expander->images[symmetry];
    if (has_fixed_squares(expander->problem) || (is_directed && !is_closed)) {
        const Square *names = expander->graph->names;
        Square ahead[MAX_VERTICES], back[MAX_VERTICES];
        for (size_t i = 0, length = taker->length; i < length; i++)
            ahead[i] = back[length - 1 - i] = names[image[path[i]]];
        return taker->take(forest->backward ? back : ahead, taker->context) &&
               (forest->backward || !is_double || taker->take(back, taker->context));
    }
    uint16_t form[MAX_VERTICES] = {0};
    for (uint32_t i = 0; i < taker->length; i++)
        form[i] = image[path[i]];
    /* Without a double end, the search finds a path in both directions: one of them is enough. */
    return (!is_closed && !is_double && form[0] > form[taker->length - 1]) ||
           take_undirected(taker, form);
}

bool ktour_expand(const Expander *expander, const Forest *forest, const Root *root,
                  const uint8_t *path, TourTaker take, void *context)
{
    const Bitboards *graph = &forest->graph;
    const Taker taker = {expander, graph->size, take, context};
    const Vertex end = path[graph->size - 1];
    if (expander->problem->kind == TOUR_STRICTLY_OPEN && graph->size >= 3 &&
        has(graph->neighbours[path[0]], end))
        return true;
    for (uint32_t i = 0; i < root->weight; i++)
        if (!take_image(&taker, forest, root->images[i], path, has(root->opening.double_ends, end)))
            return false;
    return true;
}

bool ktour_expand_tour(const Expander *expander, const Square *tour, TourTaker take, void *context)
{
    const Taker taker = {expander, expander->graph->size, take, context};
    if (has_fixed_squares(expander->problem))
        return take(tour, context);
    uint16_t path[MAX_EXPANDED] = {0};
    for (uint32_t i = 0; i < taker.length; i++)
        path[i] = (uint16_t)ktour_vertex_named(expander->graph, tour[i]);
    return take_undirected(&taker, path);
}
