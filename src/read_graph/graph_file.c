/* Every format is tried on the whole file, which is read only if all that take it agree. */
#include "read_graph/graph_file.h"

#include "base/memory.h"

enum {
    MAX_GRAPH_LINES = MAX_GRAPH_EDGES + 2 * MAX_GRAPH_VERTICES
};

const char *const ktour_graph_format_names[] = {"dimacs", "tsplib",       "graph6",    "matrix",
                                                "edges",  "headed-edges", "adjacency", NULL};

static ktour_status (*const readers[GRAPH_ANY])(GraphDraft *, Error *) = {
    [GRAPH_DIMACS] = ktour_read_dimacs,      [GRAPH_TSPLIB] = ktour_read_tsplib,
    [GRAPH_GRAPH6] = ktour_read_graph6,      [GRAPH_MATRIX] = ktour_read_matrix,
    [GRAPH_EDGES] = ktour_read_edge_list,    [GRAPH_HEADED_EDGES] = ktour_read_edge_list,
    [GRAPH_ADJACENCY] = ktour_read_adjacency};

/* Excel is told its separator by a first line such as sep=, */
static bool is_empty(const Lines *lines)
{
    const char *text = lines->text;
    return !ktour_has_next_name(&text) ||
           (lines->number == 1 && strlen(text) == strlen("sep=,") && strncmp(text, "sep=", 4) == 0);
}

static ktour_status load_text(Lines *lines, uint64_t room, GraphText *text, Error *error)
{
    for (;;) {
        TRY(ktour_next_line_of_names(lines, error));
        if (lines->ended)
            return text->lines ? KTOUR_OK : MISFIT(error, "it holds no graph");
        const size_t length = is_empty(lines) ? 0 : strlen(lines->text);
        if (lines->number > MAX_GRAPH_LINES)
            return MISFIT(error, "the graph is too large: the limit is %d lines", MAX_GRAPH_LINES);
        TRY(ktour_check_room(text->size + length + lines->capacity, room, "the graph", error));
        RESERVE(text->bytes, text->capacity, text->size + length + 1, error);
        memcpy(text->bytes + text->size, lines->text, length);
        text->size += length;
        text->bytes[text->size++] = '\0';
        text->lines += length > 0;
        lines->idle = length > 0 ? 0 : lines->idle;
    }
}

static bool is_same_graph(const Board *one, const Board *other)
{
    const NamedGraph *a = one->graph, *b = other->graph;
    bool is_same =
        a->size == b->size &&
        !memcmp(a->first_neighbour, b->first_neighbour, (a->size + 1) * sizeof(uint32_t)) &&
        !memcmp(a->neighbours, b->neighbours, a->first_neighbour[a->size] * sizeof(uint32_t));
    for (Square vertex = 0; is_same && vertex < a->size; vertex++)
        is_same =
            !strcmp(ktour_square_name(one, vertex).text, ktour_square_name(other, vertex).text);
    return is_same;
}

/* What the formats so far have made of the file. */
typedef struct {
    GraphFile *file; /* has the first graph */
    bool is_likely;
    bool is_settled;
    Error fault; /* of the format that came furthest */
    uint64_t fault_line;
} Choice;

static ktour_status take_graph(Choice *choice, GraphDraft *draft, Error *error)
{
    GraphFile *file = choice->file;
    const Board board = ktour_board_of_graph(draft->graph);
    if (file->board.graph && !is_same_graph(&file->board, &board))
        return MISFIT(error,
                      "it is one graph with --graph-format %s, and another with --graph-format %s; "
                      "say which is meant",
                      ktour_graph_format_names[file->format],
                      ktour_graph_format_names[draft->format]);
    choice->is_likely |= draft->fit != FIT_DOUBTFUL;
    if (!file->board.graph)
        *file = (GraphFile){ktour_board_of_graph(ktour_named_graph_share(draft->graph)),
                            draft->format, draft->remark};
    for (const Mark *edge = draft->fixed; edge && edge < draft->fixed + draft->fixed_count; edge++)
        TRY(ktour_board_mark(&file->board, edge->ends[0], edge->ends[1], edge->rules, error));
    return KTOUR_OK;
}

static ktour_status try_format(Choice *choice, GraphDraft *draft, Error *error)
{
    ktour_rewind_draft(draft);
    ktour_status status = readers[draft->format](draft, error);
    draft->fit = draft->is_stated ? FIT_SURE : draft->fit;
    choice->is_settled = draft->fit == FIT_SURE;
    if (status == KTOUR_OK)
        return take_graph(choice, draft, error);
    if (status == KTOUR_BAD_INPUT && draft->line_number > 0)
        ktour_explain(error, "line %" PRIu64 ": %s", draft->line_number, error->message);
    if (status != KTOUR_BAD_INPUT || choice->is_settled)
        return status;
    if (draft->format == GRAPH_EDGES || draft->line_number > choice->fault_line) {
        choice->fault = *error;
        choice->fault_line = draft->line_number;
    }
    return KTOUR_OK;
}

/* Unless it is stated, a heading is for the reader of edge lists to find. */
static ktour_status choose(const GraphText *text, GraphFormat stated, uint64_t room,
                           GraphFile *file, Error *error)
{
    Choice choice = {.file = file};
    for (GraphFormat format = 0; format < GRAPH_ANY && !choice.is_settled; format++) {
        if (stated == GRAPH_ANY ? format == GRAPH_HEADED_EDGES : format != stated)
            continue;
        GraphDraft draft = {text, format, format == stated, .room = room};
        const ktour_status status = try_format(&choice, &draft, error);
        ktour_graph_draft_free(&draft);
        TRY(status);
    }
    if (choice.is_likely)
        return KTOUR_OK;
    return MISFIT(error, "%s; %s", choice.fault.message,
                  file->board.graph ? "if these are adjacency lists, give --graph-format adjacency"
                                    : "--graph-format can name the file's format");
}

ktour_status ktour_read_graph(FILE *stream, GraphFormat format, uint64_t room, GraphFile *file,
                              Error *error)
{
    Lines lines = {.stream = stream, .subject = "edge"};
    GraphText text = {0};
    *file = (GraphFile){0};
    ktour_status status = load_text(&lines, room, &text, error);
    ktour_lines_free(&lines);
    if (status == KTOUR_OK)
        status = choose(&text, format, room, file, error);
    free(text.bytes);
    return status;
}
