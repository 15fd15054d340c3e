/* What lies behind the public handle. */
#ifndef KTOUR_API_QUERY_H
#define KTOUR_API_QUERY_H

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

/* Returns from the calling function if the argument is NULL. */
#define REQUIRE(argument, error)                                                                   \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return FAIL(error, KTOUR_BAD_INPUT, "the argument `%s` is NULL", #argument);           \
    } while (0)

static inline ktour_status require_idle(const ktour_query *query, ktour_error *error)
{
    REQUIRE(query, error);
    if (query->is_busy)
        return FAIL(error, KTOUR_BAD_INPUT, "the query is in use until its callback returns");
    return KTOUR_OK;
}

#endif
