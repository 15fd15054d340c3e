#include "board/proof.h"

#include <inttypes.h>
#include <stdlib.h>

#include "board/square_name.h"

/* Boards up to this area are examined square by square; larger ones only at their weak spots. */
enum {
    SMALL_AREA = 1 << 20
};

_Static_assert((int)MAX_GRAPH_VERTICES <= SMALL_AREA, "a graph has no known weak spots");

#define NAME(square) ktour_square_name(board, square).text

static ktour_status by_fixed_squares(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    const uint32_t squares = board_squares(board);
    if (problem->kind == TOUR_CLOSED && squares < 3)
        return FAIL(reason, KTOUR_NO, "a closed tour needs at least three %s", squares_word(board));
    for (uint32_t i = 0; i < problem->prefix_length; i++)
        if (problem->prefix[i] == problem->end && i + 1 < squares)
            return FAIL(reason, KTOUR_NO, "%s cannot be both step %" PRIu32 " and the last step",
                        NAME(problem->end), i + 1);
    const Square start = problem_start(problem);
    if (start == NO_SQUARE || problem->end == NO_SQUARE ||
        ktour_ends_suit_kind(problem, start, problem->end))
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO,
                problem->kind == TOUR_CLOSED
                    ? "%s and %s are not a move apart, so no tour between them is closed"
                    : "%s and %s are a move apart, so every tour between them is closed",
                NAME(start), NAME(problem->end));
}

static ktour_status by_fixed_move(const Board *board, Square from, Square to, Error *reason)
{
    if (from == NO_SQUARE || to == NO_SQUARE || !has_rule(board, from, to, MOVE_FORBIDDEN))
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO, "the move %s is both needed and forbidden",
                ktour_move_name(board, (Square[]){from, to}).text);
}

ktour_status ktour_rule_out_by_marks(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    EACH_MARK (mark, board, MOVE_REQUIRED)
        TRY(by_fixed_move(board, mark->ends[0], mark->ends[1], reason));
    for (uint32_t i = 1; i < problem->prefix_length; i++)
        TRY(by_fixed_move(board, problem->prefix[i - 1], problem->prefix[i], reason));
    return problem->kind == TOUR_CLOSED
               ? by_fixed_move(board, problem->end, problem_start(problem), reason)
               : KTOUR_OK;
}

/* Colours alternate along a tour. So a closed tour needs as many of one as of the other; a path has
 * ends of unlike colours if they are equal, and else both ends on the colour with one to spare. */
static ktour_status by_colour(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    if (!ktour_has_colours(board))
        return KTOUR_OK;
    const uint32_t counts[] = {ktour_corner_colour_count(board),
                               board_squares(board) - ktour_corner_colour_count(board)};
    const uint32_t major = counts[1] > counts[0], excess = counts[major] - counts[!major];
    const Square start = problem_start(problem), end = problem->end;

    Text consequence;
    if (excess > 1)
        consequence = ktour_text("no tour can alternate between them");
    else if (excess == 1 && problem->kind == TOUR_CLOSED)
        consequence = ktour_text("no closed tour can alternate between them");
    else if (excess == 1 && start != NO_SQUARE && ktour_colour(board, start) != major)
        consequence = ktour_text("a tour cannot start on %s", NAME(start));
    else if (excess == 1 && end != NO_SQUARE && ktour_colour(board, end) != major)
        consequence = ktour_text("a tour cannot end on %s", NAME(end));
    else if (excess == 0 && start != NO_SQUARE && end != NO_SQUARE &&
             ktour_colour(board, start) == ktour_colour(board, end))
        consequence = ktour_text("a tour cannot join %s and %s, which have the same colour",
                                 NAME(start), NAME(end));
    else
        return KTOUR_OK;

    Text subject = {"the graph"};
    if (!board->graph)
        subject = ktour_text("%" PRIu32 "x%" PRIu32, board->rows, board->cols);
    const bool corners_alike = board->rows % 2 == 1 && board->cols % 2 == 1;
    return FAIL(reason, KTOUR_NO,
                "%s%s has %" PRIu32 " %s of %s colour and %" PRIu32 " of the other, %sso %s",
                subject.text, board->hole_count ? " less its holes" : "", counts[0],
                squares_word(board),
                corners_alike && is_knights_board(board) ? "the corners'" : "one", counts[1],
                is_plain_board(board) ? "" : "and every move changes colour, ", consequence.text);
}

