#include "notation/graph_file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "notation/characters.h"
#include "notation/lines.h"
#include "notation/vertex_names.h"
#include "notation/words.h"

#define BLANKS " \t"

typedef enum {
    UNKNOWN_FORM, /* so far only lines that begin with c: comments of DIMACS, or edges of a vertex c
                   */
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
    uint64_t open_vertex;    /* which those neighbours, or the next end, belong to; or 0 */
} GraphFile;

static ktour_status add_end(GraphFile *file, uint64_t vertex, ktour_error *error)
{
    TRY(ktour_check_graph_size(file->size, file->end_count / 2 + 1, error));
    uint32_t *ends = ktour_reserve(file->ends, &file->capacity, file->end_count + 1, sizeof *ends);
    if (!ends)
        return OUT_OF_MEMORY(error);
    file->ends = ends;
    ends[file->end_count++] = (uint32_t)vertex;
    return KTOUR_OK;
}

/* Moves past the next word if it is `word`, in either case. */
static bool accept_word(const char **text, const char *word)
{
    const size_t length = strlen(word);
    if (!ktour_has_next_name(text) || strncasecmp(*text, word, length) != 0 ||
        !strchr(BLANKS ",;:#", (*text)[length]))
        return false;
    *text += length;
    return true;
}

static bool scan_whole_number(const char **text, uint64_t *number)
{
    const char *at = *text;
    if (!ktour_has_next_name(&at) || !ktour_scan_number(&at, number) || !strchr(BLANKS ",;#", *at))
        return false;
    *text = at;
    return true;
}

static ktour_status scan_numbered_vertex(const GraphFile *file, const char **text, uint64_t *vertex,
                                         ktour_error *error)
{
    if (!ktour_has_next_name(text))
        return FAIL(error, KTOUR_BAD_INPUT, "an edge needs two vertices");
    const char *word = *text;
    if (scan_whole_number(text, vertex) && *vertex >= 1 && *vertex <= file->size)
        return KTOUR_OK;
    const size_t length = strcspn(word, BLANKS ",;");
    return FAIL(error, KTOUR_BAD_INPUT, "'%.*s' is no vertex: they are numbered from 1 to %" PRIu64,
                (int)(length < 40 ? length : 40), word, file->size);
}

static ktour_status add_named_end(GraphFile *file, const char *name, ktour_error *error)
{
    const json_t *number = json_object_get(file->numbers, name);
    if (number)
        return add_end(file, (uint64_t)json_integer_value(number), error);
    if (json_object_set_new(file->numbers, name, json_integer((json_int_t)file->size++)) != 0)
        return OUT_OF_MEMORY(error);
    return add_end(file, file->size - 1, error);
}

/* Spreadsheets put no quotes around blanks. So a line's only comma parts its names, unless that may
 * be the comma of a decimal number. NULL if the line is not of that kind. */
static const char *lone_comma(const char *text)
{
    const char *comma = text + strcspn(text, ",;\"\t#{");
    if (*comma != ',' && *comma != ';')
        return NULL;
    const char after = comma[1 + strcspn(comma + 1, ",;\"\t#{")];
    return (after && after != '#') || (is_digit(comma[-1]) && is_digit(comma[1])) ? NULL : comma;
}

static ktour_status take_field(const char *text, SquareName *name, ktour_error *error)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, ",;#");
    while (length > 0 && text[length - 1] == ' ')
        length--;
    char whole[MAX_NAME_BYTES + 2] = ""; /* with room to show that it is too long */
    memcpy(whole, text, length <= MAX_NAME_BYTES ? length : MAX_NAME_BYTES + 1);
    TRY(ktour_check_vertex_name(whole, error));
    memcpy(name->text, whole, sizeof name->text);
    return KTOUR_OK;
}

