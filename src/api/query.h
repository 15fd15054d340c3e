/* What lies behind the public handle. */
#ifndef KTOUR_API_QUERY_H
#define KTOUR_API_QUERY_H

#include <stdio.h>

#include "base/control.h"
#include "find/find.h"

struct ktour_query {
    Problem problem;
    uint32_t threads; /* 0: the default */
    uint64_t memory;  /* likewise */
    Control control;
    bool is_busy; /* with a question, so that any call comes from a callback */
    Found found;  /* the last answers, which the caller borrows */
    char *digits;
};

/* The caller's `error` may be NULL. */
static inline void tell(ktour_error *error, const char *message)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", message);
}

/* Gives the caller the message of a failure within the library. Returns the status. */
static inline ktour_status pass_on(ktour_status status, const Error *cause, ktour_error *error)
{
    if (status != KTOUR_OK)
        tell(error, cause->message);
    return status;
}

/* `return BAD_CALL(error, format, ...)`. */
#define BAD_CALL(error, ...) (tell(error, ktour_text(__VA_ARGS__).text), KTOUR_BAD_INPUT)

/* Returns from the calling function if the argument is NULL. */
#define REQUIRE(argument, error)                                                                   \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return BAD_CALL(error, "the argument `%s` is NULL", #argument);                        \
    } while (0)

/* Takes over the problem, whether making it went well or not. */
ktour_status ktour_query_of(Problem *problem, ktour_status status, Error *cause,
                            ktour_query **query, ktour_error *error);

static inline ktour_status require_on_board(const Board *board, const Square *squares,
                                            uint32_t count, ktour_error *error)
{
    for (uint32_t i = 0; i < count; i++)
        if (squares[i] >= board_area(board))
            return BAD_CALL(error, "square %u is off the board, whose squares are 0 to %u",
                            squares[i], board_area(board) - 1);
    return KTOUR_OK;
}

/* The problem as the library takes it. The query keeps it as it was stated, since its symmetry may
 * yet change. Free it whatever this returns. */
static inline ktour_status pose(const ktour_query *query, Problem *problem, Error *error)
{
    TRY(ktour_problem_copy(problem, &query->problem, error));
    return ktour_mark_images(problem, error);
}

static inline ktour_status require_idle(const ktour_query *query, ktour_error *error)
{
    REQUIRE(query, error);
    if (query->is_busy)
        return BAD_CALL(error, "the query is in use until its callback returns");
    return KTOUR_OK;
}

#endif
