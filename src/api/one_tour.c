/* Finding a tour and checking one. */
#include <math.h>

#include "api/query.h"
#include "board/checker.h"
#include "find/find.h"

ktour_status ktour_find(ktour_query *query, double seconds, const ktour_square **tour,
                        ktour_error *error)
{
    REQUIRE(tour, error);
    *tour = NULL;
    TRY(require_idle(query, error));
    if (isnan(seconds) || seconds < 0)
        return FAIL(error, KTOUR_BAD_INPUT, "the time limit must be 0 or more, not %g", seconds);
    FindOptions options = DEFAULT_FIND_OPTIONS;
    options.seconds = seconds;
    ktour_found_free(&query->found);
    TRY(ktour_symmetry_check(&query->problem, error));
    TRY(ktour_find_tour(&query->problem, &options, &query->found, error));
    *tour = query->found.path;
    return KTOUR_OK;
}

ktour_status ktour_check(const ktour_query *query, const ktour_square *path, uint32_t length,
                         uint32_t *fault, ktour_error *error)
{
    REQUIRE(query, error);
    if (length > 0)
        REQUIRE(path, error);
    TRY(ktour_symmetry_check(&query->problem, error));
    Verdict verdict;
    const ktour_status status = ktour_check_path(&query->problem, path, length, &verdict, error);
    if (status == KTOUR_NO && fault)
        *fault = verdict.at;
    return status;
}
