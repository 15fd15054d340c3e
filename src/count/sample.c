#include "count/sample.h"

#include <math.h>

#include "backtrack/probe.h"
#include "base/clock.h"
#include "graph/of_board.h"

enum {
    LEAST_ROUNDS = 4,
    ROUNDS_A_SECOND = 3000 /* at most */
};

typedef struct {
    double mean, variance; /* of that mean */
} Sample;

static ktour_status sample_forest(const Forest *forest, double seconds, Sample *sample,
                                  ktour_error *error)
{
    const double until = clock_seconds() + seconds;
    /* Wide rounds vary less, and many rounds tell better how much. */
    const uint32_t width = (uint32_t)fmax(2e6 * seconds / pow(forest->graph.size, 2), 8);
    Random random = {2};
    double squares = 0;
    uint32_t rounds = 0;
    *sample = (Sample){0};
    while (rounds < LEAST_ROUNDS ||
           (rounds < ROUNDS_A_SECOND * fmax(seconds, 1) && clock_seconds() < until)) {
        TreeSize size;
        TRY(ktour_probe(forest, width < 1024 ? width : 1024, &random, &size, NULL, error));
        const double surprise = size.tours - sample->mean;
        sample->mean += surprise / ++rounds;
        squares += surprise * (size.tours - sample->mean);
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
        status = sample_forest(&forest, seconds, sample, error);
    ktour_forest_free(&forest);
    return status;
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
    const double mean = fmax(sample.mean - sequences * closed.mean, 0);
    const double margin = 2 * sqrt(sample.variance + sequences * sequences * closed.variance);
    *tours = (Guess){mean, fmax(mean - margin, 0), mean + margin};
    return KTOUR_OK;
}

ktour_status ktour_estimate_tours(const Problem *problem, double seconds, Guess *tours,
                                  ktour_error *error)
{
    TRY(ktour_check_bitboard_size(board_squares(&problem->board), error));
    Graph graph;
    ktour_status status = ktour_graph_of_board(&graph, &problem->board, error);
    const Term term = term_of_problem(&graph, problem, IDENTITY);
    if (status == KTOUR_OK)
        status = sample_term(&term, seconds, tours, error);
    ktour_plain_graph_free(&graph);
    return status;
}
