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

void ktour_query_free(ktour_query *query)
{
    if (!query)
        return;
    ktour_problem_free(&query->problem);
    ktour_found_free(&query->found);
    free(query->digits);
    free(query);
}

ktour_status ktour_set_leaper(ktour_query *query, uint32_t a, uint32_t b, ktour_error *error)
{
    TRY(require_idle(query, error));
    /* Copying works out the steps afresh, and tries the prefix against them. */
    Problem wanted = query->problem, copy;
    wanted.board.leaper = (Leaper){a, b};
    const ktour_status status = ktour_problem_copy(&copy, &wanted, error);
    ktour_problem_free(status == KTOUR_OK ? &query->problem : &copy);
    if (status == KTOUR_OK)
        query->problem = copy;
    return status;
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
    return problem->end == square;
}

ktour_status ktour_remove_square(ktour_query *query, ktour_square square, ktour_error *error)
{
    TRY(require_idle(query, error));
    Board *board = &query->problem.board;
    TRY(require_on_board(board, square, error));
    if (is_fixed(&query->problem, square))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "%s cannot be a hole: it is the start, the end or in the prefix",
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
