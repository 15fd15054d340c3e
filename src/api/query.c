/* Making a query and stating its problem. */
#include "api/query.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "board/square_name.h"
#include "count/pool.h"

_Static_assert(KTOUR_ANY_SQUARE == NO_SQUARE, "squares pass through the API as they are");

const char *ktour_version(void)
{
    return PACKAGE_VERSION;
}

ktour_status ktour_query_new(uint32_t rows, uint32_t cols, ktour_query **query, ktour_error *error)
{
    REQUIRE(query, error);
    *query = NULL;
    ktour_query *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    const ktour_status status = ktour_problem_init(&made->problem, rows, cols, KNIGHT, error);
    if (status == KTOUR_OK)
        *query = made;
    else
        ktour_query_free(made);
    return status;
}

ktour_status ktour_query_new_graph(uint32_t vertices, const ktour_square *ends, uint32_t edges,
                                   ktour_query **query, ktour_error *error)
{
    REQUIRE(query, error);
    *query = NULL;
    if (edges > 0)
        REQUIRE(ends, error);
    NamedGraph *graph;
    TRY(ktour_named_graph_new(&(GraphSpec){vertices, edges, ends, NULL, 0}, &graph, error));
    *query = calloc(1, sizeof **query);
    if (!*query) {
        ktour_named_graph_release(graph);
        return OUT_OF_MEMORY(error);
    }
    (*query)->problem = (Problem){.board = ktour_board_of_graph(graph), .end = NO_SQUARE};
    return KTOUR_OK;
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
        return FAIL(error, KTOUR_BAD_INPUT, "a graph has no piece, and no edges to join");
    Problem wanted = query->problem, copy;
    wanted.board.movement = *movement;
    const ktour_status status = ktour_problem_copy(&copy, &wanted, error);
    ktour_problem_free(status == KTOUR_OK ? &query->problem : &copy);
    if (status == KTOUR_OK)
        query->problem = copy;
    return status;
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
    TRY(ktour_movement_add(&movement, a, b, error));
    return set_movement(query, &movement, error);
}

ktour_status ktour_set_wrap(ktour_query *query, ktour_wrap wrap, ktour_error *error)
{
    static const Wrap wraps[] = {[KTOUR_WRAP_NONE] = WRAP_NONE,
                                 [KTOUR_WRAP_COLS] = WRAP_COLS,
                                 [KTOUR_WRAP_ROWS] = WRAP_ROWS,
                                 [KTOUR_WRAP_BOTH] = WRAP_BOTH};
    TRY(require_idle(query, error));
    if ((size_t)wrap >= LENGTH_OF(wraps))
        return FAIL(error, KTOUR_BAD_INPUT, "%d is not a way to join edges", (int)wrap);
    Movement movement = query->problem.board.movement;
    movement.wrap = wraps[wrap];
    return set_movement(query, &movement, error);
}

static ktour_status require_on_board(const Board *board, Square square, ktour_error *error)
{
    if (square < board_area(board))
        return KTOUR_OK;
    return FAIL(error, KTOUR_BAD_INPUT,
                "square %" PRIu32 " is off the board, whose squares are 0 to %" PRIu32, square,
                board_area(board) - 1);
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
    TRY(require_on_board(board, square, error));
    if (is_fixed(&query->problem, square))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "%s cannot be a hole: it is the start, the end, a clue or in the prefix",
                    ktour_square_name(board, square).text);
    if (!is_hole(board, square) && query->problem.clued_steps == board_squares(board))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "%s cannot be a hole: a clue would be past the last step",
                    ktour_square_name(board, square).text);
    return ktour_board_remove(board, square, error);
}

ktour_status ktour_set_kind(ktour_query *query, ktour_kind kind, ktour_error *error)
{
    static const TourKind kinds[] = {[KTOUR_OPEN] = TOUR_OPEN,
                                     [KTOUR_CLOSED] = TOUR_CLOSED,
                                     [KTOUR_STRICTLY_OPEN] = TOUR_STRICTLY_OPEN};
    TRY(require_idle(query, error));
    if ((size_t)kind >= LENGTH_OF(kinds))
        return FAIL(error, KTOUR_BAD_INPUT, "%d is not a kind of tour", (int)kind);
    query->problem.kind = kinds[kind];
    return KTOUR_OK;
}

ktour_status ktour_set_start(ktour_query *query, ktour_square start, ktour_error *error)
{
    return ktour_set_prefix(query, &start, start != KTOUR_ANY_SQUARE, error);
}

ktour_status ktour_set_end(ktour_query *query, ktour_square end, ktour_error *error)
{
    TRY(require_idle(query, error));
    if (end != KTOUR_ANY_SQUARE)
        TRY(require_on_board(&query->problem.board, end, error));
    return ktour_problem_set_end(&query->problem, end, error);
}

ktour_status ktour_set_prefix(ktour_query *query, const ktour_square *prefix, uint32_t length,
                              ktour_error *error)
{
    TRY(require_idle(query, error));
    if (length > 0)
        REQUIRE(prefix, error);
    for (uint32_t i = 0; i < length; i++)
        TRY(require_on_board(&query->problem.board, prefix[i], error));
    return ktour_problem_set_prefix(&query->problem, prefix, length, error);
}

ktour_status ktour_set_symmetry(ktour_query *query, ktour_symmetry symmetry, ktour_error *error)
{
    TRY(require_idle(query, error));
    if ((uint32_t)symmetry > KTOUR_ANTIDIAGONAL)
        return FAIL(error, KTOUR_BAD_INPUT, "%d is not a symmetry", (int)symmetry);
    query->problem.symmetry = ktour_subgroups[symmetry].first;
    return KTOUR_OK;
}

ktour_status ktour_set_clues(ktour_query *query, const uint32_t *steps, ktour_error *error)
{
    TRY(require_idle(query, error));
    return ktour_problem_set_clues(&query->problem, steps, error);
}

ktour_status ktour_set_threads(ktour_query *query, uint32_t threads, ktour_error *error)
{
    TRY(require_idle(query, error));
    if (threads > MAX_THREADS)
        return FAIL(error, KTOUR_BAD_INPUT, "a count takes up to %d threads, not %" PRIu32,
                    MAX_THREADS, threads);
    query->threads = threads;
    return KTOUR_OK;
}

ktour_status ktour_set_memory(ktour_query *query, uint64_t bytes, ktour_error *error)
{
    TRY(require_idle(query, error));
    if (bytes > 0 && bytes < MEBIBYTE)
        return FAIL(error, KTOUR_BAD_INPUT, "a count needs at least 1 MiB, not %" PRIu64 " bytes",
                    bytes);
    query->memory = bytes;
    return KTOUR_OK;
}

uint32_t ktour_tour_length(const ktour_query *query)
{
    return query ? board_squares(&query->problem.board) : 0;
}
