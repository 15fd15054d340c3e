/* A buffer before a stream, which a writer fills directly. */
#ifndef KTOUR_WRITE_SINK_H
#define KTOUR_WRITE_SINK_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

enum {
    SINK_BYTES = 1 << 16,
    SINK_ROOM = 1024
};

typedef struct {
    FILE *stream;
    char *at;
    bool failed; /* the stream refused a write, so loops may as well stop */
    char bytes[SINK_BYTES + SINK_ROOM];
} Sink;

void ktour_sink_open(Sink *sink, FILE *stream);
void ktour_sink_flush(Sink *sink);

/* For pieces shorter than SINK_ROOM. */
void ktour_sink_print(Sink *sink, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes what was written from `sink->at` up to `end`. There is always room for SINK_ROOM bytes. */
static inline void sink_advance(Sink *sink, char *end)
{
    sink->at = end;
    if (end >= sink->bytes + SINK_BYTES)
        ktour_sink_flush(sink);
}

#endif
