/* What the reader is told, and what it makes of one tour. */
#ifndef KTOUR_NOTATION_READING_H
#define KTOUR_NOTATION_READING_H

#include <stdlib.h>

#include "notation/lines.h"
#include "notation/write.h"

enum {
    LEAST_SURE_TOUR = 4 /* fewer squares can be a tour by chance */
};

typedef enum {
    NOTATION_GRID,
    NOTATION_MOVES,
    NOTATION_COORDS,
    NOTATION_JSON,
    NOTATION_XY,      /* COL,ROW */
    NOTATION_NUMBERS, /* of squares, counted along the rows from the top-left */
    NOTATION_ANY
} Notation;

typedef struct {
    Notation from;
    uint32_t rows, cols;   /* 0: as the file has it */
    Movement movement;     /* unless the file names its own */
    const char *holes;     /* further signs for a hole in a grid, or NULL */
    bool no_holes;         /* every cell without a step is a square not visited */
    bool holes_are_stated; /* by other means than the file */
    const Board *graph;    /* whose tours the file holds, or NULL */
} ReadOptions;

/* A line that may have been taken wrongly. It matters only if the tour then has a fault. */
typedef struct {
    enum {
        DOUBT_TEXT, /* passed over, though it holds cells */
        DOUBT_ROW,  /* the same, and but for `word` it is a row of the grid */
        DOUBT_STEP, /* the same, and but for its words it is a step of the list */
        DOUBT_RULE, /* - - -, taken for a border */
        DOUBT_PAIR  /* taken for the first or last square, though unlike the others */
    } kind;
    uint64_t line; /* 0 for none */
    char word[16];
} Doubt;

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
    bool is_puzzle;         /* a grid with only its start, or a few scattered steps */
    bool stops_early;       /* the rest of the stream was left unread */
    uint32_t hole_cells;    /* of a grid */
    uint64_t first_line, last_line;
    Doubt doubt;
} Reading;

/* The number that the file gives to the first step. */
static inline uint32_t first_step(const Reading *reading)
{
    return reading->notation == NOTATION_GRID ? reading->first : 1;
}

/* Whether a board of one row or two columns can have a tour. */
static inline bool leaps_straight(const ReadOptions *options)
{
    return options->movement.leapers[0].shorter == 0 || options->movement.wrap != WRAP_NONE;
}

/* Whether steps can be mistaken for labels, since they can run 1 2 3 along a line. */
static inline bool steps_to_neighbour(const ReadOptions *options)
{
    const Leaper first = options->movement.leapers[0];
    return (first.shorter == 0 && first.longer == 1) || options->movement.wrap != WRAP_NONE;
}

/* An empty board, and room for a path of `length` squares. */
static inline ktour_status begin_path(Reading *reading, uint64_t rows, uint64_t cols,
                                      const ReadOptions *options, size_t length, ktour_error *error)
{
    if (rows * cols > MAX_READ_AREA)
        return refuse_area(reading->first_line, error);
    TRY(ktour_board_init_with(&reading->board, rows, cols, &options->movement, error));
    reading->path = malloc((length + 1) * sizeof *reading->path);
    return reading->path ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* Ends the path before step `sound`. The caller gives the reason. */
static inline ktour_error *flaw_at(Reading *reading, uint32_t sound, Square one, Square other)
{
    reading->length = sound;
    reading->flawed = true;
    reading->flaw = (Flaw){.sound = sound, .squares = {one, other}};
    return &reading->flaw.reason;
}

#endif
