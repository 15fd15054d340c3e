#include "board/named_graph.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

ktour_status ktour_check_graph_size(uint64_t vertices, uint64_t edges, Error *error)
{
    if (vertices > MAX_GRAPH_VERTICES)
        return FAIL(error, KTOUR_BAD_INPUT, "the graph is too large: the limit is %d vertices",
                    MAX_GRAPH_VERTICES);
    if (edges > MAX_GRAPH_EDGES)
        return FAIL(error, KTOUR_BAD_INPUT, "the graph is too large: the limit is %d edges",
                    MAX_GRAPH_EDGES);
    return KTOUR_OK;
}

ktour_status ktour_check_vertex_name(const char *name, Error *error)
{
    if (!*name)
        return FAIL(error, KTOUR_BAD_INPUT, "a vertex has an empty name");
    if (strlen(name) > MAX_NAME_BYTES)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the name '%.20s...' is too long: the limit is %d bytes", name, MAX_NAME_BYTES);
    for (const char *at = name; *at; at += ktour_printable_length(at, &(uint32_t){0}))
        if (ktour_printable_length(at, &(uint32_t){0}) == 0)
            return FAIL(error, KTOUR_BAD_INPUT, "the name '%s' is not printable UTF-8", name);
    return KTOUR_OK;
}

int ktour_compare_names(const char *a, const char *b)
{
    const size_t a_length = strlen(a), b_length = strlen(b);
    return a_length == b_length ? strcmp(a, b) : a_length < b_length ? -1 : 1;
}

static ktour_status copy_names(NamedGraph *graph, const char *const *names, Error *error)
{
    size_t bytes = graph->size * sizeof *graph->names;
    for (uint32_t vertex = 0; vertex < graph->size; vertex++) {
        TRY(ktour_check_vertex_name(names[vertex], error));
        if (vertex > 0 && ktour_compare_names(names[vertex - 1], names[vertex]) >= 0)
            return FAIL(error, KTOUR_BAD_INPUT, "the name '%s' is out of order", names[vertex]);
        bytes += strlen(names[vertex]) + 1;
    }
    graph->names = malloc(bytes);
    if (!graph->names)
        return OUT_OF_MEMORY(error);
    char *text = (char *)(graph->names + graph->size);
    for (uint32_t vertex = 0; vertex < graph->size; vertex++) {
        graph->names[vertex] = text;
        text = stpcpy(text, names[vertex]) + 1;
    }
    return KTOUR_OK;
}

static int by_number(const void *a, const void *b)
{
    const uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

/* Sorts each list, and closes it up without its loops and repeats. */
static ktour_status simplify(NamedGraph *graph, Error *error)
{
    uint32_t *first = graph->first_neighbour, *neighbours = graph->neighbours, kept = 0;
    for (uint32_t vertex = 0; vertex < graph->size; vertex++) {
        const uint32_t begin = first[vertex], end = first[vertex + 1];
        qsort(neighbours + begin, end - begin, sizeof *neighbours, by_number);
        first[vertex] = kept;
        for (uint32_t i = begin; i < end; i++)
            if (neighbours[i] != vertex &&
                (kept == first[vertex] || neighbours[i] != neighbours[kept - 1]))
                neighbours[kept++] = neighbours[i];
        if (kept - first[vertex] > MAX_GRAPH_DEGREE)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "a vertex has %" PRIu32 " neighbours, and the limit is %d",
                        kept - first[vertex], MAX_GRAPH_DEGREE);
    }
    first[graph->size] = kept;
    return KTOUR_OK;
}

