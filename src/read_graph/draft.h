/* What the readers of the graph formats share: the file's lines, and the graph that one makes of
 * them. */
#ifndef KTOUR_READ_GRAPH_DRAFT_H
#define KTOUR_READ_GRAPH_DRAFT_H

#include <string.h>

#include <jansson.h>

#include "text/vertex_names.h"

typedef enum {
    GRAPH_DIMACS,
    GRAPH_TSPLIB,
    GRAPH_GRAPH6,
    GRAPH_MATRIX,
    GRAPH_EDGES,
    GRAPH_HEADED_EDGES,
    GRAPH_ADJACENCY,
    GRAPH_ANY
} GraphFormat;

/* A whole file. Each line ends in a zero byte, and is empty if it holds no more than a comment. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    uint64_t lines; /* that are not empty */
} GraphText;

/* How far a file shows that it is meant in a format. */
typedef enum {
    FIT_DOUBTFUL, /* the grammar takes it, but no program writes it so */
    FIT_LIKELY,   /* it is read, unless another format makes another graph of it */
    FIT_SURE      /* no other format is tried, even if this one finds a fault */
} Fit;

typedef struct {
    const GraphText *text;
    GraphFormat format;
    bool is_stated; /* by the user */
    uint64_t room;

    const char *line; /* the current one; NULL before the first */
    uint64_t line_number;

    uint64_t size;
    uint32_t first_number; /* if the vertices go by numbers */
    json_t *numbers;       /* else, of each name, in the order in which they came */
    uint64_t name_bytes;
    uint64_t numerals, highest; /* the names that are whole numbers, and the highest of those */
    uint32_t *ends;
    size_t end_count, capacity;
    Mark *fixed; /* edges that every tour must take */
    size_t fixed_count, fixed_capacity;
    uint64_t skew; /* 0 if each edge came as often one way as the other, and else next to never */

    Fit fit;
    const char *remark;
    NamedGraph *graph;
} GraphDraft;

/* Each reads the whole text, and leaves the graph in the draft. A refusal is of the current line.
 */
ktour_status ktour_read_dimacs(GraphDraft *draft, Error *error);
ktour_status ktour_read_tsplib(GraphDraft *draft, Error *error);
ktour_status ktour_read_graph6(GraphDraft *draft, Error *error);
ktour_status ktour_read_matrix(GraphDraft *draft, Error *error);
ktour_status ktour_read_edge_list(GraphDraft *draft, Error *error); /* headed or not */
ktour_status ktour_read_adjacency(GraphDraft *draft, Error *error);

#define MISFIT(error, ...) FAIL(error, KTOUR_BAD_INPUT, __VA_ARGS__)

/* Moves to the next line that is not empty, or stays if there is none. */
bool ktour_next_graph_line(GraphDraft *draft);

/* Back to the first. */
void ktour_rewind_draft(GraphDraft *draft);

/* The number of a vertex by its name, which may be new. */
ktour_status ktour_name_vertex(GraphDraft *draft, const char *name, uint32_t *vertex, Error *error);
ktour_status ktour_add_edge(GraphDraft *draft, uint64_t one, uint64_t other, Error *error);

/* Makes the graph. Named vertices are put in name order, so the order of lines makes no other. */
ktour_status ktour_finish_draft(GraphDraft *draft, Error *error);
void ktour_graph_draft_free(GraphDraft *draft);

/* UINT64_MAX for a name that is no whole number. */
uint64_t ktour_numeral(const char *name);

/* Whether the word is a decimal number, such as a weight. */
bool ktour_is_decimal(const char *word, double *value);

#endif