/* The squares with one move found so far, fixed ends aside. Each must be an end of the tour. */
typedef struct {
    uint32_t count, allowed;
    Square squares[3];
} DeadEnds;

static ktour_status examine(const Problem *problem, Square square, DeadEnds *dead_ends,
                            Error *reason)
{
    const Board *board = &problem->board;
    if (is_hole(board, square))
        return KTOUR_OK;
    Neighbours neighbours = neighbours_on(board, square);
    if (next_neighbour(&neighbours) == NO_SQUARE)
        return FAIL(reason, KTOUR_NO, "%s is cut off: no move reaches it", NAME(square));
    if (next_neighbour(&neighbours) != NO_SQUARE)
        return KTOUR_OK;
    if (problem->kind == TOUR_CLOSED)
        return FAIL(reason, KTOUR_NO, "only one move reaches %s, and a closed tour needs two",
                    NAME(square));
    if (square == problem_start(problem) || square == problem->end)
        return KTOUR_OK;
    for (uint32_t i = 0; i < dead_ends->count; i++)
        if (dead_ends->squares[i] == square)
            return KTOUR_OK;
    dead_ends->squares[dead_ends->count++] = square;
    if (dead_ends->count <= dead_ends->allowed)
        return KTOUR_OK;
    return FAIL(reason, KTOUR_NO,
                "only one move reaches %s, so it must be an end of the tour, but both ends are "
                "needed elsewhere",
                NAME(square));
}

/* Examines the squares one leap from `centre`, and itself. */
static ktour_status examine_around(const Problem *problem, Square centre, DeadEnds *dead_ends,
                                   Error *reason)
{
    EACH_NEIGHBOUR (neighbour, &problem->board, centre)
        TRY(examine(problem, neighbour, dead_ends, reason));
    return examine(problem, centre, dead_ends, reason);
}

static ktour_status by_dead_ends(const Problem *problem, Error *reason)
{
    const Board *board = &problem->board;
    DeadEnds dead_ends = {.allowed = (uint32_t)(problem->prefix_length == 0) +
                                     (problem->end == NO_SQUARE)};
    if (board_area(board) <= SMALL_AREA) {
        for (Square square = 0; square < board_area(board); square++)
            TRY(examine(problem, square, &dead_ends, reason));
        return KTOUR_OK;
    }
    /* Moves run short near the corners, on the middle line of a narrow board, and beside holes and
     * forbidden moves. */
    const uint32_t rows[] = {0, board->rows / 2, board->rows - 1};
    const uint32_t cols[] = {0, board->cols / 2, board->cols - 1};
    for (size_t i = 0; i < 9; i++)
        TRY(examine_around(problem, square_at(board, rows[i / 3], cols[i % 3]), &dead_ends,
                           reason));
    for (uint32_t i = 0; i < board->hole_count; i++)
        TRY(examine_around(problem, board->holes[i], &dead_ends, reason));
    EACH_MARK (mark, board, MOVE_FORBIDDEN)
        for (size_t end = 0; end < LENGTH_OF(mark->ends); end++)
            TRY(examine(problem, mark->ends[end], &dead_ends, reason));
    return KTOUR_OK;
}

