/* Edge lists and adjacency lists, whose vertices have names. */
#include "read_graph/draft.h"

#include "text/characters.h"
#include "text/words.h"

#define HEADING_WORDS "source target from to src dst dest destination "

/* The first of the signs that is in no quotes or brackets; else the line's end or its comment. */
static const char *find_sign(const char *text, const char *signs)
{
    for (bool is_quoted = false; *text && (is_quoted || (*text != '#' && !strchr(signs, *text)));
         text++) {
        is_quoted ^= *text == '"';
        text = is_quoted ? text : ktour_end_of_bracket(text);
    }
    return text;
}

/* Spreadsheets put no quotes around blanks. So a line's only comma parts its names, also before a
 * weight, unless it may be the comma of a decimal number. */
static bool has_lone_comma(const char *text)
{
    const char *const comma = find_sign(text, ",;\"\t{");
    if (comma == text || !is_among(*comma, ",;") || (is_digit(comma[-1]) && is_digit(comma[1])))
        return false;
    const char *rest = find_sign(comma + 1, ",;\"\t{");
    rest += *rest == *comma && is_digit(rest[1]) ? 1 + strspn(rest + 1, DIGITS ".") : 0;
    return strchr("#", *rest);
}

/* Moves past an arrow, a dash or a bar that stands between two names. */
static bool accept_link(const char **text)
{
    const char *at = *text;
    const size_t length = ktour_has_next_name(&at) ? strspn(at, "-=<>|:→") : 0;
    at += length;
    const bool is_link = length > 0 && is_among(*at, " \t") && ktour_has_next_name(&at);
    *text = is_link ? at : *text;
    return is_link;
}

/* What is left over from another notation must not pass for a name. */
static ktour_status read_name(const char **text, bool has_blanks, ScannedName *name, Error *error)
{
    const bool is_quoted = ktour_has_next_name(text) && **text == '"';
    TRY(ktour_scan_name(text, has_blanks, name, error));
    const char *const own = name->text, *const colon = find_sign(own, ":");
    if (is_quoted ||
        (*own != '{' && ktour_is_balanced(own) && (*colon != ':' || !strchr(" ", colon[1]))))
        return KTOUR_OK;
    return MISFIT(error, "'%s' is no name, unless it is put in double quotes", own);
}

typedef struct {
    ScannedName names[2];
    uint32_t fields;   /* with the weights */
    bool has_braces;   /* in which NetworkX writes an edge's attributes */
    const char *other; /* where a further field is no number; or NULL */
} EdgeLine;

/* If the line is all within a pair of brackets, as in (0, 1), copies what is inside. */
static bool unwrap(const char *text, char *inner, size_t size)
{
    const char *const close = ktour_has_next_name(&text) ? ktour_end_of_bracket(text) : text;
    if (close == text || ktour_has_next_name(&(const char *){close + 1}))
        return false;
    snprintf(inner, size, "%.*s", (int)(close - text - 1), text + 1);
    return true;
}

static ktour_status split_edge(const char *line, EdgeLine *edge, Error *error)
{
    char inner[MAX_BRACKET_BYTES];
    const bool is_wrapped = unwrap(line, inner, sizeof inner);
    const char *text = is_wrapped ? inner : line;
    const bool has_blanks = has_lone_comma(text);
    for (uint32_t end = 0; end < 2; end++) {
        if (!ktour_has_next_name(&text) && !has_blanks)
            return MISFIT(error, "an edge needs two names, and this line has one");
        if (end > 0)
            accept_link(&text);
        TRY(read_name(&text, has_blanks, &edge->names[end], error));
    }
    edge->other = NULL;
    for (edge->fields = 2; ktour_has_next_name(&text) && *text != '{'; edge->fields++) {
        const char *const word = is_wrapped ? line : text;
        ScannedName weight;
        TRY(ktour_scan_name(&text, false, &weight, error));
        if (!edge->other && !ktour_is_decimal(weight.text, &(double){0}))
            edge->other = word;
    }
    edge->has_braces = *text == '{';
    return KTOUR_OK;
}

