#include "notation/graph_file.h"

#include <jansson.h>
#include <stdlib.h>

#include "notation/characters.h"
#include "notation/vertex_names.h"
#include "notation/words.h"

#define HEADING_WORDS "source target from to src dst dest destination "

typedef enum {
    UNKNOWN_FORM, /* every line has begun with c: comments of DIMACS, or edges of a vertex c */
    EDGE_LIST,
    DIMACS,
    TSPLIB_HEAD,
    TSPLIB_EDGES,
    TSPLIB_OVER
} GraphForm;

typedef struct {
    Lines lines;
    GraphForm form;
    uint32_t *ends;
    size_t end_count, capacity;
    uint64_t size; /* as stated; in an edge list, the names so far */
    uint64_t stated_edges, head_line;
    uint64_t heading_line;   /* the first that reads like source,target; or 0 */
    size_t heading_end;      /* where its ends begin */
    json_t *numbers;         /* of an edge list's names, in the order in which they came */
    ktour_error first_fault; /* of the lines of unknown form, if they are edges */
    bool has_lists;          /* TSPLIB gives a vertex, then its neighbours, then -1 */
    uint64_t lists, centre;  /* how many have begun; the vertex whose list is open, or 0 */
} GraphFile;

static ktour_status add_end(GraphFile *file, uint64_t vertex, ktour_error *error)
{
    TRY(ktour_check_graph_size(file->size, file->end_count / 2 + 1, error));
    RESERVE(file->ends, file->capacity, file->end_count + 1, error);
    file->ends[file->end_count++] = (uint32_t)vertex;
    file->lines.idle = 0;
    return KTOUR_OK;
}

/* Moves past the next word if it is one of `words`, and past a colon after it. */
static bool accept_word(const char **text, const char *words)
{
    const size_t length = ktour_has_next_name(text) ? strcspn(*text, " \t,;:#") : 0;
    if (!ktour_is_one_of(*text, length, words))
        return false;
    *text += length + strspn(*text + length, " \t:");
    return true;
}

static bool accept_number(const char **text, uint64_t *number)
{
    return ktour_has_next_name(text) && ktour_scan_number(text, number) && strchr(" \t,;#", **text);
}

/* Spreadsheets put no quotes around blanks. So a line's only comma parts its names, unless that may
 * be the comma of a decimal number. */
static bool has_lone_comma(const char *text)
{
    const char *comma = text + strcspn(text, ",;\"\t#{");
    return is_among(*comma, ",;") && strchr("#", comma[1 + strcspn(comma + 1, ",;\"\t#{")]) &&
           !(is_digit(comma[-1]) && is_digit(comma[1]));
}

/* NetworkX writes an edge's attributes after it, in braces. */
static ktour_status read_named_edge(GraphFile *file, const char *text, ktour_error *error)
{
    const bool has_blanks = has_lone_comma(text);
    bool is_heading = !file->heading_line;
    for (uint32_t end = 0; end < 2; end++) {
        SquareName name;
        if (!ktour_has_next_name(&text) && !has_blanks)
            return FAIL(error, KTOUR_BAD_INPUT, "an edge needs two names, and this line has one");
        TRY(ktour_scan_name(&text, has_blanks, &name, error));
        is_heading = is_heading && ktour_is_one_of(name.text, strlen(name.text), HEADING_WORDS);
        json_t *number = json_object_get(file->numbers, name.text);
        if (!number && json_object_set_new(file->numbers, name.text,
                                           number = json_integer((json_int_t)file->size++)) != 0)
            return OUT_OF_MEMORY(error);
        TRY(add_end(file, (uint64_t)json_integer_value(number), error));
    }
    file->heading_line = is_heading ? file->lines.number : file->heading_line;
    file->heading_end = is_heading ? file->end_count - 2 : file->heading_end;
    if (ktour_has_next_name(&text) && *text != '{')
        return FAIL(error, KTOUR_BAD_INPUT,
                    "an edge is two names, but '%.40s' follows them; a name with blanks needs "
                    "double quotes",
                    text);
    return KTOUR_OK;
}