/* NetworkX writes an edge's attributes after it, in braces. */
static ktour_status scan_two_names(const char *text, SquareName names[2], ktour_error *error)
{
    const char *comma = lone_comma(text);
    if (comma) {
        TRY(take_field(text, &names[0], error));
        return take_field(comma + 1, &names[1], error);
    }
    TRY(ktour_scan_name(&text, &names[0], error));
    if (!ktour_has_next_name(&text))
        return FAIL(error, KTOUR_BAD_INPUT, "an edge needs two names, and this line has one");
    TRY(ktour_scan_name(&text, &names[1], error));
    if (ktour_has_next_name(&text) && *text != '{')
        return FAIL(error, KTOUR_BAD_INPUT,
                    "an edge is two names, but '%.40s' follows them; a name with blanks needs "
                    "double quotes",
                    text);
    return KTOUR_OK;
}

static bool is_heading_word(const char *name)
{
    static const char *const words[] = {"source", "target", "from", "to",
                                        "src",    "dst",    "dest", "destination"};
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        if (strcasecmp(name, words[i]) == 0)
            return true;
    return false;
}

static ktour_status read_named_edge(GraphFile *file, const char *text, ktour_error *error)
{
    SquareName names[2];
    TRY(scan_two_names(text, names, error));
    if (!file->heading_line && is_heading_word(names[0].text) && is_heading_word(names[1].text)) {
        file->heading_line = file->lines.number;
        file->heading_end = file->end_count;
    }
    TRY(add_named_end(file, names[0].text, error));
    return add_named_end(file, names[1].text, error);
}

static ktour_status read_dimacs_edge(GraphFile *file, const char *text, ktour_error *error)
{
    if (accept_word(&text, "c"))
        return KTOUR_OK;
    if (!accept_word(&text, "e") && (*text < '0' || *text > '9'))
        return FAIL(error, KTOUR_BAD_INPUT, "'%.40s' is neither an edge, `e U V`, nor a comment",
                    text);
    for (uint32_t end = 0; end < 2; end++) {
        uint64_t vertex;
        TRY(scan_numbered_vertex(file, &text, &vertex, error));
        TRY(add_end(file, vertex - 1, error));
    }
    if (ktour_has_next_name(&text))
        return FAIL(error, KTOUR_BAD_INPUT, "an edge is two vertices, but '%.40s' follows them",
                    text);
    return KTOUR_OK;
}

static ktour_status read_dimacs_head(GraphFile *file, const char *text, ktour_error *error)
{
    SquareName kind;
    TRY(ktour_scan_name(&text, &kind, error));
    if (!scan_whole_number(&text, &file->size) || !scan_whole_number(&text, &file->stated_edges) ||
        ktour_has_next_name(&text) || file->size == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "DIMACS begins with `p edge VERTICES EDGES`");
    file->form = DIMACS;
    file->head_line = file->lines.number;
    file->end_count = 0;
    return ktour_check_graph_size(file->size, file->stated_edges, error);
}

/* Moves past a keyword of TSPLIB and its colon, if it has one. */
static bool accept_keyword(const char **text, const char *keyword)
{
    if (!accept_word(text, keyword))
        return false;
    *text += strspn(*text, BLANKS ":");
    return true;
}

static ktour_status read_tsplib_head(GraphFile *file, const char *text, ktour_error *error)
{
    const char *const line = text;
    bool is_understood = true;
    if (accept_keyword(&text, "TYPE"))
        is_understood = accept_word(&text, "HCP");
    else if (accept_keyword(&text, "DIMENSION"))
        is_understood = scan_whole_number(&text, &file->size) && !ktour_has_next_name(&text);
    else if (accept_keyword(&text, "EDGE_DATA_FORMAT"))
        is_understood =
            (file->has_lists = accept_word(&text, "ADJ_LIST")) || accept_word(&text, "EDGE_LIST");
    else if (accept_keyword(&text, "EDGE_DATA_SECTION"))
        file->form = TSPLIB_EDGES;
    else
        is_understood = accept_keyword(&text, "NAME") || accept_keyword(&text, "COMMENT");
    if (!is_understood || (file->form == TSPLIB_EDGES && ktour_has_next_name(&text)))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "'%.40s' is not in the head of a TSPLIB file of TYPE HCP", line);
    if (file->form == TSPLIB_EDGES && file->size == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "DIMENSION, at least 1, must come before the edges");
    return ktour_check_graph_size(file->size, 0, error);
}

