/* DIMACS and TSPLIB: a head says what the file is, and the vertices are numbered from 1. */
#include "read_graph/draft.h"

#include "base/array.h"
#include "text/characters.h"
#include "text/words.h"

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

static ktour_status read_vertex(const GraphDraft *draft, const char **text, uint64_t *vertex,
                                Error *error)
{
    if (!ktour_has_next_name(text))
        return MISFIT(error, "an edge needs two vertices");
    const char *const word = *text;
    if (accept_number(text, vertex) && --*vertex < draft->size)
        return KTOUR_OK;
    const size_t length = strcspn(word, " \t,;");
    return MISFIT(error, "'%.*s' is no vertex: they are numbered from 1 to %" PRIu64,
                  (int)MIN(length, 40), word, draft->size);
}

static bool is_comment(const char *text)
{
    return ktour_has_next_name(&text) && *text == 'c';
}

/* The word after p may be missing, as in the public copies of the FHCP set. */
static ktour_status read_dimacs_head(GraphDraft *draft, uint64_t *edges, Error *error)
{
    while (is_comment(draft->line) && ktour_next_graph_line(draft))
        continue;
    const char *text = draft->line;
    const bool has_p = accept_word(&text, "p ") && ktour_has_next_name(&text);
    text += has_p ? count_letters(text) : 0;
    if (!has_p || !accept_number(&text, &draft->size) || !accept_number(&text, edges) ||
        ktour_has_next_name(&text)) {
        draft->line_number = draft->is_stated ? draft->line_number : 0;
        return MISFIT(error, "DIMACS begins with `p edge VERTICES EDGES`");
    }
    draft->fit = FIT_SURE;
    return ktour_check_graph_size(draft->size, *edges, error);
}

/* An edge may have a weight, and an n line gives a vertex one. */
static ktour_status read_dimacs_line(GraphDraft *draft, const char *text, Error *error)
{
    uint64_t one, other;
    if (is_comment(text) || accept_word(&text, "n EOF "))
        return KTOUR_OK;
    const bool has_letter = accept_word(&text, "e ");
    TRY(read_vertex(draft, &text, &one, error));
    TRY(read_vertex(draft, &text, &other, error));
    if (has_letter && ktour_has_next_name(&text))
        text += strspn(text, DIGITS "+-.");
    if (ktour_has_next_name(&text))
        return MISFIT(error, "'%.40s' follows the two vertices of an edge", text);
    return ktour_add_edge(draft, one, other, error);
}

/* A file that was cut short would give the count of another graph. Some have each edge twice, and
 * some, such as the DSJC graphs of the colouring set, state twice as many as they have. */
ktour_status ktour_read_dimacs(GraphDraft *draft, Error *error)
{
    uint64_t stated;
    TRY(read_dimacs_head(draft, &stated, error));
    const uint64_t head_line = draft->line_number;
    while (ktour_next_graph_line(draft))
        TRY(read_dimacs_line(draft, draft->line, error));
    draft->first_number = 1;
    TRY(ktour_finish_draft(draft, error));
    const uint64_t lines = draft->end_count / 2, distinct = edge_count_of(draft->graph);
    if (lines >= stated && distinct <= stated)
        return KTOUR_OK;
    draft->remark = "it states twice as many edges as it has";
    draft->line_number = head_line;
    return 2 * lines == stated && distinct == lines
               ? KTOUR_OK
               : MISFIT(error, "it promises %" PRIu64 " edges, but the file has %" PRIu64, stated,
                        lines);
}

typedef enum {
    IN_HEAD,
    IN_EDGES,
    IN_FIXED_EDGES,
    IN_OTHER_DATA, /* coordinates or weights, which do not change the tours */
    PAST_END
} TsplibPart;

typedef struct {
    TsplibPart part;
    bool has_lists; /* a vertex, then its neighbours, then -1 */
    bool has_edges;
    uint64_t first; /* of the edge or list under way, from 1; or 0 */
} Tsplib;