static ktour_status read_numbered_edges(GraphFile *file, const char *text, ktour_error *error)
{
    uint32_t count = 0;
    for (; ktour_has_next_name(&text); count++) {
        const char *const word = text;
        uint64_t vertex;
        if (file->form != DIMACS && accept_word(&text, "-1 EOF ")) {
            file->form = file->centre ? file->form : TSPLIB_OVER;
            file->centre = 0;
        } else if (file->form == TSPLIB_OVER || (file->form == DIMACS && count == 2)) {
            return FAIL(error, KTOUR_BAD_INPUT, "'%.40s' follows %s", word,
                        file->form == DIMACS ? "the two vertices of an edge"
                                             : "the edges, and ktour reads no other section");
        } else if (!accept_number(&text, &vertex) || vertex < 1 || vertex > file->size) {
            const size_t length = strcspn(word, " \t,;");
            return FAIL(error, KTOUR_BAD_INPUT,
                        "'%.*s' is no vertex: they are numbered from 1 to %" PRIu64,
                        (int)(length < 40 ? length : 40), word, file->size);
        } else if (file->has_lists && !file->centre) {
            file->centre = vertex;
            file->lines.idle = ++file->lists > file->size ? file->lines.idle : 0;
        } else {
            TRY(file->centre ? add_end(file, file->centre - 1, error) : KTOUR_OK);
            TRY(add_end(file, vertex - 1, error));
        }
    }
    return file->end_count % 2 || count == 0
               ? FAIL(error, KTOUR_BAD_INPUT, "an edge needs two vertices")
               : KTOUR_OK;
}

/* `p q` is an edge, and `p edge 10 15` is not. Moves past the first two words if it is the head. */
static bool accept_dimacs_head(const char **text)
{
    const char *at = *text;
    if (!accept_word(&at, "p ") || !ktour_has_next_name(&at) || *at == '"')
        return false;
    at += strcspn(at, " \t,;#");
    const bool is_head = ktour_has_next_name(&at) && *at != '{';
    *text = is_head ? at : *text;
    return is_head;
}

static ktour_status read_dimacs_head(GraphFile *file, const char *text, ktour_error *error)
{
    if (!accept_number(&text, &file->size) || !accept_number(&text, &file->stated_edges) ||
        ktour_has_next_name(&text) || file->size == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "DIMACS begins with `p edge VERTICES EDGES`");
    file->form = DIMACS;
    file->end_count = 0;
    return ktour_check_graph_size(file->size, file->stated_edges, error);
}

static ktour_status read_tsplib_head(GraphFile *file, const char *text, ktour_error *error)
{
    const char *const line = text;
    bool is_understood;
    if (accept_word(&text, "TYPE "))
        is_understood = accept_word(&text, "HCP ");
    else if (accept_word(&text, "DIMENSION "))
        is_understood = accept_number(&text, &file->size) && !ktour_has_next_name(&text);
    else if (accept_word(&text, "EDGE_DATA_FORMAT "))
        is_understood =
            (file->has_lists = accept_word(&text, "ADJ_LIST ")) || accept_word(&text, "EDGE_LIST ");
    else if ((is_understood = accept_word(&text, "EDGE_DATA_SECTION ")))
        file->form = TSPLIB_EDGES;
    else
        is_understood = accept_word(&text, "NAME COMMENT ");
    if (!is_understood || (file->form == TSPLIB_EDGES && ktour_has_next_name(&text)))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "'%.40s' is not in the head of a TSPLIB file of TYPE HCP", line);
    if (file->form == TSPLIB_EDGES && file->size == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "DIMENSION, at least 1, must come before the edges");
    return ktour_check_graph_size(file->size, 0, error);
}

