/* The words and signs of a line in a tour file. */
#ifndef KTOUR_READ_TOKENS_H
#define KTOUR_READ_TOKENS_H

#include "board/board.h"
#include "text/characters.h"
#include "text/lines.h"

/* What a cell of a table holds: a number, or one of these. */
enum {
    CELL_TOO_LARGE = MAX_READ_AREA + 1, /* stands for any larger number too */
    CELL_EMPTY,                         /* nothing between two delimiters */
    CELL_DASH,
    CELL_CROSS, /* x, * or @. Like the two before, it could be a hole or a square without a step */
    CELL_HOLE,  /* # or a sign that the user has named */
    CELL_UNVISITED,  /* . */
    CELL_UNDERSCORE, /* it and the next two mean the same, but are told apart in a puzzle */
    CELL_QUERY,
    CELL_NULL,
    CELL_NEGATIVE, /* plus its size. Not visited, in a grid; off the board, in a list */
    CELL_MOST_NEGATIVE = CELL_NEGATIVE + 1000000
};

/* The files of the squares that stand for vertices, whose ranks are their numbers plus 1; and for
 * numbers that are no vertex's. */
enum {
    VERTEX_FILE = 1,
    NO_VERTEX_FILE
};

/* What parts a cell from the one before, from the weakest to the strongest. */
typedef enum {
    GAP_BLANK,
    GAP_COMMA,
    GAP_LINK, /* an arrow, a dash or a step's number */
    GAP_SEMICOLON,
    GAP_LINE,
    GAP_BRACKET,
    GAP_ROW /* the cell is known to start a row */
} Gap;

typedef enum {
    TOKEN_GAP, /* and nothing more, such as an arrow or a quote */
    TOKEN_END, /* of the line */
    TOKEN_COMMENT,
    TOKEN_NUMBER,
    TOKEN_MARK, /* a hole or an unvisited square */
    TOKEN_SQUARE,
    TOKEN_WORD,
    TOKEN_NAME,    /* of the number that comes next: row 3, "x": 3 */
    TOKEN_ORDINAL, /* 12. or 12) or #12 */
    TOKEN_STEP,    /* "step 12" or "move 12" */
    TOKEN_COLON,   /* also = and 12: */
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_DELIMITER /* between cells */
} TokenKind;

typedef struct {
    TokenKind kind;
    Gap gap;
    uint32_t value; /* a cell, a square's rank, or the number of a step */
    uint32_t file;  /* from 1 */
    const char *text;
} Token;

typedef struct {
    Lines lines;
    const char *at;       /* just past the last token */
    const char *holes;    /* the signs for holes, as the user named them; or NULL */
    bool names_all_holes; /* so that # is none, unless it is among them */
    const Board *graph;   /* whose vertices the names are; or NULL */
    bool has_cycles;      /* as a TOUR file of TSPLIB has */
    uint32_t depth;       /* of brackets; kept by the caller */
    bool stopped;         /* before the end of the stream: see is_overfull */
} Scanner;

static inline size_t column_of(const Scanner *scanner, const char *at)
{
    return scanner->lines.offset + (size_t)(at - scanner->lines.text) + 1;
}

/* Moves to the next line, and unless it names vertices makes it ASCII with a byte for each
 * character. */
ktour_status ktour_scan_line(Scanner *scanner, Error *error);

/* The same, within a bracket that was opened on `line`. */
ktour_status ktour_continue_bracket(Scanner *scanner, uint64_t line, Error *error);

/* Counts the bracket just read. Refuses deep nesting. */
ktour_status ktour_enter_bracket(Scanner *scanner, Error *error);

Token ktour_next_token(Scanner *scanner);

/* Its parts: the token of a sign that parts or groups cells; and, in vertex_tokens.c, the next one
 * in a tour of a graph. */
Token ktour_sign_token(char sign);
Token ktour_next_vertex_token(Scanner *scanner, const char *start);

/* Where the number starts, if the text begins with the name of a coordinate or a step; or NULL. */
const char *ktour_named_number(const char *text);

/* "line 3, column 7: 'ez' COMPLAINT", about the text from `from` to the scanner's place. */
ktour_status ktour_refuse_text(const Scanner *scanner, const char *from, const char *complaint,
                               Error *error);

#endif