static ktour_status read_tsplib_data(GraphDraft *draft, Tsplib *file, const char *text,
                                     Error *error)
{
    while (file->part != IN_OTHER_DATA && ktour_has_next_name(&text)) {
        const bool has_lists = file->has_lists && file->part == IN_EDGES;
        uint64_t vertex;
        if (file->part == IN_HEAD)
            return MISFIT(error, "'%.40s' stands in no section of a TSPLIB file", text);
        if (accept_word(&text, "-1 ")) {
            if (file->first && !has_lists)
                return MISFIT(error, "an edge needs two vertices");
            file->part = file->first ? file->part : IN_HEAD;
            file->first = 0;
            continue;
        }
        TRY(read_vertex(draft, &text, &vertex, error));
        TRY(file->first ? ktour_add_edge(draft, file->first - 1, vertex, error) : KTOUR_OK);
        if (file->first && file->part == IN_FIXED_EDGES) {
            RESERVE(draft->fixed, draft->fixed_capacity, draft->fixed_count + 1, error);
            draft->fixed[draft->fixed_count++] =
                (Mark){{(Square)file->first - 1, (Square)vertex}, MOVE_REQUIRED};
        }
        file->first = !file->first ? vertex + 1 : has_lists ? file->first : 0;
    }
    return KTOUR_OK;
}

static ktour_status read_tsplib_line(GraphDraft *draft, Tsplib *file, Error *error)
{
    const char *text = draft->line;
    bool is_understood = true;
    if (accept_word(&text, "TYPE ")) {
        is_understood = accept_word(&text, "HCP TSP ");
    } else if (accept_word(&text, "DIMENSION ")) {
        is_understood = !file->has_edges && accept_number(&text, &draft->size);
    } else if (accept_word(&text, "EDGE_DATA_FORMAT ")) {
        file->has_lists = accept_word(&text, "ADJ_LIST ");
        is_understood = !file->has_edges && (file->has_lists || accept_word(&text, "EDGE_LIST "));
    } else if (accept_word(&text, "EOF ")) {
        file->part = PAST_END;
    } else if (!accept_word(&text,
                            "NAME COMMENT EDGE_WEIGHT_TYPE EDGE_WEIGHT_FORMAT NODE_COORD_TYPE "
                            "DISPLAY_DATA_TYPE ")) {
        if (accept_word(&text, "EDGE_DATA_SECTION "))
            file->part = IN_EDGES;
        else if (accept_word(&text, "FIXED_EDGES_SECTION FIXED_EDGES "))
            file->part = IN_FIXED_EDGES;
        else if (accept_word(&text, "NODE_COORD_SECTION DISPLAY_DATA_SECTION EDGE_WEIGHT_SECTION "))
            file->part = IN_OTHER_DATA;
        if (file->part == IN_EDGES && draft->size == 0)
            return MISFIT(error, "DIMENSION, at least 1, must come before the edges");
        file->has_edges |= file->part == IN_EDGES;
        return read_tsplib_data(draft, file, text, error);
    }
    return is_understood
               ? ktour_check_graph_size(draft->size, 0, error)
               : MISFIT(error, "'%.40s' does not suit a TSPLIB file of edges", draft->line);
}

ktour_status ktour_read_tsplib(GraphDraft *draft, Error *error)
{
    const char *text = draft->line;
    if (!draft->is_stated &&
        (!accept_word(&text, "NAME TYPE COMMENT DIMENSION EDGE_DATA_FORMAT ") ||
         !memchr(draft->line, ':', (size_t)(text - draft->line))))
        return MISFIT(error, "TSPLIB begins with a line such as `NAME : graph`");
    draft->fit = FIT_SURE;
    Tsplib file = {0};
    do {
        if (file.part == PAST_END)
            return MISFIT(error, "'%.40s' follows EOF", draft->line);
        TRY(read_tsplib_line(draft, &file, error));
    } while (ktour_next_graph_line(draft));
    if (!file.has_edges || file.first)
        return MISFIT(error, "the file ends %s: is it cut short?",
                      file.first ? "within an edge or a list" : "without an EDGE_DATA_SECTION");
    draft->remark =
        file.part == IN_EDGES ? "it ends without -1 or EOF, and may be cut short" : NULL;
    draft->first_number = 1;
    return ktour_finish_draft(draft, error);
}
