/* What the reader is told, the block of cells that it finds, and the tour that it makes of that. */
#ifndef KTOUR_READ_READING_H
#define KTOUR_READ_READING_H

#include <stdlib.h>

#include "read/cells.h"
#include "write/write.h"

enum {
    LEAST_SURE_TOUR = 4, /* fewer squares can be a tour by chance */
    MOST_ECHOED = 4,     /* numbers that a program repeats beside its tour: a size and a start */
    MOST_CUTS = 12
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
    bool blanks_are_cells; /* even where all rows are as long without them */
    bool keeps_margins;    /* empty cells are unknown steps, even in the outer columns */
    bool clues;            /* the grid is a puzzle */
    const Board *graph;    /* whose tours the file holds, or NULL */
    uint32_t least_rows;   /* the stated rows that are not all holes */
} ReadOptions;

/* A line that may have been taken wrongly. It matters only if the tour then has a fault. */
typedef struct {
    enum {
        DOUBT_TEXT, /* passed over, though it holds cells */
        DOUBT_ROW,  /* the same, and but for `word` it is like the lines of the tour */
        DOUBT_RULE, /* - - -, taken for a border */
        DOUBT_EMPTY /* empty cells, taken for a blank line */
    } kind;
    uint64_t line; /* 0 for none */
    char word[24];
} Doubt;

/* The start of a line that could be the first of a tour, or the first after it. */
typedef struct {
    size_t cell;
    uint64_t line;
} Cut;

typedef struct {
    CellTable table;
    ReadOptions options;
    LineKind files;     /* the letters above or below it: LINE_FILES, reversed, or LINE_END */
    bool ranks_descend; /* its labels count from 1 at the top */
    Doubt doubt;
    uint64_t dash_line; /* one beside it with a dash for each column, which was passed over; or 0 */
    size_t head;        /* the cells at the top that could be a size, a start or a heading */
    Cut cuts[MOST_CUTS]; /* the block's start, then early ones, then the latest */
    uint32_t cut_count;
    bool is_object, says_closed; /* in JSON */
    CellTable holes, member;     /* of that object: its holes, and the last other value read */
} CellBlock;

/* A path as a file gives it. It need not be a tour. */
typedef struct {
    Board board;
    Square *path; /* on the rectangle; it stops short of a flaw */
    uint32_t length;
    uint32_t *clues; /* each square's number, or 0, if a grid's numbers have gaps; or NULL */
    bool says_closed;
    bool flawed;     /* the writing itself is wrong, as when a grid lacks a number */
    bool unfinished; /* judged to be legal as far as it goes */
    Flaw flaw;

    /* How it was read. */
    Notation notation;
    uint32_t first;          /* what its numbers count from */
    bool flipped;            /* a grid whose labels put a1 in another corner */
    bool size_is_inferred;   /* from the furthest squares */
    bool has_unvisited;      /* a grid with signs that were not taken for holes */
    bool zero_is_unvisited;  /* a grid's only 0, which could have been its first step */
    bool is_puzzle;          /* a grid with only its start, or scattered steps */
    bool stops_early;        /* the rest of the stream was left unread */
    uint32_t hole_cells;     /* of a grid */
    uint32_t doubtful_holes; /* of those, the ones that could be squares not visited */
    uint64_t dash_line;      /* as in its block */
    uint64_t first_line, last_line;
    Doubt doubt;
} Reading;

/* json.c: reads an object that starts on `line`, from its first key to its closing brace. Its own
 * size, piece and joined edges take the place of those in the block's options. */
ktour_status ktour_read_object(Scanner *scanner, uint64_t line, CellBlock *block, Error *error);

/* cuts.c: takes note of a line that is about to be added. */
void ktour_note_cut(CellBlock *block, const CellTable *line);

/* rectangle.c: drops labels and margins, and fills in blanks, to leave `rows` times `width` cells;
 * or refuses. A column of step numbers moves to `steps`. */
ktour_status ktour_make_rectangle(CellBlock *block, Error *error);

/* read_grid.c: leaves no path if no cell has a step, unless the options ask for clues. */
ktour_status ktour_read_grid(const CellBlock *block, Reading *reading, Error *error);

/* read_list.c: the notation is moves, coords, xy or numbers. A graph's vertices are moves. */
ktour_status ktour_read_list(CellBlock *block, Notation notation, Reading *reading, Error *error);

/* A square as a list in numbers gives it, such as "2,1". Empty for a grid or moves. */
Text ktour_own_name(const Reading *reading, Square square);

/* The number that the file gives to the first step. */
static inline uint32_t first_step(const Reading *reading)
{
    return reading->notation == NOTATION_GRID ? reading->first : 1;
}

/* Whether the options say what an empty cell is. */
static inline bool explains_blanks(const ReadOptions *options)
{
    return options->no_holes || ktour_has_character(options->holes, ' ') ||
           (options->clues && options->holes);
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

/* An empty board, or the options' graph; and room for a path of `length` squares. */
static inline ktour_status begin_path(Reading *reading, uint64_t rows, uint64_t cols,
                                      const ReadOptions *options, size_t length, Error *error)
{
    if (options->graph)
        reading->board = ktour_board_of_graph(ktour_named_graph_share(options->graph->graph));
    else if (rows * cols > MAX_READ_AREA)
        return refuse_area(reading->first_line, error);
    else
        TRY(ktour_board_init_with(&reading->board, rows, cols, &options->movement, error));
    reading->path = malloc((length + 1) * sizeof *reading->path);
    return reading->path ? KTOUR_OK : OUT_OF_MEMORY(error);
}

/* Ends the path before step `sound`. The caller gives the reason. */
static inline Error *flaw_at(Reading *reading, uint32_t sound, Square one, Square other)
{
    reading->length = sound;
    reading->flawed = true;
    reading->flaw = (Flaw){.sound = sound, .squares = {one, other}};
    return &reading->flaw.reason;
}

#endif
