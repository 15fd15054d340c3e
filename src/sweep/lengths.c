/* Many lengths of a board in one pass. A tour of the first so many rows is a closed cycle at the
 * moment when they are gone, with no edge to the frontier. */
#include <math.h>

#include "sweep/pass.h"
#include "sweep/survey.h"
#include "sweep/sweep.h"

typedef struct {
    const Problem *longest;
    SweepReceiver receive;
    void *context;
    ktour_status status;
    ktour_error *error;
} Relay;

static bool pass_on(uint32_t layer, const mpz_t count, void *context)
{
    Relay *relay = context;
    /* The tour of one square has one end, and so is no cycle through the hub. */
    const bool lone_square = layer == 1 && relay->longest->kind == TOUR_OPEN;
    mpz_t tours;
    mpz_init(tours);
    mpz_add_ui(tours, count, lone_square);
    relay->status =
        relay->receive(layer / relay->longest->board.cols, tours, relay->context, relay->error);
    mpz_clear(tours);
    return relay->status == KTOUR_OK;
}

static ktour_status run(const Site *site, const Survey *survey, uint32_t threads, Relay *relay)
{
    if (survey->bytes > (double)site->budget->limit)
        return ktour_refuse_for_memory(site, survey->bytes, relay->error);
    const Pass pass = {.graph = site->graph,
                       .filter = &survey->filter,
                       .threads = threads,
                       .budget = site->budget,
                       .control = site->control,
                       .done_after = 1,
                       .seconds_until = survey->seconds_until,
                       .finish = pass_on,
                       .context = relay};
    const Outcome outcome = ktour_pass_run(&pass);
    TRY(relay->status);
    if (outcome == NO_ROOM)
        return ktour_refuse_for_memory(site, survey->bytes, relay->error);
    return outcome == DONE ? KTOUR_OK : sweep_stopped(relay->error);
}

static ktour_status sweep_graph(const Graph *graph, const SweepMeans *means, Relay *relay)
{
    Budget budget = {.limit = means->memory, .used = graph->bytes};
    const Site site = {graph, &budget, means->control, HUGE_VAL};
    Survey survey;
    means->control->done = 0;
    ktour_status status = ktour_survey_piece(&survey, &site, &(Piece){0}, relay->error);
    if (status == KTOUR_OK)
        status = run(&site, &survey, means->threads, relay);
    ktour_survey_free(&survey, &budget);
    return status;
}

ktour_status ktour_sweep_lengths(Leaper leaper, TourKind kind, uint32_t width, uint32_t first,
                                 uint32_t last, uint32_t stride, const SweepMeans *means,
                                 SweepReceiver receive, void *context, ktour_error *error)
{
    if (kind == TOUR_STRICTLY_OPEN || first < width || last < first || stride == 0)
        return FAIL(error, KTOUR_BAD_INPUT, "one sweep cannot serve that range of boards");
    Problem longest;
    Graph graph = {0};
    ktour_status status =
        ktour_problem_init(&longest, last - (last - first) % stride, width, leaper, error);
    longest.kind = kind;
    if (status == KTOUR_OK)
        status =
            ktour_sweep_graph_of_lengths(&graph, &longest, first, stride, means->memory, error);
    if (status == KTOUR_OK)
        status = sweep_graph(&graph, means, &(Relay){&longest, receive, context, KTOUR_OK, error});
    ktour_sweep_graph_free(&graph);
    ktour_problem_free(&longest);
    return status;
}