/* The edges so far. */
typedef struct {
    uint64_t lines;
    uint32_t fields;
    bool may_be_lists;     /* as far as its lines go, it could be adjacency lists */
    uint64_t e_lines;      /* that begin like those of DIMACS */
    uint64_t heading_line; /* one that reads like source,target; or 0 */
    size_t heading_end;    /* where its ends begin */
} EdgeList;

static bool has_heading_words(const EdgeLine *edge)
{
    return ktour_is_one_of(edge->names[0].text, strlen(edge->names[0].text), HEADING_WORDS) &&
           ktour_is_one_of(edge->names[1].text, strlen(edge->names[1].text), HEADING_WORDS);
}

static ktour_status read_edge(GraphDraft *draft, EdgeList *list, Error *error)
{
    EdgeLine edge;
    uint32_t ends[2];
    TRY(split_edge(draft->line, &edge, error));
    if (edge.other)
        return MISFIT(error,
                      "an edge is two names and perhaps a weight, but '%.40s' follows them; a name "
                      "with blanks needs double quotes",
                      edge.other);
    if (!draft->is_stated && (edge.fields > 3 || (list->lines > 0 && edge.fields != list->fields)))
        return MISFIT(error, "each line of an edge list has two names, and one weight or none");
    if (has_heading_words(&edge)) {
        list->heading_line = draft->line_number;
        list->heading_end = draft->end_count;
    }
    list->lines++;
    list->fields = edge.fields;
    const bool has_colon = strchr(edge.names[0].text, ':') || strchr(edge.names[1].text, ':');
    list->may_be_lists |= !edge.has_braces && (has_colon || edge.fields > 2);
    list->e_lines += edge.fields == 3 && strcmp(edge.names[0].text, "e") == 0;
    TRY(ktour_name_vertex(draft, edge.names[0].text, &ends[0], error));
    TRY(ktour_name_vertex(draft, edge.names[1].text, &ends[1], error));
    return ktour_add_edge(draft, ends[0], ends[1], error);
}

/* Whether no other edge meets the one whose ends begin at `first`. */
static bool is_isolated(const GraphDraft *draft, size_t first)
{
    const uint32_t *ends = draft->ends;
    for (size_t i = 0; i < draft->end_count; i++)
        if ((ends[i] == ends[first] && ends[i ^ 1] != ends[first + 1]) ||
            (ends[i] == ends[first + 1] && ends[i ^ 1] != ends[first]))
            return false;
    return true;
}

static bool is_new(const GraphDraft *draft, const ScannedName *name)
{
    return !json_object_get(draft->numbers, name->text);
}

/* Whether the line could give the numbers of vertices and edges, even of a file that has each edge
 * twice, or was cut short. */
static bool could_be_sizes(const GraphDraft *draft, const EdgeLine *first, uint64_t lines)
{
    const uint64_t vertices = ktour_numeral(first->names[0].text);
    const uint64_t edges = ktour_numeral(first->names[1].text);
    if (vertices == UINT64_MAX || edges == UINT64_MAX || lines == 0 || first->fields > 2)
        return false;
    if (vertices == lines && edges == draft->size &&
        edges >= draft->highest) /* the other way round */
        return true;
    return vertices >= draft->size && vertices >= draft->highest &&
           (edges == lines ||
            (vertices == draft->size &&
             (2 * edges == lines || edges == 2 * lines || is_new(draft, &first->names[1]))));
}

/* Two names that come nowhere else are a heading if they are the usual words, or the only names
 * that are no numbers. Read as an edge, any other heading would spoil the count. */
