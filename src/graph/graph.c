#include "graph/graph.h"

#include <stdlib.h>

void ktour_plain_graph_free(Graph *graph)
{
    free(graph->names);
    free(graph->first_neighbour);
    free(graph->neighbours);
    free(graph->colours);
    free(graph->is_on_rim);
    for (uint32_t symmetry = 0; symmetry < MAX_SYMMETRIES; symmetry++)
        free(graph->images[symmetry]);
    free(graph->orders[0]);
    free(graph->orders[1]);
    *graph = (Graph){0};
}

Vertex ktour_vertex_named(const Graph *graph, Square name)
{
    if (name < graph->size && graph->names[name] == name)
        return name;
    uint32_t low = 0, high = graph->size;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (graph->names[middle] < name)
            low = middle + 1;
        else
            high = middle;
    }
    return low < graph->size && graph->names[low] == name ? low : NO_VERTEX;
}

bool ktour_is_edge(const Graph *graph, Vertex one, Vertex other)
{
    for (uint32_t i = 0; i < degree_of(graph, one); i++)
        if (neighbours_of(graph, one)[i] == other)
            return true;
    return false;
}

SymmetrySet ktour_fixing(const Graph *graph, SymmetrySet group, Vertex vertex)
{
    for (uint32_t symmetry = 0; symmetry < MAX_SYMMETRIES; symmetry++)
        if (has_symmetry(group, symmetry) && image_of(graph, (Symmetry)symmetry, vertex) != vertex)
            group ^= 1U << symmetry;
    return group;
}
