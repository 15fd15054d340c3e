/* Reading tours as people write them. docs/notation.md tells what is understood. */
#ifndef KTOUR_NOTATION_READ_H
#define KTOUR_NOTATION_READ_H

#include "notation/write.h"

typedef enum {
    NOTATION_GRID,
    NOTATION_MOVES,
    NOTATION_COORDS,
    NOTATION_JSON,
    NOTATION_XY,      /* COL,ROW */
    NOTATION_NUMBERS, /* of squares, counted along the rows from the top-left */
    NOTATION_ANY
} Notation;

/* The names of all but the last, then NULL. */
extern const char *const ktour_notation_names[];

typedef struct {
    Notation from;
    uint32_t rows, cols; /* 0: as the file has it */
    Leaper leaper;       /* unless the file names its own */
    const char *holes;   /* further signs for a hole in a grid, or NULL */
} ReadOptions;

/* A path as a file gives it. It need not be a tour. */
typedef struct {
    Board board;
    Square *path; /* on the rectangle; it stops short of a flaw */
    uint32_t length;
    bool says_closed;
    bool flawed;     /* the writing itself is wrong, as when a grid lacks a number */
    bool unfinished; /* judged to be legal as far as it goes */
    Flaw flaw;

    /* How it was read. */
    Notation notation;
    uint32_t first;         /* what its numbers count from */
    bool flipped;           /* a grid whose labels put a1 in another corner */
    bool size_is_inferred;  /* from the furthest squares */
    bool has_unvisited;     /* a grid with signs that were not taken for holes */
    bool zero_is_unvisited; /* a grid's only 0, which could have been its first step */
    uint64_t first_line, last_line;
    uint64_t doubtful_line; /* in or beside those, passed over though it holds numbers; or 0 */
} Reading;

/* The number that the file gives to the first step. */
static inline uint32_t first_step(const Reading *reading)
{
    return reading->notation == NOTATION_GRID ? reading->first : 1;
}

typedef struct Reader Reader;

/* Holds one tour of the stream at a time. Refers to the stream and `options->holes` until freed. */
ktour_status ktour_reader_new(FILE *stream, const ReadOptions *options, Reader **reader,
                              ktour_error *error);
void ktour_reader_free(Reader *reader);

/* Sets `*found` unless the stream has ended. A stream without any tour is refused. Free the reading
 * whatever this returns. */
ktour_status ktour_read_tour(Reader *reader, Reading *reading, bool *found, ktour_error *error);
void ktour_reading_free(Reading *reading);

/* How many lines with words or stray numbers have been passed over. */
uint64_t ktour_reader_skipped(const Reader *reader);

/* "a grid numbered from 1" and the like. */
ktour_error ktour_reading_text(const Reading *reading);

#endif
