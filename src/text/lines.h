/* A stream as lines of UTF-8, from any line ends and from what its byte-order mark names. */
#ifndef KTOUR_TEXT_LINES_H
#define KTOUR_TEXT_LINES_H

#include <iconv.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/array.h"

enum {
    MAX_LINE_BYTES = 2000000000,
    MAX_READ_AREA = 250000000, /* squares of a board in a file */
    MAX_IDLE_LINES = 100000,   /* in a row that hold nothing to read */
    CHUNK_BYTES = 1 << 14
};

typedef struct {
    char *text; /* the current line, without its end; it holds no zero byte */
    size_t length, capacity;
    uint64_t number; /* from 1 */
    bool ended;      /* there was no further line */
    bool plain;      /* the line is ASCII without escape sequences */
    uint32_t idle;   /* lines since the caller last found something, and so set this to 0 */

    FILE *stream;
    const char *subject; /* what the stream should hold, such as "tour" */
    bool in_pieces;      /* lets a very long line come in pieces, each cut after a digit */
    bool is_cut;         /* the next piece has more of this line */
    size_t offset;       /* of this piece in its line */

    const char *encoding; /* NULL before the first read; empty if the bytes need no conversion */
    iconv_t converter;
    bool after_return;
    size_t at, end, raw_count;
    char raw[CHUNK_BYTES], chunk[2 * CHUNK_BYTES]; /* UTF-8 can be longer than UTF-16 */
} Lines;

/* Start with all zero but `stream`, `subject` and `in_pieces`. Refuses binary data. */
ktour_status ktour_next_line(Lines *lines, Error *error);
void ktour_lines_free(Lines *lines);

/* Refuses a line with a byte that is not UTF-8, unless that is part of a word, where it is
 * harmless. */
ktour_status ktour_check_signs(const Lines *lines, Error *error);

/* `return BAD_LINE(error, line, format, ...)` */
#define BAD_LINE(error, line, ...)                                                                 \
    (ktour_explain(error, __VA_ARGS__),                                                            \
     FAIL(error, KTOUR_BAD_INPUT, "line %" PRIu64 ": %s", line, (error)->message))
#define BAD_PLACE(error, line, column, format, ...)                                                \
    FAIL(error, KTOUR_BAD_INPUT, "line %" PRIu64 ", column %zu: " format, line, column, __VA_ARGS__)

static inline ktour_status refuse_area(uint64_t line, Error *error)
{
    return BAD_LINE(error, line, "the board is too large to read: the limit is %d squares",
                    MAX_READ_AREA);
}

#endif