static ktour_status find_heading(GraphDraft *draft, const EdgeList *list, Error *error)
{
    EdgeLine first;
    if (split_edge(draft->line, &first, error) != KTOUR_OK)
        return MISFIT(error, "%s%s", error->message,
                      list->lines ? " (headed-edges would pass over it)" : "");
    const char *const one = first.names[0].text, *const other = first.names[1].text;
    const bool stands_alone = list->lines > 0 && is_new(draft, &first.names[0]) &&
                              is_new(draft, &first.names[1]) && strcmp(one, other) != 0;
    const bool is_words = has_heading_words(&first) ||
                          (draft->numerals == draft->size && ktour_numeral(one) == UINT64_MAX &&
                           ktour_numeral(other) == UINT64_MAX);
    if (stands_alone && is_words && first.fields == list->fields) {
        draft->format = GRAPH_HEADED_EDGES;
        return KTOUR_OK;
    }
    const bool is_sizes = could_be_sizes(draft, &first, list->lines);
    if (!is_sizes && !(stands_alone && first.fields >= list->fields))
        return KTOUR_OK;
    draft->fit = list->may_be_lists ? FIT_DOUBTFUL : FIT_SURE;
    return MISFIT(
        error, "'%s %s' may be an edge, or %s; say which with --graph-format edges or headed-edges",
        one, other, is_sizes ? "the numbers of vertices and edges" : "a heading");
}

/* A heading that gives the numbers of vertices and edges tells of vertices that have no edge. */
static ktour_status heed_sizes(GraphDraft *draft, uint64_t lines, Error *error)
{
    EdgeLine first;
    if (split_edge(draft->line, &first, NULL) != KTOUR_OK || !could_be_sizes(draft, &first, lines))
        return KTOUR_OK;
    const uint64_t vertices = ktour_numeral(first.names[0].text);
    const uint64_t edges = ktour_numeral(first.names[1].text);
    if (vertices == lines && edges == draft->size && edges != lines)
        return KTOUR_OK;
    if ((edges > lines && edges != 2 * lines) ||
        (vertices > draft->size && draft->numerals < draft->size))
        return MISFIT(error,
                      "it promises %" PRIu64 " vertices and %" PRIu64
                      " edges, but the file has %" PRIu64 " and %" PRIu64,
                      vertices, edges, draft->size, lines);
    for (uint64_t number = !json_object_get(draft->numbers, "0"); draft->size < vertices;
         number++) {
        char name[24];
        snprintf(name, sizeof name, "%" PRIu64, number);
        TRY(ktour_name_vertex(draft, name, &(uint32_t){0}, error));
    }
    return KTOUR_OK;
}

/* The first line is read last, when the others have shown what it could be. */
ktour_status ktour_read_edge_list(GraphDraft *draft, Error *error)
{
    EdgeList list = {0};
    while (ktour_next_graph_line(draft))
        TRY(read_edge(draft, &list, error));
    ktour_rewind_draft(draft);
    if (draft->is_stated) {
        TRY(draft->format == GRAPH_EDGES ? read_edge(draft, &list, error)
                                         : heed_sizes(draft, list.lines, error));
        return ktour_finish_draft(draft, error);
    }
    TRY(find_heading(draft, &list, error));
    TRY(draft->format == GRAPH_EDGES ? read_edge(draft, &list, error) : KTOUR_OK);
    draft->fit = list.may_be_lists && draft->format == GRAPH_EDGES ? FIT_LIKELY : FIT_SURE;
    if (list.e_lines == list.lines && list.lines > 1) {
        draft->fit = FIT_SURE;
        return MISFIT(error, "this could be DIMACS without its `p edge VERTICES EDGES`; add that "
                             "line, or give --graph-format edges");
    }
    if (list.heading_line && is_isolated(draft, list.heading_end)) {
        draft->line_number = list.heading_line;
        draft->fit = FIT_SURE;
        return MISFIT(error, "this looks like the heading of a table; edges must follow it, and # "
                             "must begin any lines above it");
    }
    return ktour_finish_draft(draft, error);
}

typedef struct {
    bool *has_line; /* for each vertex */
    uint64_t heads, marked_lines;
    bool has_loop, looks_back; /* a line names its own vertex; one whose line came before */
    bool first_has_edges;
} Adjacency;

/* The vertex that a line begins with. A colon or an arrow may mark it off. */
static ktour_status read_head(const char **text, ScannedName *name, bool *is_marked, Error *error)
{
    const char *const colon = find_sign(*text, ":");
    if (*colon != ':') {
        TRY(read_name(text, false, name, error));
        *is_marked = accept_link(text);
        return KTOUR_OK;
    }
    char head[MAX_NAME_SPELLING];
    const char *at = head;
    snprintf(head, sizeof head, "%.*s", (int)(colon - *text), *text);
    TRY(read_name(&at, false, name, error));
    *text = colon + 1;
    *is_marked = true;
    return ktour_has_next_name(&at) ? MISFIT(error, "a list has one name before its colon")
                                    : KTOUR_OK;
}

