#include "text/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "text/characters.h"
#include "text/vertex_names.h"

#define BLANKS " \t\r\n"
#define SEPARATORS BLANKS ",;"

bool ktour_scan_number(const char **text, uint64_t *number)
{
    const char *const first = *text;
    for (*number = 0; is_digit(**text); ++*text)
        if (__builtin_mul_overflow(*number, 10U, number) ||
            __builtin_add_overflow(*number, (uint64_t)(**text - '0'), number))
            *number = UINT64_MAX;
    return *text != first;
}

static void skip_blanks(const char **text)
{
    *text += strspn(*text, BLANKS);
}

/* Moves past `word` and the blanks around it, if it comes next. */
static bool accept(const char **text, const char *word)
{
    const char *at = *text + strspn(*text, BLANKS);
    if (strncmp(at, word, strlen(word)) != 0)
        return false;
    *text = at + strlen(word);
    skip_blanks(text);
    return true;
}

static bool scan_span(const char **text, Span *span, uint32_t *ranges)
{
    skip_blanks(text);
    *span = (Span){.stride = 1};
    if (!ktour_scan_number(text, &span->first))
        return false;
    span->last = span->first;
    if (!accept(text, ".."))
        return true;
    ++*ranges;
    return ktour_scan_number(text, &span->last) &&
           (!accept(text, ":") || ktour_scan_number(text, &span->stride));
}

ktour_status ktour_parse_sizes(const char *text, Sizes *sizes, Error *error)
{
    const char *at = text;
    uint32_t ranges = 0;
    bool well_formed = scan_span(&at, &sizes->rows, &ranges);
    sizes->cols = sizes->rows;
    if (well_formed && (accept(&at, "x") || accept(&at, "X") || accept(&at, "×")))
        well_formed = scan_span(&at, &sizes->cols, &ranges);
    skip_blanks(&at);
    if (!well_formed || *at)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "'%.40s' is not a board size: write ROWSxCOLS, such as 5x6, or 8 for 8x8",
                    text);
    if (ranges > 1)
        return FAIL(error, KTOUR_BAD_INPUT, "in the range '%.40s', only one side may vary", text);
    if (sizes->rows.first > sizes->rows.last || sizes->cols.first > sizes->cols.last ||
        sizes->rows.stride == 0 || sizes->cols.stride == 0)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the range '%.40s' must run upward, by steps of at least 1", text);
    sizes->is_range = ranges == 1;

    Board extreme;
    TRY(ktour_board_init(&extreme, sizes->rows.first, sizes->cols.first, KNIGHT, error));
    return ktour_board_init(&extreme, sizes->rows.last, sizes->cols.last, KNIGHT, error);
}

ktour_status ktour_parse_size(const char *text, uint64_t *rows, uint64_t *cols, Error *error)
{
    Sizes sizes;
    TRY(ktour_parse_sizes(text, &sizes, error));
    if (sizes.is_range)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "'%.40s' is a range of boards, which only `ktour count` takes", text);
    ktour_size_at(&sizes, 0, rows, cols);
    return KTOUR_OK;
}

static uint64_t span_count(Span span)
{
    return (span.last - span.first) / span.stride + 1;
}

uint64_t ktour_sizes_count(const Sizes *sizes)
{
    if (!sizes->is_range)
        return 1;
    const uint64_t rows = span_count(sizes->rows), cols = span_count(sizes->cols);
    return MAX(rows, cols);
}

static uint64_t span_at(Span span, uint64_t index)
{
    return span.first == span.last ? span.first : span.first + index * span.stride;
}

void ktour_size_at(const Sizes *sizes, uint64_t index, uint64_t *rows, uint64_t *cols)
{
    *rows = span_at(sizes->rows, index);
    *cols = span_at(sizes->cols, index);
}

/* A,B with blanks allowed around the comma, and brackets around the whole. */
static bool scan_pair(const char **text, uint64_t *a, uint64_t *b)
{
    const bool bracketed = accept(text, "(");
    return ktour_scan_number(text, a) && accept(text, ",") && ktour_scan_number(text, b) &&
           (!bracketed || accept(text, ")"));
}

ktour_status ktour_parse_piece(const char *text, Movement *movement, Error *error)
{
    *movement = (Movement){0};
    const char *at = text;
    bool is_understood;
    do {
        const size_t length = strcspn(at, BLANKS "+");
        const Leaper *leaper = ktour_piece_named(at, length);
        uint64_t a, b;
        is_understood = leaper || scan_pair(&at, &a, &b);
        if (leaper)
            at += length;
        else if (is_understood)
            TRY(ktour_movement_add(movement, a, b, error));
        for (; leaper && leaper->longer; leaper++)
            TRY(ktour_movement_add(movement, leaper->shorter, leaper->longer, error));
    } while (is_understood && accept(&at, "+"));
    if (!is_understood || *at)
        return FAIL(error, KTOUR_BAD_INPUT,
                    "'%.40s' is not a leaper: write two steps, such as 1,2, or one of knight, "
                    "camel, zebra, giraffe, wazir, fers, king and fiveleaper; join several with +",
                    text);
    return KTOUR_OK;
}

/* Letters as a column, counted from 1; 0 if there are none. Stops growing once off every board. */
static uint64_t scan_file(const char **text)
{
    uint64_t file = 0;
    for (; is_letter(**text); ++*text)
        if (file <= MAX_AREA)
            file = file * 26 + (uint64_t)(small_letter(**text) - 'a' + 1);
    return file;
}