static ktour_status read_tsplib_edges(GraphFile *file, const char *text, ktour_error *error)
{
    while (ktour_has_next_name(&text)) {
        if (accept_word(&text, "-1") || accept_word(&text, "EOF")) {
            file->form = file->open_vertex && file->has_lists ? file->form : TSPLIB_OVER;
            if (file->open_vertex && !file->has_lists)
                break;
            file->open_vertex = 0;
            continue;
        }
        if (file->form == TSPLIB_OVER || accept_word(&(const char *){text}, "FIXED_EDGES") ||
            accept_word(&(const char *){text}, "FIXED_EDGES_SECTION"))
            return FAIL(error, KTOUR_BAD_INPUT,
                        "'%.40s' follows the edges, and ktour reads no other section", text);
        uint64_t vertex;
        TRY(scan_numbered_vertex(file, &text, &vertex, error));
        if (file->open_vertex) {
            TRY(add_end(file, file->open_vertex - 1, error));
            TRY(add_end(file, vertex - 1, error));
        }
        file->open_vertex = !file->open_vertex ? vertex : file->has_lists ? file->open_vertex : 0;
    }
    if (file->open_vertex && !file->has_lists)
        return FAIL(error, KTOUR_BAD_INPUT, "an edge needs two vertices");
    return KTOUR_OK;
}

static bool is_tsplib_head(const char *text)
{
    static const char *const keywords[] = {"NAME", "TYPE", "COMMENT", "DIMENSION",
                                           "EDGE_DATA_FORMAT"};
    for (size_t i = 0; i < LENGTH_OF(keywords); i++)
        if (accept_word(&text, keywords[i]))
            return text[strspn(text, BLANKS)] == ':';
    return false;
}

/* `p q` is an edge, and `p edge 10 15` is not. */
static bool is_dimacs_head(const char **text)
{
    const char *at = *text;
    if (!accept_word(&at, "p") || !ktour_has_next_name(&at))
        return false;
    const char *after = at + strcspn(at, BLANKS ",;#");
    if (*at == '"' || !ktour_has_next_name(&after) || *after == '{')
        return false;
    *text = at;
    return true;
}

static ktour_status at_line(const GraphFile *file, ktour_status status, ktour_error *error)
{
    if (status != KTOUR_BAD_INPUT)
        return status;
    return BAD_LINE(error, file->lines.number, "%s", error->message);
}

static ktour_status read_line(GraphFile *file, const char *text, ktour_error *error)
{
    if (file->form == UNKNOWN_FORM) {
        if (is_dimacs_head(&text))
            return at_line(file, read_dimacs_head(file, text, error), error);
        if (accept_word(&(const char *){text}, "c")) {
            ktour_error *fault = &file->first_fault;
            const ktour_status status =
                fault->message[0] ? KTOUR_OK
                                  : at_line(file, read_named_edge(file, text, fault), fault);
            return status == KTOUR_FAILURE ? OUT_OF_MEMORY(error) : KTOUR_OK;
        }
        if (file->first_fault.message[0])
            return FAIL(error, KTOUR_BAD_INPUT,
                        "%s; or the line `p edge VERTICES EDGES` is missing",
                        file->first_fault.message);
        file->form = file->size == 0 && is_tsplib_head(text) ? TSPLIB_HEAD : EDGE_LIST;
        file->head_line = file->lines.number;
    }
    return at_line(file,
                   file->form == EDGE_LIST     ? read_named_edge(file, text, error)
                   : file->form == DIMACS      ? read_dimacs_edge(file, text, error)
                   : file->form == TSPLIB_HEAD ? read_tsplib_head(file, text, error)
                                               : read_tsplib_edges(file, text, error),
                   error);
}