static ktour_status read_list(GraphDraft *draft, Adjacency *lists, Error *error)
{
    const char *text = draft->line;
    char inner[MAX_BRACKET_BYTES];
    ScannedName name;
    uint32_t head, neighbour;
    bool is_marked;
    TRY(read_head(&text, &name, &is_marked, error));
    TRY(ktour_name_vertex(draft, name.text, &head, error));
    if (lists->has_line[head] && !is_marked && !draft->is_stated) {
        draft->line_number = 0; /* the fault to tell of is that of the edge list */
        return MISFIT(error, "in adjacency lists, '%s' has one line", name.text);
    }
    lists->heads += !lists->has_line[head];
    lists->has_line[head] = true;
    lists->marked_lines += is_marked;
    if (is_marked && ktour_has_next_name(&text) && *text == '[' &&
        unwrap(text, inner, sizeof inner))
        text = inner;
    while (ktour_has_next_name(&text)) {
        if (accept_link(&text) || *find_sign(text, ":") == ':')
            return MISFIT(error, "a list of neighbours has only names, without colons or arrows");
        TRY(read_name(&text, false, &name, error));
        TRY(ktour_name_vertex(draft, name.text, &neighbour, error));
        TRY(ktour_add_edge(draft, head, neighbour, error));
        lists->first_has_edges |= head == 0 || neighbour == 0;
        lists->has_loop |= neighbour == head;
        lists->looks_back |= lists->has_line[neighbour];
    }
    return KTOUR_OK;
}

/* Almost any text is adjacency lists by the grammar. Programs write a line for every vertex, and
 * each edge either at its first end or at both; people mark off each line's vertex. A first vertex
 * without edges could be a title or a size. */
static bool is_usual(const GraphDraft *draft, const Adjacency *lists)
{
    const uint64_t entries = draft->end_count / 2, edges = edge_count_of(draft->graph);
    const bool is_closed = lists->heads == draft->size;
    if (!lists->first_has_edges)
        return false;
    if (lists->marked_lines > 0)
        return draft->numerals == draft->size || (is_closed && draft->numerals == 0);
    return is_closed && !lists->has_loop &&
           (lists->looks_back ? entries == 2 * edges && draft->skew == 0 : entries == edges);
}

/* nauty writes the number of vertices above lists that are marked off. Returns whether it did. */
static bool skip_size(GraphDraft *draft)
{
    const char *text = draft->line;
    uint64_t size;
    if (!ktour_has_next_name(&text) || !ktour_scan_number(&text, &size) ||
        ktour_has_next_name(&text) || size != draft->text->lines - 1)
        return false;
    const bool is_size = ktour_next_graph_line(draft) && *find_sign(draft->line, ":") == ':';
    if (!is_size)
        ktour_rewind_draft(draft);
    return is_size;
}

ktour_status ktour_read_adjacency(GraphDraft *draft, Error *error)
{
    const uint64_t lines = draft->text->lines - skip_size(draft);
    Adjacency lists = {.has_line = calloc(MAX_GRAPH_VERTICES + 1, sizeof(bool))};
    ktour_status status = lists.has_line ? read_list(draft, &lists, error) : OUT_OF_MEMORY(error);
    while (status == KTOUR_OK && ktour_next_graph_line(draft))
        status = read_list(draft, &lists, error);
    free(lists.has_line);
    TRY(status);
    if (lists.marked_lines > 0 && lists.marked_lines < lines) {
        draft->line_number = 0;
        return MISFIT(error, "only some of its lines have a colon or an arrow after their vertex");
    }
    TRY(ktour_finish_draft(draft, error));
    draft->fit = is_usual(draft, &lists) ? FIT_LIKELY : FIT_DOUBTFUL;
    return KTOUR_OK;
}