static ktour_status not_a_square(const char *word, size_t length, Error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT,
                "'%.*s' is not a square: write a1 (the bottom-left) or ROW,COL (0,0 is the "
                "top-left)",
                (int)MIN(length, 40), word);
}

static ktour_status scan_square(const Board *board, const char **text, Square *square, Error *error)
{
    const char *const word = *text;
    const uint64_t file = scan_file(text);
    uint64_t row, col, rank;
    if (file > 0 && ktour_scan_number(text, &rank)) {
        row = rank <= board->rows ? board->rows - rank : UINT64_MAX;
        col = file - 1;
    } else if (file > 0 || !scan_pair(text, &row, &col)) {
        return not_a_square(word, strcspn(word, BLANKS), error);
    }
    if (row >= board->rows || col >= board->cols)
        return REFUSE(error, CAUSE_OFF_BOARD,
                      "%.*s is off the %" PRIu32 "x%" PRIu32 " board, which runs from a1 to %s, or "
                      "from 0,0 to %" PRIu32 ",%" PRIu32,
                      (int)(*text - word < 40 ? *text - word : 40), word, board->rows, board->cols,
                      ktour_square_name(board, board->cols - 1).text, board->rows - 1,
                      board->cols - 1);
    *square = square_at(board, (uint32_t)row, (uint32_t)col);
    return KTOUR_OK;
}

static ktour_status vertex_of_name(const Board *board, const char *name, Square *vertex,
                                   Error *error)
{
    if (ktour_find_vertex(board, name, vertex))
        return KTOUR_OK;
    return REFUSE(error, CAUSE_OFF_BOARD,
                  "the graph has no vertex '%.100s'; its names run from %s to %s", name,
                  ktour_square_name(board, 0).text,
                  ktour_square_name(board, board_area(board) - 1).text);
}

/* One name needs no quotes, whatever it holds. */
static ktour_status parse_vertex(const Board *board, const char *text, Square *vertex, Error *error)
{
    const char *at = text;
    ScannedName name;
    if (ktour_look_up_vertex(board->graph, text, vertex))
        return KTOUR_OK;
    const bool is_one_name = ktour_has_next_name(&at) &&
                             ktour_scan_name(&at, false, &name, NULL) == KTOUR_OK &&
                             !at[strspn(at, BLANKS)];
    return vertex_of_name(board, is_one_name ? name.text : text, vertex, error);
}

ktour_status ktour_parse_square(const Board *board, const char *text, Square *square, Error *error)
{
    if (board->graph)
        return parse_vertex(board, text, square, error);
    const char *at = text;
    skip_blanks(&at);
    TRY(scan_square(board, &at, square, error));
    skip_blanks(&at);
    return *at ? not_a_square(text, strlen(text), error) : KTOUR_OK;
}

/* It could as well mean that the move is to go, or all squares along it. */
static ktour_status refuse_move(const char *text, Error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT,
                "'%.40s' reads as a move, where squares are wanted; put only blanks or commas "
                "between them",
                text);
}

static ktour_status scan_squares(const Board *board, const char *text, SquareList kind,
                                 Square *list, uint32_t *count, Error *error)
{
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        const char *const word = text;
        TRY(scan_square(board, &text, &list[(*count)++], error));
        const bool runs_on = is_digit(text[-1]) && is_letter(*text);
        if ((accept(&text, "->") || accept(&text, "-") || runs_on) && kind == SQUARE_SET)
            return refuse_move(word, error);
    }
    return KTOUR_OK;
}

static ktour_status scan_vertices(const Board *board, const char *text, SquareList kind,
                                  Square *list, uint32_t *count, Error *error)
{
    if (ktour_look_up_vertex(board->graph, text, list)) {
        *count = 1;
        return KTOUR_OK;
    }
    const char *at = text;
    while (ktour_has_next_name(&at)) {
        ScannedName name;
        TRY(ktour_scan_name(&at, false, &name, error));
        const bool is_arrow = ktour_is_one_of(name.text, strlen(name.text), "-> - -- → ") &&
                              !ktour_look_up_vertex(board->graph, name.text, &(Square){0});
        if (is_arrow && kind == SQUARE_SET)
            return refuse_move(text, error);
        if (!is_arrow)
            TRY(vertex_of_name(board, name.text, &list[(*count)++], error));
    }
    return *at ? FAIL(error, KTOUR_BAD_INPUT, "a name with # needs double quotes") : KTOUR_OK;
}

ktour_status ktour_parse_squares(const Board *board, const char *text, SquareList kind,
                                 Square **squares, uint32_t *count, Error *error)
{
    /* A square takes at least two characters, as does a vertex with what follows it. */
    Square *list = malloc((strlen(text) / 2 + 2) * sizeof *list);
    if (!list)
        return OUT_OF_MEMORY(error);
    *count = 0;
    ktour_status status =
        (board->graph ? scan_vertices : scan_squares)(board, text, kind, list, count, error);
    uint32_t dashes = 0;
    for (const char *at = text; *at && !board->graph; at++)
        dashes += *at == '-';
    if (status == KTOUR_OK && kind == SQUARE_CHAIN &&
        (*count < 2 || (dashes && dashes + 1 != *count)))
        status = FAIL(error, KTOUR_BAD_INPUT, "'%.40s' %s", text,
                      *count < 2 ? "is no move: that takes two squares"
                                 : "could be one chain of moves or several; give each by itself");
    if (status == KTOUR_OK)
        *squares = list;
    else
        free(list);
    return status;
}
