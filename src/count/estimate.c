#include "count/estimate.h"

#include <float.h>
#include <math.h>

#include "backtrack/probe.h"
#include "base/clock.h"
#include "graph/of_board.h"

enum {
    LEAST_ROUNDS = 4,
    MOST_ROUNDS = 2000,
    PROGRAM_BYTES = 8 << 20
};

/* Machines differ, and so does what the memo or the sweep's filter saves. */
static const double TIME_FACTOR = 3;
static const double PROBING_SECONDS = 0.7;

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
    while (rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && clock_seconds() < until)) {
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

/* Prefixes spread over any number of cores. A sweep's unit needs one node, so a sweep goes in
 * processes of several threads, with no more processes than pay. */
static void share_out(const Plan *plan, uint32_t workers, Estimate *estimate)
{
    double sweep_seconds = 0;
    for (uint32_t i = 0; i < plan->part_count; i++)
        sweep_seconds += takes_all_threads(plan->parts[i]) ? ktour_part_seconds(plan->parts[i]) : 0;
    const double seconds = estimate->core_seconds.value;
    const uint32_t most_threads = sweep_seconds > seconds / 2 ? 32 : 16;
    /* Starting a job takes seconds: one with less to do than that is not worth having. */
    const uint32_t useful = (uint32_t)fmin(workers, fmax(seconds / 10, most_threads));
    estimate->processes = (useful + most_threads - 1) / most_threads;
    estimate->threads = useful / estimate->processes;
    estimate->wall_seconds = scaled(estimate->core_seconds,
                                    1 / (0.9 * (estimate->processes * estimate->threads - 1) + 1));
}

static ktour_status assess(Plan *plan, const Settings *settings, uint32_t workers,
                           Estimate *estimate, ktour_error *error)
{
    Strategy strategy = ktour_strategy(settings);
    strategy.patience = INFINITY;
    TRY(ktour_plan_terms(plan, error));
    TRY(ktour_plan_engines(plan, &strategy, settings->means.control, error));
    const double seconds = ktour_plan_seconds(plan);
    estimate->engine = ktour_plan_engine_name(plan);
    estimate->core_seconds = (Guess){seconds, seconds / TIME_FACTOR, seconds * TIME_FACTOR};
    share_out(plan, workers, estimate);
    for (uint32_t i = 0; i < plan->part_count; i++) {
        const Part *part = plan->parts[i];
        const bool is_own = part->engine->teamwork(part->plan) == COUNTER_FOR_EACH_THREAD;
        const double bytes =
            part->engine->cost(part->plan).counter_bytes * (is_own ? estimate->threads : 1);
        estimate->bytes = fmax(estimate->bytes, fmin(bytes, (double)strategy.memory));
    }

    estimate->bytes += PROGRAM_BYTES;
    estimate->proof = plan->proof;
    estimate->why_no_sweep = plan->why_no_sweep;
    return KTOUR_OK;
}

/* Few tours are symmetric, so nearly every class is as large as the group. */
static double ratio_to_usual(const Problem *problem, Convention convention)
{
    if (has_fixed_squares(problem) || board_squares(&problem->board) == 1)
        return 1;
    const double undirected = problem->kind == TOUR_CLOSED ? 1 : 0.5;
    if (convention == CLASSES)
        return undirected / ktour_class_symmetries(&problem->board).order;
    if (convention == NUMBERED && problem->kind == TOUR_CLOSED)
        return 2.0 * board_squares(&problem->board);
    return convention == UNDIRECTED ? undirected : 2 * undirected;
}

static ktour_status probe_tours(const Problem *problem, Convention convention, Estimate *estimate,
                                ktour_error *error)
{
    estimate->is_probed = board_squares(&problem->board) <= MAX_VERTICES;
    if (estimate->is_probed)
        TRY(ktour_estimate_tours(problem, PROBING_SECONDS, &estimate->tours, error));
    estimate->tours = scaled(estimate->tours, ratio_to_usual(problem, convention));
    estimate->has_tours = estimate->tours.value > 0;
    return KTOUR_OK;
}

/* Where counting is as quick as probing, the count is the best estimate. */
static ktour_status count_tours(const Question *question, Convention convention,
                                const Settings *settings, Estimate *estimate, ktour_error *error)
{
    Answer answer;
    ktour_answer_init(&answer);
    const ktour_status status = ktour_answer(question, settings, &answer, error);
    const mpz_srcptr count = total_of(&answer.totals, question->problem.kind, convention);
    estimate->has_tours = status == KTOUR_OK && mpz_sizeinbase(count, 2) < DBL_MAX_EXP;
    estimate->is_counted = true;
    if (estimate->has_tours)
        estimate->tours = scaled((Guess){1, 1, 1}, mpz_get_d(count));
    ktour_answer_free(&answer);
    return status;
}

ktour_status ktour_estimate(const Question *question, Convention convention,
                            const Settings *settings, uint32_t workers, Estimate *estimate,
                            ktour_error *error)
{
    Plan plan;
    *estimate = (Estimate){0};
    ktour_status status = ktour_plan_init(&plan, question, error);
    if (status == KTOUR_OK)
        status = assess(&plan, settings, workers, estimate, error);
    ktour_plan_free(&plan);
    TRY(status);
    if (estimate->core_seconds.value < PROBING_SECONDS)
        return count_tours(question, convention, settings, estimate, error);
    return probe_tours(&question->problem, convention, estimate, error);
}
