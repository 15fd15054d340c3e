/* A graph in one of the formats that docs/graphs.md describes. */
#ifndef KTOUR_READ_GRAPH_GRAPH_FILE_H
#define KTOUR_READ_GRAPH_GRAPH_FILE_H

#include "read_graph/draft.h"

/* The names of all but the last, then NULL. */
extern const char *const ktour_graph_format_names[];

typedef struct {
    Board board;
    GraphFormat format; /* that it was read in */
    const char *remark; /* on a flaw that did not keep it from being read; or NULL */
} GraphFile;

/* Reading may take `room` bytes. Free the board whatever this returns. */
ktour_status ktour_read_graph(FILE *stream, GraphFormat format, uint64_t room, GraphFile *file,
                              Error *error);

#endif
