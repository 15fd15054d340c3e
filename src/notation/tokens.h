/* The words and signs of a line in a tour file. */
#ifndef KTOUR_NOTATION_TOKENS_H
#define KTOUR_NOTATION_TOKENS_H

#include "notation/lines.h"

/* What a cell of a table holds: a number up to MAX_READ_AREA, or one of these. */
enum {
    CELL_TOO_LARGE = MAX_READ_AREA + 1,
    CELL_EMPTY, /* nothing between two delimiters */
    CELL_HOLE,
    CELL_UNVISITED,
    CELL_NEGATIVE, /* plus its size. Not visited, in a grid; off the board, in a list */
    CELL_MOST_NEGATIVE = CELL_NEGATIVE + 1000000
};

typedef enum {
    TOKEN_END,     /* of the line */
    TOKEN_COMMENT, /* the rest of the line */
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
    TOKEN_DELIMITER, /* between cells */
    TOKEN_LINK,      /* an arrow or dash between squares */
    TOKEN_ROW_END    /* a slash or backslash */
} TokenKind;

typedef struct {
    const char *text;
    TokenKind kind;
    uint32_t value; /* a cell, a square's rank, or the number of a step */
    uint32_t file;  /* from 1 */
} Token;

typedef struct {
    Lines lines;
    const char *at;    /* just past the last token */
    const char *holes; /* the signs for holes, as the user named them; or NULL */
    uint32_t depth;    /* of brackets; kept by the caller */
    bool stopped;      /* before the end of the stream: see is_overfull */
} Scanner;

static inline size_t column_of(const Scanner *scanner, const char *at)
{
    return scanner->lines.offset + (size_t)(at - scanner->lines.text) + 1;
}

/* Moves to the next line, and makes it ASCII with a byte for each character. */
ktour_status ktour_scan_line(Scanner *scanner, ktour_error *error);

Token ktour_next_token(Scanner *scanner);

/* Whether the text starts with the name of a coordinate or a step, and then its number. */
bool ktour_names_number(const char *text);

/* Whether the word is in the list, where a blank follows each. Case is ignored. */
bool ktour_is_one_of(const char *word, size_t length, const char *list);

/* Counts the bracket just read. Refuses deep nesting. */
ktour_status ktour_enter_bracket(Scanner *scanner, ktour_error *error);

/* "line 3, column 7: 'ez' COMPLAINT", about the text from `from` to the scanner's place. */
ktour_status ktour_refuse_text(const Scanner *scanner, const char *from, const char *complaint,
                               ktour_error *error);

#endif