static ktour_status at_line(const GraphFile *file, ktour_status status, ktour_error *error)
{
    return status == KTOUR_BAD_INPUT ? BAD_LINE(error, file->lines.number, "%s", error->message)
                                     : status;
}

static ktour_status read_line(GraphFile *file, const char *text, ktour_error *error)
{
    const char *rest = text;
    ktour_error *fault = &file->first_fault;
    if (file->form == DIMACS)
        return accept_word(&text, "c ")
                   ? KTOUR_OK
                   : read_numbered_edges(file, accept_word(&rest, "e ") ? rest : text, error);
    if (file->form == UNKNOWN_FORM && accept_word(&rest, "c ")) {
        const ktour_status status =
            fault->message[0] ? KTOUR_OK : at_line(file, read_named_edge(file, text, fault), fault);
        return status == KTOUR_FAILURE ? OUT_OF_MEMORY(error) : KTOUR_OK;
    }
    if (file->form == UNKNOWN_FORM) {
        file->head_line = file->lines.number;
        if (accept_dimacs_head(&text))
            return read_dimacs_head(file, text, error);
        const bool is_tsplib =
            file->size == 0 &&
            accept_word(&rest, "NAME TYPE COMMENT DIMENSION EDGE_DATA_FORMAT ") &&
            memchr(text, ':', (size_t)(rest - text));
        file->form = is_tsplib ? TSPLIB_HEAD : EDGE_LIST;
    }
    if (file->form == EDGE_LIST)
        return fault->message[0] ? KTOUR_OK : read_named_edge(file, text, error);
    return (file->form == TSPLIB_HEAD ? read_tsplib_head : read_numbered_edges)(file, text, error);
}

/* Whether the edge whose ends begin at `first` has two names that come nowhere else. */
static bool stands_alone(const GraphFile *file, size_t first)
{
    size_t uses = 0;
    for (size_t i = 0; i < file->end_count; i++)
        uses += file->ends[i] == file->ends[first] || file->ends[i] == file->ends[first + 1];
    return uses == 2 && file->ends[first] != file->ends[first + 1];
}

/* UINT64_MAX for a name that is no number. */
static uint64_t number_of(const char *name)
{
    uint64_t number;
    return ktour_scan_number(&name, &number) && !*name ? number : UINT64_MAX;
}

/* Tells whether the first line is the heading of a table: if it stands alone, and has the usual
 * words or the only names that are no numbers. Refuses what could be a heading further down, or the
 * numbers of vertices and edges: read as an edge, either would spoil the count. */
static ktour_status find_heading(const GraphFile *file, const char *const *names, bool *is_heading,
                                 ktour_error *error)
{
    if (file->heading_line && (file->heading_end > 0 || file->end_count == 2) &&
        stands_alone(file, file->heading_end))
        return BAD_LINE(error, file->heading_line,
                        "this looks like the heading of a table; edges must follow it, and # must "
                        "begin any lines above it");
    const uint64_t vertices = number_of(names[0]), edges = number_of(names[file->ends[1]]);
    uint64_t highest = 0;
    for (size_t i = 2; i < file->end_count; i++) {
        const uint64_t number = number_of(names[file->ends[i]]);
        highest = number > highest ? number : highest;
    }
    if (file->size > 2 && edges == file->end_count / 2 - 1 && edges > vertices &&
        vertices >= highest)
        return BAD_LINE(
            error, file->head_line,
            "'%s %s' may be an edge, or the numbers of vertices and edges: put # before it "
            "if it is the numbers, and else move it down",
            names[0], names[1]);
    *is_heading = file->end_count > 2 && stands_alone(file, 0) &&
                  ((file->heading_line && file->heading_end == 0) ||
                   (vertices == UINT64_MAX && edges == UINT64_MAX && highest < UINT64_MAX));
    return KTOUR_OK;
}

