/* About how many tours there are, from random probes. */
#include "plan/planner.h"

#include <math.h>

#include "backtrack/backtrack.h"
#include "base/clock.h"
#include "board/proof.h"
#include "graph/graph.h"
#include "solver/solver.h"

enum {
    LEAST_ROUNDS = 4,
    SOLVER_PROBES = 16,    /* in a round */
    ROUNDS_A_SECOND = 3000 /* at most */
};

typedef struct {
    double mean, variance; /* of that mean */
} Sample;

/* Wide rounds vary less, and many rounds tell better how much. */
static uint32_t round_width(const Forest *forest, double seconds)
{
    return (uint32_t)fmin(fmax(2e6 * seconds / pow(forest->graph.size, 2), 8), 1024);
}

/* Each round is one unbiased estimate of the tours: by the forest, or else by the solver. */
static ktour_status sample_rounds(const Forest *forest, Solver *solver, double seconds,
                                  const Control *control, Sample *sample, Error *error)
{
    const double until = clock_seconds() + seconds;
    Random random = {2};
    double squares = 0;
    uint32_t rounds = 0;
    *sample = (Sample){0};
    while (rounds < LEAST_ROUNDS ||
           (rounds < ROUNDS_A_SECOND * fmax(seconds, 1) && clock_seconds() < until)) {
        TreeSize size = {0};
        TRY(heed_stop(control, error));
        if (forest)
            TRY(ktour_probe(forest, round_width(forest, seconds), &random, control, &size, NULL,
                            error));
        for (uint32_t i = 0; solver && i < SOLVER_PROBES; i++)
            size.tours += ktour_solver_probe(solver, &random).tours / SOLVER_PROBES;
        const double surprise = size.tours - sample->mean;
        sample->mean += surprise / ++rounds;
        squares += surprise * (size.tours - sample->mean);
    }
    sample->variance = squares / (rounds - 1) / rounds;
    return KTOUR_OK;
}

static ktour_status sample_kind(const Term *whole, TourKind kind, double seconds,
                                const Control *control, Sample *sample, Error *error)
{
    Term term = *whole;
    term.kind = kind;
    Forest forest;
    ktour_status status = ktour_forest_init(&forest, &term, false, error);
    if (status == KTOUR_OK)
        status = sample_rounds(&forest, NULL, seconds, control, sample, error);
    ktour_forest_free(&forest);
    return status;
}

static Guess guess_of(Sample sample)
{
    const double margin = 2 * sqrt(sample.variance);
    return (Guess){sample.mean, fmax(sample.mean - margin, 0), sample.mean + margin};
}

static ktour_status sample_term(const Term *term, double seconds, const Control *control,
                                Guess *tours, Error *error)
{
    const bool is_strict = term->kind == TOUR_STRICTLY_OPEN;
    Sample sample, closed = {0};
    TRY(sample_kind(term, is_strict ? TOUR_OPEN : term->kind, seconds / (1 + is_strict), control,
                    &sample, error));
    if (is_strict)
        TRY(sample_kind(term, TOUR_CLOSED, seconds / 2, control, &closed, error));
    const double sequences = has_fixed_vertices(term) ? 1 : 2.0 * term->graph->size;
    *tours = guess_of((Sample){fmax(sample.mean - sequences * closed.mean, 0),
                               sample.variance + sequences * sequences * closed.variance});
    return KTOUR_OK;
}

static ktour_status sample_selectively(const Problem *problem, double seconds,
                                       const Control *control, Guess *tours, Error *error)
{
    Solver *solver = NULL;
    Sample sample = {0};
    ktour_status status = ktour_rule_out(problem, error);
    if (status == KTOUR_OK)
        status = ktour_solver_new(problem, IDENTITY, 0, &solver, error);
    if (status == KTOUR_OK)
        status = sample_rounds(NULL, solver, seconds, control, &sample, error);
    ktour_solver_free(solver);
    const bool are_paths = problem->kind != TOUR_CLOSED && !has_fixed_squares(problem);
    *tours = scaled(guess_of(sample), are_paths ? 2 : 1);
    return status == KTOUR_NO ? KTOUR_OK : status;
}

ktour_status ktour_estimate_tours(const Problem *problem, double seconds, const Control *control,
                                  Guess *tours, Error *error)
{
    const Problem plain = ktour_normalised(problem);
    if (needs_solver(&plain))
        return sample_selectively(&plain, seconds, control, tours, error);
    TRY(ktour_check_bitboard_size(board_squares(&problem->board), error));
    Graph graph;
    ktour_status status = ktour_graph_of_board(&graph, &problem->board, control, error);
    const Term term = term_of_problem(&graph, problem, IDENTITY);
    if (status == KTOUR_OK)
        status = sample_term(&term, seconds, control, tours, error);
    ktour_plain_graph_free(&graph);
    return status;
}
