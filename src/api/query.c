/* Making a query and stating its problem. */
#include "api/query.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/machine.h"
#include "base/memory.h"
#include "board/square_name.h"
#include "text/words.h"

_Static_assert(KTOUR_ANY_SQUARE == NO_SQUARE, "squares pass through the API as they are");
_Static_assert((int)KTOUR_CLOSED == TOUR_CLOSED && (int)KTOUR_STRICTLY_OPEN == TOUR_STRICTLY_OPEN &&
                   (int)KTOUR_WRAP_COLS == WRAP_COLS && (int)KTOUR_WRAP_ROWS == WRAP_ROWS,
               "so do kinds and joined edges");

const char *ktour_version(void)
{
    return PACKAGE_VERSION;
}

ktour_status ktour_query_of(Problem *problem, ktour_status status, Error *cause,
                            ktour_query **query, ktour_error *error)
{
    if (status == KTOUR_OK && !(*query = calloc(1, sizeof **query)))
        status = OUT_OF_MEMORY(cause);
    if (status == KTOUR_OK)
        (*query)->problem = *problem;
    else
        ktour_problem_free(problem);
    return pass_on(status, cause, error);
}

ktour_status ktour_query_new(uint32_t rows, uint32_t cols, ktour_query **query, ktour_error *error)
{
    REQUIRE(query, error);
    *query = NULL;
    Problem problem;
    Error cause;
    return ktour_query_of(&problem, ktour_problem_init(&problem, rows, cols, KNIGHT, &cause),
                          &cause, query, error);
}

ktour_status ktour_query_new_graph(uint32_t vertices, const ktour_square *ends, uint32_t edges,
                                   ktour_query **query, ktour_error *error)
{
    return ktour_query_new_named_graph(vertices, NULL, ends, edges, query, error);
}

ktour_status ktour_query_new_named_graph(uint32_t vertices, const char *const *names,
                                         const ktour_square *ends, uint32_t edges,
                                         ktour_query **query, ktour_error *error)
{
    REQUIRE(query, error);
    *query = NULL;
    if (edges > 0)
        REQUIRE(ends, error);
    NamedGraph *graph;
    Error cause;
    TRY(pass_on(
        ktour_named_graph_new(&(GraphSpec){vertices, edges, ends, names, 0}, &graph, &cause),
        &cause, error));
    return ktour_query_of(&(Problem){.board = ktour_board_of_graph(graph), .end = NO_SQUARE},
                          KTOUR_OK, &cause, query, error);
}

void ktour_query_free(ktour_query *query)
{
    if (!query)
        return;
    ktour_problem_free(&query->problem);
    ktour_found_free(&query->found);
    free(query->digits);
    free(query);
}

/* Copying works out the steps afresh, and tries the prefix against them. */
static ktour_status set_movement(ktour_query *query, const Movement *movement, ktour_error *error)
{
    if (query->problem.board.graph)
        return BAD_CALL(error, "a graph has no piece, and no edges to join");
    Problem wanted = query->problem, copy;
    wanted.board.movement = *movement;
    Error cause;
    const ktour_status status = ktour_problem_copy(&copy, &wanted, &cause);
    ktour_problem_free(status == KTOUR_OK ? &query->problem : &copy);
    if (status == KTOUR_OK)
        query->problem = copy;
    return pass_on(status, &cause, error);
}

ktour_status ktour_set_leaper(ktour_query *query, uint32_t a, uint32_t b, ktour_error *error)
{
    TRY(require_idle(query, error));
    return set_movement(query, &(Movement){{{a, b}}, query->problem.board.movement.wrap}, error);
}

ktour_status ktour_add_leaper(ktour_query *query, uint32_t a, uint32_t b, ktour_error *error)
{
    TRY(require_idle(query, error));
    Movement movement = query->problem.board.movement;
    Error cause;
    TRY(pass_on(ktour_movement_add(&movement, a, b, &cause), &cause, error));
    return set_movement(query, &movement, error);
}

ktour_status ktour_set_piece(ktour_query *query, const char *name, ktour_error *error)
{
    TRY(require_idle(query, error));
    REQUIRE(name, error);
    Movement movement;
    Error cause;
    TRY(pass_on(ktour_parse_piece(name, &movement, &cause), &cause, error));
    movement.wrap = query->problem.board.movement.wrap;
    return set_movement(query, &movement, error);
}

ktour_status ktour_set_wrap(ktour_query *query, ktour_wrap wrap, ktour_error *error)
{
    TRY(require_idle(query, error));
    if ((uint32_t)wrap > KTOUR_WRAP_BOTH)
        return BAD_CALL(error, "%d is not a way to join edges", (int)wrap);
    Movement movement = query->problem.board.movement;
    movement.wrap = (Wrap)wrap;
    return set_movement(query, &movement, error);
}

