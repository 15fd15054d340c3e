/* Finding a tour, making a puzzle of one, and checking one. */
#include <math.h>

#include "api/query.h"
#include "board/checker.h"
#include "find/find.h"

/* With `steps`, it makes a puzzle. */
static ktour_status find(ktour_query *query, FindOptions options, uint32_t keep, uint32_t *steps,
                         const ktour_square **tour, ktour_error *error)
{
    REQUIRE(tour, error);
    *tour = NULL;
    TRY(require_idle(query, error));
    if (isnan(options.seconds) || options.seconds < 0)
        return BAD_CALL(error, "the time limit must be 0 or more, not %g", options.seconds);
    ktour_found_free(&query->found);
    Error cause = {0};
    Problem problem;
    ktour_status status = pose(query, &problem, &cause);
    if (status == KTOUR_OK)
        status = steps ? ktour_make_puzzle(&problem, &options, keep, &query->found, steps, &cause)
                       : ktour_find_tour(&problem, &options, &query->found, &cause);
    ktour_problem_free(&problem);
    if (options.control && atomic_exchange(&query->control.stop, false) &&
        status == KTOUR_UNDECIDED)
        status = was_stopped(&cause);
    *tour = status == KTOUR_OK ? query->found.path : NULL;
    return pass_on(status, &cause, error);
}

static FindOptions options_for(const ktour_query *cancelled, const uint64_t *seed, double seconds)
{
    return (FindOptions){RULE_NONE, .seeded = seed != NULL, .seed = seed ? *seed : 0,
                         .seconds = seconds, .control = cancelled ? &cancelled->control : NULL};
}

ktour_status ktour_find(ktour_query *query, double seconds, const ktour_square **tour,
                        ktour_error *error)
{
    return find(query, options_for(NULL, NULL, seconds), 0, NULL, tour, error);
}

ktour_status ktour_find_seeded(ktour_query *query, const uint64_t *seed, double seconds,
                               const ktour_square **tour, ktour_error *error)
{
    return find(query, options_for(query, seed, seconds), 0, NULL, tour, error);
}

ktour_status ktour_puzzle(ktour_query *query, uint64_t seed, uint32_t keep, double seconds,
                          const ktour_square **tour, uint32_t *steps, ktour_error *error)
{
    REQUIRE(steps, error);
    return find(query, options_for(query, &seed, seconds), keep, steps, tour, error);
}

ktour_status ktour_check(const ktour_query *query, const ktour_square *path, uint32_t length,
                         uint32_t *fault, ktour_error *error)
{
    REQUIRE(query, error);
    if (length > 0)
        REQUIRE(path, error);
    Error cause = {0};
    TRY(pass_on(ktour_symmetry_check(&query->problem, &cause), &cause, error));
    Verdict verdict;
    const ktour_status status = ktour_check_path(&query->problem, path, length, &verdict, &cause);
    if (status == KTOUR_NO && fault)
        *fault = verdict.at;
    return pass_on(status, &cause, error);
}
