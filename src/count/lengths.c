#include "count/lengths.h"

#include <math.h>
#include <stdlib.h>

#include "board/proof.h"
#include "graph/of_board.h"
#include "sweep/lengths.h"

enum {
    /* No sweep of a smaller board that fits in memory takes a day. */
    LEAST_AREA_TO_WEIGH = 1000,
    FIRST_BATCH = 16
};

typedef struct {
    const Question *question;
    const Lengths *lengths;
    uint32_t width, first;
    mpz_t *cycles; /* of each length, where open tours are reported beside the closed ones */
    AnswerReceiver receive;
    void *context;
} Series;

bool ktour_lengths_share_a_sweep(const Question *question, const Lengths *lengths,
                                 const Settings *settings)
{
    const Board *board = &question->problem.board;
    return lengths->count > 1 && settings->engine != ENGINE_BACKTRACK && !settings->has_depth &&
           !settings->verify && !question->by_start && !question->classes &&
           !has_fixed_squares(&question->problem) && board->hole_count == 0 &&
           (lengths->rows_vary ? board->rows >= board->cols : board->cols >= board->rows) &&
           ktour_rule_out(&question->problem, &(ktour_error){""}) == KTOUR_OK;
}

static uint32_t index_of(const Series *series, uint32_t length)
{
    return (length - series->first) / series->lengths->stride;
}

static ktour_status keep_cycles(uint32_t size, const mpz_t count, void *context, ktour_error *error)
{
    (void)error;
    const Series *series = context;
    mpz_set(series->cycles[index_of(series, size / series->width)], count);
    return KTOUR_OK;
}

static TourKind swept_kind(const Series *series)
{
    return series->question->problem.kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
}

static ktour_status fill_answer(const Series *series, uint32_t length, mpz_t terms[2],
                                Answer *answer, ktour_error *error)
{
    Plan *plan = &answer->plan;
    TRY(ktour_plan_init(plan, series->question, error));
    Board *board = &plan->question.problem.board;
    const bool rows_vary = series->lengths->rows_vary;
    TRY(ktour_board_init(board, rows_vary ? length : series->width,
                         rows_vary ? series->width : length, board->leaper, error));
    TRY(ktour_plan_add(plan, swept_kind(series), NO_SQUARE, IDENTITY, error));
    if (series->cycles) {
        TRY(ktour_plan_add(plan, TOUR_CLOSED, NO_SQUARE, IDENTITY, error));
        mpz_set(terms[1], series->cycles[index_of(series, length)]);
    }
    answer->is_whole = true;
    answer->engine = ktour_engine_names[ENGINE_SWEEP];
    return ktour_totals_compute(&answer->totals, plan, terms, error);
}

static ktour_status pass_on(uint32_t size, const mpz_t count, void *context, ktour_error *error)
{
    const Series *series = context;
    Answer answer;
    mpz_t terms[2];
    ktour_answer_init(&answer);
    mpz_init_set(terms[0], count);
    mpz_init(terms[1]);
    ktour_status status = fill_answer(series, size / series->width, terms, &answer, error);
    if (status == KTOUR_OK)
        status = series->receive(&answer, series->context, error);
    mpz_clears(terms[0], terms[1], NULL);
    ktour_answer_free(&answer);
    return status;
}

/* Of the longest of so many boards, standing upright. It may be freed whatever this returns. */
static ktour_status make_graph(const Series *series, uint32_t count, Graph *graph,
                               ktour_error *error)
{
    Board board;
    *graph = (Graph){0};
    TRY(ktour_board_init(&board, series->first + (uint64_t)(count - 1) * series->lengths->stride,
                         series->width, series->question->problem.board.leaper, error));
    return ktour_graph_of_board(graph, &board, error);
}

static ktour_status sweep(Series *series, TourKind kind, uint32_t count, const Means *means,
                          SweepReceiver receive, ktour_error *error)
{
    Graph graph;
    ktour_status status = make_graph(series, count, &graph, error);
    if (status == KTOUR_OK)
        status = ktour_sweep_lengths(&graph, kind, series->first * series->width,
                                     series->lengths->stride * series->width, means, receive,
                                     series, error);
    ktour_plain_graph_free(&graph);
    return status;
}

static ktour_status sweep_both_kinds(Series *series, uint32_t count, const Means *means,
                                     ktour_error *error)
{
    series->cycles = malloc(count * sizeof(mpz_t));
    if (!series->cycles)
        return OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; i++)
        mpz_init(series->cycles[i]);
    ktour_status status = sweep(series, TOUR_CLOSED, count, means, keep_cycles, error);
    if (status == KTOUR_OK)
        status = sweep(series, TOUR_OPEN, count, means, pass_on, error);
    for (uint32_t i = 0; i < count; i++)
        mpz_clear(series->cycles[i]);
    free(series->cycles);
    return status;
}

/* The sweep of all lengths costs about what that of the last does. */
static ktour_status check_wall_time(const Series *series, const Settings *settings,
                                    ktour_error *error)
{
    const uint64_t last =
        series->first + (uint64_t)(series->lengths->count - 1) * series->lengths->stride;
    if (last * series->width < LEAST_AREA_TO_WEIGH || settings->is_bounded || settings->force)
        return KTOUR_OK;
    Graph graph;
    const Term term = {&graph, swept_kind(series), .end = NO_SQUARE};
    const PlanLimits limits = {UINT64_MAX / 2, INFINITY, INFINITY, NULL, 1};
    void *plan = NULL;
    ktour_status status = make_graph(series, series->lengths->count, &graph, error);
    if (status == KTOUR_OK)
        status = ktour_plain_sweep.plan(&term, &limits, settings->means.control, &plan, error);
    if (status == KTOUR_OK &&
        ktour_check_wall_time(ktour_plain_sweep.cost(plan).seconds, settings, error) != KTOUR_OK)
        status = REFUSE(error, CAUSE_UNBOUNDED_RANGE, "this range is estimated at over a day");
    ktour_plain_sweep.free(plan);
    ktour_plain_graph_free(&graph);
    return status;
}

ktour_status ktour_answer_lengths(const Question *question, const Lengths *lengths,
                                  const Settings *settings, AnswerReceiver receive, void *context,
                                  ktour_error *error)
{
    const Board *board = &question->problem.board;
    Series series = {.question = question,
                     .lengths = lengths,
                     .width = lengths->rows_vary ? board->cols : board->rows,
                     .first = lengths->rows_vary ? board->rows : board->cols,
                     .receive = receive,
                     .context = context};
    TRY(check_wall_time(&series, settings, error));
    if (question->open_only || question->problem.kind == TOUR_CLOSED)
        return sweep(&series, swept_kind(&series), lengths->count, &settings->means, pass_on,
                     error);
    /* A row waits for the closed tours of its whole batch. Batches that grow fourfold keep that
     * wait short, and add about a third to the work. */
    for (uint32_t left = lengths->count, most = FIRST_BATCH; left > 0; most *= 4) {
        const uint32_t count = left < 2 * most ? left : most;
        TRY(sweep_both_kinds(&series, count, &settings->means, error));
        series.first += count * lengths->stride;
        left -= count;
    }
    return KTOUR_OK;
}