static bool is_fixed(const Problem *problem, Square square)
{
    for (uint32_t i = 0; i < problem->prefix_length; i++)
        if (problem->prefix[i] == square)
            return true;
    for (uint32_t i = 0; i < problem->clued_steps; i++)
        if (problem->clues[i] == square)
            return true;
    return problem->end == square;
}

ktour_status ktour_remove_square(ktour_query *query, ktour_square square, ktour_error *error)
{
    TRY(require_idle(query, error));
    Board *board = &query->problem.board;
    TRY(require_on_board(board, &square, 1, error));
    if (is_fixed(&query->problem, square))
        return BAD_CALL(error,
                        "%s cannot be a hole: it is the start, the end, a clue or in the prefix",
                        ktour_square_name(board, square).text);
    if (!is_hole(board, square) && query->problem.clued_steps == board_squares(board))
        return BAD_CALL(error, "%s cannot be a hole: a clue would be past the last step",
                        ktour_square_name(board, square).text);
    Error cause;
    return pass_on(ktour_board_remove(board, square, &cause), &cause, error);
}

static ktour_status mark_move(ktour_query *query, Square one, Square other, MoveRule rule,
                              ktour_error *error)
{
    TRY(require_idle(query, error));
    Board *board = &query->problem.board;
    TRY(require_on_board(board, (Square[]){one, other}, 2, error));
    Error cause;
    return pass_on(ktour_board_mark(board, one, other, rule, &cause), &cause, error);
}

ktour_status ktour_require_move(ktour_query *query, ktour_square one, ktour_square other,
                                ktour_error *error)
{
    return mark_move(query, one, other, MOVE_REQUIRED, error);
}

ktour_status ktour_forbid_move(ktour_query *query, ktour_square one, ktour_square other,
                               ktour_error *error)
{
    return mark_move(query, one, other, MOVE_FORBIDDEN, error);
}

ktour_status ktour_set_kind(ktour_query *query, ktour_kind kind, ktour_error *error)
{
    TRY(require_idle(query, error));
    if ((uint32_t)kind > KTOUR_STRICTLY_OPEN)
        return BAD_CALL(error, "%d is not a kind of tour", (int)kind);
    query->problem.kind = (TourKind)kind;
    return KTOUR_OK;
}

ktour_status ktour_set_start(ktour_query *query, ktour_square start, ktour_error *error)
{
    return ktour_set_prefix(query, &start, start != KTOUR_ANY_SQUARE, error);
}

ktour_status ktour_set_end(ktour_query *query, ktour_square end, ktour_error *error)
{
    TRY(require_idle(query, error));
    TRY(require_on_board(&query->problem.board, &end, end != KTOUR_ANY_SQUARE, error));
    Error cause;
    return pass_on(ktour_problem_set_end(&query->problem, end, &cause), &cause, error);
}

ktour_status ktour_set_prefix(ktour_query *query, const ktour_square *prefix, uint32_t length,
                              ktour_error *error)
{
    TRY(require_idle(query, error));
    if (length > 0)
        REQUIRE(prefix, error);
    TRY(require_on_board(&query->problem.board, prefix, length, error));
    Error cause;
    return pass_on(ktour_problem_set_prefix(&query->problem, prefix, length, &cause), &cause,
                   error);
}

ktour_status ktour_set_symmetry(ktour_query *query, ktour_symmetry symmetry, ktour_error *error)
{
    TRY(require_idle(query, error));
    if ((uint32_t)symmetry > KTOUR_ANTIDIAGONAL)
        return BAD_CALL(error, "%d is not a symmetry", (int)symmetry);
    query->problem.symmetry = ktour_subgroups[symmetry].first;
    return KTOUR_OK;
}

ktour_status ktour_set_clues(ktour_query *query, const uint32_t *steps, ktour_error *error)
{
    TRY(require_idle(query, error));
    Error cause;
    return pass_on(ktour_problem_set_clues(&query->problem, steps, &cause), &cause, error);
}

ktour_status ktour_set_threads(ktour_query *query, uint32_t threads, ktour_error *error)
{
    TRY(require_idle(query, error));
    if (threads > MAX_THREADS)
        return BAD_CALL(error, "a count takes up to %d threads, not %" PRIu32, MAX_THREADS,
                        threads);
    query->threads = threads;
    return KTOUR_OK;
}

ktour_status ktour_set_memory(ktour_query *query, uint64_t bytes, ktour_error *error)
{
    TRY(require_idle(query, error));
    if (bytes > 0 && bytes < MEBIBYTE)
        return BAD_CALL(error, "a count needs at least 1 MiB, not %" PRIu64 " bytes", bytes);
    query->memory = bytes;
    return KTOUR_OK;
}

uint32_t ktour_tour_length(const ktour_query *query)
{
    return query ? board_squares(&query->problem.board) : 0;
}

uint32_t ktour_rows(const ktour_query *query)
{
    return query ? query->problem.board.rows : 0;
}

uint32_t ktour_cols(const ktour_query *query)
{
    return query ? query->problem.board.cols : 0;
}