static int by_name(const void *a, const void *b)
{
    return ktour_compare_names(*(const char *const *)a, *(const char *const *)b);
}

/* The vertices are numbered in name order, so the order of the lines makes no other graph. */
static ktour_status name_vertices(GraphFile *file, const char **names, uint32_t *renumbered,
                                  NamedGraph **graph, ktour_error *error)
{
    const char *name;
    json_t *number;
    bool is_heading;
    json_object_foreach(file->numbers, name, number) names[json_integer_value(number)] = name;
    TRY(find_heading(file, names, &is_heading, error));
    const uint32_t skipped = is_heading ? 2 : 0;
    const GraphSpec spec = {(uint32_t)file->size - skipped, (file->end_count - skipped) / 2,
                            file->ends + skipped, names + skipped, 0};
    qsort(names + skipped, spec.size, sizeof *names, by_name);
    for (uint32_t vertex = 0; vertex < spec.size; vertex++)
        renumbered[json_integer_value(json_object_get(file->numbers, spec.names[vertex]))] = vertex;
    for (size_t i = skipped; i < file->end_count; i++)
        file->ends[i] = renumbered[file->ends[i]];
    return ktour_named_graph_new(&spec, graph, error);
}

static ktour_status finish_edge_list(GraphFile *file, NamedGraph **graph, ktour_error *error)
{
    if (file->first_fault.message[0])
        return FAIL(error, KTOUR_BAD_INPUT, "%s; or the line `p edge VERTICES EDGES` is missing",
                    file->first_fault.message);
    if (file->end_count == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "it holds no graph");
    const char **names = calloc(file->size, sizeof *names);
    uint32_t *renumbered = calloc(file->size, sizeof *renumbered);
    const ktour_status status = names && renumbered
                                    ? name_vertices(file, names, renumbered, graph, error)
                                    : OUT_OF_MEMORY(error);
    free(names);
    free(renumbered);
    return status;
}

/* A file that was cut short would give the count of another graph. Some state each edge twice. */
static ktour_status read_file(GraphFile *file, NamedGraph **graph, ktour_error *error)
{
    while (!file->lines.ended && !(file->form == EDGE_LIST && file->first_fault.message[0])) {
        TRY(ktour_next_line_of_names(&file->lines, error));
        const char *text = file->lines.text;
        if (ktour_has_next_name(&text))
            TRY(at_line(file, read_line(file, text, error), error));
    }
    if (file->form == UNKNOWN_FORM || file->form == EDGE_LIST)
        return finish_edge_list(file, graph, error);
    if (file->form == TSPLIB_HEAD || file->form == TSPLIB_EDGES)
        return BAD_LINE(error, file->lines.number, "the file ends without %s: is it cut short?",
                        file->form == TSPLIB_HEAD ? "an EDGE_DATA_SECTION" : "-1 or EOF");
    const GraphSpec spec = {(uint32_t)file->size, file->end_count / 2, file->ends, NULL, 1};
    TRY(ktour_named_graph_new(&spec, graph, error));
    if (file->form == DIMACS &&
        (spec.edge_count < file->stated_edges || edge_count_of(*graph) > file->stated_edges))
        return BAD_LINE(error, file->head_line,
                        "it promises %" PRIu64 " edges, but the file has %zu", file->stated_edges,
                        spec.edge_count);
    return KTOUR_OK;
}

ktour_status ktour_read_graph(FILE *stream, Board *board, ktour_error *error)
{
    GraphFile file = {.lines = {.stream = stream, .subject = "edge"}, .numbers = json_object()};
    NamedGraph *graph = NULL;
    const ktour_status status =
        file.numbers ? read_file(&file, &graph, error) : OUT_OF_MEMORY(error);
    *board = graph ? ktour_board_of_graph(graph) : (Board){0};
    ktour_lines_free(&file.lines);
    json_decref(file.numbers);
    free(file.ends);
    return status;
}