static ktour_status read_lines(GraphFile *file, ktour_error *error)
{
    for (uint32_t idle = 0; idle <= MAX_IDLE_LINES;) {
        TRY(ktour_next_line(&file->lines, error));
        if (file->lines.ended)
            return KTOUR_OK;
        if (!file->lines.plain)
            ktour_tidy_names(file->lines.text);
        const char *text = file->lines.text;
        const size_t ends_before = file->end_count;
        if (ktour_has_next_name(&text))
            TRY(read_line(file, text, error));
        idle = file->end_count == ends_before && !file->has_lists ? idle + 1 : 0;
        if (file->lines.number > (uint64_t)3 * MAX_GRAPH_EDGES)
            return BAD_LINE(error, file->lines.number, "%s", "the file has too many lines");
    }
    return BAD_LINE(error, file->lines.number, "no edge in %d lines", MAX_IDLE_LINES);
}

static bool is_number(const char *name, uint64_t *number)
{
    return ktour_scan_number(&name, number) && !*name;
}

/* Whether the edge whose ends begin at `first` has two names that come nowhere else. */
static bool stands_alone(const GraphFile *file, size_t first)
{
    size_t uses = 0;
    for (size_t i = 0; i < file->end_count; i++)
        uses += file->ends[i] == file->ends[first] || file->ends[i] == file->ends[first + 1];
    return uses == 2 && file->ends[first] != file->ends[first + 1];
}

/* The first line is the heading of a table if it stands alone, and has the usual words or the only
 * names that are no numbers. */
static bool has_heading(const GraphFile *file, const char *const *names)
{
    if (file->end_count < 4 || !stands_alone(file, 0))
        return false;
    if (file->heading_line && file->heading_end == 0)
        return true;
    uint64_t number;
    for (size_t i = 0; i < file->size; i++)
        if (is_number(names[i], &number) != (i >= 2))
            return false;
    return true;
}

/* Read as an edge, a first line with the numbers of vertices and edges would spoil the count. */
static ktour_status refuse_counts(const GraphFile *file, const char *const *names,
                                  ktour_error *error)
{
    uint64_t vertices, edges, number;
    if (file->size < 3 || file->ends[1] != 1 || !is_number(names[0], &vertices) ||
        !is_number(names[1], &edges) || edges != file->end_count / 2 - 1 || edges <= vertices)
        return KTOUR_OK;
    for (size_t i = 2; i < file->end_count; i++)
        if (!is_number(names[file->ends[i]], &number) || number > vertices)
            return KTOUR_OK;
    return BAD_LINE(error, file->head_line,
                    "'%s %s' may be an edge, or the numbers of vertices and edges: put # before it "
                    "if it is the numbers, and else move it down",
                    names[0], names[1]);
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
    json_object_foreach(file->numbers, name, number) names[json_integer_value(number)] = name;
    TRY(refuse_counts(file, names, error));
    const uint32_t skipped = has_heading(file, names) ? 2 : 0;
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
        return FAIL(error, KTOUR_BAD_INPUT, "%s", file->first_fault.message);
    if (file->end_count == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "it holds no graph");
    if (file->heading_line && (file->heading_end > 0 || file->end_count == 2) &&
        stands_alone(file, file->heading_end))
        return BAD_LINE(error, file->heading_line,
                        "this looks like the heading of a table; edges must follow it, and # must "
                        "begin any lines above it");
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
static ktour_status finish(GraphFile *file, NamedGraph **graph, ktour_error *error)
{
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
    GraphFile file = {.lines = {.stream = stream}, .numbers = json_object()};
    NamedGraph *graph = NULL;
    ktour_error cause = {""};
    ktour_status status = file.numbers ? read_lines(&file, &cause) : OUT_OF_MEMORY(&cause);
    if (status == KTOUR_OK)
        status = finish(&file, &graph, &cause);
    *board = graph ? ktour_board_of_graph(graph) : (Board){0};
    ktour_lines_free(&file.lines);
    json_decref(file.numbers);
    free(file.ends);
    return status == KTOUR_OK ? status : FAIL(error, status, "%s", cause.message);
}
