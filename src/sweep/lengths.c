/* A tour of the first so many vertices is a closed cycle at the moment when they are gone, with no
 * edge to the frontier. */
#include "sweep/lengths.h"

#include <math.h>

#include "sweep/pass.h"
#include "sweep/survey.h"

typedef struct {
    TourKind kind;
    SweepReceiver receive;
    void *context;
    ktour_status status;
    ktour_error *error;
} Relay;

static bool pass_on(uint32_t layer, const mpz_t count, void *context)
{
    Relay *relay = context;
    /* The tour of one square has one end, and so is no cycle through the hub. */
    const bool lone_square = layer == 1 && relay->kind == TOUR_OPEN;
    mpz_t tours;
    mpz_init(tours);
    mpz_add_ui(tours, count, lone_square);
    relay->status = relay->receive(layer, tours, relay->context, relay->error);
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

static ktour_status sweep_graph(const Multigraph *graph, const Means *means, Relay *relay)
{
    Budget budget = {.limit = means->memory, .used = graph->bytes + graph->source->bytes};
    const Site site = {graph, &budget, means->control, HUGE_VAL};
    Survey survey;
    means->control->done = 0;
    ktour_status status = ktour_survey_piece(&survey, &site, &(Piece){0}, relay->error);
    if (status == KTOUR_OK)
        status = run(&site, &survey, means->threads, relay);
    ktour_survey_free(&survey, &budget);
    return status;
}

ktour_status ktour_sweep_lengths(const Graph *graph, TourKind kind, uint32_t first, uint32_t stride,
                                 const Means *means, SweepReceiver receive, void *context,
                                 ktour_error *error)
{
    Multigraph multigraph;
    const Term term = {graph, kind, .end = NO_SQUARE};
    ktour_status status = ktour_multigraph_init(&multigraph, &term, EVERY_LENGTH_WAY, error);
    if (status == KTOUR_OK)
        status = ktour_multigraph_add_stages(&multigraph, means->memory, error);
    for (uint64_t size = first; status == KTOUR_OK && size <= graph->size; size += stride)
        multigraph.stages[size - 1].finishes = true;
    if (status == KTOUR_OK)
        status = sweep_graph(&multigraph, means, &(Relay){kind, receive, context, KTOUR_OK, error});
    ktour_multigraph_free(&multigraph);
    return status;
}