static ktour_status list_neighbours(NamedGraph *graph, const GraphSpec *spec, Error *error)
{
    const size_t end_count = 2 * spec->edge_count;
    uint32_t *first = graph->first_neighbour = calloc(graph->size + (size_t)1, sizeof *first);
    graph->neighbours = calloc(end_count + 1, sizeof *graph->neighbours);
    if (!first || !graph->neighbours)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < end_count; i++) {
        if (spec->ends[i] >= graph->size)
            return FAIL(error, KTOUR_BAD_INPUT,
                        "edge %zu ends on %" PRIu32 ", but the vertices are 0 to %" PRIu32, i / 2,
                        spec->ends[i], graph->size - 1);
        first[spec->ends[i]]++;
    }
    for (uint32_t vertex = 0; vertex < graph->size; vertex++)
        first[vertex + 1] += first[vertex];
    for (size_t i = 0; i < end_count; i++)
        graph->neighbours[--first[spec->ends[i]]] = spec->ends[i ^ 1];
    TRY(simplify(graph, error));
    return ktour_two_colours(graph->size, first, graph->neighbours, &graph->colours, error);
}

static void destroy(NamedGraph *graph)
{
    free(graph->first_neighbour);
    free(graph->neighbours);
    free(graph->colours);
    free(graph->names);
    free(graph);
}

ktour_status ktour_named_graph_new(const GraphSpec *spec, NamedGraph **graph, Error *error)
{
    *graph = NULL;
    if (spec->size == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "a graph needs at least one vertex");
    TRY(ktour_check_graph_size(spec->size, spec->edge_count, error));
    NamedGraph *made = malloc(sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    *made = (NamedGraph){.users = 1, .size = spec->size, .first_number = spec->first_number};
    ktour_status status = spec->names ? copy_names(made, spec->names, error) : KTOUR_OK;
    if (status == KTOUR_OK)
        status = list_neighbours(made, spec, error);
    if (status == KTOUR_OK)
        *graph = made;
    else
        destroy(made);
    return status;
}

NamedGraph *ktour_named_graph_share(NamedGraph *graph)
{
    if (graph)
        graph->users++;
    return graph;
}

void ktour_named_graph_release(NamedGraph *graph)
{
    if (graph && --graph->users == 0)
        destroy(graph);
}

static int by_name(const void *name, const void *entry)
{
    return ktour_compare_names(name, *(char *const *)entry);
}

bool ktour_look_up_vertex(const NamedGraph *graph, const char *name, uint32_t *vertex)
{
    if (graph->names) {
        char *const *entry = bsearch(name, graph->names, graph->size, sizeof *entry, by_name);
        *vertex = entry ? (uint32_t)(entry - graph->names) : 0;
        return entry != NULL;
    }
    char *end;
    const unsigned long long number = strtoull(name, &end, 10) - graph->first_number;
    *vertex = (uint32_t)number;
    return *name >= '0' && *name <= '9' && !*end && number < graph->size;
}

bool ktour_are_joined(const NamedGraph *graph, uint32_t one, uint32_t other)
{
    const uint32_t *first = graph->first_neighbour + one;
    return bsearch(&other, graph->neighbours + first[0], first[1] - first[0], sizeof other,
                   by_number) != NULL;
}

ktour_status ktour_two_colours(uint32_t size, const uint32_t *first_neighbour,
                               const uint32_t *neighbours, uint8_t **colours, Error *error)
{
    enum {
        NO_COLOUR = 2
    };
    uint8_t *colour = *colours = malloc(size);
    uint32_t *stack = malloc(size * sizeof *stack);
    const bool has_room = colour && stack;
    bool is_proper = has_room;
    if (has_room)
        memset(colour, NO_COLOUR, size);
    for (uint32_t root = 0, height = 0; is_proper && root < size; root++) {
        if (colour[root] == NO_COLOUR)
            colour[stack[height++] = root] = 0;
        while (height > 0) {
            const uint32_t vertex = stack[--height];
            for (uint32_t i = first_neighbour[vertex]; i < first_neighbour[vertex + 1]; i++) {
                if (colour[neighbours[i]] == NO_COLOUR)
                    colour[stack[height++] = neighbours[i]] = !colour[vertex];
                is_proper &= colour[neighbours[i]] != colour[vertex];
            }
        }
    }
    free(stack);
    if (!is_proper) {
        free(colour);
        *colours = NULL;
    }
    return has_room ? KTOUR_OK : OUT_OF_MEMORY(error);
}
