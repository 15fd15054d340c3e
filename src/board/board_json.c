#include "board/board_json.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"

static json_t *save_pair(uint32_t a, uint32_t b)
{
    return json_pack("[ii]", (int)a, (int)b);
}

/* Only a plain board has a bare pair. A reader that knows nothing of "wrap" passes over that field,
 * and must not take the rest for a flat board. */
static json_t *save_leapers(const Board *board)
{
    const Leaper *leaper = board->movement.leapers;
    if (is_plain_board(board))
        return save_pair(leaper->shorter, leaper->longer);
    json_t *leapers = json_array();
    for (; leaper->longer; leaper++)
        leapers = json_append(leapers, save_pair(leaper->shorter, leaper->longer));
    return leapers;
}

static json_t *save_graph(const NamedGraph *graph)
{
    json_t *names = graph->names ? json_array() : json_integer(graph->first_number);
    json_t *edges = json_array();
    for (uint32_t vertex = 0; vertex < graph->size; vertex++) {
        if (graph->names)
            names = json_append(names, json_string(graph->names[vertex]));
        for (uint32_t i = graph->first_neighbour[vertex]; i < graph->first_neighbour[vertex + 1];
             i++)
            if (graph->neighbours[i] > vertex)
                edges = json_append(edges, save_pair(vertex, graph->neighbours[i]));
    }
    return json_pack("{si so so}", "vertices", (int)graph->size, "names", names, "edges", edges);
}

json_t *ktour_board_save(const Board *board, bool whole)
{
    const NamedGraph *graph = board->graph;
    if (graph && whole)
        return json_pack("{so}", "graph", save_graph(graph));
    if (graph)
        return json_pack("{s{si si}}", "graph", "vertices", (int)graph->size, "edges",
                         (int)edge_count_of(graph));
    json_t *saved = json_pack("{si si so}", "rows", (int)board->rows, "cols", (int)board->cols,
                              "leaper", save_leapers(board));
    if (is_flat(board))
        return saved;
    return json_put(saved, "wrap", json_string(ktour_wrap_names[board->movement.wrap]));
}

static ktour_status load_movement(Movement *movement, const json_t *leapers, const json_t *wrap,
                                  Error *error)
{
    uint32_t pair[2];
    const bool is_bare = json_index_pair(leapers, pair);
    for (size_t i = 0; i == 0 || (!is_bare && i < json_array_size(leapers)); i++) {
        if (!is_bare && !json_index_pair(json_array_get(leapers, i), pair))
            return malformed("problem", error);
        TRY(ktour_movement_add(movement, pair[0], pair[1], error));
    }
    const char *name = wrap ? json_string_value(wrap) : ktour_wrap_names[WRAP_NONE];
    for (movement->wrap = WRAP_NONE; name && movement->wrap <= WRAP_BOTH; movement->wrap++)
        if (strcmp(name, ktour_wrap_names[movement->wrap]) == 0)
            return KTOUR_OK;
    return malformed("problem", error);
}

static ktour_status load_graph(Board *board, const json_t *saved, Error *error)
{
    const json_t *names = json_object_get(saved, "names"), *edges = json_object_get(saved, "edges");
    const bool is_named = json_is_array(names);
    GraphSpec spec = {json_index(json_object_get(saved, "vertices")), json_array_size(edges),
                      .first_number = is_named ? 0 : json_index(names)};
    if (spec.size == NO_INDEX || !json_is_array(edges) || json_object_size(saved) != 3 ||
        (is_named ? json_array_size(names) != spec.size : spec.first_number > 1))
        return malformed("graph", error);
    uint32_t *ends = calloc(2 * spec.edge_count + 1, sizeof *ends);
    const char **texts = calloc(json_array_size(names) + 1, sizeof *texts);
    ktour_status status = ends && texts ? KTOUR_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; status == KTOUR_OK && i < spec.edge_count; i++)
        if (!json_index_pair(json_array_get(edges, i), ends + 2 * i))
            status = malformed("graph", error);
    for (size_t i = 0; status == KTOUR_OK && i < json_array_size(names); i++) {
        texts[i] = json_string_value(json_array_get(names, i));
        status = texts[i] ? KTOUR_OK : malformed("graph", error);
    }
    spec.ends = ends;
    spec.names = is_named ? texts : NULL;
    NamedGraph *graph = NULL;
    if (status == KTOUR_OK)
        status = ktour_named_graph_new(&spec, &graph, error);
    if (status == KTOUR_OK)
        *board = ktour_board_of_graph(graph);
    free(ends);
    free(texts);
    return status;
}

ktour_status ktour_board_load(Board *board, const json_t *saved, size_t *fields, Error *error)
{
    const json_t *graph = json_object_get(saved, "graph"), *wrap = json_object_get(saved, "wrap");
    *board = (Board){0};
    *fields = graph ? 1 : wrap ? 4 : 3;
    if (graph)
        return load_graph(board, graph, error);
    const uint32_t rows = json_index(json_object_get(saved, "rows")),
                   cols = json_index(json_object_get(saved, "cols"));
    Movement movement = {0};
    if (rows == NO_INDEX || cols == NO_INDEX)
        return malformed("problem", error);
    TRY(load_movement(&movement, json_object_get(saved, "leaper"), wrap, error));
    return ktour_board_init_with(board, rows, cols, &movement, error);
}
