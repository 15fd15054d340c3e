#include "count/sample.h"

#include <math.h>

#include "backtrack/probe.h"
#include "base/clock.h"
#include "board/proof.h"
#include "find/solver.h"
#include "graph/of_board.h"

enum {
    LEAST_ROUNDS = 4,
    SOLVER_PROBES = 16,    /* in a round */
    ROUNDS_A_SECOND = 3000 /* at most */
};

typedef struct {
    double mean, variance; /* of that mean */
} Sample;

/* One unbiased estimate of the tours, as one of the many in `seconds`. */
typedef ktour_status (*Round)(void *searched, double seconds, Random *random, double *tours,
                              ktour_error *error);

static ktour_status probe_forest(void *searched, double seconds, Random *random, double *tours,
                                 ktour_error *error)
{
    const Forest *forest = searched;
    /* Wide rounds vary less, and many rounds tell better how much. */
    const double width = fmin(fmax(2e6 * seconds / pow(forest->graph.size, 2), 8), 1024);
    TreeSize size;
    TRY(ktour_probe(forest, (uint32_t)width, random, &size, NULL, error));
    *tours = size.tours;
    return KTOUR_OK;
}

static ktour_status probe_solver(void *searched, double seconds, Random *random, double *tours,
                                 ktour_error *error)
{
    (void)seconds, (void)error;
    *tours = 0;
    for (uint32_t i = 0; i < SOLVER_PROBES; i++)
        *tours += ktour_solver_probe(searched, random).tours / SOLVER_PROBES;
    return KTOUR_OK;
}

static ktour_status sample_rounds(Round round, void *searched, double seconds, Sample *sample,
                                  ktour_error *error)
{
    const double until = clock_seconds() + seconds;
    Random random = {2};
    double squares = 0;
    uint32_t rounds = 0;
    *sample = (Sample){0};
    while (rounds < LEAST_ROUNDS ||
           (rounds < ROUNDS_A_SECOND * fmax(seconds, 1) && clock_seconds() < until)) {
        double tours;
        TRY(round(searched, seconds, &random, &tours, error));
        const double surprise = tours - sample->mean;
        sample->mean += surprise / ++rounds;
        squares += surprise * (tours - sample->mean);
    }
    sample->variance = squares / (rounds - 1) / rounds;
    return KTOUR_OK;
}

static ktour_status sample_kind(const Term *whole, TourKind kind, double seconds, Sample *sample,
                                ktour_error *error)
{
    Term term = *whole;
    term.kind = kind;
    Forest forest;
    ktour_status status = ktour_forest_init(&forest, &term, false, error);
    if (status == KTOUR_OK)
        status = sample_rounds(probe_forest, &forest, seconds, sample, error);
    ktour_forest_free(&forest);
    return status;
}

static Guess guess_of(Sample sample)
{
    const double margin = 2 * sqrt(sample.variance);
    return (Guess){sample.mean, fmax(sample.mean - margin, 0), sample.mean + margin};
}

static ktour_status sample_term(const Term *term, double seconds, Guess *tours, ktour_error *error)
{
    const bool is_strict = term->kind == TOUR_STRICTLY_OPEN;
    Sample sample, closed = {0};
    TRY(sample_kind(term, is_strict ? TOUR_OPEN : term->kind, seconds / (1 + is_strict), &sample,
                    error));
    if (is_strict)
        TRY(sample_kind(term, TOUR_CLOSED, seconds / 2, &closed, error));
    const double sequences = has_fixed_vertices(term) ? 1 : 2.0 * term->graph->size;
    *tours = guess_of((Sample){fmax(sample.mean - sequences * closed.mean, 0),
                               sample.variance + sequences * sequences * closed.variance});
    return KTOUR_OK;
}

static ktour_status sample_selectively(const Problem *problem, double seconds, Guess *tours,
                                       ktour_error *error)
{
    Solver *solver = NULL;
    Sample sample = {0};
    ktour_status status = ktour_rule_out(problem, error);
    if (status == KTOUR_OK)
        status = ktour_solver_new(problem, IDENTITY, 0, &solver, error);
    if (status == KTOUR_OK)
        status = sample_rounds(probe_solver, solver, seconds, &sample, error);
    ktour_solver_free(solver);
    const bool are_paths = problem->kind != TOUR_CLOSED && !has_fixed_squares(problem);
    *tours = scaled(guess_of(sample), are_paths ? 2 : 1);
    return status == KTOUR_NO ? KTOUR_OK : status;
}

ktour_status ktour_estimate_tours(const Problem *problem, double seconds, Guess *tours,
                                  ktour_error *error)
{
    const Problem plain = ktour_plainest(problem);
    if (is_selective(&plain))
        return sample_selectively(&plain, seconds, tours, error);
    TRY(ktour_check_bitboard_size(board_squares(&problem->board), error));
    Graph graph;
    ktour_status status = ktour_graph_of_board(&graph, &problem->board, error);
    const Term term = term_of_problem(&graph, problem, IDENTITY);
    if (status == KTOUR_OK)
        status = sample_term(&term, seconds, tours, error);
    ktour_plain_graph_free(&graph);
    return status;
}
