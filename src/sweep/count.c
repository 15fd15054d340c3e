/* Counting a unit, in as many pieces as the memory calls for. */
#include <math.h>

#include "sweep/pass.h"
#include "sweep/plan.h"

/* A piece that is foreseen to be only a little too large is worth a try. */
static const double WORTH_A_TRY = 1.2;

typedef struct {
    Site site;
    uint32_t threads;
    mpz_t total;
    double proved_too_large; /* the fewest foreseen bytes of states that did not fit */
} Counter;

/* A stretch of the progress bar. */
typedef struct {
    double before, after;
} Stretch;

static Stretch part_of(Stretch whole, uint32_t part, uint32_t parts)
{
    const double length = (whole.after - whole.before) / parts;
    return (Stretch){whole.before + length * part, whole.before + length * (part + 1)};
}

static bool add_to_total(uint32_t layer, const mpz_t count, void *context)
{
    (void)layer;
    Counter *counter = context;
    mpz_add(counter->total, counter->total, count);
    return true;
}

static double room_for_states(const Counter *counter, const Survey *survey)
{
    return fmin((double)counter->site.budget->limit - survey->fixed_bytes,
                counter->proved_too_large / (WORTH_A_TRY * WORTH_A_TRY));
}

static Outcome try_whole(Counter *counter, const Survey *survey, Stretch stretch)
{
    const Site *site = &counter->site;
    if (survey->peak_state_bytes > WORTH_A_TRY * room_for_states(counter, survey))
        return NO_ROOM;
    const Pass pass = {.graph = site->graph,
                       .filter = &survey->filter,
                       .threads = counter->threads,
                       .budget = site->budget,
                       .control = site->control,
                       .done_before = stretch.before,
                       .done_after = stretch.after,
                       .seconds_until = survey->seconds_until,
                       .finish = add_to_total,
                       .context = counter};
    const Outcome outcome = ktour_pass_run(&pass);
    if (outcome == NO_ROOM)
        counter->proved_too_large = survey->peak_state_bytes;
    return outcome;
}

/* Counts the piece, or else finds where to cut it. */
static ktour_status count_or_cut(Counter *counter, const Survey *survey, const Piece *piece,
                                 Stretch stretch, Cut *cut, ktour_error *error)
{
    const Site *site = &counter->site;
    const Outcome outcome = try_whole(counter, survey, stretch);
    if (outcome != NO_ROOM)
        return outcome == DONE ? KTOUR_OK : sweep_stopped(error);
    TRY(ktour_survey_in_pieces(survey, site, room_for_states(counter, survey), &(double){0},
                               error));
    return piece->count < MAX_CUTS ? ktour_survey_cut(survey, site, cut, error)
                                   : ktour_refuse_for_memory(site, survey->bytes, error);
}

/* `ready` is the piece's survey, or NULL. */
static ktour_status count_piece(Counter *counter, Piece *piece, const Survey *ready,
                                Stretch stretch, ktour_error *error)
{
    Survey survey = {0};
    Cut cut = {.vertex = NO_VERTEX};
    ktour_status status =
        ready ? KTOUR_OK : ktour_survey_piece(&survey, &counter->site, piece, error);
    if (status == KTOUR_OK)
        status = count_or_cut(counter, ready ? ready : &survey, piece, stretch, &cut, error);
    ktour_survey_free(&survey, counter->site.budget);
    if (status != KTOUR_OK || cut.vertex == NO_VERTEX)
        return status;
    for (cut.degree = 0; cut.degree < DEGREES; cut.degree++) {
        piece->cuts[piece->count++] = cut;
        TRY(count_piece(counter, piece, NULL, part_of(stretch, cut.degree, DEGREES), error));
        piece->count--;
    }
    return KTOUR_OK;
}

static ktour_status count_leaves(Counter *counter, const SweepPlan *plan, uint64_t unit,
                                 ktour_error *error)
{
    uint32_t leaves = 0, done = 0;
    for (uint32_t i = 0; i < plan->branch_count; i++)
        leaves += plan->branches[i].parts == 0 && plan->branches[i].unit == unit;
    for (uint32_t i = 0; i < plan->branch_count; i++)
        if (plan->branches[i].parts == 0 && plan->branches[i].unit == unit) {
            Piece piece = ktour_sweep_plan_piece(plan, i);
            TRY(count_piece(counter, &piece, plan->surveyed ? &plan->survey : NULL,
                            part_of((Stretch){0, 1}, done++, leaves), error));
        }
    return KTOUR_OK;
}

ktour_status ktour_sweep_count(SweepPlan *plan, uint64_t unit, const Means *means, mpz_t count,
                               ktour_error *error)
{
    /* The plan's memory is set aside already, but its survey counts it. */
    const uint64_t held = plan->surveyed ? plan->budget.used : plan->graph.bytes;
    Budget budget = {.limit = means->memory + held, .used = held};
    Counter counter = {.site = {&plan->graph, &budget, means->control, HUGE_VAL},
                       .threads = means->threads,
                       .proved_too_large = HUGE_VAL};
    mpz_init(counter.total);
    means->control->done = 0;
    const ktour_status status = count_leaves(&counter, plan, unit, error);
    if (status == KTOUR_OK) {
        mpz_set(count, counter.total);
        means->control->done = 1;
    }
    mpz_clear(counter.total);
    return status;
}
