#include "count/lengths.h"

#include <stdlib.h>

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
           (lengths->rows_vary ? board->rows >= board->cols : board->cols >= board->rows);
}

static uint32_t index_of(const Series *series, uint32_t length)
{
    return (length - series->first) / series->lengths->stride;
}

static ktour_status keep_cycles(uint32_t length, const mpz_t count, void *context,
                                ktour_error *error)
{
    (void)error;
    const Series *series = context;
    mpz_set(series->cycles[index_of(series, length)], count);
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

static ktour_status pass_on(uint32_t length, const mpz_t count, void *context, ktour_error *error)
{
    const Series *series = context;
    Answer answer;
    mpz_t terms[2];
    ktour_answer_init(&answer);
    mpz_init_set(terms[0], count);
    mpz_init(terms[1]);
    ktour_status status = fill_answer(series, length, terms, &answer, error);
    if (status == KTOUR_OK)
        status = series->receive(&answer, series->context, error);
    mpz_clears(terms[0], terms[1], NULL);
    ktour_answer_free(&answer);
    return status;
}

static ktour_status sweep(Series *series, TourKind kind, const Means *means, SweepReceiver receive,
                          ktour_error *error)
{
    const Lengths *lengths = series->lengths;
    return ktour_sweep_lengths(
        series->question->problem.board.leaper, kind, series->width, series->first,
        series->first + (lengths->count - 1) * lengths->stride, lengths->stride,
        &(SweepMeans){means->threads, means->memory, means->control}, receive, series, error);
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
    if (question->open_only || question->problem.kind == TOUR_CLOSED)
        return sweep(&series, swept_kind(&series), &settings->means, pass_on, error);

    series.cycles = malloc(lengths->count * sizeof(mpz_t));
    if (!series.cycles)
        return OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < lengths->count; i++)
        mpz_init(series.cycles[i]);
    ktour_status status = sweep(&series, TOUR_CLOSED, &settings->means, keep_cycles, error);
    if (status == KTOUR_OK)
        status = sweep(&series, TOUR_OPEN, &settings->means, pass_on, error);
    for (uint32_t i = 0; i < lengths->count; i++)
        mpz_clear(series.cycles[i]);
    free(series.cycles);
    return status;
}