static ktour_status cut_off(const Board *board, Square from, Square to, Error *reason)
{
    return FAIL(reason, KTOUR_NO, "no sequence of moves leads from %s to %s", NAME(from), NAME(to));
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

/* On a flat board, with a common divisor g of all its steps, a piece keeps its row and column
 * modulo g; if the steps of each leap have an even sum, it keeps its colour on a chequered board.
 * Either way it never reaches the square next door. */
static ktour_status by_lattice(const Board *board, Error *reason)
{
    uint32_t divisor = 0;
    bool changes_colour = false;
    for (const Leaper *leaper = board->movement.leapers; leaper->longer; leaper++) {
        divisor = common_divisor(divisor, common_divisor(leaper->longer, leaper->shorter));
        changes_colour |= (leaper->shorter + leaper->longer) % 2 == 1;
    }
    if (!is_flat(board) || (divisor == 1 && changes_colour))
        return KTOUR_OK;
    for (Square square = 1; square < board_area(board); square++)
        if ((board->cols == 1 || col_of(board, square) > 0) && !is_hole(board, square - 1) &&
            !is_hole(board, square))
            return cut_off(board, square - 1, square, reason);
    return KTOUR_OK;
}

/* Floods from `origin`, but gives up, proving nothing, after `limit` squares. `reached` has a bit
 * for each square, and is left clear for the next flood. */
static ktour_status flood(const Board *board, Square origin, uint32_t limit, uint64_t *reached,
                          Square *queue, Error *reason)
{
    uint32_t length = 0;
    queue[length++] = origin;
    reached[origin / 64] |= UINT64_C(1) << (origin % 64);
    for (uint32_t next = 0; next < length && length < limit; next++) {
        EACH_NEIGHBOUR (neighbour, board, queue[next]) {
            const uint64_t bit = UINT64_C(1) << (neighbour % 64);
            if (!(reached[neighbour / 64] & bit) && length < limit) {
                queue[length++] = neighbour;
                reached[neighbour / 64] |= bit;
            }
        }
    }
    Square beyond = 0;
    while (length < limit &&
           (is_hole(board, beyond) || (reached[beyond / 64] >> (beyond % 64) & 1)))
        beyond++;
    for (uint32_t i = 0; i < length; i++)
        reached[queue[i] / 64] = 0;
    return length < limit ? cut_off(board, origin, beyond, reason) : KTOUR_OK;
}

/* A small board is flooded whole. On a large one, look for small pockets beside the holes. */
static ktour_status flood_suspects(const Board *board, uint64_t *reached, Square *queue,
                                   Error *reason)
{
    const uint32_t squares = board_squares(board);
    if (squares <= SMALL_AREA)
        return flood(board, top_left(board), squares, reached, queue, reason);
    const uint32_t share = 1 + SMALL_AREA / (1 + board->step_count) / (1 + board->hole_count);
    const uint32_t pocket = MIN(share, 4096);
    TRY(flood(board, top_left(board), pocket, reached, queue, reason));
    for (uint32_t i = 0; i < board->hole_count; i++)
        EACH_NEIGHBOUR (neighbour, board, board->holes[i])
            TRY(flood(board, neighbour, pocket, reached, queue, reason));
    return KTOUR_OK;
}

static ktour_status by_connection(const Board *board, Error *reason)
{
    const size_t room = board_squares(board) < SMALL_AREA ? board_squares(board) : SMALL_AREA;
    uint64_t *reached = calloc(board_area(board) / 64 + 1, sizeof *reached);
    Square *queue = malloc(room * sizeof *queue);
    const ktour_status status =
        reached && queue ? flood_suspects(board, reached, queue, reason) : OUT_OF_MEMORY(reason);
    free(reached);
    free(queue);
    return status;
}

ktour_status ktour_rule_out(const Problem *stated, Error *reason)
{
    TRY(ktour_rule_out_by_clues(stated, reason));
    Problem normalised = ktour_normalised(stated);
    normalised.symmetry = stated->symmetry; /* by its name */
    const Problem *problem = &normalised;
    const Board *board = &problem->board;
    TRY(ktour_rule_out_by_marks(problem, reason));
    TRY(by_fixed_squares(problem, reason));
    if (board_squares(board) == 1)
        return KTOUR_OK;
    TRY(by_lattice(board, reason));
    TRY(by_colour(problem, reason));
    TRY(ktour_rule_out_by_layers(problem, reason));
    TRY(ktour_rule_out_by_symmetry(problem, IDENTITY, reason));
    /* From 3x4 up, a knight's full board is connected and has no dead end. */
    if (is_knights_board(board) && is_intact(board) && board->rows >= 3 && board->cols >= 3 &&
        board_area(board) >= 12)
        return KTOUR_OK;
    TRY(by_dead_ends(problem, reason));
    return by_connection(board, reason);
}
